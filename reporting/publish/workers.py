"""Runs jobs side by side. Each worker has a pool to itself, so that its death costs one job and no other."""

import queue
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from pathlib import Path

from reporting.publish.job import JobResult, lost_job, run_job
from reporting.publish.processes import worker_pool
from reporting.publish.publishing import Options
from reporting.publish.stopping import wait_if_stopping

_JOBS_PER_WORKER = 50  # Font and layout libraries hold on to a little memory with each report.
_KILLED = "Its worker was killed, most likely for lack of memory. Try a lower --jobs."


def run_on_workers(paths: list[Path], options: Options, workers: int) -> Iterator[JobResult]:
    idle = queue.SimpleQueue[_Worker]()
    for _ in range(workers):
        idle.put(_Worker())

    def run(path: Path) -> JobResult:
        worker = idle.get()
        try:
            return worker.run(path, options)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(workers)
    try:
        yield from (future.result() for future in as_completed([threads.submit(run, path) for path in paths]))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    while not idle.empty():
        idle.get().retire()


class _Worker:
    def __init__(self) -> None:
        self.pool: ProcessPoolExecutor | None = None
        self.jobs = 0

    def run(self, path: Path, options: Options) -> JobResult:
        wait_if_stopping()
        if self.jobs == _JOBS_PER_WORKER:
            self.retire()
        self.pool = self.pool or worker_pool(1)
        self.jobs = self.jobs + 1
        try:
            return self.pool.submit(run_job, path, options).result()
        except BrokenExecutor:
            wait_if_stopping()
            self.retire()
            return lost_job(path, options, _KILLED)

    def retire(self) -> None:
        if self.pool:
            self.pool.shutdown()
        self.pool = None
        self.jobs = 0
