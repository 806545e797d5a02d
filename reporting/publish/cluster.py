"""Runs jobs on Dask workers, which read and publish on storage that they share."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reporting.config.secrets import public_url
from reporting.core.errors import ReportError
from reporting.publish.job import JobResult, lost_job, run_job
from reporting.publish.publishing import Options

_WAIT_SECONDS = 60


def run_on_cluster(paths: list[Path], options: Options, address: str) -> Iterator[JobResult]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise ReportError("--scheduler needs the dask extra: pip install '.[dask]' in the oddsreport folder.") from None
    shown = public_url(address if "://" in address else f"tcp://{address}")
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError):
        raise ReportError(f"Cannot reach a Dask scheduler at {shown}.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise ReportError(f"The scheduler at {shown} had no workers within {_WAIT_SECONDS} seconds.") from None
        options = replace(options, output=options.output.absolute())
        futures = {client.submit(run_job, path.absolute(), options, pure=False): path for path in paths}
        # Dask gives a lost worker's jobs to the others. Publishing is all or nothing, so a repeat is safe.
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except Exception as error:
                yield lost_job(futures[future], options, f"The cluster could not finish it ({type(error).__name__}).")
