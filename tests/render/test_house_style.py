"""Everything that docs/house-style.md promises to a template."""

import re

import pytest
from pages import page_text
from support import ROOT, book, report

import reporting

MANUAL = (ROOT / "docs/house-style.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"`(\w+)`", re.search(r"(?s)The blocks are (.*?)\n\n", MANUAL)[1])
FRAME = book(1200)
PARTS = '{% import "parts.html" as parts %}'


def house(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return {"templates": folder}


def every_kind(model, style):
    supplied = {"coefficients": {"intercept": 0, "age": -0.03}}
    reports = [
        report(FRAME, select={}, scorecard={}, grades={"A": 1}, fairness=["owner"], segment_by="owner", report=style),
        report(FRAME, predictors=None, model=supplied, period="opened", report=style),
        report(FRAME, report=style | {"length": "brief"}),
        reporting.run({"monitor": {"model": model, "period": "opened"}, "report": style}, FRAME),
        reporting.run({"recalibrate": {"model": model}, "report": style}, FRAME),
    ]
    return "".join(one.html() for one in reports)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    path.write_text(report(FRAME).model_json, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def wrapped(tmp_path_factory, model):
    files = {f"{name}.html": f'[[{name} {{% include "oddsreport/{name}.html" %}} {name}]]' for name in BLOCKS}
    return every_kind(model, house(tmp_path_factory.mktemp("house"), files))


@pytest.mark.parametrize("name", BLOCKS)
def test_each_block_can_be_replaced_and_include_its_original(wrapped, name):
    original = re.search(rf"(?s)\[\[{name} (.*?) {name}\]\]", wrapped)[1]
    assert len(page_text(f"<body>{original}</body>").split()) > 3


def test_a_replaced_block_is_gone(tmp_path):
    page = report(FRAME, report=house(tmp_path, {"reading.html": "<p>Ask the desk.</p>"})).html()
    assert "Ask the desk." in page and "set those cases against the rest" not in page


@pytest.mark.parametrize(
    ("template", "shown"),
    [
        ("{{ results.rows.read }} {{ results['effects'][0]['probability']['from'] < 1 }}", "1200 True"),
        (PARTS + "{{ parts.table(tables.rows) }}", "Where every row went"),
        (PARTS + "{{ parts.table(tables.bands) }}", "Weight of evidence"),
        (PARTS + "{{ parts.figures(charts.forest, chart_source) }}", "Odds ratios for region"),
        ("{{ medium }}", "screen"),
        ("{{ logo }}", "data:image/svg+xml;base64,PHN2Zy8+"),
        ('{{ asset("seal.svg") }}', "data:image/svg+xml;base64,PHN2Zy8+"),
        ("{{ config_text }}", "outcome: bad"),
        ("{{ 12345 | as_count }}", "12,345"),
        ("{{ 0.1234 | as_percent }}", "12.3%"),
        ("{{ 2.345678 | as_ratio }}", "2.35"),
        ("{{ 0.71234 | as_auc }}", "0.712"),
        ("{{ 0.00001 | as_p_value }}", "&lt;0.001"),
        ("{{ -1.26 | as_fixed(1) }}", "−1.3"),
        ("{{ 0.0123456 | as_significant(3) }}", "0.0123"),
    ],
)
def test_the_context_and_filters(tmp_path, template, shown):
    style = house(tmp_path, {"signoff.html": f"[[{template}]]", "seal.svg": "<svg/>"}) | {"logo": tmp_path / "seal.svg"}
    assert shown in re.search(r"(?s)\[\[(.*)\]\]", report(FRAME, report=style).html())[1]


def test_house_css_comes_last_and_sees_the_results(tmp_path):
    page = report(FRAME, report=house(tmp_path, {"house.css": "h1 { order: {{ results.rows.read }} }"})).html()
    assert re.search(r"h1 \{ order: 1200 \}\s*</style>", page)
