"""Exports grow in step with the model, and stay within what engines accept."""

from functools import cache
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import sqlglot
from engines import ENGINES, assert_scores_alike
from sqlglot import exp
from support import report

import reporting


@cache
def numbers():
    chance = np.random.default_rng(0)
    frame = pd.DataFrame(chance.gamma(4, 10, (1500, 120)).round(1)).add_prefix("x")
    return frame.mask(chance.random(frame.shape) < 0.05).assign(bad=chance.integers(2, size=len(frame)))


@cache
def card(predictors):
    bins = {f"x{place}": {"bins": [25, 35, 50]} for place in range(predictors)}
    return report(numbers(), predictors=bins, scorecard={"cutoff": 490})


@cache
def branches(levels):
    names = np.repeat([f"Branch {place}" for place in range(levels)], 30)
    chance = np.random.default_rng(0)
    return pd.DataFrame(
        {"branch": names, "age": chance.integers(20, 70, len(names)), "bad": chance.integers(2, size=len(names))}
    )


@cache
def by_branch(levels):
    return report(branches(levels), predictors={"branch": {"pool": 1}, "age": {}})


def derived(expression):
    return report(numbers(), derive={"made": expression}, predictors=["made"])


def greatest_of(count):
    return derived(f"greatest({', '.join(f'x{place}' for place in range(count))})")


def parsed(model, dialect="sqlserver", glot="tsql"):
    return sqlglot.parse_one(reporting.export(model, "sql", dialect=dialect, table="t"), glot)


def pasted_terms(model):
    """Names and constants in the largest output, once every step is pasted into each use of it."""
    query = parsed(model)
    definitions = {}
    for alias in query.find_all(exp.Alias):
        definitions.setdefault(alias.alias, []).append(alias.this)

    @cache
    def size(name):
        parts = [part for own in definitions.get(name, []) for part in own.find_all(exp.Column, exp.Literal)]
        return sum(size(part.name) if isinstance(part, exp.Column) else 1 for part in parts) or 1

    return max(size(output.alias) for output in query.expressions[1:])


def cases_around(node):
    outer = node.find_ancestor(exp.Case)
    return 1 + cases_around(outer) if outer else 0


def depth(element):
    return 1 + max(map(depth, element), default=0)


@pytest.mark.parametrize(("model", "size"), [(card, 10), (by_branch, 150), (greatest_of, 4)])
def test_twice_the_model_is_about_twice_the_sql_where_steps_are_pasted_in(model, size):
    larger = pasted_terms(model(2 * size))
    assert larger < 2.2 * pasted_terms(model(size))
    assert larger < 65_535


def test_a_card_of_ten_predictors_is_short_and_fits_a_screen():
    lines = reporting.export(card(10), "sql", dialect="postgresql", table="t").splitlines()
    assert len(lines) < 300
    assert max(map(len, lines)) < 150


@pytest.mark.parametrize("engine", ["sqlite", "mysql", "jpmml"])
def test_functions_inside_each_other_neither_multiply_nor_nest_deeply(engine):
    nested, chain = "x0", "0"
    for place in range(1, 13):
        nested = f"round({nested} + x{place} / 3)" if place % 2 else f"coalesce({nested}, x{place})"
        chain = f"if(x1 > {5 * place}, {place % 7}, {chain})"
    model = derived(f"{nested} + {chain}")
    query = parsed(model)
    assert len(query.sql()) < 10_000
    assert max(map(cases_around, query.find_all(exp.Case))) < 10
    assert_scores_alike(engine, model, numbers().iloc[:40, :13])


def test_no_list_is_longer_than_oracle_takes():
    model = derived(f"x0 in ({', '.join(map(str, range(1200)))})")
    assert max(len(found.expressions) for found in parsed(model, "oracle", "oracle").find_all(exp.In)) <= 1000


@pytest.mark.parametrize("engine", ENGINES)
def test_300_levels_score_alike(engine):
    table = branches(300).iloc[::30].copy()
    table.loc[[0, 30], "branch"] = ["Nowhere", None]
    assert_scores_alike(engine, by_branch(300), table)


def test_pmml_nests_less_deeply_than_java_allows():
    cuts = " ".join(f"when x0 < {place} then x1 + {place}" for place in range(120))
    long_sum = " + ".join(f"coalesce(x{place}, 0)" for place in range(120))
    for model in (by_branch(300), derived(f"case {cuts} end + {long_sum}")):
        assert depth(ElementTree.fromstring(reporting.export(model, "pmml"))) < 50
    assert_scores_alike("jpmml", model, numbers().head(20))
