"""Random mixes of options on awkward data: each renders, scores and monitors, or is refused in plain words."""

import random
import re

import numpy as np
import pytest
from support import book

import reporting

NUMBERS = [
    {},
    {"per": 3},
    {"spline": 4},
    {"transform": "log"},
    {"transform": "log", "spline": 3},
    {"bins": "auto"},
    {"bins": [1, 40, 30_000]},
    {"cap": [1, 40_000]},
]
OPTIONS = {
    "weights": [{"column": "w", "kind": "frequency"}, {"column": "w", "kind": "sampling"}],
    "model": [
        {"cluster": "customer"},
        {"errors": "robust"},
        {"intervals": "profile"},
        {"method": "firth"},
        {"population_rate": 0.01},
    ],
    "validation": [
        {"holdout": 0.3},
        {"date": "opened", "from": "2025-12-20"},
        {"date": "opened", "from": "2025-03-01", "holdout": 0.1},
    ],
    "missing": ["drop"],
    "segment_by": ["owner", "region"],
    "scorecard": [{}],
    "challengers": [{"Other": {"add": ["w"]}}],
    "outcome": [{"column": "bad", "trials": "tries"}],
    "report": [{"wording": "odds"}],
}


def awkward(chance, seed):
    frame = book(chance.choice([25, 120, 500]), seed)
    return frame.assign(
        income=frame.income.mask(frame.index % 9 == 0),
        count=1 + (frame.index % 11 == 0) * (frame.index % 4),
        region=frame.region.mask(frame.index % 40 == 3, "Rare").mask(frame.index % 13 == 0),
        copy=frame.bad & (frame.index % 3 == 0),
        w=frame.index % 4,
        tries=1 + frame.index % 3,
        customer=frame.index // chance.choice([3, 50]),
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_options(seed, tmp_path):
    chance = random.Random(seed)
    frame = awkward(chance, seed)
    every = {name: chance.choice(NUMBERS) for name in ("income", "age", "count")} | {
        "region": chance.choice([{}, {"pool": 15}]),
        "owner": {},
        "copy": {},
    }
    names = chance.sample(list(every), chance.randint(1, 4))
    config = {
        "outcome": "bad",
        "predictors": {name: every[name] for name in names},
        "interactions": [names[:2]] if len(names) > 1 and seed % 2 else [],
    }
    config |= {key: chance.choice(choices) for key, choices in OPTIONS.items() if chance.random() < 0.35}
    try:
        report = reporting.run(config, frame)
    except reporting.InputError as error:
        assert re.search("spline|cap|cluster|profile|varies|outcome|leaves", str(error))
        return
    (tmp_path / "model.json").write_text(report.model_json, encoding="utf-8")
    watch = reporting.run({"monitor": {"model": tmp_path / "model.json", "period": {"date": "opened"}}}, frame)
    for one in (report, watch, *report.segments.values()):
        assert not re.findall(r"\b(nan|inf|None)\b(?! of)", re.sub(r'src="[^"]*"', "", one.html()))
    probability = reporting.score(report, frame).probability.dropna()
    assert len(probability) and np.all((probability >= 0) & (probability <= 1))
