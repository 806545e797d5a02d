"""Findings that an extract is unlike the last one, or is an old one again."""

from dataclasses import replace
from datetime import date
from typing import Literal

from reporting.assess.data.extracts import Shift
from reporting.interpret import formats
from reporting.interpret.findings.finding import Finding

Staleness = Literal["later_date", "new_name", "came_back", "overdue"]
REPEATS = "repeats"

_FIRST = 1e7  # Faulty data can explain any other finding, so these lead their severity.
_SHIFTS = {
    "rows_read": "The number of rows read went from {before} in the run of {since} to {after}.",
    "rows_kept": "The number of rows left after filtering went from {before} in the run of {since} to {after}.",
    "cases": "The number of cases in the development sample went from {before} in the run of {since} to {after}.",
    "event_rate": "Events went from {before} of the development cases in the run of {since} to {after}.",
    "repeats": "Rows that repeat another in every column used went from {before} in the run of {since} to {after}.",
    "blanks": "Blanks in “{column}” went from {before} of rows in the run of {since} to {after}.",
    "mean": "The average of “{column}” over rows went from {before} in the run of {since} to {after}.",
}
_TWICE = "If rows were loaded more than once, counts are too high and intervals too narrow."
_CAUSES = {
    "event_rate": "Outcomes may be incomplete or coded differently, which would move every probability.",
    "repeats": _TWICE,
    "blanks": "The column may no longer be filled at its source, or a join may have failed.",
    "mean": "Its unit or coding may have changed, which would change what its effect means.",
}
_CUT = "If the extract was cut short, this report describes only part of the book."
_STALE: dict[Staleness, str] = {
    "later_date": "The data used are the same as in the run of {since}, though this report is dated {as_of}.",
    "new_name": "The data used are the same as in the run of {since}, though they came under a new name.",
    "came_back": "The data used are the same as in the run of {since}, though other data have been used since.",
    "overdue": "The data used are the same as in the run of {since}, and new data are overdue by their usual pace.",
}


def data_changed(shift: Shift, since: date) -> Finding:
    if shift.is_count:
        before, after = map(formats.count, (shift.before, shift.after))
        why = _CUT if shift.after < shift.before else _TWICE
    else:
        pair = (shift.before, shift.after)
        before, after = map(formats.significant, pair) if shift.measure == "mean" else formats.percent_pair(*pair)
        why = _CAUSES[shift.measure]
    return Finding(
        "data_changed",
        "critical" if shift.is_count and shift.after <= shift.before / 2 else "warning",
        _SHIFTS[shift.measure].format(before=before, after=after, since=since, column=shift.column),
        why,
        "Confirm the change with whoever supplies the data before relying on this report.",
        size=_FIRST * (2 if shift.is_count else 1),
        subject=subject_of(shift),
    )


def subject_of(shift: Shift) -> str:
    return "rows" if shift.is_count else f"{shift.measure} {shift.column}".strip()


def loaded_repeatedly(copies: int, *, is_new: bool) -> Finding:
    """`is_new` if the run before is known to have had no such copies."""
    times = "twice" if copies == 2 else f"{formats.count(copies)} times"
    return Finding(
        "data_changed",
        "critical" if is_new else "warning",
        f"In the columns used, the data are one set of rows given {times}.",
        _TWICE,
        "Remove the copies. If each is a real case, name what they share as cluster under model.",
        size=_FIRST * 3,
        subject=REPEATS,
    )


def for_segment(finding: Finding) -> Finding:
    """A segment's report is read by itself, and is made from the same extract."""
    return replace(finding, seen=f"This concerns the data of all segments together. {finding.seen}")


def stale_data(staleness: Staleness, since: date, as_of: date) -> Finding:
    return Finding(
        "stale_data",
        "warning",
        _STALE[staleness].format(since=since, as_of=as_of),
        "The extract may not have been refreshed, so that old figures appear under a new date.",
        "Check the job that supplies the data.",
        size=_FIRST * 3,
    )
