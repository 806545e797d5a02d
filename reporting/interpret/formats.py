"""How numbers are written. An undefined number is a dash, never `nan` or `inf`."""

import math
import re
from collections.abc import Sequence

UNDEFINED = "–"
_JOINING_WORDS = ("per", "of", "in", "on", "a", "an", "at", "since", "past", "overdue", "late", "old", "ago")
_IRREGULAR = {
    "people": "person",
    "children": "child",
    "men": "man",
    "women": "woman",
    "feet": "foot",
    "lives": "life",
    "calories": "calorie",
    "tranches": "tranche",
    "series": "series",
    "species": "species",
    "siemens": "siemens",
}
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _undefined(value: float | None) -> bool:
    return value is None or not math.isfinite(value)


def _minus(text: str) -> str:
    return text.removeprefix("-") if not text.strip("-0.,%") else text.replace("-", "−")


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{_minus(mantissa)}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"


def count(value: float | None) -> str:
    return fixed(value, 0)


def fixed(value: float | None, decimals: int = 2) -> str:
    return UNDEFINED if _undefined(value) else _minus(f"{value:,.{decimals}f}")


def significant(value: float | None, digits: int = 4) -> str:
    if value is None or _undefined(value):
        return UNDEFINED
    if value and not 1e-5 <= abs(value) < 1e12:
        return _scientific(value, digits)
    return fixed(value, max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0)


def amount(value: float) -> str:
    """A value from the data or the config, without trailing zeros. Years take no comma."""
    text = significant(value, 7)
    text = re.sub(r"\.?0*(?=×|$)", "", text, count=1) if "." in text else text
    return text.replace(",", "") if 1900 <= value <= 2100 and value % 100 else text


def money(value: float) -> str:
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if abs(value) >= size:
            return f"{significant(value / size, 3)} {name}"
    return count(value) if abs(value) >= 100 else amount(value)


def exact(value: float) -> str:
    """With every digit that a calculation by hand could need, and no separator to mistake in a list."""
    return (
        re.sub(r"\.?0*(?=×|$)", "", text, count=1) if "." in (text := significant(value, 13).replace(",", "")) else text
    )


def ratio_pair(first: float | None, second: float) -> tuple[str, str]:
    """With enough digits to tell the two apart."""
    decimals = next((d for d in range(2, 7) if ratio(first, d) != ratio(second, d)), 2)
    return ratio(first, decimals), ratio(second, decimals)


def ratio(value: float | None, decimals: int = 2) -> str:
    if value is None or value == math.inf:
        return "over 10³⁰⁰"
    if value == 0:
        return "under 10⁻³⁰⁰"
    if math.isnan(value) or 0.095 <= value < 1000:
        return fixed(value, decimals)
    return _scientific(value, 2) if value >= 1e7 else significant(value, 2)


def ratio_interval(estimate: float | None, low: float | None, high: float | None) -> list[str]:
    """Where the interval leaves 1 out, nothing in it may round to 1."""
    is_clear = (low or 0) > 1 or (high is not None and high < 1)

    def decimals(value: float | None) -> int:
        return next((d for d in range(2, 9) if not is_clear or value is None or round(value, d) != 1), 9)

    return [ratio(value, decimals(value)) for value in (estimate, low, high)]


def percent(value: float | None, extra: int = 0) -> str:
    if value is None or _undefined(value):
        return UNDEFINED
    if value in (0, 1):
        return f"{value:.0%}"
    if value < 0.00001 or 0.9999 < value < 1:
        return "under 0.001%" if value < 0.5 else "over 99.99%"
    decimals = 3 if value < 0.001 else 2 if value < 0.09995 or 0.999 < value < 1 else 1
    return f"{value:,.{decimals + extra}%}"


def percent_pair(first: float, second: float) -> tuple[str, str]:
    """With enough digits to tell the two apart."""
    extra = next((extra for extra in range(3) if percent(first, extra) != percent(second, extra)), 0)
    return percent(first, extra), percent(second, extra)


def points(value: float | None) -> str:
    """A difference of probabilities, in percentage points."""
    if value is None or _undefined(value):
        return UNDEFINED
    return significant(value * 100, 2) if abs(value) < 0.001 else fixed(value * 100, 2)


def auc(value: float | None) -> str:
    """Short of 1, it never rounds to 1."""
    if value is not None and 0.999 < value < 1:
        return fixed(min(value, 0.9999), 4)
    return fixed(value, 3)


def gini_of(auc: float) -> str:
    return gini(2 * auc - 1)


def gini(value: float | None) -> str:
    """Short of 1, it never rounds to 1."""
    return fixed(min(value, 0.9999), 4) if value is not None and 0.995 <= value < 1 else fixed(value)


def p_value(value: float | None) -> str:
    return UNDEFINED if value is None or _undefined(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def p_clause(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {p_value(value)}"


def confidence(level: float) -> str:
    return f"{level * 100:g}% CI"


def listed(items: Sequence[str], most: int = 6, conjunction: str = "and") -> str:
    items = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else items
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def counted(number: float, plural: str) -> str:
    return f"{count(number)} {singular(plural) if number == 1 else plural}"


def singular(plural: str) -> str:
    """Only of what is plainly a plural word: not of Celsius, ms or m/s. In `miles per hour` that is the first."""
    words = plural.split(" ")
    leads = len(words) > 1 and (words[1] in _JOINING_WORDS or words[0] == "degrees")
    place = 0 if leads else -1
    words[place] = _singular_word(words[place])
    return " ".join(words)


def _singular_word(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if not re.fullmatch(r"(?=.*[aeiouy])[A-Za-z-]{3,}s", word) or word.endswith(("us", "ss", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]


def sample(name: str) -> str:
    """As an adjective: the cross-validated AUC."""
    return name.replace("_", "-")


def sample_noun(name: str) -> str:
    return "cross-validation" if name == "cross_validated" else name


def sample_phrase(name: str) -> str:
    return "cross-validation" if name == "cross_validated" else f"the {name} sample"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
