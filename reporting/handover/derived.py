"""Rebuilds a `derive` expression from parts that every target works out alike. Any other part is refused by name."""

import math
import re
from collections.abc import Callable
from datetime import date
from functools import reduce

import sqlglot
from sqlglot import exp

from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.handover import formula as f
from reporting.handover.formula import Formula
from reporting.handover.steps import Type, Typed

_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)
_CONDITIONS = (
    *_COMPARISONS,
    exp.And,
    exp.Or,
    exp.Not,
    exp.Is,
    exp.In,
    exp.Between,
    exp.Like,
    exp.ILike,
    exp.StartsWith,
    exp.EndsWith,
    exp.Contains,
    exp.NullSafeEQ,
    exp.NullSafeNEQ,
    exp.Boolean,
)
_PATTERNS: dict[type, str] = {exp.StartsWith: "{}%", exp.EndsWith: "%{}", exp.Contains: "%{}%"}
_DATE_PARTS: dict[type, str] = {exp.Year: "year", exp.Month: "month", exp.Day: "day", exp.Quarter: "quarter"}
_TRUTHS = (("false", "f", "no", "n", "0"), ("true", "t", "yes", "y", "1"))  # As DuckDB reads text.
_LARGEST_POWER = 709  # Of e, that a double can hold.


class Unportable(Exception):
    def __init__(self, node: Formula) -> None:
        super().__init__(node.sql("duckdb"))


def rebuilt(name: str, expression: str, column: Callable[[str], Typed], timed: set[str]) -> Typed:
    """`timed` has the folded names of the columns with a time of day, of which only the date is read."""
    try:
        return _Rebuilder(column, timed).value(sqlglot.parse_one(expression, read="duckdb"))
    except (Unportable, sqlglot.errors.SqlglotError) as error:
        part = error if isinstance(error, Unportable) else expression
        raise InputError(
            f"The model cannot be exported: in `derive` of '{name}', {part} would not be worked out alike everywhere. "
            "Make that column in the data, or write it with what the manual lists under Export."
        ) from None


class _Rebuilder:
    def __init__(self, column: Callable[[str], Typed], timed: set[str]) -> None:
        self._column = column
        self._timed = timed

    def value(self, node: Formula) -> Typed:
        """A condition counts as 1 or 0."""
        node = node.unnest()
        if isinstance(node, _CONDITIONS):
            condition = self.condition(node)
            return Typed(f.case([(condition, 1), (f.negation(condition), 0)]), "number")
        match node:
            case exp.Column() if fold(node.name) not in self._timed:
                return self._column(node.name)
            case exp.Literal() if node.is_string:
                return Typed(f.formula(node.name.casefold()), "text")
            case exp.Cast() if node.to.is_type("date"):
                return Typed(self._day(node.this), "date")
            case exp.Case() | exp.If() | exp.Coalesce() | exp.Nullif() | exp.Least() | exp.Greatest():
                return self._choice(node)
            case exp.Lower() | exp.Upper() | exp.Trim() | exp.Left() | exp.Substring():
                return Typed(self._text(node), "text")
        return Typed(self._arithmetic(node), "number")

    def condition(self, node: Formula) -> Formula:
        node = node.unnest()
        match node:
            case exp.And() | exp.Or():
                return f.joined(type(node), self.condition(node.this), self.condition(node.expression))
            case exp.Not():
                return f.negation(self.condition(node.this))
            case exp.Boolean():
                return f.equal(1, int(node.this))
            case exp.Is() if isinstance(node.expression, exp.Null):
                is_timed = isinstance(node.this, exp.Column) and fold(node.this.name) in self._timed
                found = f.is_blank(self._day(node.this) if is_timed else self.value(node.this).formula)
            case exp.In() if node.expressions:
                (value, *options), _ = self._alike(node, [node.this, *node.expressions])
                found = f.among(value, options)
            case exp.Between() if not node.args.get("symmetric"):
                value, low, high = self._ordered(node, [node.this, node.args["low"], node.args["high"]])
                found = f.all_of([f.joined(exp.GTE, value, low), f.joined(exp.LTE, value, high)])
            case exp.EQ() | exp.NEQ():
                found = f.joined(type(node), *self._alike(node, [node.this, node.expression])[0])
            case exp.LT() | exp.LTE() | exp.GT() | exp.GTE():
                found = f.joined(type(node), *self._ordered(node, [node.this, node.expression]))
            case exp.Like() | exp.ILike() | exp.StartsWith() | exp.EndsWith() | exp.Contains():
                found = self._pattern(node)
            case _ if isinstance(node, _CONDITIONS):
                raise Unportable(node)
            case _ if (flag := self.value(node)).type == "text":
                meanings = ((f.among(flag.formula, words), truth) for truth, words in enumerate(_TRUTHS))
                return f.equal(f.case(meanings), 1)
            case _:
                return f.joined(exp.NEQ, self._number(node), 0)
        return f.negation(found) if node.args.get("negate") else found

    def _arithmetic(self, node: Formula) -> Formula:
        """What is undefined is blank, where most databases would stop with an error."""
        match node:
            case exp.Null():
                return exp.Null()
            case exp.Literal():
                return f.formula(float(node.name))
            case exp.Neg():
                return f.minus(0, self._number(node.this))
            case exp.Sub() if self.value(node.this).type == "date":
                return exp.DateDiff(this=self._day(node.this), expression=self._day(node.expression))
            case exp.Add() | exp.Sub() | exp.Mul():
                return f.joined(type(node), self._number(node.this), self._number(node.expression))
            case exp.Div():
                divisor = self._number(node.expression)
                return f.over(self._number(node.this), f.case([(f.joined(exp.NEQ, divisor, 0), divisor)]))
            case exp.Cast() if node.to.is_type("double") or (
                node.to.is_type(*exp.DataType.INTEGER_TYPES) and isinstance(node.this.unnest(), _CONDITIONS)
            ):
                return self._number(node.this)
            case exp.Abs() | exp.Floor() | exp.Ceil():
                return f.call(type(node), self._number(node.this))
            case exp.Sign():
                number = self._number(node.this)
                return f.case([(f.above(number, 0), 1), (f.below(number, 0), -1), (f.equal(number, 0), 0)])
            case exp.Round() if not node.args.get("decimals"):  # Databases round near-halves of a decimal differently.
                number = self._number(node.this)
                size = f.rounded(f.call(exp.Abs, number))
                return f.case([(f.below(number, 0), f.minus(0, size))], size)
            case exp.Sqrt():
                number = self._number(node.this)
                return f.case([(f.joined(exp.GTE, number, 0), f.call(exp.Sqrt, number))])
            case exp.Exp():
                number = self._number(node.this)
                return f.case(
                    [(f.below(number, -_LARGEST_POWER), 0), (f.below(number, _LARGEST_POWER), f.call(exp.Exp, number))]
                )
            case exp.Ln() | exp.Log():
                return self._logarithm(node)
            case exp.Pow():
                return self._power(self._number(node.this), self._number(node.expression))
            case exp.Length():
                return f.call(exp.Length, self._typed(node.this, "text"))
        return self._from_dates(node)

    def _logarithm(self, node: exp.Ln | exp.Log) -> Formula:
        """With one argument, `log` is to base 10."""
        has_base = node.expression is not None
        base = node.this.sql() if has_base else "10"
        if base not in ("2", "10"):
            raise Unportable(node)
        number = self._number(node.expression if has_base else node.this)
        value = f.call(exp.Ln, number)
        if isinstance(node, exp.Log):
            # A quotient of logarithms can fall just short at a whole power, where `floor` or a comparison would tell.
            quotient = f.over(value, math.log(int(base)))
            power = exp.Pow(this=exp.cast(f.formula(int(base)), "double"), expression=f.rounded(quotient))
            value = f.case([(f.equal(number, power), f.rounded(quotient))], quotient)
        return f.case([(f.above(number, 0), value)])

    @staticmethod
    def _power(base: Formula, power: Formula) -> Formula:
        is_defined = f.any_of(
            [
                f.above(base, 0),
                f.all_of([f.equal(base, 0), f.joined(exp.GTE, power, 0)]),
                f.all_of([f.below(base, 0), f.equal(power, f.call(exp.Floor, power))]),
            ]
        )
        return f.case([(is_defined, exp.Pow(this=exp.cast(base.copy(), "double"), expression=power.copy()))])

    def _from_dates(self, node: Formula) -> Formula:
        if type(node) in _DATE_PARTS:
            return self._part(_DATE_PARTS[type(node)], self._day(node.this))
        if isinstance(node, exp.Extract) and node.this.name.lower() in _DATE_PARTS.values():
            return self._part(node.this.name.lower(), self._day(node.expression))
        if isinstance(node, exp.DateDiff):
            later = self._day(node.this)
            earlier = self._day(node.expression)
            unit = node.text("unit").lower().removesuffix("s")
            if unit == "day":
                return exp.DateDiff(this=later, expression=earlier)
            # DuckDB counts the boundaries crossed, and not the whole months or years.
            years, months = (f.minus(self._part(part, later), self._part(part, earlier)) for part in ("year", "month"))
            if unit in ("year", "month"):
                return years if unit == "year" else f.plus(f.times(12, years), months)
        raise Unportable(node)

    @staticmethod
    def _part(part: str, day: Formula) -> Formula:
        if part == "quarter":
            return f.call(exp.Ceil, f.over(_Rebuilder._part("month", day), 3))
        return exp.Extract(this=exp.var(part.upper()), expression=day.copy())

    def _text(self, node: Formula) -> Formula:
        text = self._typed(node.this, "text")
        if isinstance(node, exp.Lower | exp.Upper):
            return text  # All text is compared in lower case.
        if isinstance(node, exp.Trim) and not node.expression and not node.args.get("position"):
            return f.call(exp.Trim, text)
        start, length = (
            (f.formula(1), node.expression)
            if isinstance(node, exp.Left)
            else (node.args.get("start"), node.args.get("length"))
        )
        if (
            start
            and length
            and all(isinstance(one, exp.Literal) and one.is_int and int(one.name) > 0 for one in (start, length))
        ):
            return exp.Substring(this=text, start=start.copy(), length=length.copy())
        raise Unportable(node)

    def _pattern(self, node: Formula) -> Formula:
        wanted = node.expression
        special = r"[\\\[]" if type(node) not in _PATTERNS else r"[\\\[%_]"  # Each means something in some database.
        if not wanted.is_string or re.search(special, wanted.name):
            raise Unportable(node)
        return f.joined(
            exp.Like, self._typed(node.this, "text"), _PATTERNS.get(type(node), "{}").format(wanted.name.casefold())
        )

    def _choice(self, node: Formula) -> Typed:
        if isinstance(node, exp.Case | exp.If):
            ifs = node.args["ifs"] if isinstance(node, exp.Case) else [node]
            otherwise = node.args.get("default") or node.args.get("false") or exp.Null()
            (*values, last), kind = self._alike(node, [*(one.args["true"] for one in ifs), otherwise])
            subject = node.this if isinstance(node, exp.Case) else None
            tests = [exp.EQ(this=subject.copy(), expression=one.this.copy()) if subject else one.this for one in ifs]
            return Typed(f.case(zip(map(self.condition, tests), values, strict=True), last), kind)
        if isinstance(node, exp.Nullif):
            (value, other), kind = self._alike(node, [node.this, node.expression])
            return Typed(f.case([(f.equal(value, other), None)], value), kind)
        values, kind = self._alike(node, [node.this, *node.expressions])
        if isinstance(node, exp.Coalesce):
            return Typed(f.case([(f.negation(f.is_blank(one)), one) for one in values[:-1]], values[-1]), kind)
        if kind == "text":
            raise Unportable(node)
        beats = f.below if isinstance(node, exp.Least) else f.above

        def winner(first: Formula, second: Formula) -> Formula:
            """A blank never wins."""
            return f.case([(f.any_of([f.is_blank(second), beats(first, second)]), first)], second)

        return Typed(reduce(winner, values), kind)

    def _alike(self, whole: Formula, nodes: list[Formula]) -> tuple[list[Formula], Type]:
        """All of one type. Quoted text may stand for a date or a number."""
        typed = [self.value(node) for node in nodes]
        kinds = {
            one.type
            for node, one in zip(nodes, typed, strict=True)
            if not (node.is_string or isinstance(node, exp.Null))
        }
        if len(kinds) > 1:
            raise Unportable(whole)
        kind = kinds.pop() if kinds else "text" if any(node.is_string for node in nodes) else "number"
        return [
            self._quoted(node, kind) if node.is_string else one.formula for node, one in zip(nodes, typed, strict=True)
        ], kind

    def _ordered(self, whole: Formula, nodes: list[Formula]) -> list[Formula]:
        values, kind = self._alike(whole, nodes)
        if kind == "text":  # Databases sort text in different orders.
            raise Unportable(whole)
        return values

    def _quoted(self, node: Formula, kind: Type) -> Formula:
        try:
            if kind == "date":
                return exp.DateStrToDate(this=f.formula(date.fromisoformat(node.name).isoformat()))
            return f.formula(float(node.name) if kind == "number" else node.name.casefold())
        except ValueError:
            raise Unportable(node) from None

    def _day(self, node: Formula) -> Formula:
        node = node.unnest()
        if isinstance(node, exp.Column) and fold(node.name) in self._timed:
            return self._column(node.name).formula
        return self._quoted(node, "date") if node.is_string else self._typed(node, "date")

    def _number(self, node: Formula) -> Formula:
        return self._typed(node, "number")

    def _typed(self, node: Formula, kind: Type) -> Formula:
        typed = self.value(node)
        if typed.type != kind:
            raise Unportable(node.parent or node)
        return typed.formula.copy()
