"""Each kind of predictor as formulas: what it makes of its column, and what it then adds."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from reporting.core.errors import InputError
from reporting.core.names import MISSING
from reporting.encode.amounts import Amounts
from reporting.encode.bins import Bins
from reporting.encode.encoder import BLANK, UNSEEN
from reporting.encode.encoding import AnyEncoder
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import Code
from reporting.handover import formula as f
from reporting.handover.columns import Columns
from reporting.handover.formula import Formula, Operand
from reporting.handover.steps import Step, working_name
from reporting.interpret import reasons as wording
from reporting.interpret.vocabulary import Vocabulary
from reporting.scoring.reasons import stepped_reasons

Branches = list[tuple[Formula, Operand]]


@dataclass
class Preparation:
    """The steps that numbers share, in order."""

    amounts: Step = field(default_factory=lambda: Step("Numbers within their caps, with blanks and codes filled"))
    curves: Step = field(default_factory=lambda: Step("The cubic terms of splines"))


class Prepared(ABC):
    is_new: Formula | None = None  # It holds a level or code that the model has no effect for.
    cost: int = 0  # Of an interaction's two predictors, the one with more steps is looked up last, as a plain table.

    def __init__(self, number: int, name: str, value: Formula) -> None:
        self._number = number
        self._name = name
        self.value = value

    def named(self, role: str) -> str:
        return working_name(self._number, self._name, role)

    @abstractmethod
    def dot(self, coefficients: Sequence[Operand]) -> Formula:
        """Its columns times these."""

    def marker_effects(self, coefficients: Sequence[float]) -> Formula:
        return f.formula(0)

    @abstractmethod
    def reason(self, words: Vocabulary, slopes: Sequence[Operand], average: float, harmless: float) -> Formula:
        """`slopes` are its columns' coefficients with its interactions; `average` is the mean of its first column.

        A step whose coefficient is `harmless` or less is never given as a reason.
        """


def prepared(number: int, predictor: AnyEncoder, columns: Columns, steps: Preparation) -> Prepared:
    kind = columns.type_of(predictor.name)
    if kind == "date" or (predictor.reads_numbers and kind != "number"):
        raise InputError(
            f"The model cannot be exported: '{predictor.name}' is used in a way that its type, {kind}, does not"
            " allow everywhere. Make it a plain number or text, with `derive` or in the data."
        )
    if isinstance(predictor, Levels):
        return _Levels(number, predictor, *columns.levels(predictor))
    value = columns.value(predictor.name).formula
    return (
        _Number(number, predictor, value, steps) if isinstance(predictor, Number) else _Bins(number, predictor, value)
    )


def _is_new_code(predictor: Amounts, value: Formula) -> Formula | None:
    """Most are new with either sign, and are listed once."""
    codes = set(predictor.new_codes())
    either_sign = sorted(code for code in codes if code > 0 and -code in codes)
    one_sign = sorted(code for code in codes if abs(code) not in either_sign)
    lists = [(value, one_sign), (f.call(exp.Abs, value), either_sign)]
    return f.any_of([f.among(tested, listed) for tested, listed in lists if listed]) if codes else None


def _is_gap(predictor: Amounts, value: Formula, codes: Sequence[float]) -> list[Formula]:
    """Whether it is blank or one of these codes, unless no row that is scored can be."""
    tests = [*([f.is_blank(value)] if predictor.saw_blanks else []), *([f.among(value, codes)] if codes else [])]
    return [f.any_of(tests)] if tests else []


class _Stepped(Prepared):
    def __init__(self, number: int, predictor: Levels | Bins, value: Formula) -> None:
        super().__init__(number, predictor.name, value)
        self._predictor = predictor
        self.cost = len(predictor.steps)

    @abstractmethod
    def _chosen(self, results: Sequence[Operand]) -> Formula:
        """There is a result for each step, then for an unseen level and for a blank."""

    def dot(self, coefficients: Sequence[Operand]) -> Formula:
        return self._chosen(self._by_step(coefficients))

    def reason(self, words: Vocabulary, slopes: Sequence[Operand], average: float, harmless: float) -> Formula:
        texts = stepped_reasons(self._predictor, words)
        # If none were needed, the result would be a NULL of no type.
        needed = [
            None if isinstance(effect, float) and effect <= harmless else text
            for effect, text in zip(self._by_step(slopes), texts, strict=True)
        ]
        chosen = self._chosen(needed)
        return chosen if any(text.name in texts for text in chosen.find_all(exp.Literal)) else self._chosen(texts)

    def _by_step(self, coefficients: Sequence[Operand]) -> list[Operand]:
        predictor = self._predictor
        own = dict(zip(predictor.columns, coefficients, strict=True))
        return [own.get(level, 0.0) for level in (*predictor.steps, *predictor.stand_ins)]


class _Levels(_Stepped):
    def __init__(self, number: int, levels: Levels, value: Formula, spellings: dict[int, list[Operand]]) -> None:
        super().__init__(number, levels, value)
        self._spellings = spellings
        self._has_pool = levels.has_pool
        if not levels.has_pool:
            known = [spelling for own in spellings.values() for spelling in own]
            self.is_new = f.negation(f.among(value, known) if known else f.is_blank(value))

    def _chosen(self, results: Sequence[Operand]) -> Formula:
        otherwise = results[UNSEEN] if self._has_pool else None
        blank = [(f.is_blank(self.value), results[BLANK])] if self._predictor.saw_blanks else []
        levels = [(f.among(self.value, own), results[place]) for place, own in self._spellings.items()]
        branches = [(test, result) for test, result in (*blank, *levels) if result is not None or otherwise is not None]
        return f.case(branches, otherwise)


class _Bins(_Stepped):
    def __init__(self, number: int, bins: Bins, value: Formula) -> None:
        super().__init__(number, bins, value)
        self._bins = bins
        self.is_new = _is_new_code(bins, value)

    def _chosen(self, results: Sequence[Operand]) -> Formula:
        bins = self._bins
        branches: Branches = [
            (f.equal(self.value, code), results[place]) for place, code in enumerate(bins.codes, len(bins.bands))
        ]
        branches += [(is_gap, results[BLANK]) for is_gap in _is_gap(bins, self.value, bins.blank_codes)]
        # A cap keeps every value out of the bands beyond it.
        low, high = bins.cap
        first = 0 if low is None else sum(edge <= low for edge in bins.edges)
        last = len(bins.edges) if high is None else sum(edge <= high for edge in bins.edges)
        branches += [
            (f.below(self.value, bins.edges[place]), results[place])
            for place in range(first, last)
            if results[place] != results[place + 1]
        ]
        return f.case(branches, results[last])


class _Number(Prepared):
    def __init__(self, number: int, predictor: Number, value: Formula, steps: Preparation) -> None:
        super().__init__(number, predictor.name, value)
        self._predictor = predictor
        self.is_new = _is_new_code(predictor, value)
        entered = self._transformed()
        self._entered = value if entered == value else steps.amounts.define(self.named("x"), entered)
        cubics = enumerate(self._spline_terms(3), 2)
        self._columns = [self._entered, *(steps.curves.define(self.named(f"x{place}"), term) for place, term in cubics)]

    def dot(self, coefficients: Sequence[Operand]) -> Formula:
        scale = self._predictor.scale
        slopes = (value / scale if isinstance(value, float) else f.over(value, scale) for value in coefficients)
        centres = self._predictor.centre.tolist()
        centred = (f.minus(column, at) if at else column for column, at in zip(self._columns, centres, strict=True))
        return f.total(map(f.times, slopes, centred))

    def marker_effects(self, coefficients: Sequence[float]) -> Formula:
        by_marker = dict(zip(self._predictor.markers, coefficients, strict=True))
        return f.case(self._for_gaps(coefficients, by_marker.get(MISSING, 0)), 0)

    def reason(self, words: Vocabulary, slopes: Sequence[Operand], average: float, harmless: float) -> Formula:
        predictor = self._predictor
        is_high = f.above(self._entered, float(predictor.centre[0] + average * predictor.scale))
        if predictor.knots:
            rises: list[Operand] = [1, *(f.times(3, term) for term in self._spline_terms(2))]
            is_high = f.above(f.total(f.times(slope, rise) for slope, rise in zip(slopes, rises, strict=True)), 0)
        low, high = wording.amount_reasons(predictor.name, words)
        *marked, blank = wording.level_reasons(predictor.name, [*predictor.markers, MISSING], words)
        return f.case([*self._for_gaps(marked, blank), (is_high, high)], low)

    def _for_gaps(self, by_marker: Sequence[Operand], blank: Operand) -> Branches:
        predictor = self._predictor
        pairs = zip(predictor.markers, by_marker, strict=True)
        codes = [(f.equal(self.value, marker.number), result) for marker, result in pairs if isinstance(marker, Code)]
        return [*codes, *((is_gap, blank) for is_gap in _is_gap(predictor, self.value, predictor.blank_codes))]

    def _transformed(self) -> Formula:
        """As `Number.transformed`."""
        predictor = self._predictor
        value = self.value
        low, high = predictor.cap
        floor = 0 if predictor.log else -math.inf
        fill = predictor.stand_in if predictor.stand_in > floor else predictor.span[0]
        codes = [*predictor.codes, *predictor.blank_codes]
        branches: Branches = [(is_gap, fill) for is_gap in _is_gap(predictor, value, codes)]
        if low is not None and low > floor:
            branches.append((f.below(value, low), low))
        elif predictor.log:
            branches.append((f.joined(exp.LTE, value, 0), predictor.span[0]))
        if high is not None:
            branches.append((f.above(value, high), high))
        amount = f.case(branches, value)
        return f.call(exp.Ln, amount) if predictor.log else amount

    def _spline_terms(self, power: int) -> list[Formula]:
        """As `Number.basis`, with the power 3. With 2, a third of their slopes."""
        if not (knots := self._predictor.knots):
            return []
        *inner, before, last = knots

        x = self._entered

        def past(knot: float) -> Formula:
            raised = exp.Pow(this=f.minus(x, knot), expression=f.formula(power))
            return f.case([(f.above(x, last), (last - knot) ** power), (f.above(x, knot), raised)], 0)

        def term(knot: float) -> Formula:
            parts = [past(knot), f.times((knot - last) / (last - before), past(before))]
            if power == 3:
                parts.append(
                    f.case([(f.above(x, last), f.times(3 * (last - knot) * (before - knot), f.minus(x, last)))], 0)
                )
            return f.over(f.total(parts), (last - knots[0]) ** 2)

        return list(map(term, inner))
