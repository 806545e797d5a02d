from typing import Literal, NamedTuple

Code = Literal[
    "absent_events",
    "absent_levels",
    "against_trend",
    "blank_words",
    "blanks_filled",
    "constant",
    "derived_blanks",
    "empty_bins",
    "error_cells",
    "far_codes",
    "fewer_knots",
    "header_row",
    "leading_zeros",
    "legacy_encoding",
    "levels_merged",
    "no_logarithm",
    "odd_dates",
    "partly_labelled",
    "pooled",
    "rare_codes",
    "redundant",
    "redundant_where_recorded",
    "repeated_cases",
    "repeated_in_a_monitor",
    "rounded_coefficient",
    "row_names",
    "second_header",
    "sheet_chosen",
    "spellings_merged",
    "strays",
    "too_rare",
    "too_young",
    "totals_row",
    "two_digit_years",
    "undated_outcomes",
    "unmatched_text",
    "unsaved_formulas",
    "unseen_blanks",
    "unseen_codes",
    "unseen_level",
    "unseen_rare_level",
    "unwatched",
]


class Notice(NamedTuple):
    """Something done to the data that the reader should be told. `interpret/findings/notices.py` words it."""

    code: Code
    subject: str
    rows: int = 0
    values: tuple[str, ...] = ()
    stand_in: str = ""  # What was used in place of the values.
    sample: str = ""
