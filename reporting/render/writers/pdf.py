"""HTML to a tagged PDF/A, the same bytes every time."""

import contextlib
import hashlib
import io
import logging
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from reporting.core.errors import ReportError
from reporting.document.document import Document
from reporting.render import page
from reporting.render.house import House

log = logging.getLogger(__name__)


@cache
def weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise ReportError(
            "A PDF needs the Pango library. Run `apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
            "fonts-liberation`, `dnf install pango` or `brew install pango`. Or ask for `--format html`."
        ) from None
    return weasyprint


def write(document: Document, house: House) -> bytes:
    return pdf_of(page.html_of(document, house, "print"))


def warm_up(house: House) -> None:
    page.warm_up(house)
    pdf_of('<html lang="en"><p style="font-family: Liberation Sans">a<b>a</b>')


def pdf_of(html: str) -> bytes:
    # Everything that the page needs is in it, so any other address is refused.
    source = weasyprint().HTML(string=html, url_fetcher=weasyprint().URLFetcher(allowed_protocols={"data"}))
    with _one_warning_for_missing_fonts():
        return source.write_pdf(
            pdf_variant="pdf/a-3a",
            finisher=_serialise_once,
            pdf_identifier=hashlib.md5(html.encode(), usedforsecurity=False).hexdigest().encode(),
        )


def _serialise_once(document: object, pdf: Any) -> None:
    """pydyf would write out and pack every object twice, the second time only to hash it."""
    import pydyf

    class Written(pydyf.Object):
        data = b""
        compressible = False

    for place, original in enumerate(pdf.objects):
        if original.free != "f":
            written = pdf.objects[place] = Written()
            written.number = original.number
            written.data = original.data
            written.compressible = original.compressible


@contextlib.contextmanager
def _one_warning_for_missing_fonts() -> Iterator[None]:
    missing = []

    def is_other_news(record: logging.LogRecord) -> bool:
        if ".notdef" in str(record.msg):
            missing.append(record)
        return ".notdef" not in str(record.msg)

    logging.getLogger("weasyprint").addFilter(is_other_news)
    try:
        yield
    finally:
        logging.getLogger("weasyprint").removeFilter(is_other_news)
    if missing:
        log.warning("Some characters show as boxes in the PDF, as no installed font has them. Install the Noto fonts.")
