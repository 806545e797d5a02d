"""Text that engines read in different ways, against `score`."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from engines import DATABASES, ENGINES, assert_scores_alike, run_on
from support import report

import reporting

LEVELS = [
    "Home loan", "Small\nbusiness", "İstanbul", "Izmir", "ıslak", "Cafe\u0301", "Cafe", "Tail\u00a0", "a\tb", "Ｗide",
    "ﬁne", "Hà Nội", "서울", "ｶﾞｽ", "Съешь же ещё этих мягких французских булок", "ǅ", "d´or", "[a]", "car 🚗", "$1",
    "=x", "+y", "-z", "@home", "c\vd", "e\u2003f",
]  # fmt: skip


def loans_with(values, rows=3000):
    chance = np.random.default_rng(0)
    places = chance.integers(len(values), size=rows)
    is_bad = chance.random(rows) < np.linspace(0.1, 0.7, len(values))[places]
    return pd.DataFrame({"kind": pd.Series(values).take(places).to_numpy(), "bad": is_bad * 1})


@pytest.fixture(scope="module")
def by_kind():
    return report(loans_with([*LEVELS, None]), predictors=["kind"], scorecard={"cutoff": 500})


@pytest.mark.parametrize("engine", ENGINES)
def test_a_level_matches_in_any_case_spacing_or_unicode_form(engine, by_kind):
    forms = [
        str,
        str.upper,
        str.lower,
        lambda text: unicodedata.normalize("NFC", text),
        lambda text: unicodedata.normalize("NFD", text.upper()),
        lambda text: f"\ufeff\u2003{text}\r\n",
        lambda text: text.replace(" ", "\u00a0" + " " * 20),
    ]
    others = ["İzmir", "Istanbul", "small business", "Ha\u0300 Nô\u0323i", "Cafè", "\u00a0", "", None]
    table = pd.DataFrame({"kind": [*(form(level) for form in forms for level in LEVELS), *others]})
    assert assert_scores_alike(engine, by_kind, table).probability[: len(LEVELS)].notna().all()


@pytest.mark.parametrize("engine", ["sqlite", "jpmml"])
def test_cases_for_levels_like_formulas_are_inert_and_hold_their_scores(engine, by_kind):
    text = reporting.export(by_kind, "cases")
    cases = pd.read_csv(io.StringIO(text)).set_index("tested_for")
    assert not cases.kind.str.startswith(("=", "+", "-", "@"), na=False).any()
    assert cases.probability[["kind: =x", "kind: +y", "kind: -z", "kind: @home"]].notna().all()
    np.testing.assert_allclose(assert_scores_alike(engine, by_kind, cases[["kind"]]).probability, cases.probability)


@pytest.mark.parametrize(
    "expression",
    [
        "kind",
        "left(kind, 1)",
        "length(kind) + (kind = 'STRAßE')::int + (kind like 'café%')::int * 3",
        "case when coalesce(kind, '') = '' then 'İlk' when substr(kind, 7, 2) <> '' then 'Long' else '' end",
    ],
)
@pytest.mark.parametrize("engine", ENGINES)
def test_text_is_derived_from_alike(engine, expression):
    kinds = ["İstanbul", "Cafe\u0301", "Straße", "Tail\u00a0", "Small\nbusiness", None]
    model = report(loans_with(kinds, 600), derive={"made": expression}, predictors=["made"])
    assert_scores_alike(engine, model, pd.DataFrame({"kind": kinds}))


def test_oracle_is_never_asked_to_compare_with_empty_text():
    derive = {"made": "case when kind <> '' then left(kind, 1) else '' end"}
    model = report(loans_with(["a", "b", None], 300), derive=derive, predictors=["made"])
    sql = reporting.export(model, "sql", dialect="oracle", table="t")
    code = [line for line in sql.splitlines() if not line.lstrip().startswith("--")]
    assert not [line for line in code if "<> ''" in line or "= ''" in line]


@pytest.mark.parametrize("engine", DATABASES)
@pytest.mark.parametrize("stored", [["yes", "No", " TRUE", "0", "1.0", "maybe", "", "NA", None], [True, False]])
def test_a_flag_of_0_and_1_may_be_stored_as_words(engine, stored):
    model = report(loans_with([0, 1, None], 600), predictors={"kind": {"type": "categorical"}})
    assert_scores_alike(engine, model, pd.DataFrame({"kind": stored}))


@pytest.mark.parametrize("engine", ["sqlite", "mariadb", "mysql"])
def test_text_in_an_amount_is_blank_and_not_zero_where_the_database_would_not_refuse_it(engine):
    model = report(loans_with([*range(20, 60), None], 900), predictors=["kind"])
    got = run_on(engine, model, pd.DataFrame({"kind": ["", "n/a", "41"]}))
    wanted = reporting.score(model, pd.DataFrame({"kind": [None, None, 41]}))
    assert got.probability.tolist() == pytest.approx(wanted.probability.tolist())


def test_a_column_that_is_derived_from_itself_is_matched_as_derived():
    derive = {"kind": "case when kind = 'a' then 'b' else kind end"}
    model = report(loans_with(["a", "b", "c"], 300), derive=derive, predictors=["kind"])
    assert_scores_alike("sqlite", model, pd.DataFrame({"kind": ["A", "b", "c"]}))
