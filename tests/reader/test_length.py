"""How much a reader is asked to read, and that nothing is lost by it."""

import io
import re

import numpy as np
import pypdf
import pytest
from bs4 import BeautifulSoup
from pages import page_text, printed_table, words
from support import book, report, with_outcome

import reporting

JARGON = re.compile(
    r"(?i)\b(odds|AUC|Gini|PSI|CI|intervals?|p-values?|coefficients?|regression|logistic|calibration|variance|"
    r"cross-validat\w+|holdout|Jeffreys|significan\w+|predictors?)\b"
)


def pages_of(own):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(own.pdf())).pages]


@pytest.fixture(scope="module")
def troubled():
    """As many findings, segments and periods as a brief is likely to meet."""
    frame = book(6000).assign(
        twin=lambda f: f.income * 1.01 + f.index % 7,
        branch=lambda f: "branch " + (f.index % 14).astype(str),
        late=lambda f: np.where(f.index % 50 == 0, 99999, (f.age - 45) ** 2),
        rare=lambda f: np.where((f.index % 90 == 0) & (f.bad == 0), "never", "usual"),
    )
    predictors = {
        "income": {"expect": "increases"},
        "twin": {},
        "age": {},
        "late": {},
        "region": {},
        "owner": {},
        "rare": {},
    }
    keys = {
        "period": {"date": "opened", "every": "month"},
        "amount": "income",
        "segment_by": "branch",
        "title": "Loans",
    }
    return frame, {"outcome": "bad", "predictors": predictors, "report": {"length": "brief"}} | keys


def test_drivers_take_few_words_and_keep_every_figure(loans):
    section = BeautifulSoup(loans.html(), "html.parser").find(id="drivers")
    assert len(" ".join(map(words, section("p"))).split()) <= 255
    for effect in loans.results["effects"]:
        ratio = "{estimate:.2f} ({low:.2f} to {high:.2f})".format(**effect["stated_odds_ratio"])
        row = next(words(row) for row in section("tr") if ratio in " ".join(map(words, row("td"))))
        assert f"{effect['stated_risk']['after']:.1%}" in row


def test_page_one_opens_with_the_verdict_and_stays_one_short_page(loans, shaped, monitor):
    for own in (loans, shaped, monitor):
        first, second, *_ = pages_of(own)
        assert own.results["headline"]["verdict"] in " ".join(first.split())[:350] and len(first.split()) <= 360
        assert re.search("What was (modelled|monitored)", first) and "What was" not in second


def test_tables_and_figures_are_numbered_in_order_and_every_page_names_its_run(loans):
    text = page_text(loans.html())
    for kind in ("Table", "Figure"):
        numbers = list(map(int, re.findall(rf"(?m)^(?:#### )?{kind} (\d+)\. ", text)))
        assert len(numbers) > 10 and numbers == list(range(1, len(numbers) + 1))
    runs = [{re.search(r"Run (\w{10})", page)[1] for page in pages_of(report(book(seed=seed)))} for seed in (0, 1)]
    assert [len(one) for one in runs] == [1, 1] and runs[0] != runs[1]


def test_a_ratio_below_one_is_read_the_other_way_too():
    own = report(book(4000), predictors=["owner"])
    ratio = own.results["effects"][0]["odds_ratio"]["estimate"]
    assert re.search(
        rf"In odds, .* {ratio:.2f} times as likely.* {1 / ratio:.2f} times as likely.* Average risk",
        page_text(own.html()),
    )


def test_a_long_table_keeps_its_reference_row():
    frame = book(9000).assign(shop=lambda f: "shop " + (f.index % 80).astype(str))
    rows = printed_table(report(frame, predictors={"shop": {"reference": "shop 79"}}).html(), "Shop")
    assert len(rows) == 61 and (rows[-1]["Level"], rows[-1]["Odds ratio"]) == ("shop 79", "reference")


def test_a_brief_is_two_pages_without_statistical_terms(troubled, tmp_path):
    frame, config = troubled
    for as_of, rows in (("2026-01-01", frame[:5000]), ("2026-02-01", frame)):
        own = reporting.run(config, rows, output=tmp_path, formats="json", as_of=as_of)
    pages = pages_of(own)
    text = " ".join(" ".join(pages).split())
    assert len(pages) <= 2 and not JARGON.findall(text)
    assert f"{frame.income.sum() / 1e6:.0f} million" in text
    assert all(
        heading in text
        for heading in ("Over time", "What changed since 2026-01-01", "What needs attention", "By branch")
    )
    assert "coefficients" in own.tables


def test_a_monitors_brief_too(folder, loans):
    config = {
        "extends": str(folder / "config/monitor/loans_2025.yaml"),
        "amount": "amount",
        "report": {"length": "brief"},
    }
    pages = pages_of(reporting.run(config, as_of="2026-01-15"))
    text = " ".join(" ".join(pages).split())
    assert len(pages) <= 2 and not JARGON.findall(text) and "credit score" in text and "million" in text


def test_a_brief_gives_both_sides_of_an_effect_that_reverses():
    frame = book(6000).assign(owns=lambda f: np.where(f.index % 2, "yes", "no"))
    frame = with_outcome(frame, np.where(frame.owns == "yes", 1, -1) * (frame.age - 45) / 15, np.random.default_rng(0))
    own = report(frame, predictors=["age", "owns"], interactions=[["age", "owns"]], report={"length": "brief"})
    assert all(one["sentence"].count("the rate is") == 2 for one in own.results["summary"]["contrasts"])


def test_past_sixty_predictors_the_rest_share_a_table_with_their_odds_ratios():
    frame = book(3000).assign(**{f"x{n}": np.random.default_rng(n).normal(size=3000) for n in range(63)})
    own = report(frame, predictors=[f"x{n}" for n in range(63)])
    text = page_text(own.html())
    rest = text[text.index("The other 3 predictors") : text.index("Performance", text.index("The other 3"))]
    for predictor in own.results["predictors"][60:]:
        ratio = next(one for one in own.results["effects"] if one["predictor"] == predictor["name"])[
            "stated_odds_ratio"
        ]
        assert predictor["name"] in rest and f"({ratio['low']:.2f} to {ratio['high']:.2f})" in rest
