"""What a column's name says of it."""

import re

_IDENTIFIER = re.compile(
    r"(^| )(id|key|uuid|iban|ssn|zip|zip ?code|postcode|phone|mobile|e ?mail|address|surname)$"
    r"|^((first|last|full|given|family|middle|user) ?)?name$"
)
_PROTECTED = re.compile(
    r"(^| )(gender|sex|male|female|race|racial|ethnic|ethnicity|religion|marital|marriage|married|nationality"
    r"|national origin|citizen|citizenship|disabled|disability|pregnant|pregnancy|sexual orientation|family status)"
    r"( |$)"
)
_WEIGHT = re.compile(r"(^| )(weight|weights|wt|wgt|freq|frequency)( |$)")


def is_an_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.search(_words(name)))


def looks_protected(name: str) -> bool:
    return bool(_PROTECTED.search(_words(name)))


def is_a_weight(name: str) -> bool:
    return bool(_WEIGHT.search(_words(name)))


def _words(name: str) -> str:
    """`CODE_GENDER` and `customerID` as two words each."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
