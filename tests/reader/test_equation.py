"""A reader with only the printed page works out every score."""

import json
import re

import numpy as np
import pytest
from pages import printed_number, printed_table
from support import book, report

import reporting


def numbers_in(text):
    return [printed_number(found) for found in re.findall(r"−?\d+(?:\.\d+)?", text)]


def by_hand(html, frame):
    rules = {row["Predictor"]: row["Rule"] for row in printed_table(html, "How values enter")}

    def entered(name):
        values = frame[name]
        rule = rules.get(name, "")
        if median := re.search(r"the median, (\S+?)[,.](?: |$)", rule):
            values = values.mask(values.isna() | (values == -9999), printed_number(median[1]))
        for side, end in re.findall(r"A value (below|above) (\S+) counts", rule):
            values = values.clip(**{"lower" if side == "below" else "upper": printed_number(end)})
        return values

    def spline(name, term):
        x = np.log(entered(name)) if "x is its natural log" in rules[name] else entered(name)
        knots = numbers_in(rules[name].partition("knots are")[2])
        a, k, y, z = knots[0], knots[term - 1], knots[-2], knots[-1]
        c = [np.maximum(x - t, 0) ** 3 for t in (k, y, z)]
        return (c[0] - c[1] * (z - k) / (z - y) + c[2] * (y - k) / (z - y)) / (z - a) ** 2

    def column(text):
        name, _, level = text.partition(" is ")
        if level:
            return {"blank": frame[name].isna(), "code −9999": frame[name] == -9999}.get(
                level, frame[name] == level
            ) * 1
        if ", spline term " in text:
            return spline(text.partition(",")[0], int(text[-1]))
        return np.log(entered(text.split()[-1])) if text.startswith("natural log") else entered(text)

    intercept, *terms = printed_table(html, "Coefficients")
    return printed_number(intercept["Coefficient"]) + sum(
        printed_number(row["Coefficient"]) * np.prod([column(part) for part in row["Term"].split(" × ")], axis=0)
        for row in terms
    )


def test_the_printed_equation_gives_every_score():
    frame = book(3000).assign(year=lambda f: 2019 + f.index % 7, born=lambda f: 1950 + f.index % 43)
    frame["income"] = frame.income.mask(frame.index % 11 == 0).mask(frame.index % 13 == 0, -9999)
    frame["age"] = frame.age.mask(frame.index % 500 == 1)
    predictors = {
        "income": {"transform": "log", "spline": 4, "cap": [12_345.678, None]},
        "age": {"spline": 3, "cap": [None, 66]},
        "year": {},
        "born": {},
        "region": {},
    }
    fitted = report(
        frame, predictors=predictors, interactions=[["year", "born"], ["year", "income"], ["region", "year"]]
    )
    probability = reporting.score(fitted, frame).probability.to_numpy()
    assert by_hand(fitted.html(), frame) == pytest.approx(np.log(probability / (1 - probability)), abs=1e-5)


def test_predictors_that_share_a_label_keep_their_terms():
    fitted = report(book(), predictors={"income": {"label": "size"}, "age": {"label": "size"}})
    assert list(json.loads(fitted.model_json)["equation"]) == ["Intercept", "size (income)", "size (age)"]
