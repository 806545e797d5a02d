"""Which of a folder's runs a new run repeats, follows and is compared with."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import takewhile

from reporting.core.pace import allowed_wait
from reporting.pipeline.inputs import Inputs, main_source
from reporting.pipeline.past import Past, Run
from reporting.publish.folder import ReportFolder
from reporting.results.manifest import Fingerprint, read_manifest

_RUNS_THAT_SHOW_A_PACE = 12
_FEWEST_ARRIVALS = 4


@dataclass
class History:
    folder: ReportFolder

    @cached_property
    def runs(self) -> list[Run]:
        """In the order that they were made."""
        return self._read(slice(None))

    def latest_of(self, as_of: date) -> Run | None:
        return next((run for run in reversed(self.runs) if run.as_of == as_of), None)

    def past(self, inputs: Inputs, *, is_backfill: bool) -> Past:
        """A run that repeats another sees what that one saw, whatever was backfilled since, and so says the same."""
        as_of = inputs.config.as_of
        same_day = [run for run in reversed(self.runs) if run.as_of == as_of]
        repeated = list(takewhile(lambda run: _is_made_from(run.made_from, inputs), same_day))
        seen = self.runs[: self.runs.index(repeated[-1])] if repeated else self.runs
        runs = sorted((run for run in seen if run.as_of <= as_of), key=lambda run: run.as_of)[::-1]
        if is_backfill:
            runs = [run for run in runs if run.as_of < as_of]
        previous = next((run.folder for run in [*repeated, *runs]), None if self.runs else self.folder.current)
        return Past(tuple(runs), previous, self.is_overdue(inputs))

    def is_overdue(self, inputs: Inputs) -> bool:
        """Without --as-of, only the pace at which data have come so far tells a dead feed from a slow one."""
        if inputs.config.given_as_of:
            return False
        arrivals: set[date] = set()
        newest = None
        for run in self._read(slice(-_RUNS_THAT_SHOW_A_PACE, None)):
            data = main_source(run.made_from.data)
            if run.made_from.config == inputs.config_hash and not run.made_from.as_of and data != newest:
                arrivals.add(run.as_of)
                newest = data
        if len(arrivals) < _FEWEST_ARRIVALS or newest != main_source(inputs.data_hashes):
            return False
        return (inputs.config.as_of - max(arrivals)).days > allowed_wait(arrivals)

    def _read(self, which: slice) -> list[Run]:
        runs = []
        for path in self.folder.run_folders()[which]:
            if manifest := read_manifest(path):
                runs.append(Run(path, manifest))
        return runs


def _is_made_from(made_from: Fingerprint, inputs: Inputs) -> bool:
    return made_from.config == inputs.config_hash and made_from.data == inputs.data_hashes
