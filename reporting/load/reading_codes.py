from typing import Literal

ReadingCode = Literal[
    "error_cells",
    "header_row",
    "leading_zeros",
    "legacy_encoding",
    "levels_merged",
    "partly_labelled",
    "row_names",
    "second_header",
    "sheet_chosen",
    "spellings_merged",
    "totals_row",
    "two_digit_years",
    "unsaved_formulas",
]
