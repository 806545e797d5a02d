"""The charts edit matplotlib's SVG in four ways. Each test fails if a new matplotlib defeats one of them."""

import base64
import re
from xml.etree import ElementTree

import pytest
from support import book, report

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def charts():
    encoded = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', report(book()).html())
    assert len(encoded) > 5
    return [ElementTree.fromstring(base64.b64decode(one)) for one in encoded]


def test_no_group_holds_just_one_line_or_label(charts):
    groups = [group for chart in charts for group in chart.iter(f"{SVG}g") if "id" in group.attrib]
    assert groups
    assert not [group for group in groups if len(group) == 1 and group[0].tag in (f"{SVG}path", f"{SVG}text")]


def test_labels_are_not_turned_by_nothing(charts):
    assert {"transform" in label.attrib for chart in charts for label in chart.iter(f"{SVG}text")} == {False}


def test_the_style_sheet_became_one_attribute(charts):
    assert {(chart.get("stroke-linejoin"), chart.find(f".//{SVG}style")) for chart in charts} == {("round", None)}


def test_labels_use_the_pages_fonts(charts):
    styles = [label.get("style") for chart in charts for label in chart.iter(f"{SVG}text")]
    assert styles and all("Liberation Sans" in style and "DejaVu" not in style for style in styles)
