"""Finds the table in a CASE, which a target can then write without repeating what is looked up."""

from typing import NamedTuple

from sqlglot import exp

from reporting.handover.formula import Formula


class Lookup(NamedTuple):
    """The last branches of a CASE, where each compares one value with constants and gives a constant."""

    earlier: list[exp.If]
    subject: Formula
    rows: list[tuple[Formula, Formula]]  # A value or an upper bound, and its result.
    is_by_bounds: bool


def lookup_in(case: exp.Case) -> Lookup | None:
    earlier = list(case.args["ifs"])
    last = earlier[-1].this
    is_by_bounds = isinstance(last, exp.LT)
    tests = (exp.LT,) if is_by_bounds else (exp.EQ, exp.In)
    rows: list[tuple[Formula, Formula]] = []
    while earlier:
        test, result = earlier[-1].this, earlier[-1].args["true"]
        if not isinstance(test, tests) or not isinstance(test.this, exp.Column) or test.this != last.this:
            break
        keys = test.expressions or [test.expression]
        if not all(isinstance(part, exp.Literal) for part in (*keys, result)):
            break
        if is_by_bounds and rows and float(keys[0].name) >= float(rows[0][0].name):
            break
        rows[:0] = [(key, result) for key in keys]
        earlier.pop()
    first_results: dict[Formula, Formula] = {}
    for key, result in rows:
        first_results.setdefault(key, result)
    return Lookup(earlier, last.this, list(first_results.items()), is_by_bounds) if rows else None
