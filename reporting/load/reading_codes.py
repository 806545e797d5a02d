from typing import Literal

ReadingCode = Literal[
    "header_row",
    "leading_zeros",
    "legacy_encoding",
    "levels_merged",
    "partly_labelled",
    "second_header",
    "sheet_chosen",
    "totals_row",
    "two_digit_years",
]
