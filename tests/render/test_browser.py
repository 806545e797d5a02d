"""An output folder, as a reviewer meets it in a browser."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import book, cli, require

CONFIGS = {
    "sound": "predictors: [income, age, region]",
    "idle": "predictors: [age]",
    "leaky": "predictors: [age, copy]",
    "broken": "predictors: [age, copy]",
    "wide": """predictors:
  income: {label: a rather long label for a person's yearly income}
  age: {bins: auto}
  region: {}
  shop: {}
interactions: [[shop, region]]
segment_by: owner
period: opened
amount: income
scorecard: {cutoff: 500}
grades: {A: 0.2, B: 1}
fairness: [region]
validation: {holdout: 0.3}""",
}
# Whatever reaches past the screen, and any cell or label that reaches past its own box.
CUT_OFF = """() => [...document.querySelectorAll('td, th, p, h1, h2, h3, h4, pre, svg, svg text')].filter(node => {
    const box = node.getBoundingClientRect();
    const holder = (node.ownerSVGElement || document.documentElement).getBoundingClientRect();
    if (!box.width || node.closest('thead')?.offsetWidth <= 1) return false;
    const spills = !node.closest('svg') && node.scrollWidth > node.clientWidth + 1;
    return spills || box.left < holder.left - 1 || box.right > holder.right + 1;
}).map(node => node.textContent)"""
SMALLEST_LABEL = """() => Math.min(
    ...[...document.querySelectorAll('svg text')].map(node => node.getBoundingClientRect().height || 99))"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    book(4000).assign(copy=lambda f: f.bad, shop=lambda f: "shop " + (f.index % 7).astype(str)).to_csv(
        root / "book.csv", index=False
    )
    for name, text in CONFIGS.items():
        (root / f"{name}.yaml").write_text(f"data: book.csv\noutcome: bad\n{text}\n", encoding="utf-8")
    (root / "watch.yml").write_text("data: book.csv\nmonitor: {model: output/wide/model.json, period: opened}\n")
    cli("run", *root.glob("*.yaml"), "--format", "html,xlsx", cwd=root)
    status = root / "output/idle/.oddsreport-status.json"
    status.write_text(json.dumps({"time": "2020-01-01 00:00", "failure": None}))
    (root / "broken.yaml").write_text("data: gone.csv\noutcome: bad\npredictors: [age]\n")
    cli("run", "sound.yaml", "broken.yaml", "watch.yml", "--force", "--format", "html,xlsx", cwd=root)
    return root / "output"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require(shutil.which("chromium"), "Chromium"))


def opened(browser, path, width=1280, **options):
    page = browser.new_page(viewport={"width": width, "height": 800}, **options)
    page.goto(path.as_uri())
    return page


def test_the_index_puts_what_needs_attention_first(browser, site):
    page = opened(browser, site / "index.html")
    rows = {row.locator("b").inner_text(): row.inner_text() for row in page.locator("tbody tr").all()}
    assert list(rows)[:2] == ["broken", "leaky"] and list(rows).index("idle") < list(rows).index("sound")
    assert "stale" in rows["broken"] and "Critical:" in rows["broken"] and "not run for" in rows["idle"].lower()
    assert "1 failed or stale, 1 with a critical finding, 1 not run lately" in page.inner_text("p")
    assert "in holdout" in rows["wide"]
    names = [link.get_attribute("download") for link in page.locator("tr > td > a", has_text="Excel").all()]
    assert len(set(names)) == len(rows)


def test_links_lead_to_segments_earlier_runs_and_back(browser, site):
    page = opened(browser, site / "index.html")
    page.click("a[href='wide/report.html']")
    for link, title in (
        ("no", "owner no"),
        ("Next: yes", "owner yes"),
        ("Previous: no", "owner no"),
        ("Whole book", "”"),
    ):
        page.get_by_role("link", name=link, exact=True).click()
        assert page.title().endswith(title)
    page.get_by_role("link", name="yes", exact=True).click()
    page.get_by_role("link", name="All reports").click()
    page.click("summary")
    page.click("details[open] a")
    assert "/sound/history/" in page.url
    page.get_by_role("link", name="All reports (this is an earlier run)").click()
    assert page.title() == "Reports"


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("name", ["index.html", "wide/report.html", "watch/report.html"])
def test_nothing_is_cut_off_or_too_small(browser, site, name, width):
    page = opened(browser, site / name, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width and page.evaluate(CUT_OFF) == []
    assert name == "index.html" or page.evaluate(SMALLEST_LABEL) >= 10


@pytest.mark.parametrize("width", [390, 1280])
def test_a_file_mailed_alone_asks_for_nothing_and_keeps_its_contents_in_reach(browser, site, tmp_path, width):
    shutil.copy(site / "wide/report.html", tmp_path)
    page = browser.new_page(viewport={"width": width, "height": 800})
    events = []
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(event))
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert events == [page.url]
    page.locator("#equation").scroll_into_view_if_needed()
    assert 0 <= page.locator(".to-contents" if width == 390 else "#contents >> text=Methods").bounding_box()["y"] < 800
    page.click("#contents >> text=Methods")
    assert -1 <= page.locator("#methods").bounding_box()["y"] < 800


@pytest.mark.parametrize("action", ["hover", "tap", "focus"])
def test_a_chart_gives_its_values_and_its_text_can_be_found(browser, site, action):
    page = opened(browser, site / "sound/report.html", 390, has_touch=True)
    effect = json.loads((site / "sound/results.json").read_bytes())["effects"][2]
    assert not page.locator(".value:visible").count()
    getattr(page.locator(f".point[aria-label^='{effect['subject']}']:visible").first, action)()
    assert f"{effect['odds_ratio']['estimate']:.2f}" in page.locator(".value:visible").get_attribute("data-text")
    assert page.evaluate("window.find('Odds ratio (log scale)')")
