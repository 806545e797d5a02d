"""A whole batch: finds the configs, runs them, and tells how it went."""

import dataclasses
import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from reporting.core.errors import InputError
from reporting.core.threads import default_width
from reporting.publish.index import write_index
from reporting.publish.job import JobResult, explained, run_job
from reporting.publish.publishing import Options
from reporting.publish.stopping import if_stopped
from reporting.publish.summary import Summary

log = logging.getLogger(__name__)


def configs_in(paths: Iterable[Path]) -> list[Path]:
    found: dict[tuple[str, Path], Path] = {}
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
            if config.stem.startswith("."):
                raise InputError(f"{config} cannot name a report folder. Rename it without the leading dot.")
            found.setdefault((config.stem.casefold(), config.resolve()), config)
    return list(found.values())


def clashes_among(configs: list[Path]) -> dict[Path, str]:
    """Each config that shares its name with another, and what to say of it."""
    by_name: dict[str, list[Path]] = {}
    for config in configs:
        by_name.setdefault(config.stem.casefold(), []).append(config)
    return {
        config: f"{config} and {other} would both publish as '{config.stem}'. Rename one."
        for namesakes in by_name.values()
        for config in namesakes
        for other in namesakes
        if other != config
    }


def run_batch(paths: list[Path], options: Options, jobs: int | None, scheduler: str | None, summary: Summary) -> int:
    clashes = clashes_among(paths)
    refused = [JobResult.failed(path.stem, InputError(message).for_publication()) for path, message in clashes.items()]
    outcomes = chain(refused, _outcomes([path for path in paths if path not in clashes], options, jobs, scheduler))
    with if_stopped(lambda exit_code: write_index(options.output, wait=False)):
        for outcome in _with_progress(outcomes, len(paths)):
            summary.reports.append(outcome)
            log.log(logging.ERROR if outcome.status == "failed" else logging.INFO, _line(outcome, options))
    codes = {outcome.exit_code for outcome in summary.reports}
    try:
        write_index(options.output)
    except OSError as error:
        log.error("Cannot write the index. %s", explained(error))
        codes.add(1)
    exit_code = worst_exit_code(codes)
    if len(paths) > 1:
        log.info(
            "%s. See %s",
            ", ".join(f"{count} {status}" for status, count in summary.counts.items()),
            options.output / "index.html",
        )
    summary.write("finished", exit_code)
    return exit_code


def worst_exit_code(codes: Iterable[int]) -> int:
    return min(filter(None, codes), default=0)


def _outcomes(paths: list[Path], options: Options, jobs: int | None, scheduler: str | None) -> Iterator[JobResult]:
    if not paths:
        return
    if scheduler:
        from reporting.publish.cluster import run_on_cluster

        yield from run_on_cluster(paths, options, scheduler)
    elif len(paths) == 1:
        yield run_job(paths[0], dataclasses.replace(options, cores=jobs))
    else:
        from reporting.publish.workers import run_on_workers

        yield from run_on_workers(paths, options, jobs or default_width())


def _with_progress(outcomes: Iterator[JobResult], total: int) -> Iterator[JobResult]:
    if total == 1 or not sys.stderr.isatty():
        yield from outcomes
        return
    from tqdm.contrib.logging import tqdm_logging_redirect

    with tqdm_logging_redirect(outcomes, total=total, unit="report", leave=False) as bar:
        yield from bar


def _line(outcome: JobResult, options: Options) -> str:
    if outcome.status == "failed":
        return f"{outcome.name}: failed" + "".join(f"\n  {line}" for line in outcome.private_message.splitlines())
    state = f"published in {outcome.seconds:.1f} s" if outcome.status == "published" else "unchanged, so skipped"
    if outcome.exit_code == 3:
        state += ", and reached fail_on"
    lines = [f"{outcome.name}: {state}: {options.output / outcome.folder}", outcome.message]
    worst = outcome.worst_finding
    if worst and worst["severity"] != "info":
        lines.append(f"{worst['severity']}: {worst['seen']}")
    return "\n  ".join(filter(None, lines))
