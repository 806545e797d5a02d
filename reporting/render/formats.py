"""One report's results as the files that were asked for. A writer is loaded only when it is wanted."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Collection
from types import ModuleType
from typing import TYPE_CHECKING

from reporting.render import writers

if TYPE_CHECKING:
    from reporting.document.neighbours import Neighbours
    from reporting.render.house import House
    from reporting.results.file import Results

WRITTEN = tuple(module.name for module in pkgutil.iter_modules(writers.__path__))
FORMATS = (*WRITTEN, "json")  # results.json is always written, so `json` alone asks for no report.


def file_names(formats: Collection[str]) -> dict[str, str]:
    return {name: f"report.{name}" for name in WRITTEN if name in formats}


def rendered(
    results: Results, house: House, formats: Collection[str], neighbours: Neighbours | None = None
) -> dict[str, bytes]:
    from reporting.document.document import Document

    document = Document.of(results, neighbours)
    return {file: _writer(name).write(document, house) for name, file in file_names(formats).items()}


def warm_up(house: House, formats: Collection[str]) -> None:
    """Loads libraries, fonts and templates before there is anything to render."""
    from reporting.results.model_report import ModelResults

    ModelResults.model_rebuild()
    for writer in map(_writer, file_names(formats)):
        if hasattr(writer, "warm_up"):
            writer.warm_up(house)


def _writer(name: str) -> ModuleType:
    return importlib.import_module(f"{writers.__name__}.{name}")
