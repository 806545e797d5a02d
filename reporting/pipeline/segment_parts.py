"""Cuts datasets into segments, and names their folders."""

import hashlib
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from reporting.core import limits
from reporting.core.errors import InputError, ReportError
from reporting.core.names import MISSING, OTHER, fold, natural_order
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.load.dataset import Dataset
from reporting.load.levels import as_levels, level_counts
from reporting.results.segments import SkippedSegment

log = logging.getLogger(__name__)


def skipped_segment(name: str, error: ReportError) -> SkippedSegment:
    if error.in_public() != str(error):
        log.warning("The segment '%s' was skipped: %s", name, error)
    return SkippedSegment(name=name, skipped=" ".join(error.in_public().splitlines()))


def parts_of(
    datasets: list[Dataset], column: str, cases: np.ndarray
) -> Iterator[tuple[str, Callable[[], list[Dataset]]]]:
    """Each segment's name, and a way to cut its rows when its turn comes."""
    positions: list[dict[str, np.ndarray]] = []
    for dataset in datasets:
        levels = as_levels(dataset.frame[fold(column)])
        if not positions:
            sizes = level_counts(levels, cases)
            named = {fold(name) for name, size in sizes.items() if size >= SMALLEST_LEVEL}
        groups = dataset.frame.groupby(levels.codes).indices
        if len(groups) > limits.SEGMENTS:
            raise InputError(
                f"'{column}' has {len(groups):,} values, past the limit of {limits.SEGMENTS} segments.", ("segment_by",)
            )
        found: dict[str, list[np.ndarray]] = {}
        for code, rows in groups.items():
            name = MISSING if code < 0 else levels.categories[code]
            # A value with hardly any cases may be a person's name.
            found.setdefault(name if code < 0 or fold(name) in named else OTHER, []).append(rows)
        positions.append({name: np.sort(np.concatenate(rows)) for name, rows in found.items()})
    folded = [{fold(name): rows for name, rows in found.items()} for found in positions]
    for name in sorted(positions[0], key=natural_order):
        rows = [found.get(fold(name), np.empty(0, dtype=np.intp)) for found in folded]
        yield (
            name,
            partial(lambda rows: [dataset.segment(own) for dataset, own in zip(datasets, rows, strict=True)], rows),
        )


def slugs_for(names: list[str]) -> dict[str, str]:
    """Safe on any file system. A name that had to change much, or that clashes, gets a mark made from itself."""
    plain = {name: unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower() for name in names}
    plain = {name: re.sub(r"[^a-z0-9]+", "-", text).strip("-")[:60] for name, text in plain.items()}
    uses = Counter(plain.values())
    return {
        name: slug
        if uses[slug] == 1 and not re.fullmatch(r"|con|prn|aux|nul|com\d|lpt\d", slug)
        else f"{slug or 'segment'}--{hashlib.sha256(fold(name).encode()).hexdigest()[:8]}"
        for name, slug in plain.items()
    }
