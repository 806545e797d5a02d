"""The points table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from reporting.assess.data.profiles import Profile
from reporting.assess.effects.curves import round_values
from reporting.config.schema import Scorecard
from reporting.encode.design import Design
from reporting.encode.encoder import Stepped
from reporting.encode.encoding import AnyEncoder
from reporting.encode.values import Value
from reporting.model.model import Model
from reporting.model.points import PointsScale


@dataclass(frozen=True)
class PointsRow:
    values: dict[str, Value]
    points: float


@dataclass(frozen=True)
class PointsTable:
    base: float  # For a case at every reference and median.
    rows: list[PointsRow]


def points_table(model: Model, card: Scorecard, profiles: Mapping[str, Profile]) -> PointsTable:
    scale = PointsScale(card)
    encoding = model.encoding
    rows = []
    for term in encoding.terms[1:]:
        choices = (
            [encoding[term.name].markers]
            if term.is_marker
            else [_values(encoding[name], profiles[name]) for name in term.predictors]
        )
        assignments = [dict(zip(term.predictors, values, strict=True)) for values in product(*choices)]
        points = scale.rounded(scale.factor * model.log_odds(Design.at(encoding, assignments), [term])) + 0.0
        rows += [
            PointsRow(s, p) for s, p in zip(assignments, points.tolist(), strict=True) if p or len(term.predictors) == 1
        ]
    return PointsTable(scale.base(model), rows)


def _values(predictor: AnyEncoder, profile: Profile) -> Sequence[Value]:
    if isinstance(predictor, Stepped):
        return predictor.steps
    low, high = profile.usual_range
    return sorted(
        {predictor.median, *(round_values(predictor, low, high, whole=profile.is_whole) if low < high else ())}
    )
