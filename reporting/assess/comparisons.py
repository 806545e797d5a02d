"""Every effect is the difference between two design rows. This lists the pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal

import numpy as np

from reporting.config import limits
from reporting.config.names import MISSING, fold
from reporting.config.schema import Predictor
from reporting.encode.design import Setting, Shift, rows_at
from reporting.encode.distribution import round_step
from reporting.encode.encoding import Encoding
from reporting.encode.predictors import Category, Encoder
from reporting.errors import InputError

Value = str | float


@dataclass(frozen=True)
class Comparison:
    predictor: str
    kind: Literal["level", "step", "doubling", "span", "blank"]
    start: Value | None = None
    end: Value | None = None
    per: float | None = None
    given: dict[str, Value] = field(default_factory=dict)
    spans_the_curve: bool = False  # Its values were picked after the fit.

    @property
    def is_slope(self) -> bool:
        return self.kind in ("step", "doubling")

    @property
    def ends(self) -> tuple[Value, Value]:
        assert self.start is not None and self.end is not None
        return self.start, self.end

    def beyond_the_data(self, encoding: Encoding) -> list[str]:
        """The numbers that it names a value of, outside their range in development."""
        named = [*self.given.items(), *((self.predictor, end) for end in (self.start, self.end))]
        ranges = [(name, value, encoding[name].range) for name, value in named if isinstance(value, float)]
        return list(dict.fromkeys(name for name, value, seen in ranges if seen and not seen[0] <= value <= seen[1]))

    def settings(self, encoding: Encoding) -> tuple[Setting, Setting]:
        predictor = encoding[self.predictor]
        ends: tuple[Value | Shift | None, Value | Shift | None] = (self.start, self.end)
        if self.is_slope:
            ends = Shift(0), Shift(self.per or math.log(2))
        elif self.kind == "blank" and not isinstance(predictor, Category):
            ends = predictor.median, math.nan
        before, after = ({**self.given, self.predictor: value} for value in ends if value is not None)
        return before, after

    def within(self, encoding: Encoding) -> "Comparison | None":
        """The same comparison in another model's terms, or None if that model cannot make it."""
        predictor = encoding.by_name.get(self.predictor)
        if (
            predictor is None
            or self.kind not in _kinds(predictor)
            or set(self.given) != set(encoding.partners(self.predictor))
        ):
            return None
        given = {name: _spelled(encoding[name], value) for name, value in self.given.items()}
        ends = [_spelled(predictor, end) if self.kind == "level" else end for end in (self.start, self.end)]
        if None in given.values() or (self.kind == "level" and None in ends):
            return None
        return replace(self, start=ends[0], end=ends[1], given=given)  # type: ignore[arg-type]


def comparisons_in(encoding: Encoding, settings: Mapping[str, Predictor]) -> list[Comparison]:
    found: list[Comparison] = []
    for predictor in encoding.predictors:
        name, partners = predictor.name, encoding.partners(predictor.name)
        choices = [stated_values(encoding[partner], settings[partner]) for partner in partners]
        own = _own_comparisons(predictor, settings[name])
        if len(found) + len(own) * math.prod(map(len, choices)) > limits.EFFECTS:
            raise InputError(
                f"the interactions give more than the limit of {limits.EFFECTS:,} effects.", ("interactions",)
            )
        found += [
            replace(one, given=dict(zip(partners, values, strict=True))) for one in own for values in product(*choices)
        ]
        if "blank" in _kinds(predictor):
            found.append(Comparison(name, "blank", None, MISSING))
    return found


def contrasts_of(comparisons: Sequence[Comparison], encoding: Encoding) -> np.ndarray:
    rows = rows_at(encoding, [setting for comparison in comparisons for setting in comparison.settings(encoding)])
    return rows[1::2] - rows[::2]


def stated_values(predictor: Encoder, settings: Predictor) -> Sequence[Value]:
    """The values at which a partner's effects are stated."""
    if isinstance(predictor, Category):
        return predictor.levels
    quartiles = sorted({predictor.quartiles[0], predictor.median, predictor.quartiles[1]})
    if settings.at or len(quartiles) > 1:
        return settings.at or quartiles
    # Most cases share one value, so a typical step away from it is stated too.
    step, (low, high) = round_step(predictor.scale), predictor.span
    return sorted(
        {predictor.median, min(predictor.median + step, high) if predictor.median < high else max(high - step, low)}
    )


def _own_comparisons(predictor: Encoder, settings: Predictor) -> list[Comparison]:
    name = predictor.name
    if isinstance(predictor, Category):
        return [Comparison(name, "level", predictor.reference, level) for level in predictor.contrasted]
    if predictor.knots:
        default = predictor.quartiles if len(set(predictor.quartiles)) == 2 else predictor.span
        return [Comparison(name, "span", *(settings.compare or default))]
    return [Comparison(name, "doubling") if predictor.log else Comparison(name, "step", per=settings.per or 1.0)]


def _kinds(predictor: Encoder) -> list[str]:
    if isinstance(predictor, Category):
        return ["level"]
    shape = "span" if predictor.knots else "doubling" if predictor.log else "step"
    return [shape, "blank"] if predictor.has_blank_effect else [shape]


def _spelled(predictor: Encoder, value: Value | None) -> Value | None:
    if isinstance(predictor, Category):
        return next((level for level in predictor.levels if fold(level) == fold(str(value))), None)
    return None if isinstance(value, str) or value is None else float(value)
