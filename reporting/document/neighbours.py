"""The files beside a published report, which its page links to."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

_FORMAT_NAMES = {"html": "HTML", "pdf": "PDF", "docx": "Word", "xlsx": "Excel"}


class Link(NamedTuple):
    text: str
    address: str
    download: str = ""  # The name to save it under, where a browser would not show it.


class Sibling(NamedTuple):
    name: str
    folder: str


@dataclass(frozen=True)
class Neighbours:
    report: str  # The name of the whole report's folder.
    files: tuple[str, ...]
    segment: str = ""  # The folder of this segment.
    previous: Sibling | None = None
    following: Sibling | None = None

    def links(self, as_of: str) -> list[Link]:
        links = []
        if self.segment:
            links += [Link("Whole book", "../../report.html"), Link("All segments", "../../report.html#segments")]
        for side, sibling in (("Previous", self.previous), ("Next", self.following)):
            links += [Link(f"{side}: {sibling.name}", f"../{quote(sibling.folder)}/report.html")] if sibling else []
        stem = "-".join(filter(None, [self.report, self.segment, as_of]))
        return links + [file_link(file, "", stem) for file in self.files if file != "report.html"]

    def index(self, *, from_history: bool = False) -> str:
        return "../" * (1 + 2 * bool(self.segment) + 2 * from_history) + "index.html"


def file_link(file: str, folder: str, stem: str) -> Link:
    ending = file.rpartition(".")[2]
    download = "" if ending in ("html", "pdf") else f"{stem}.{ending}"
    return Link(_FORMAT_NAMES.get(ending, ending.upper()), quote(f"{folder}/{file}" if folder else file), download)
