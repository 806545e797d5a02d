"""Every effect is the difference between two design rows. This lists the pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal

import numpy as np

from reporting.config import limits
from reporting.config.schema import Predictor
from reporting.encode.amounts import Amounts
from reporting.encode.design import Setting, rows_at
from reporting.encode.distribution import round_step
from reporting.encode.encoder import Stepped
from reporting.encode.encoding import AnyEncoder, Encoding
from reporting.encode.number import Number
from reporting.encode.values import Code, Shift, Value, key_of
from reporting.errors import InputError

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
        beyond = (
            name
            for name, value in named
            if isinstance(value, float)
            and isinstance(predictor := encoding[name], Amounts)
            and not predictor.range[0] <= value <= predictor.range[1]
        )
        return list(dict.fromkeys(beyond))

    def settings(self, encoding: Encoding) -> tuple[Setting, Setting]:
        predictor = encoding[self.predictor]
        ends: tuple[Value | Shift | None, Value | Shift | None] = (self.start, self.end)
        if self.is_slope:
            ends = Shift(0), Shift(self.per or math.log(2))
        elif self.is_marker and isinstance(predictor, Number):
            ends = predictor.median, self.end
        before, after = ({**self.given, self.predictor: value} for value in ends if value is not None)
        return before, after

    def within(self, encoding: Encoding) -> "Comparison | None":
        """The same comparison in another model's terms, or None if that model cannot make it."""
        predictor = encoding.by_name.get(self.predictor)
        if predictor is None or self.kind not in _kinds(predictor):
            return None
        if not self.is_marker and set(self.given) != set(encoding.partners(self.predictor)):
            return None
        given = {name: _spelled(encoding[name], value) for name, value in self.given.items()}
        start, end = (_spelled(predictor, value) for value in (self.start, self.end))
        if None in given.values() or (start is None) != (self.start is None) or (end is None) != (self.end is None):
            return None
        return replace(self, start=start, end=end, given=given)  # type: ignore[arg-type]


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
        found += [Comparison(name, "code" if isinstance(m, Code) else "blank", None, m) for m in predictor.markers]
    return found


def contrasts_of(comparisons: Sequence[Comparison], encoding: Encoding) -> np.ndarray:
    rows = rows_at(encoding, [setting for comparison in comparisons for setting in comparison.settings(encoding)])
    return rows[1::2] - rows[::2]


def stated_values(predictor: AnyEncoder, settings: Predictor) -> Sequence[Value]:
    """The values at which a partner's effects are stated."""
    if isinstance(predictor, Stepped):
        return predictor.steps
    quartiles = sorted({predictor.quartiles[0], predictor.median, predictor.quartiles[1]})
    if settings.at or len(quartiles) > 1:
        return settings.at or quartiles
    # Most cases share one value, so a typical step away from it is stated too.
    step, (low, high) = round_step(predictor.scale), predictor.span
    return sorted(
        {predictor.median, min(predictor.median + step, high) if predictor.median < high else max(high - step, low)}
    )


def _own_comparisons(predictor: AnyEncoder, settings: Predictor) -> list[Comparison]:
    name = predictor.name
    if isinstance(predictor, Stepped):
        return [Comparison(name, "level", predictor.base, level) for level in predictor.columns]
    if predictor.knots:
        default = predictor.quartiles if len(set(predictor.quartiles)) == 2 else predictor.span
        return [Comparison(name, "span", *(settings.compare or default))]
    return [Comparison(name, "doubling") if predictor.log else Comparison(name, "step", per=settings.per or 1.0)]


def _kinds(predictor: AnyEncoder) -> list[str]:
    if isinstance(predictor, Stepped):
        return ["level"]
    return [{"spline": "span", "log": "doubling", "line": "step"}[predictor.shape], "blank", "code"]


def _spelled(predictor: AnyEncoder, value: Value | None) -> Value | None:
    if isinstance(value, int | float):
        return float(value) if isinstance(predictor, Number) else None
    return None if value is None else predictor.named(key_of(value))
