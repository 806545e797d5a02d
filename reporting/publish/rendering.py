"""Turns outputs into files, here or in helper processes."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from reporting.document.neighbours import Neighbours, Sibling
from reporting.pipeline.outputs import Outputs
from reporting.publish.processes import worker_pool
from reporting.render.formats import file_names, rendered, warm_up
from reporting.render.house import House

if TYPE_CHECKING:
    from reporting.results.file import Results

Files = dict[str, bytes]
# Starts rendering, and gives the means to wait for it.
Start = Callable[["Results", Neighbours], Callable[[], Files]]


@contextmanager
def renderer(house: House, formats: Collection[str], helpers: int) -> Iterator[Start]:
    """Helpers load the drawing libraries while this process loads the data and fits."""
    if not file_names(formats):
        yield lambda results, neighbours: dict
    elif not helpers:
        yield lambda results, neighbours: partial(rendered, results, house, formats, neighbours)
    else:
        # A Word file takes as long as a PDF, and with one helper this process would only wait.
        own = {"docx"} if helpers == 1 and {"docx", "pdf"} <= set(formats) else set()
        formats = set(formats) - own
        pool = worker_pool(helpers)

        def start(results: Results, neighbours: Neighbours) -> Callable[[], Files]:
            helped = pool.submit(_rendered_by_helper, results, house, formats, neighbours)
            return lambda: (rendered(results, house, own, neighbours) if own else {}) | helped.result()

        try:
            for _ in range(helpers):
                pool.submit(_warm_up, house, formats)
            yield start
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


class Renderings:
    """Starts on each report as it is ready. A segment waits for the next, so that it can link to that."""

    def __init__(self, start: Start, whole: Neighbours) -> None:
        self.started: dict[str, Callable[[], Files]] = {}  # By folder.
        self._start = start
        self._whole = whole
        self._waiting: tuple[Results, Sibling] | None = None
        self._previous: Sibling | None = None

    def ready(self, folder: str, outputs: Outputs) -> None:
        own = Sibling(outputs.segment_name, folder) if folder else None
        if own is None:  # It takes longest, so it must not be left to the very end.
            self.started[""] = self._start(outputs.results, self._whole)
        if self._waiting:
            results, waiting = self._waiting
            neighbours = replace(self._whole, segment=waiting.folder, previous=self._previous, following=own)
            self.started[waiting.folder] = self._start(results, neighbours)
            self._previous = waiting
        self._waiting = own and (outputs.results, own)


def files_of(outputs: Outputs, reports: dict[str, Callable[[], Files]]) -> Files:
    from reporting.results.file import results_text

    files: Files = {}
    for segment, own in ({"": outputs} | outputs.segments).items():
        made = {"results.json": results_text(own.results).encode()}
        made |= {"model.json": own.model.encode()} if own.model else {}
        made |= reports[segment]()
        files |= {f"segments/{segment}/{name}" if segment else name: content for name, content in made.items()}
    return files | ({"chosen.yaml": outputs.chosen.encode()} if outputs.chosen else {})


def _rendered_by_helper(results: Results, house: House, formats: Collection[str], neighbours: Neighbours) -> Files:
    """Clears up after the report before, not after this one, while the parent waits."""
    gc.collect(0)
    return rendered(results, house, formats, neighbours)


def _warm_up(house: House, formats: Collection[str]) -> None:
    gc.disable()
    warm_up(house, formats)
    gc.freeze()
