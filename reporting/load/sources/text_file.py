"""A text file's encoding, and its lines and records as Python reads them. Arrow reads the bulk."""

import codecs
import importlib.util
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from reporting.core.errors import InputError

BLOCK_BYTES = 1 << 22
Record = tuple[int, list[str]]  # The line on which a row ends, and its cells.
_PIECE_BYTES = 1 << 16


class TextFile:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        self.name = path.name
        sample, self.has_quotes = _survey(path)
        try:
            self.encoding = codecs.lookup(encoding or _encoding_of(sample)).name
        except LookupError:
            raise InputError(f"cannot decode {self.name}. Set `encoding` under `data`, such as cp1251.") from None
        if self.start[:400].count("\0") > 20:
            raise InputError(f"{self.name} is not text. If it is UTF-16, set `encoding: utf-16-le` under `data`.")

    @cached_property
    def start(self) -> str:
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            return file.read(1 << 18).lstrip("\ufeff")

    def last_lines(self) -> list[str]:
        with self.path.open("rb") as file:
            skipped = file.seek(max(self.path.stat().st_size - 8192, 0) // 4 * 4)  # On a character, in UTF-16.
            lines = file.read().decode(self.encoding, "replace").lstrip("\ufeff").splitlines()
        return [line for line in lines[bool(skipped) :] if line.strip()][-20:]

    def lines(self) -> Iterator[str]:
        with self.path.open(encoding=self.encoding, errors="replace", newline="") as file:
            yield file.readline().lstrip("\ufeff")
            yield from file

    def records(self, separator: str, *, strict: bool = False) -> Iterator[Record]:
        line = 0
        reader = _own_csv().reader(self.lines(), delimiter=separator, strict=strict)
        try:
            for cells in reader:
                line = reader.line_num
                yield line, cells
        except _own_csv().Error:
            raise InputError(
                f"{self.name}, line {line + 1}: a quote is opened and never closed."
            ).for_publication() from None


def line_of(text: str, column: int, records: Iterable[Record], after: int) -> int | None:
    lines = (line for line, cells in records if text in map(str.strip, cells[column : column + 1]))
    return next((line for line in lines if line > after), None)


@cache
def _own_csv() -> Any:
    """A copy of the csv module's core. Its limit on a cell's length is global, and the caller's must not change."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(BLOCK_BYTES)
    return module


def _survey(path: Path) -> tuple[bytes, bool]:
    """The first piece of the file that is not plain ASCII, which may come late, and whether there are quotes."""
    sample = b""
    has_quotes = False
    with path.open("rb") as file:
        while not (sample and has_quotes) and (piece := file.read(_PIECE_BYTES)):
            # A piece must not end inside a character. It grows by whole code units of UTF-16 and UTF-32.
            while not sample and not piece[-2:].isascii() and len(piece) < BLOCK_BYTES and (more := file.read(4)):
                piece += more
            has_quotes = has_quotes or b'"' in piece
            sample = sample or (b"" if piece.isascii() else piece)
    return sample, has_quotes


def _encoding_of(sample: bytes) -> str:
    if not sample:
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(sample, user_encodings=["utf-8", "cp1252"]).original_encoding or ""
    return found if found.startswith(("utf-", "cp1252")) else ""  # Any other answer is a guess.
