"""Runs jobs side by side. Each worker has a pool to itself, so that its death costs one job and no other."""

import queue
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path

from reporting.batch.job import Options, Outcome, lost_job, run_job
from reporting.batch.processes import worker_pool

_JOBS_PER_WORKER = 50  # Font and layout libraries hold on to a little memory with each report.
_KILLED = "Its worker was killed, most likely for lack of memory. Try a lower --jobs."


def run_on_workers(paths: list[Path], options: Options, workers: int) -> Iterator[Outcome]:
    waiting, finished = iter(paths), queue.SimpleQueue[Outcome]()

    def serve() -> None:
        pool, done = worker_pool(1), 0
        for path in waiting:
            done += 1
            try:
                outcome = pool.submit(run_job, path, options).result()
            except (BrokenExecutor, OSError):
                outcome, done = lost_job(path, options, _KILLED), _JOBS_PER_WORKER
            finished.put(outcome)
            if done == _JOBS_PER_WORKER:
                pool.shutdown()
                pool, done = worker_pool(1), 0
        pool.shutdown()

    threads = [threading.Thread(target=serve, daemon=True) for _ in range(min(workers, len(paths)))]
    for thread in threads:
        thread.start()
    for _ in paths:
        yield finished.get()
    for thread in threads:
        thread.join()
