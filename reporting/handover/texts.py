"""How a target, which can only lower and replace letters, comes to read text as `score` does."""

import string
import unicodedata
from collections.abc import Callable, Iterable

# Python's whitespace, with the two invisible marks that `score` also strips.
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff"
SPACE_PATTERN = r"[\t-\r\x1c-\x1f\x85\p{Z}\x{200b}\x{feff}]"
DOTTED_I = "İ"  # Engines lower it in three ways, so it is replaced first.
_RARER_FORMS = {"σ": "ς", "ß": "ẞ", "ss": "ßẞ"}  # Letters that `upper` and `lower` do not lead to.
_SEEN_TO = {*string.ascii_uppercase, DOTTED_I, "\t", "\n", "\r"}  # By every target, with no respelling.
_AS_SPACES = str.maketrans(dict.fromkeys(SPACES, " "))


def folded(text: str) -> str:
    """As levels are compared, but with spaces neither trimmed nor merged."""
    return _composed(unicodedata.normalize("NFKC", text).casefold()).translate(_AS_SPACES)


def lowered(text: str) -> str:
    """As `derive` compares text: letter for letter, so that lengths and places are kept."""
    return "".join(letter.lower()[0] for letter in _composed(text)).replace("ς", "σ")


def folded_after_lowering(text: str) -> str:
    """As a derived level is compared. Its İ has already lost the dot."""
    return folded(text).replace(folded(DOTTED_I), "i")


def spellings(keys: Iterable[str], *, is_derived: bool = False) -> list[str]:
    """What a target makes of these folded values. A whole number that is stored with decimals is spelled with them."""
    read = [" ".join((folded_after_lowering if is_derived else folded)(key).split()) for key in keys]
    decimals = (key + zeros for key in read if key.removeprefix("-").isdecimal() for zeros in (".0", ".00"))
    return list(dict.fromkeys([*read, *decimals]))


def respellings(texts: Iterable[str], wanted: Callable[[str], str]) -> dict[str, str]:
    """The replacements, in order, that finish what LOWER began, for the letters that these texts have.

    LOWER is trusted with A to Z only, and never joins a letter with its accent.
    """
    written = " ".join(texts)
    letters = set(written + wanted(written))
    letters |= set(unicodedata.normalize("NFD", "".join(letters)))
    letters |= {form for text, forms in _RARER_FORMS.items() if text in wanted(written) for form in forms}
    forms = {form for letter in letters for form in (letter, letter.upper(), letter.lower()) if len(form) == 1}
    single = {form: wanted(form) for form in sorted(forms - _SEEN_TO) if wanted(form) != form}
    joined = {form: letter for letter in sorted(set(wanted(written))) for form in _with_loose_accents(letter)}
    return single | dict(sorted(joined.items(), key=lambda pair: -len(pair[0])))


def _with_loose_accents(letter: str) -> list[str]:
    """With all of them loose, or any one, as Vietnamese is often stored."""
    parts = unicodedata.normalize("NFD", letter)
    one_loose = (_composed(parts[:place] + parts[place + 1 :]) + parts[place] for place in range(1, len(parts)))
    forms = [parts, *one_loose] if unicodedata.combining(parts[-1]) else [parts]
    return [form for form in forms if form != letter and _composed(form) == letter]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
