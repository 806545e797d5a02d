"""Each kind of predictor as formulas: what it makes of its column, and what it then adds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from reporting.core.errors import InputError
from reporting.core.names import MISSING, OTHER, fold
from reporting.encode.amounts import Amounts
from reporting.encode.bins import Bins
from reporting.encode.encoder import BLANK, UNSEEN
from reporting.encode.encoding import AnyEncoder
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import Code, key_of
from reporting.handover import formula as f
from reporting.handover.columns import numbers_among
from reporting.handover.formula import Formula, Operand
from reporting.handover.steps import Step, Typed, working_name
from reporting.interpret import reasons as wording
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.levels import PLAIN_FLAGS
from reporting.scoring.reasons import stepped_reasons


@dataclass
class Preparation:
    """The steps that predictors share, in order."""

    amounts: Step = field(default_factory=lambda: Step("Amounts, without codes and within their caps"))
    placed: Step = field(
        default_factory=lambda: Step("Each level or bin; -1 is a blank, and -2 a new level. Each number, filled")
    )
    columns: Step = field(default_factory=lambda: Step("The numbers' columns, centred and scaled"))


class Prepared(ABC):
    is_new: Formula | None = None  # It holds a level or code that the model has no effect for.

    def __init__(self, number: int, name: str) -> None:
        self._number = number
        self._name = name

    def named(self, role: str) -> str:
        return working_name(self._number, self._name, role)

    @abstractmethod
    def dot(self, coefficients: Sequence[Operand]) -> Formula:
        """Its columns times these."""

    def marker_effects(self, coefficients: Sequence[float]) -> Formula:
        return f.formula(0)

    @abstractmethod
    def reason(self, words: Vocabulary, slopes: Sequence[Operand], average: float) -> Formula:
        """`slopes` are its columns' coefficients with its interactions; `average` is the mean of its first column."""

    def _amount(self, predictor: Amounts, value: Formula, steps: Preparation) -> Formula:
        codes = [*predictor.codes, *predictor.blank_codes]
        branches: list[tuple[Formula, Operand]] = [(f.among(value, codes), None)] if codes else []
        if new_codes := predictor.new_codes():
            self.is_new = f.equal(
                steps.amounts.define(
                    self.named("new"),
                    f.case([(f.among(value, new_codes), 1)], 0),
                    f"{predictor.name}: 1 for a code that development never saw",
                ),
                1,
            )
        low, high = predictor.cap
        branches += [] if low is None else [(f.below(value, low), low)]
        branches += [] if high is None else [(f.above(value, high), high)]
        return steps.amounts.define(self.named("amount"), f.case(branches, value)) if branches else value


def prepared(number: int, predictor: AnyEncoder, column: Typed, steps: Preparation) -> Prepared:
    if column.type == "date" or (predictor.reads_numbers and column.type != "number"):
        raise InputError(
            f"The model cannot be exported: '{predictor.name}' is used in a way that its type, {column.type}, does not"
            " allow everywhere. Make it a plain number or text, with `derive` or in the data."
        )
    if isinstance(predictor, Number):
        return _Number(number, predictor, column.formula, steps)
    return _Stepped(number, predictor, column, steps)


class _Stepped(Prepared):
    def __init__(self, number: int, predictor: Levels | Bins, column: Typed, steps: Preparation) -> None:
        super().__init__(number, predictor.name)
        self._predictor = predictor
        if isinstance(predictor, Levels) and column.type == "text" and any(" " in key for key in predictor.lookup):
            column = Typed(
                steps.amounts.define(self.named("spaced"), _single_spaced(column.formula), type="text"), "text"
            )
        place = (
            _level_place(predictor, column)
            if isinstance(predictor, Levels)
            else self._bin_place(predictor, column.formula, steps)
        )
        legend = "; ".join(f"{index} = {key_of(level)}" for index, level in enumerate(predictor.steps))
        self._place = steps.placed.define(self.named("place"), place, f"{predictor.name}: {legend}")
        if isinstance(predictor, Levels) and not predictor.has_pool:
            self.is_new = f.equal(self._place, UNSEEN)

    def dot(self, coefficients: Sequence[Operand]) -> Formula:
        predictor = self._predictor
        levels = [*enumerate(predictor.steps), *zip((UNSEEN, BLANK), predictor.stand_ins, strict=True)]
        places = ([place for place, own in levels if own == level] for level in predictor.columns)
        return f.case(((f.among(self._place, own), value) for own, value in zip(places, coefficients, strict=True)), 0)

    def reason(self, words: Vocabulary, slopes: Sequence[Operand], average: float) -> Formula:
        places: dict[str, list[int]] = {}
        for place, text in zip(
            [*range(len(self._predictor.steps)), UNSEEN, BLANK], stepped_reasons(self._predictor, words), strict=True
        ):
            places.setdefault(text, []).append(place)
        return f.case((f.among(self._place, own), text) for text, own in places.items())

    def _bin_place(self, bins: Bins, value: Formula, steps: Preparation) -> Formula:
        amount = self._amount(bins, value, steps)
        codes = [(f.equal(value, code), place) for place, code in enumerate(bins.codes, len(bins.bands))]
        bands = [(f.below(amount, edge), place) for place, edge in enumerate(bins.edges)]
        return f.case([*codes, (f.is_blank(amount), BLANK), *bands], len(bins.edges))


def _single_spaced(text: Formula) -> Formula:
    """Each pass halves a run of spaces, so up to eight become one."""
    for _ in range(3):
        text = exp.Replace(this=text.copy(), expression=f.formula("  "), replacement=f.formula(" "))
    return text


def _level_place(levels: Levels, column: Typed) -> Formula:
    own = {*map(fold, levels.levels), *levels.members, *(word for flag in PLAIN_FLAGS for word in flag)} - {
        MISSING,
        OTHER,
    }
    branches = [(f.is_blank(column.formula), BLANK)]
    for place in range(len(levels.levels)):
        keys = [key for key, found in levels.lookup.items() if found == place and key in own]
        # A whole number that is stored with decimals is spelled with them.
        spellings = [
            *keys,
            *(key + zeros for key in keys if key.removeprefix("-").isdecimal() for zeros in (".0", ".00")),
        ]
        if values := (numbers_among(keys) if column.type == "number" else spellings):
            branches.append((f.among(column.formula, values), place))
    return f.case(branches, UNSEEN)


class _Number(Prepared):
    def __init__(self, number: int, predictor: Number, value: Formula, steps: Preparation) -> None:
        super().__init__(number, predictor.name)
        self._predictor = predictor
        self._value = value
        self._amount_read = self._amount(predictor, value, steps)
        lifted = [(f.joined(exp.LTE, self._amount_read, 0), predictor.span[0])] if predictor.log else []
        filled = f.case([(f.is_blank(self._amount_read), predictor.stand_in), *lifted], self._amount_read)
        self._entered = steps.placed.define(
            self.named("x"),
            f.call(exp.Ln, filled) if predictor.log else filled,
            f"{predictor.name}: a blank or a code takes {'the median' if predictor.fill is None else 'its fill'}",
        )
        raw = [self._entered, *self._spline_terms(3)]
        self._columns = [
            steps.columns.define(self.named(f"x{place}"), f.over(f.minus(column, centre), predictor.scale))
            for place, (column, centre) in enumerate(zip(raw, predictor.centre.tolist(), strict=True), 1)
        ]

    def dot(self, coefficients: Sequence[Operand]) -> Formula:
        return f.total(f.times(value, column) for value, column in zip(coefficients, self._columns, strict=True))

    def marker_effects(self, coefficients: Sequence[float]) -> Formula:
        return self._by_marker(coefficients, 0)

    def reason(self, words: Vocabulary, slopes: Sequence[Operand], average: float) -> Formula:
        predictor = self._predictor
        is_high = f.above(self._columns[0], average)
        if predictor.knots:
            rises: list[Operand] = [1, *(f.times(3, term) for term in self._spline_terms(2))]
            is_high = f.above(f.total(f.times(slope, rise) for slope, rise in zip(slopes, rises, strict=True)), 0)
        low, high = wording.amount_reasons(predictor.name, words)
        *marked, blank = wording.level_reasons(predictor.name, [*predictor.markers, MISSING], words)
        return self._by_marker(marked, f.case([(f.is_blank(self._amount_read), blank), (is_high, high)], low))

    def _by_marker(self, values: Sequence[Operand], otherwise: Operand) -> Formula:
        """A code's amount is blank too, so the codes are tested first."""
        pairs = list(zip(self._predictor.markers, values, strict=True))
        codes = [(f.equal(self._value, marker.number), value) for marker, value in pairs if isinstance(marker, Code)]
        return f.case(
            [*codes, *((f.is_blank(self._amount_read), value) for marker, value in pairs if marker == MISSING)],
            otherwise,
        )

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
