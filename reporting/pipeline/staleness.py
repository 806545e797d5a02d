"""Finds data that an earlier run has used, where new data were due."""

from collections.abc import Iterator

from reporting.interpret.findings.extracts import Staleness, stale_data
from reporting.interpret.findings.finding import Finding
from reporting.pipeline.inputs import Inputs, main_source
from reporting.pipeline.past import Past, Run
from reporting.pipeline.series import series_of


def stale_findings(inputs: Inputs, past: Past) -> Iterator[Finding]:
    oldest_first = past.runs[::-1]
    first = next((run for run in oldest_first if _has_same_data(run, inputs)), None)
    if first is None:
        return
    since = oldest_first[oldest_first.index(first) + 1 :]
    if staleness := _staleness(inputs, first, since) or ("overdue" if past.is_overdue else None):
        yield stale_data(staleness, first.as_of, inputs.config.as_of)


def _staleness(inputs: Inputs, first: Run, since: tuple[Run, ...]) -> Staleness | None:
    """Running again on another day is no sign that new data were due. Asking for a later date is."""
    config = inputs.config
    later = [run for run in since if run.as_of > first.as_of]
    is_later = config.as_of > first.as_of
    has_new_window = first.made_from.dates_in_where not in ([], config.dates_in_where)
    if is_later and (config.given_as_of or has_new_window):
        return "later_date"
    if _is_renamed(inputs, first):
        return "new_name"
    if any(run.made_from.as_of and _has_same_data(run, inputs) for run in later):
        return "later_date"
    unedited = [run for run in later if run.made_from.config == inputs.config_hash]
    if not all(_has_same_data(run, inputs) for run in unedited):
        return "came_back"
    if any(run.made_from.overdue for run in unedited):
        return "overdue"
    return None


def _has_same_data(run: Run, inputs: Inputs) -> bool:
    """The same rows, however saved or sorted; or the same files, unless this report takes other rows from them."""
    now = inputs.extract
    then = run.manifest.extract
    if then and (then.digest, then.rows_read) == (now.digest, now.rows_read):
        return True
    if sorted(main_source(run.made_from.data).values()) != sorted(main_source(inputs.data_hashes).values()):
        return False
    if then:
        return then.rows == now.rows and then.columns != now.columns
    return run.made_from.config == inputs.config_hash and now.rows == now.rows_read


def _is_renamed(inputs: Inputs, first: Run) -> bool:
    dates = inputs.config.dates_in_sources
    if dates and first.made_from.dates_in_sources not in ([], dates):
        return True
    old_names = sorted(main_source(first.made_from.data))
    new_names = sorted(main_source(inputs.data_hashes))
    if old_names == new_names:
        return False
    is_same_config = first.made_from.config == inputs.config_hash
    return is_same_config or list(map(series_of, old_names)) == list(map(series_of, new_names))
