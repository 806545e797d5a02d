"""How people spell blanks and numbers. The patterns suit both Python's and Arrow's regular expressions."""

import re
from collections.abc import Iterable
from datetime import date

BLANK_WORDS = ("na", "n/a", "null", "nan", "none", ".", "#n/a", "<na>", r"\n")
CURRENCY = r"(?:US|R|A|C|HK|NZ)?\$|[€£¥₹₩₽₺₪₦₱₫₴฿]|zł|Kč|kr\.?|Rs\.?|Rp\.?|S?Fr\.|"
CURRENCY += "USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|HUF|RON|BRL|MXN|ZAR|CNY|HKD|SGD|NZD|AED"
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
DAY_COUNTS = (10_000, 80_000)  # Between these, a number given as a date counts days.
FOOTER = re.compile(
    r"\(?\d+ (rows?|records?)\b.*|no rows selected|# .*|```|\x1a|(end of|exported|generated|source:|notes?:).*", re.I
)
RULE = re.compile(r"[-+=|: ]*[-=]{3}[-+=|: ]*")  # A line drawn under a header.
TOTAL = re.compile(
    r"(grand |sub-?|overall )?(totals?|sum|summe|gesamt(summe|ergebnis)?|totale|totaal|somme)\b( .{0,20}|:)?", re.I
)


def number_pattern(decimal: str) -> str:
    point = re.escape(decimal)
    group = "[" + ("," if decimal == "." else ".") + " \u00a0\u202f'’]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"
    return rf"^[+-]?(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+-]?[0-9]+)?$"


_SPACES = f"[ {chr(0xA0)}]*"
# A dash with no currency is not among these, as it may stand for a blank.
_ACCOUNTING_ZERO = rf"^(?:(?:{CURRENCY}){_SPACES}[-–—]|[-–—]{_SPACES}(?:{CURRENCY}))$"
# Applied in order, these leave a bare signed number.
UNDRESSING = (
    (_ACCOUNTING_ZERO, "0"),
    (r"/-$", ""),  # As in Rs. 500/-
    (rf"{_SPACES}(?:{CURRENCY}|%){_SPACES}", ""),
    ("[−–]", "-"),
    (r"^\( *([^()+-]*[^()+ -]) *\)$|^([^-]+)-$", r"-\1\2"),
)
_NUMBERS = {decimal: re.compile(number_pattern(decimal)) for decimal in ".,"}


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in ("", *BLANK_WORDS)


def decimal_marks(cell: str) -> set[str]:
    """The decimal marks under which the cell is a number."""
    cell = cell.strip()
    if not any(map(str.isdigit, cell)):
        return {".", ","} if re.match(_ACCOUNTING_ZERO, cell) else set()
    if re.fullmatch(r"(?:[$£₹]|Rs\.?) *[1-9]\d{0,2},\d{3}", cell):  # No price has three decimals after a comma.
        return {"."}
    if not any(pattern.match(cell) for pattern in _NUMBERS.values()):
        for pattern, replacement in UNDRESSING:
            cell = re.sub(pattern, replacement, cell)
    return {decimal for decimal, pattern in _NUMBERS.items() if pattern.match(cell)}


def evident_decimal(columns: Iterable[Iterable[str]]) -> str | None:
    """The decimal mark that most columns leave no doubt about."""
    votes = {".": 0, ",": 0}
    for column in columns:
        marks = {".", ","}
        for cell in set(column):
            if marks and not cell.isdigit() and not is_blank(cell):
                marks &= decimal_marks(cell)
        if len(marks) == 1:
            votes[marks.pop()] += 1
    return None if votes["."] == votes[","] else max(votes, key=votes.__getitem__)
