"""The report as one self-contained page."""

from reporting.document.document import Document
from reporting.render import page
from reporting.render.house import House

warm_up = page.warm_up


def write(document: Document, house: House) -> bytes:
    return page.html_of(document, house, "screen").encode()
