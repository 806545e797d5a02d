from typing import Literal, NamedTuple

from reporting.load.reading_codes import ReadingCode

Code = (
    ReadingCode
    | Literal[
        "absent_events",
        "absent_levels",
        "blank_words",
        "blanks_filled",
        "constant",
        "derived_blanks",
        "empty_bins",
        "far_codes",
        "fewer_knots",
        "no_logarithm",
        "odd_dates",
        "pooled",
        "rare_codes",
        "redundant",
        "redundant_where_recorded",
        "strays",
        "too_rare",
        "unmatched_text",
        "unseen_blanks",
        "unseen_codes",
        "unseen_level",
        "unseen_rare_level",
    ]
)


class Notice(NamedTuple):
    """Something done to the data that the reader should be told. `interpret/findings/notices.py` words it."""

    code: Code
    subject: str
    rows: int = 0
    values: tuple[str, ...] = ()
    stand_in: str = ""  # What was used in place of the values.
    sample: str = ""
