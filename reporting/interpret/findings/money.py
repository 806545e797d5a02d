"""Findings about the column of money."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.scores.money import Ledger
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding, check
from reporting.interpret.vocabulary import Vocabulary


@check
def money(analysis: Analysis, words: Vocabulary) -> Iterator[Finding]:
    return coded_amounts(analysis.ledger, words)


def coded_amounts(ledger: Ledger | None, words: Vocabulary) -> Iterator[Finding]:
    if ledger and ledger.coded and not ledger.purse.are_codes_listed:
        purse = ledger.purse
        codes = formats.listed([formats.exact(code) for code in purse.codes], 6, "or")
        yield Finding(
            "placeholder",
            "warning",
            f"“{purse.column}” is {codes} for {words.cases_of(ledger.coded)}. That was taken to mean unknown, and is in"
            " no sum of money.",
            "Taken as money, it would distort every total.",
            "Confirm it by listing it as special under amount. If it is real money, write special: [].",
            subject=f"amount {purse.column}",
        )
