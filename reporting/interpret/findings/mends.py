"""The config line that would mend a predictor, with the keys that it already has."""

from typing import Any

from reporting.assess.analysis import Analysis
from reporting.config.writing import keys_of, yaml_line
from reporting.encode.distribution import round_near

_BANDS_FOR_A_SPLINE = 6  # With fewer distinct deciles, a spline's knots would fall on each other.
_CAP_IN_QUARTILE_RANGES = 3
_MOST_LINES = 3


def advice(lines: list[str]) -> str:
    return f"Under predictors, write {'; '.join(lines[:_MOST_LINES])}"


def curve_line(name: str, analysis: Analysis) -> str:
    profile = analysis.profiles[name]
    options = analysis.settings.predictors[name]
    if profile.few_values:
        return _line(name, analysis, {"type": "categorical"}, without=(*options.number_keys, "special", "unit"))
    if len(profile.edges) >= _BANDS_FOR_A_SPLINE:
        return _line(name, analysis, {"spline": 4}, without=("per",))
    return _line(name, analysis, {"bins": "auto"}, without=("per", "transform", "at"))


def cap_line(name: str, analysis: Analysis) -> str:
    number = analysis.fit.encoding.numbers[name]
    lower, upper = number.quartiles
    low, high = analysis.profiles[name].usual_range
    if upper > lower:
        reach = _CAP_IN_QUARTILE_RANGES * (upper - lower)
        low = max(low, lower - reach)
        high = min(high, upper + reach)
    # An end that is already near the rest needs no cap.
    cap = [
        round_near(end, high - low) if abs(seen - end) > (high - low) / 2 else given
        for end, seen, given in zip((low, high), number.span, number.cap, strict=True)
    ]
    return _line(name, analysis, {"cap": cap if cap != list(number.cap) else [low, high]})


def _line(name: str, analysis: Analysis, keys: dict[str, Any], without: tuple[str, ...] = ()) -> str:
    own = keys_of(analysis.settings.predictors[name])
    return yaml_line(name, {key: value for key, value in own.items() if key not in without} | keys)
