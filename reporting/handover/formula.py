"""Short ways to build sqlglot expressions. Every number is a double, and a blank is NULL."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Literal

from sqlglot import exp

Formula = exp.Expr
Operand = Formula | float | str | None
# What each target says in its own way. The first four read a column of the table as that type.
Special = Literal["number", "text", "date", "number_if_any", "lowered", "trimmed", "single_spaced"]
_PRECEDENCE: dict[type, int] = {exp.Or: 1, exp.And: 2, exp.Add: 4, exp.Sub: 4, exp.Mul: 5, exp.Div: 5}
_COMPARISON = 3
_EXACT_AS_A_WHOLE_NUMBER = 1e15
_LONGEST_LIST = 1000  # Oracle's limit.
_MOST_ARGUMENTS = 100  # SQLite allows 127, and SQL Server 254.


def formula(value: Operand) -> Formula:
    if isinstance(value, exp.Expr):
        return value.copy()
    if value is None:
        return exp.Null()
    if isinstance(value, str):
        return exp.Literal.string(value)
    if value % 1 == 0 and abs(value) < _EXACT_AS_A_WHOLE_NUMBER:
        return exp.Literal(this=str(int(value)), is_string=False)
    # With an exponent it is read as a double. Without, most databases read a decimal, and round it another way.
    text = repr(float(value))
    return exp.Literal(this=text if "e" in text else f"{text}e0", is_string=False)


def joined(kind: type[exp.Binary], left: Operand, right: Operand) -> Formula:
    """With the brackets that keep this order of working, and no others."""
    own = _PRECEDENCE.get(kind, _COMPARISON)
    return kind(
        this=_bracketed(formula(left), own + (own == _COMPARISON)), expression=_bracketed(formula(right), own + 1)
    )


def total(parts: Iterable[Operand]) -> Formula:
    listed = list(parts)
    return reduce(plus, listed[1:], formula(listed[0] if listed else 0))


def plus(left: Operand, right: Operand) -> Formula:
    return joined(exp.Sub, left, -right) if isinstance(right, float) and right < 0 else joined(exp.Add, left, right)


def minus(left: Operand, right: Operand) -> Formula:
    return plus(left, -right) if isinstance(right, float) else joined(exp.Sub, left, right)


def times(left: Operand, right: Operand) -> Formula:
    return joined(exp.Mul, left, right)


def over(left: Operand, right: Operand) -> Formula:
    """A whole number on each side would be divided as one in some databases."""
    quotient = joined(exp.Div, exp.Cast(this=formula(left), to=exp.DataType.build("double")), right)
    quotient.set("typed", True)
    return quotient


def equal(left: Operand, right: Operand) -> Formula:
    return joined(exp.EQ, left, right)


def below(left: Operand, right: Operand) -> Formula:
    return joined(exp.LT, left, right)


def above(left: Operand, right: Operand) -> Formula:
    return joined(exp.GT, left, right)


def among(value: Formula, options: Sequence[Operand]) -> Formula:
    if len(options) == 1:
        return equal(value, options[0])
    if len(options) > _LONGEST_LIST:
        return any_of([among(value, part) for part in _parts(options, _LONGEST_LIST)])
    return exp.In(this=_bracketed(value.copy(), _COMPARISON + 1), expressions=list(map(formula, options)))


def is_blank(value: Formula) -> Formula:
    return joined(exp.Is, value, None)


def negation(condition: Formula) -> Formula:
    return exp.Not(this=exp.Paren(this=condition.copy()))


def any_of(conditions: Sequence[Formula]) -> Formula:
    return reduce(lambda left, right: joined(exp.Or, left, right), conditions)


def all_of(conditions: Sequence[Formula]) -> Formula:
    return reduce(lambda left, right: joined(exp.And, left, right), conditions)


def case(branches: Iterable[tuple[Formula, Operand]], otherwise: Operand = None) -> Formula:
    """The value of the first branch whose condition is true."""
    ifs = [exp.If(this=condition.copy(), true=formula(value)) for condition, value in branches]
    if not ifs:
        return formula(otherwise)
    return exp.Case(ifs=ifs, default=None if otherwise is None else formula(otherwise))


def call(function: type[exp.Func], argument: Operand) -> Formula:
    return function(this=formula(argument))


def call_on_all(function: type[exp.Coalesce | exp.Greatest | exp.Least], arguments: Sequence[Operand]) -> Formula:
    if len(arguments) > _MOST_ARGUMENTS:
        return call_on_all(function, [call_on_all(function, part) for part in _parts(arguments, _MOST_ARGUMENTS)])
    first, *others = map(formula, arguments)
    # Without `ignore_nulls`, sqlglot tests each argument first in some dialects.
    options = {} if function is exp.Coalesce else {"ignore_nulls": True}
    return function(this=first, expressions=others, **options) if others else first


def filled(value: Formula, fill: Operand) -> Formula:
    return call_on_all(exp.Coalesce, [value, fill])


def blank_if(value: Formula, unwanted: Operand) -> Formula:
    return exp.Nullif(this=value.copy(), expression=formula(unwanted))


def replaced(text: Formula, old: str, new: str) -> Formula:
    return exp.Replace(this=text.copy(), expression=formula(old), replacement=formula(new))


def special(name: Special, argument: Formula) -> Formula:
    return exp.Anonymous(this=name, expressions=[argument.copy()])


def rounded(value: Operand, decimals: int = 0) -> Formula:
    """Halves go up."""
    if not decimals:
        return call(exp.Floor, plus(value, 0.5))
    return over(rounded(times(value, 10.0**decimals)), 10.0**decimals)


def _parts(values: Sequence[Operand], size: int) -> list[Sequence[Operand]]:
    return [values[start : start + size] for start in range(0, len(values), size)]


def _bracketed(part: Formula, needed: int) -> Formula:
    is_comparison = isinstance(part, exp.Predicate | exp.Not)
    own = _PRECEDENCE.get(type(part), _COMPARISON if is_comparison else 9)
    return exp.Paren(this=part) if own < needed else part
