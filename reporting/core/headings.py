"""What a column's heading says of it."""

import re

_PEOPLE = {
    *("account", "acct", "applicant", "borrower", "client", "cust", "customer", "holder", "household", "member"),
    *("obligor", "patient", "person", "subject", "user"),
}
_PRODUCTS = {"app", "application", "card", "contract", "loan", "policy"}  # Alone, as likely to head an amount.
_MARKS = {"code", "key", "nbr", "no", "nr", "num", "number", "ref"}
_NAMES = {"name", "nm", "surname", "firstname", "lastname", "fullname", "username"}
_CONTACTS = {"address", "email", "mail", "mobile", "phone"}
_IDS = {"id", "cif", "iban", "ssn", "uuid"}
# What many cases share, as in `branch_id` or `product_name`.
_GROUPS = {
    *("agent", "branch", "campaign", "category", "channel", "city", "class", "country", "county", "dealer", "district"),
    *("education", "grade", "group", "industry", "job", "merchant", "occupation", "office", "plan", "product"),
    *("purpose", "region", "scheme", "sector", "segment", "shop", "state", "status", "store", "terminal", "type"),
}
_POSTCODES = {"zip", "zipcode", "postcode"}
_PROTECTED = re.compile(
    r"gender|(^| )(\w*(?<!es)sex|male|female|race|racial|ethnic\w*|religion|marital|marriage|married|nationality"
    r"|national origin|foreign worker|citizen\w*|disabled|disability|pregnan\w*|(family|personal) status)( |$)"
)
_SAMPLING_WEIGHT = re.compile(r"(samp|survey)\w* ?(weight|wt|wgt)")
_WEIGHTS = {"weight", "weights", "wt", "wgt", "freq", "frequency"}
_RUN_TOGETHER = re.compile(rf"({'|'.join(sorted(_PEOPLE | _PRODUCTS))})({'|'.join(sorted(_MARKS | _NAMES | _IDS))})")


def names_a_case(heading: str) -> bool:
    """Whether it may hold the number or name of a customer or an account."""
    words = set(_words(heading))
    is_marked = words & (_PEOPLE | _PRODUCTS) and words & _MARKS and "of" not in words
    return bool(words and not words & _GROUPS and (words & (_IDS | _NAMES) or is_marked or words <= _PEOPLE))


def holds_peoples_details(heading: str) -> bool:
    """Of a column of text."""
    words = _words(heading)
    return bool(words and not set(words) & _GROUPS and (set(words) & _NAMES or words[-1] in _CONTACTS))


def is_a_label(heading: str) -> bool:
    """Whether its values stand for things, of any kind, and are no amounts."""
    return names_a_case(heading) or bool(set(_words(heading)) & (_IDS | _POSTCODES))


def looks_protected(heading: str) -> bool:
    return bool(_PROTECTED.search(" ".join(_words(heading))))


def is_a_sampling_weight(heading: str) -> bool:
    return bool(_SAMPLING_WEIGHT.search(" ".join(_words(heading))))


def is_a_weight(heading: str) -> bool:
    return bool(set(_words(heading)) & _WEIGHTS)


def _words(heading: str) -> list[str]:
    """`CODE_GENDER`, `customerID` and `loannumber` are two words each."""
    words: list[str] = []
    for word in re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower()):
        found = _RUN_TOGETHER.fullmatch(word)
        words += found.groups() if found else [word]
    return words
