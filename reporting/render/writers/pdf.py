"""HTML to a tagged PDF/A, the same bytes every time."""

import contextlib
import hashlib
import io
import logging
import threading
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from reporting.core.errors import ReportError
from reporting.document.document import Document
from reporting.render import page
from reporting.render.house import House

_LOST_PICTURE = (
    "A chart or picture could not be drawn in the PDF. If the report has a logo or a template's own pictures, check "
    "that they open. Otherwise this is a fault in oddsreport."
)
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
        ).for_publication() from None
    return weasyprint


def write(document: Document, house: House) -> bytes:
    return pdf_of(page.html_of(document, house, "print"))


def warm_up(house: House) -> None:
    page.warm_up(house)
    pdf_of('<html lang="en"><p style="font-family: Liberation Sans">a<b>a</b>')


def pdf_of(html: str) -> bytes:
    """WeasyPrint only logs a picture that it cannot show, and goes on. A report must not go out without it."""
    source = weasyprint().HTML(string=html, url_fetcher=_fetcher())
    pictures: dict[str, object] = {}  # By address. It shows those that failed to load even where logging is off.
    with _caught(".notdef") as missing_letters, _caught("Failed to render SVG", "Failed to load image") as failures:
        pdf = source.write_pdf(
            pdf_variant="pdf/a-3a",
            cache=pictures,
            finisher=_finish,
            pdf_identifier=hashlib.md5(html.encode(), usedforsecurity=False).hexdigest().encode(),
        )
    lost = [address for address, picture in pictures.items() if picture is None]
    if any(address.startswith("data:") for address in lost) or any("render" in str(record.msg) for record in failures):
        raise ReportError(_LOST_PICTURE).for_publication()
    if lost:
        log.warning("The PDF leaves out a picture that is named by its address. Use `asset` in a template.")
    if missing_letters:
        log.warning("Some characters show as boxes in the PDF, as no installed font has them. Install the Noto fonts.")
    return pdf


def _fetcher() -> object:
    """Everything that the page needs is in it, so any other address is refused."""
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class Fetcher(URLFetcher):
        def fetch(self, url: str, headers: object = None) -> URLFetcherResponse:
            response = super().fetch(url, headers)
            if response.content_type not in ("image/jpeg", "image/png"):
                return response
            with contextlib.closing(response):
                return URLFetcherResponse(url, _without_cmyk(response.read()), response.headers)

    return Fetcher(allowed_protocols={"data"})


def _without_cmyk(content: bytes) -> bytes:
    """PDF/A allows one kind of colour in a file, and a printer's logo has the other."""
    from PIL import Image

    with Image.open(io.BytesIO(content)) as image:
        if image.mode != "CMYK":
            return content
        converted = io.BytesIO()
        image.convert("RGB").save(converted, "jpeg", quality=95, exif=image.getexif())
    return converted.getvalue()


def _finish(document: object, pdf: Any) -> None:
    _forbid_smoothing(pdf)
    _serialise_once(pdf)


def _forbid_smoothing(pdf: Any) -> None:
    """PDF/A does. A style sheet could say so too, but would not reach a bitmap inside an SVG."""
    for part in pdf.objects:
        if "Interpolate" in getattr(part, "extra", ()):
            part.extra["Interpolate"] = "false"


def _serialise_once(pdf: Any) -> None:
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
def _caught(*phrases: str) -> Iterator[list[logging.LogRecord]]:
    """Takes what WeasyPrint says in this thread, with any of these phrases, out of the log."""
    records = []
    thread = threading.get_ident()

    def is_other_news(record: logging.LogRecord) -> bool:
        if threading.get_ident() != thread or not any(phrase in str(record.msg) for phrase in phrases):
            return True
        records.append(record)
        return False

    logging.getLogger("weasyprint").addFilter(is_other_news)
    try:
        yield records
    finally:
        logging.getLogger("weasyprint").removeFilter(is_other_news)
