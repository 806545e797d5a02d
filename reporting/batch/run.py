"""A whole batch: finds the configs, runs them, and tells how it went."""

import dataclasses
import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from reporting.batch.atomic import replacing
from reporting.batch.index import write_index
from reporting.batch.job import JobResult, Options, explained, run_job
from reporting.errors import InputError
from reporting.results.outputs import json_text

log = logging.getLogger(__name__)


def configs_in(paths: Iterable[Path]) -> list[Path]:
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no config or folder {path}.")
        inside = (
            [p for p in sorted(path.iterdir()) if p.suffix.lower() in (".yaml", ".yml")] if path.is_dir() else [path]
        )
        configs = [config for config in inside if config == path or not config.name.startswith(("_", "."))]
        if not configs:
            raise InputError(f"{path} holds no .yaml config. Files whose names start with _ are not run.")
        for config in configs:
            twin = found.setdefault(config.stem.casefold(), config)
            if twin.resolve() != config.resolve():
                raise InputError(f"{twin} and {config} would both publish as '{config.stem}'. Rename one.")
            if config.stem.startswith("."):
                raise InputError(f"{config} cannot name a report folder. Rename it without the leading dot.")
    return list(found.values())


def run_batch(paths: list[Path], options: Options, jobs: int, scheduler: str | None, summary: Path | None) -> int:
    outcomes = []
    for outcome in _with_progress(_outcomes(paths, options, jobs, scheduler), len(paths)):
        outcomes.append(outcome)
        log.log(logging.ERROR if outcome.status == "failed" else logging.INFO, _line(outcome, options))
    codes = {outcome.exit_code for outcome in outcomes}
    try:
        write_index(options.output)
    except OSError as error:
        log.error("Cannot write the index. %s", explained(error))
        codes.add(1)
    exit_code = worst_exit_code(codes)
    counts = {
        status: sum(outcome.status == status for outcome in outcomes) for status in ("published", "skipped", "failed")
    }
    if len(paths) > 1:
        log.info(
            "%s. See %s",
            ", ".join(f"{count} {status}" for status, count in counts.items()),
            options.output / "index.html",
        )
    if summary:
        reports = [dataclasses.asdict(outcome) for outcome in sorted(outcomes, key=lambda outcome: outcome.name)]
        _write_summary(summary, json_text({"exit_code": exit_code, **counts, "reports": reports}))
    return exit_code


def worst_exit_code(codes: Iterable[int]) -> int:
    return min(filter(None, codes), default=0)


def _outcomes(paths: list[Path], options: Options, jobs: int, scheduler: str | None) -> Iterator[JobResult]:
    if scheduler:
        from reporting.batch.cluster import run_on_cluster

        yield from run_on_cluster(paths, options, scheduler)
    elif len(paths) == 1:
        yield run_job(paths[0], dataclasses.replace(options, cores=jobs))
    else:
        from reporting.batch.workers import run_on_workers

        yield from run_on_workers(paths, options, jobs)


def _with_progress(outcomes: Iterator[JobResult], total: int) -> Iterator[JobResult]:
    if total == 1 or not sys.stderr.isatty():
        yield from outcomes
        return
    from tqdm.contrib.logging import tqdm_logging_redirect

    with tqdm_logging_redirect(outcomes, total=total, unit="report", leave=False) as bar:
        yield from bar


def _line(outcome: JobResult, options: Options) -> str:
    if outcome.status == "failed":
        return f"{outcome.name}: failed" + "".join(f"\n  {line}" for line in outcome.message.splitlines())
    state = f"published in {outcome.seconds:.1f} s" if outcome.status == "published" else "unchanged, so skipped"
    worst = outcome.worst_finding
    if outcome.exit_code == 3:
        state += ", and reached fail_on"
    line = f"{outcome.name}: {state}: {options.output / outcome.name}"
    return f"{line}\n  {worst['severity']}: {worst['seen']}" if worst and worst["severity"] != "info" else line


def _write_summary(path: Path, text: str) -> None:
    if str(path) == "-":
        sys.stdout.write(text)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text.encode())
