from typing import Literal, NamedTuple

Code = Literal[
    "absent_events",
    "absent_levels",
    "blank_words",
    "blanks_filled",
    "constant",
    "derived_blanks",
    "empty_bins",
    "fewer_knots",
    "header_row",
    "leading_zeros",
    "legacy_encoding",
    "levels_merged",
    "no_logarithm",
    "partly_labelled",
    "redundant",
    "second_header",
    "sheet_chosen",
    "totals_row",
    "two_digit_years",
    "unseen_level",
]


class Notice(NamedTuple):
    """Something done to the data that the reader should be told. `interpret/findings/notices.py` words it."""

    code: Code
    subject: str
    rows: int = 0
    values: tuple[str, ...] = ()
    stand_in: str = ""  # What was used in place of the values.
    sample: str = ""
