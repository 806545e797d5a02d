"""Compares the data with an earlier run's, in each respect that no edit to the config accounts for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import dropwhile, groupby
from operator import attrgetter
from typing import Any

from reporting.assess.data import extracts
from reporting.assess.data.extracts import Outcomes, Shift
from reporting.interpret.findings.extracts import REPEATS, data_changed, loaded_repeatedly, subject_of
from reporting.interpret.findings.finding import Finding
from reporting.pipeline.inputs import Inputs, main_source
from reporting.pipeline.past import Past, Run, results_in
from reporting.pipeline.series import series_of
from reporting.results.base import DataHash
from reporting.results.manifest import Extract


@dataclass(frozen=True)
class _Night:
    as_of: date
    config: dict[str, Any]
    dates_in_where: list[str]
    extract: Extract
    outcomes: Outcomes | None  # A monitor has none here: its back-test judges them.
    flagged: frozenset[str] = frozenset()  # The subjects of its own data_changed findings.


def change_findings(inputs: Inputs, past: Past, outcomes: Outcomes | None) -> Iterator[Finding]:
    config = inputs.config
    now = _Night(config.as_of, config.written, config.dates_in_where, inputs.extract, outcomes)
    earlier = _earlier_nights(inputs, past)
    last = next(earlier, None)
    shifts = list(_shifts(last, now)) if last else []
    if last and shifts and last.flagged and (before_last := next(earlier, None)):
        shifts = [shift for shift in shifts if not _is_recovery(shift, before_last, last, now)]
    if now.extract.copies > 1 and not config.settings.model.cluster:
        yield loaded_repeatedly(now.extract.copies, is_new=any(shift.measure == "repeats" for shift in shifts))
        shifts = [shift for shift in shifts if shift.measure != "repeats"]
    if last:
        yield from (data_changed(shift, last.as_of) for shift in shifts)


def _earlier_nights(inputs: Inputs, past: Past) -> Iterator[_Night]:
    """Neither a rerun on the same files nor a second try on the same day clears a finding."""
    today = inputs.config.as_of
    files = _contents(inputs.data_hashes)
    runs = list(dropwhile(lambda run: _contents(run.made_from.data) == files, past.runs))
    last_of_each_day = [next(same_day) for day, same_day in groupby(runs, attrgetter("as_of")) if day < today]
    seen = None
    for run in last_of_each_day or runs:
        if _contents(run.made_from.data) != seen and (night := _night_of(run)):
            seen = _contents(run.made_from.data)
            yield night


def _contents(data_hashes: list[DataHash]) -> list[str]:
    return sorted(main_source(data_hashes).values())


def _night_of(run: Run) -> _Night | None:
    results = results_in(run.folder)
    if results is None:
        return None
    rows = results.rows
    return _Night(
        run.as_of,
        results.provenance.config,
        run.made_from.dates_in_where,
        run.manifest.extract or Extract(rows_read=rows.read, files=len(_contents(run.made_from.data))),
        Outcomes(rows.used, rows.events) if results.kind == "model" else None,
        frozenset(finding.subject for finding in results.findings if finding.code == "data_changed"),
    )


def _shifts(old: _Night, new: _Night) -> Iterator[Shift]:
    if _source(old.config) != _source(new.config):
        return
    # A monitor's history is meant to grow, and a glob grows with its files.
    room = max(new.extract.files / old.extract.files, 1) if new.outcomes else math.inf
    counts = list(extracts.count_shifts("rows_read", old.extract.rows_read, new.extract.rows_read, room))
    others: list[Shift] = []
    if all(old.config.get(key) == new.config.get(key) for key in ("where", "derive")):
        has_same_window = old.dates_in_where == new.dates_in_where
        if has_same_window and new.outcomes is None:
            counts += extracts.count_shifts("rows_kept", old.extract.rows, new.extract.rows, room)
        if old.outcomes and new.outcomes and _sampling(old.config) == _sampling(new.config):
            if has_same_window:
                counts += extracts.count_shifts("cases", old.outcomes.cases, new.outcomes.cases, room)
            others += extracts.event_rate_shifts(old.outcomes, new.outcomes)
        for compare in (extracts.repeat_shifts, extracts.blank_shifts, extracts.mean_shifts):
            others += compare(old.extract, new.extract)
    yield from counts[:1] + others


def _is_recovery(shift: Shift, before_last: _Night, last: _Night, now: _Night) -> bool:
    """The night after a bad one is not a second bad night."""
    subject = subject_of(shift)
    may_be_cut = shift.is_count and shift.after < shift.before and REPEATS not in last.flagged
    is_as_before = subject not in map(subject_of, _shifts(before_last, now))
    return subject in last.flagged and is_as_before and not may_be_cut


def _source(config: dict[str, Any]) -> dict[str, Any]:
    data = config.get("data") or {}
    keys = {"path": data} if isinstance(data, str) else data
    return keys | {"path": series_of(keys.get("path") or "")}


def _sampling(config: dict[str, Any]) -> list[Any]:
    """The keys that decide which rows are development cases, and which of those are events."""
    keys = ["outcome", "weights", "validation", "missing"]
    return [config.get(key) for key in ([*keys, "predictors"] if _drops_blanks(config) else keys)]


def _drops_blanks(section: Any) -> bool:
    """Whether `missing: drop` stands anywhere in it."""
    if isinstance(section, dict):
        return str(section.get("missing")).lower() == "drop" or _drops_blanks(list(section.values()))
    return isinstance(section, list) and any(map(_drops_blanks, section))
