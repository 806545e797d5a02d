"""Rebuilds a `derive` expression from parts that every target works out alike. Any other part is refused by name."""

import math
import re
from datetime import date
from typing import Protocol

import sqlglot
from sqlglot import exp

from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.handover import formula as f
from reporting.handover.formula import Formula
from reporting.handover.steps import Type, Typed
from reporting.handover.texts import lowered, spellings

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
_BEYOND_ANY_NUMBER = 1e120  # Within what Oracle can hold.
_EMPTY = "∅"  # Stands for empty text, which Oracle and PMML cannot tell from a blank.


class Unportable(Exception):
    def __init__(self, node: Formula) -> None:
        super().__init__(node.sql("duckdb"))


class Scope(Protocol):
    """The columns that an expression may use."""

    def value(self, name: str) -> Typed: ...

    def merged_text(self, name: str) -> Formula: ...

    def defined(self, name: str, value: Typed) -> Typed: ...


def rebuilt(name: str, expression: str, scope: Scope, timed: set[str]) -> Typed:
    """`timed` has the folded names of the columns with a time of day, of which only the date is read."""
    try:
        value, kind = _Rebuilder(name, scope, timed).whole(sqlglot.parse_one(expression, read="duckdb").unnest())
        if kind == "text":
            value = f.blank_if(f.blank_if(f.special("trimmed", value), _EMPTY), "")
        return Typed(value, kind)
    except (Unportable, sqlglot.errors.SqlglotError) as error:
        part = error if isinstance(error, Unportable) else expression
        raise InputError(
            f"The model cannot be exported: in `derive` of '{name}', {part} would not be worked out alike everywhere. "
            "Make that column in the data, or write it with what the manual lists under Export."
        ) from None


class _Rebuilder:
    def __init__(self, name: str, scope: Scope, timed: set[str]) -> None:
        self._name = name
        self._scope = scope
        self._timed = timed
        self._values: dict[str, Typed] = {}

    def value(self, node: Formula) -> Typed:
        """A CASE repeats its operands, so one inside another would multiply the text. Each gets a name instead."""
        node = node.unnest()
        if (key := node.sql("duckdb")) not in self._values:
            typed = self.whole(node)
            self._values[key] = self._scope.defined(self._name, typed) if typed.formula.find(exp.Case) else typed
        return self._values[key]

    def whole(self, node: Formula) -> Typed:
        """A condition counts as 1 or 0."""
        if isinstance(node, _CONDITIONS):
            condition = self.condition(node)
            return Typed(f.case([(condition, 1), (f.negation(condition), 0)]), "number")
        match node:
            case exp.Column() if fold(node.name) not in self._timed:
                return self._scope.value(node.name)
            case exp.Literal() if node.is_string:
                return Typed(self._quoted(node, "text"), "text")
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
                value, *options = self._equated(node, node.this, node.expressions)
                found = f.among(value, options)
            case exp.Between() if not node.args.get("symmetric"):
                value, low, high = self._ordered(node, [node.this, node.args["low"], node.args["high"]])
                found = f.all_of([f.joined(exp.GTE, value, low), f.joined(exp.LTE, value, high)])
            case exp.EQ() | exp.NEQ():
                found = f.joined(type(node), *self._equated(node, node.this, [node.expression]))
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
                return f.over(self._number(node.this), f.blank_if(self._number(node.expression), 0))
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
                text = self._typed(node.this, "text")
                return f.case([(f.equal(text, _EMPTY), 0)], f.call(exp.Length, text))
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
            trimmed = f.filled(f.blank_if(f.call(exp.Trim, text), ""), _EMPTY)
            return f.case([(f.negation(f.is_blank(text)), trimmed)])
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
            part = exp.Substring(this=text.copy(), start=start.copy(), length=length.copy())
            return part if start.name == "1" else f.case([(f.below(f.call(exp.Length, text), start), _EMPTY)], part)
        raise Unportable(node)

    def _pattern(self, node: Formula) -> Formula:
        wanted = node.expression
        special = r"[\\\[]" if type(node) not in _PATTERNS else r"[\\\[%_]"  # Each means something in some database.
        if not wanted.is_string or re.search(special, wanted.name):
            raise Unportable(node)
        pattern = _PATTERNS.get(type(node), "{}").format(lowered(wanted.name))
        text = self._typed(node.this, "text")
        found = f.joined(exp.Like, text, pattern or _EMPTY)
        return f.all_of([found, f.joined(exp.NEQ, text, _EMPTY)]) if pattern.replace("%", "") == "_" else found

    def _choice(self, node: Formula) -> Typed:
        if isinstance(node, exp.Case | exp.If):
            tests, results = _branches(node)
            (*values, last), kind = self._alike(node, results)
            return Typed(f.case(zip(map(self.condition, tests), values, strict=True), last), kind)
        if isinstance(node, exp.Nullif):
            (value, other), kind = self._alike(node, [node.this, node.expression])
            return Typed(f.case([(f.equal(value, other), None)], value), kind)
        values, kind = self._alike(node, _arguments(node))
        values = [value for value in values if not isinstance(value, exp.Null)] or [exp.Null()]
        if isinstance(node, exp.Coalesce):
            return Typed(f.call_on_all(exp.Coalesce, values), kind)
        if kind == "text":
            raise Unportable(node)
        return Typed(self._extreme(exp.Least if isinstance(node, exp.Least) else exp.Greatest, values, kind), kind)

    def _extreme(self, function: type[exp.Least | exp.Greatest], values: list[Formula], kind: Type) -> Formula:
        """Databases differ over blanks, so each is filled with a value that cannot win."""
        is_least = function is exp.Least
        constant = next((value for value in values if isinstance(value, exp.Literal | exp.DateStrToDate)), None)
        if constant is not None:
            loser: Formula = constant
        elif kind == "date":
            loser = self._quoted(f.formula((date.max if is_least else date.min).isoformat()), "date")
        else:
            loser = f.formula(_BEYOND_ANY_NUMBER if is_least else -_BEYOND_ANY_NUMBER)
        winner = f.call_on_all(function, [value if value is loser else f.filled(value, loser) for value in values])
        if constant is not None:
            return winner
        if kind == "date":  # Real data do hold the last date.
            return f.case([(f.negation(f.is_blank(f.call_on_all(exp.Coalesce, values))), winner)])
        return f.blank_if(winner, loser)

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

    def _equated(self, whole: Formula, subject: Formula, options: list[Formula]) -> list[Formula]:
        """`score` merges the spellings of a column's text before it derives anything."""
        values, kind = self._alike(whole, [subject, *options])
        if kind != "text" or not isinstance(subject, exp.Column) or not all(option.is_string for option in options):
            return values
        texts = (spellings([option.name], is_derived=True)[0] or _EMPTY for option in options)
        return [self._scope.merged_text(subject.name), *map(f.formula, texts)]

    def _ordered(self, whole: Formula, nodes: list[Formula]) -> list[Formula]:
        values, kind = self._alike(whole, nodes)
        if kind == "text":  # Databases sort text in different orders.
            raise Unportable(whole)
        return values

    def _quoted(self, node: Formula, kind: Type) -> Formula:
        try:
            if kind == "date":
                return exp.DateStrToDate(this=f.formula(date.fromisoformat(node.name).isoformat()))
            return f.formula(float(node.name) if kind == "number" else lowered(node.name) or _EMPTY)
        except ValueError:
            raise Unportable(node) from None

    def _day(self, node: Formula) -> Formula:
        node = node.unnest()
        if isinstance(node, exp.Column) and fold(node.name) in self._timed:
            return self._scope.value(node.name).formula
        return self._quoted(node, "date") if node.is_string else self._typed(node, "date")

    def _number(self, node: Formula) -> Formula:
        return self._typed(node, "number")

    def _typed(self, node: Formula, kind: Type) -> Formula:
        typed = self.value(node)
        if typed.type != kind:
            raise Unportable(node.parent or node)
        return typed.formula.copy()


def _branches(node: Formula) -> tuple[list[Formula], list[Formula]]:
    """The tests, and their results followed by the last resort. A choice in an ELSE carries the list on."""
    tests, results = [], []
    while isinstance(node, exp.Case | exp.If):
        subject = node.this if isinstance(node, exp.Case) else None
        for branch in node.args["ifs"] if isinstance(node, exp.Case) else [node]:
            tests.append(exp.EQ(this=subject.copy(), expression=branch.this.copy()) if subject else branch.this)
            results.append(branch.args["true"])
        node = (node.args.get("default") or node.args.get("false") or exp.Null()).unnest()
    return tests, [*results, node]


def _arguments(node: Formula) -> list[Formula]:
    """With those of any call of the same function among them."""
    own = [argument.unnest() for argument in (node.this, *node.expressions)]
    return [
        inner for argument in own for inner in (_arguments(argument) if type(argument) is type(node) else [argument])
    ]
