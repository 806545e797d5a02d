"""Every word and figure on the page. After a deliberate change, set UPDATE_SNAPSHOTS=1, run this, and read the diff."""

import os
from pathlib import Path

import pytest
from pages import page_text


@pytest.mark.parametrize("name", ["loans", "shaped", "monitor"])
def test_the_page_reads_as_reviewed(request, name):
    text = page_text(request.getfixturevalue(name).html())
    snapshot = Path(__file__).parent / "snapshots" / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")
    assert text == snapshot.read_text(encoding="utf-8")
