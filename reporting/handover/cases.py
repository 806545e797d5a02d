"""Made-up cases at a model's boundaries, with the scores that any copy of it must give."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reporting.config.reading import read_config
from reporting.core.errors import Problems
from reporting.core.names import MISSING, OTHER, fold
from reporting.encode.amounts import Amounts
from reporting.encode.bins import Bins
from reporting.encode.distribution import round_near
from reporting.encode.encoding import AnyEncoder
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.handover.columns import numbers_among, quoted_in
from reporting.load.columns import Kind
from reporting.load.expressions import columns_in
from reporting.model.stored import StoredModel
from reporting.scoring.rows import scored_batches

_MIXTURES = 5000  # Drawn at random, to find those nearest each grade's bound and the cutoff.
_MIXTURES_KEPT = 20
_NUDGE = 1e-6  # Of a value: far more than rounding, and far less than matters.
_UNKNOWN_LEVEL = "never seen"
_FORMULA_STARTS = ("=", "+", "-", "@")
# For a column that only `derive` reads, of which the model knows nothing.
_ANY_NUMBERS = [1000.0, 1.0, 10.0, 100.0, 10_000.0, 100_000.0]
_ANY_DATES = ["2024-06-15", "2023-12-31", "2024-01-01", "2024-02-29", "1980-07-01"]
Trials = dict[str, Any]  # Values, by what each one tests.


def boundary_cases(model: StoredModel) -> pa.Table:
    """A typical case; that case with each column at each of its boundaries; and mixtures, which reach interactions."""
    usual = {}
    trials = {}
    for name in _source_names(model):
        usual[name], trials[name] = _values_of(name, model)
    typical = {name: values[0] for name, values in usual.items()}
    cases = {"typical": typical}
    cases |= {f"{name}: {what}": typical | {name: value} for name in trials for what, value in trials[name].items()}
    cases["every column blank"] = dict.fromkeys(typical)
    random = np.random.default_rng(0)
    mixtures = pd.DataFrame(
        {
            name: [values[place] for place in random.integers(len(values), size=_MIXTURES)]
            for name, values in usual.items()
        }
    )
    places = {f"mixture {place + 1}": place for place in range(_MIXTURES_KEPT)} | _near_limits(
        _scored(model, mixtures), model
    )
    cases |= {what: mixtures.iloc[place].to_dict() for what, place in places.items()}
    rows = [{name: _inert(value) for name, value in case.items()} for case in cases.values()]
    return _scored(model, pd.DataFrame(rows)).add_column(0, "tested_for", pa.array(list(cases)))


def _inert(value: Any) -> Any:
    """A no-break space stops a spreadsheet from running a cell. The CSV writer's apostrophe would make a new level."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) and not numbers_among([value])
    return f"\N{NO-BREAK SPACE}{value}" if is_formula else value


def _source_names(model: StoredModel) -> list[str]:
    needs = model.needs(with_scope=False)
    named = [
        *model.encoding.by_name,
        *(name for expression in needs.derive.values() for name in columns_in(expression)),
    ]
    read = needs.in_source(Problems())
    return list({fold(name): name for name in reversed(named) if fold(name) in read}.values())[::-1]


def _scored(model: StoredModel, frame: pd.DataFrame) -> pa.Table:
    return pa.concat_tables(scored_batches(model, read_config({}), frame, "skip"))


def _values_of(name: str, model: StoredModel) -> tuple[list[Any], Trials]:
    """Ordinary values with the most typical first, and then all that are worth a case."""
    kind = model.source_kinds[fold(name)]
    is_derived_too = fold(name) in map(fold, model.derive)
    predictor = next(
        (one for one in model.encoding.predictors if fold(one.name) == fold(name) and not is_derived_too), None
    )
    usual, trials = _for_a_predictor(predictor, kind) if predictor else ([], {})
    expressions = [text for text in model.derive.values() if fold(name) in map(fold, columns_in(text))]
    if expressions:
        others, more = _for_expressions(" ".join(expressions), kind)
        usual = usual or others
        trials |= more
    placeholders = (
        model.missing if kind == "text" else numbers_among(model.missing) if kind in ("number", "code") else []
    )
    return usual, trials | {f"{value}, which stands for a blank": value for value in placeholders} | {"blank": None}


def _for_a_predictor(predictor: AnyEncoder, kind: Kind) -> tuple[list[Any], Trials]:
    if not isinstance(predictor, Levels):
        return _for_amounts(predictor)
    groups = predictor.groups()
    levels = sorted(predictor.levels, key=lambda level: level != predictor.reference)
    names = [name for level in levels for name in groups.get(level, [level]) if name not in (MISSING, OTHER)]
    if kind != "text":
        numbers = [number for name in names for number in numbers_among([name])] or [0.0, 1.0]
        return numbers, {f"{number:g}": number for number in numbers} | {"a new level": max(numbers) + 1000}
    odd = {"in capitals, with spaces": f" {names[-1].upper()} "} if names else {}
    return names or [_UNKNOWN_LEVEL], {name: name for name in names} | odd | {"a new level": _UNKNOWN_LEVEL}


def _for_amounts(predictor: Amounts) -> tuple[list[Any], Trials]:
    """The ends of the range are rounded, as they are real cases' values."""
    low, high = predictor.range
    width = high - low or 1
    edges = predictor.edges if isinstance(predictor, Bins) else ()
    inside = [round_near(low + share * width, width / 10) for share in (0.25, 0.02, 0.1, 0.5, 0.75, 0.98)]
    limits = [*edges, *(end for end in predictor.cap if end is not None)]
    trials = {
        "far below the range": round_near(low - width, width),
        "far above the range": round_near(high + width, width),
        "0": 0.0,
    }
    trials |= {f"code {code:g}": code for code in (*predictor.codes, *predictor.blank_codes)}
    trials |= {f"the new code {code:.0f}": code for code in predictor.new_codes()[-1:]}
    if isinstance(predictor, Bins):
        ends = [low, *edges, high][predictor.typical_at : predictor.typical_at + 2]
        typical = round_near(sum(ends) / 2, (ends[1] - ends[0]) / 4 or 1)
    else:
        typical = round_near(predictor.median, width / 100) if isinstance(predictor, Number) else inside[0]
    return [typical, *inside, *edges], trials | _around(limits)


def _for_expressions(text: str, kind: Kind) -> tuple[list[Any], Trials]:
    quoted = quoted_in(text)
    if kind == "text":
        words = [word for one in quoted if (word := one.strip("% "))] or [_UNKNOWN_LEVEL]
        return words, {word: word for word in [*words, _UNKNOWN_LEVEL]}
    if kind in ("date", "time"):
        days = [*_ANY_DATES, *(one for one in quoted if re.fullmatch(r"\d{4}-\d\d-\d\d", one))]
        return days, {day: day for day in days}
    constants = numbers_among(re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text))
    return [*_ANY_NUMBERS, *constants], {f"{number:g}": number for number in (*_ANY_NUMBERS, 0.0, -1.0)} | _around(
        constants
    )


def _around(limits: list[float]) -> Trials:
    sides = {"just below": -_NUDGE, "at": 0, "just above": _NUDGE}
    return {
        f"{side} {limit:.12g}": limit + nudge * max(abs(limit), 1) for limit in limits for side, nudge in sides.items()
    }


def _near_limits(scored: pa.Table, model: StoredModel) -> dict[str, int]:
    limits = [("probability", bound, f"the bound of grade {name}") for name, bound in model.grades.items() if bound < 1]
    limits += [] if model.scorecard.cutoff is None else [("points", model.scorecard.cutoff, "the cutoff")]
    places = {}
    for column, limit, what in limits:
        gaps = scored[column].to_numpy() - limit
        for side, rows in (("just below", gaps < 0), ("at or just above", gaps >= 0)):
            if rows.any():
                places[f"{side} {what}"] = int(np.where(rows, np.abs(gaps), np.inf).argmin())
    return places
