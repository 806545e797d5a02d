"""Every effect is the difference between two design rows. This lists the pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal

import numpy as np

from reporting.config.schema import Predictor
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.encode.design import Assignment, rows_at
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.values import Code, Shift, Value, key_of

Kind = Literal["level", "step", "doubling", "span", "blank", "code"]


@dataclass(frozen=True)
class Comparison:
    predictor: str
    kind: Kind
    start: Value | None = None
    end: Value | None = None
    per: float | None = None
    given: dict[str, Value] = field(default_factory=dict)
    spans_the_curve: bool = False  # Its values were picked after the fit.
    is_aside: bool = False  # It repeats another with one partner changed from its usual value.

    @property
    def is_slope(self) -> bool:
        return self.kind in ("step", "doubling")

    @property
    def is_marker(self) -> bool:
        """Whether it sets a number's blanks, or one of its codes, against the median."""
        return self.kind in ("blank", "code")

    @property
    def ends(self) -> tuple[Value, Value]:
        assert self.start is not None and self.end is not None
        return self.start, self.end

    def beyond_the_data(self, encoding: Encoding) -> list[str]:
        """The numbers that it names a value of, outside their range in development."""
        named = [*self.given.items(), *((self.predictor, end) for end in (self.start, self.end))]
        return list(
            dict.fromkeys(name for name, value in named if value is not None and encoding[name].is_beyond(value))
        )

    def typical_steps(self, encoding: Encoding) -> float:
        """How many of its steps make a standard deviation. Any other comparison is typical as it stands."""
        return encoding.numbers[self.predictor].scale / (self.per or math.log(2)) if self.is_slope else 1

    def direction(self, encoding: Encoding) -> int:
        """1 where it moves up the predictor's order, -1 where it moves down, and 0 where there is no order."""
        return 1 if self.is_slope else 0 if self.is_marker else encoding[self.predictor].direction(*self.ends)

    def assignments(self, encoding: Encoding) -> tuple[Assignment, Assignment]:
        ends: tuple[Value | Shift | None, Value | Shift | None] = (self.start, self.end)
        if self.is_slope:
            ends = Shift(0), Shift(self.per or math.log(2))
        elif self.is_marker:
            ends = encoding.numbers[self.predictor].median, self.end
        before, after = ({**self.given, self.predictor: value} for value in ends if value is not None)
        return before, after

    def within(self, encoding: Encoding) -> "Comparison | None":
        """The same comparison in another model's terms, or None if that model cannot make it."""
        predictor = encoding.by_name.get(self.predictor)
        if predictor is None or (predictor.contrast == "level" if self.is_marker else self.kind != predictor.contrast):
            return None
        if not self.is_marker and set(self.given) != set(encoding.partners(self.predictor)):
            return None
        given = {name: _spelled(encoding[name], value) for name, value in self.given.items()}
        start, end = (_spelled(predictor, value) for value in (self.start, self.end))
        if None in given.values() or (start is None) != (self.start is None) or (end is None) != (self.end is None):
            return None
        return replace(self, start=start, end=end, given=given)  # type: ignore[arg-type]


def comparisons_in(
    encoding: Encoding, options: Mapping[str, Predictor], usual: Mapping[str, Value] | None = None
) -> list[Comparison]:
    """An effect that interacts is stated for every combination of its partners' values.

    Given their `usual` values, it is stated at those and then with one partner changed at a time. That tells as much,
    since the changes multiply.
    """
    found: list[Comparison] = []
    for predictor in encoding.predictors:
        name = predictor.name
        partners = encoding.partners(predictor.name)
        choices = [encoding[partner].typical_values(options[partner].at) for partner in partners]
        own = _own_comparisons(predictor, options[name])
        if len(found) + len(own) * (sum(map(len, choices)) if usual else math.prod(map(len, choices))) > limits.EFFECTS:
            raise InputError(
                f"the interactions give more than the limit of {limits.EFFECTS:,} effects.", ("interactions",)
            )
        if usual and partners:
            base = {partner: usual[partner] for partner in partners}
            pairs = [(partner, value) for partner, values in zip(partners, choices, strict=True) for value in values]
            found += [replace(one, given=base) for one in own]
            found += [
                replace(one, given=base | {partner: value}, is_aside=True)
                for partner, value in pairs
                if value != base[partner]
                for one in own
            ]
        else:
            found += [
                replace(one, given=dict(zip(partners, values, strict=True)))
                for one in own
                for values in product(*choices)
            ]
        found += [Comparison(name, "code" if isinstance(m, Code) else "blank", None, m) for m in predictor.markers]
    return found


def contrasts_of(comparisons: Sequence[Comparison], encoding: Encoding) -> np.ndarray:
    rows = rows_at(encoding, [side for comparison in comparisons for side in comparison.assignments(encoding)])
    return rows[1::2] - rows[::2]


def _own_comparisons(predictor: AnyEncoder, options: Predictor) -> list[Comparison]:
    per = (options.per or 1.0) if predictor.contrast == "step" else None
    return [Comparison(predictor.name, predictor.contrast, *ends, per) for ends in predictor.compared(options.compare)]


def _spelled(predictor: AnyEncoder, value: Value | None) -> Value | None:
    if isinstance(value, int | float):
        return None if predictor.contrast == "level" else float(value)
    return None if value is None else predictor.named(key_of(value))
