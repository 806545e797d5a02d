from typing import Literal, NamedTuple

Code = Literal[
    "absent_events",
    "absent_levels",
    "against_trend",
    "blank_words",
    "blanks_filled",
    "constant",
    "copied_rows",
    "derived_blanks",
    "drifting",
    "empty_bins",
    "error_cells",
    "far_codes",
    "fewer_knots",
    "header_row",
    "held_back",
    "leading_zeros",
    "left_out_leak",
    "left_out_one_outcome",
    "left_out_related",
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
    "sampling_weight",
    "second_header",
    "sheet_chosen",
    "spellings_merged",
    "stray_words",
    "strays",
    "too_good",
    "too_good_pair",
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
