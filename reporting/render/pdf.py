"""HTML to a tagged PDF/A, the same bytes every time."""

import contextlib
import gc
import hashlib
import io
import logging
import os
from collections.abc import Iterator
from functools import cache
from types import ModuleType

from reporting.errors import ReportError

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


def pdf_bytes(html: str) -> bytes:
    # Everything that the page needs is in it, so any other address is refused.
    page = weasyprint().HTML(string=html, url_fetcher=weasyprint().URLFetcher(allowed_protocols={"data"}))
    with _fixed_clock(), _no_collection(), _one_warning_for_missing_fonts():
        return page.write_pdf(
            pdf_variant="pdf/a-3a",
            pdf_identifier=hashlib.md5(html.encode(), usedforsecurity=False).hexdigest().encode(),
        )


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


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """Layout makes millions of objects and keeps them all, so looking for garbage among them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def _fixed_clock() -> Iterator[None]:
    """Embedded fonts are stamped with this time."""
    is_set = "SOURCE_DATE_EPOCH" in os.environ
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        yield
    finally:
        if not is_set:
            os.environ.pop("SOURCE_DATE_EPOCH", None)
