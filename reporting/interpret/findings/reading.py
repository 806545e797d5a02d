"""Words for what was done to a file in reading it."""

from reporting.core.notice import Code
from reporting.interpret.findings.finding import Finding

READING_NOTICES: dict[Code, Finding] = {
    "error_cells": Finding(
        "error_cells",
        "warning",
        "“{subject}” has a spreadsheet error, such as #DIV/0!, in {rows}, and was read as blank there.",
        "A formula that failed is not the same as a value that is unknown.",
        "Correct the formulas, or clear those cells.",
    ),
    "header_row": Finding(
        "repeated_header",
        "info",
        "{subject} repeats its header in {rows}, which were left out.",
        "This happens when files are joined end to end.",
        "Check that no part was joined twice.",
    ),
    "leading_zeros": Finding(
        "leading_zeros",
        "info",
        "“{subject}” has leading zeros, so it was read as a code.",
        "Each value is a level of its own.",
        "If it is an amount, set type: numeric.",
    ),
    "legacy_encoding": Finding(
        "legacy_encoding",
        "info",
        "{subject} is not UTF-8, and was read as Windows-1252.",
        "Text in another alphabet would look garbled; no number is affected.",
        "If names look wrong, set data: encoding.",
    ),
    "levels_merged": Finding(
        "levels_merged",
        "info",
        "In “{subject}”, spellings of {values} that differ only in case or spaces were merged.",
        "Kept apart, they would split one level into several.",
        "Nothing, unless they mean different things.",
    ),
    "spellings_merged": Finding(
        "levels_merged",
        "info",
        "In “{subject}”, spellings that differ only in case or spaces were merged.",
        "Kept apart, they would split one value into several.",
        "Nothing, unless they mean different things.",
    ),
    "partly_labelled": Finding(
        "partly_labelled",
        "warning",
        "“{subject}” was read as a number, but some of its values have labels: {values}.",
        "Such values often stand for an unknown, not an amount.",
        "List them under data: missing, or set the predictor's type.",
    ),
    "row_names": Finding(
        "row_names",
        "info",
        "The rows of {subject} have one cell more than its header, and the first was read as a row name.",
        "R writes tables that way. If another name is missing instead, the columns are out of step.",
        "Nothing, if R wrote the file. Otherwise, complete the header.",
    ),
    "second_header": Finding(
        "second_header",
        "info",
        "The row under the header of {subject} was read as units or second names, and passed over.",
        "It has words where the other rows have numbers.",
        "Nothing, unless it was a case.",
    ),
    "sheet_chosen": Finding(
        "sheet_chosen",
        "info",
        "{subject} has several sheets, and {values} was read.",
        "It is the one that has the columns named in the config.",
        "To read another, set data: sheet.",
    ),
    "totals_row": Finding(
        "totals_row",
        "info",
        "Totals in {subject} were left out ({rows}).",
        "Counted as cases, they would distort every figure.",
        "Nothing, unless they were real cases.",
    ),
    "two_digit_years": Finding(
        "two_digit_years",
        "info",
        "“{subject}” has two-digit years, which were read as {stand_in}.",
        "The file does not say the century.",
        "If that is wrong, export the dates with four-digit years.",
    ),
    "unsaved_formulas": Finding(
        "unsaved_formulas",
        "warning",
        "“{subject}” has a formula with no stored value in {rows}, and was read as blank there.",
        "The program that wrote the workbook did not work its formulas out.",
        "Open the workbook in a spreadsheet, and save it.",
    ),
}
