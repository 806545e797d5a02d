"""Worker processes that start clean and never outlive their parent."""

import atexit
import gc
import logging
import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor

from reporting.core.atomic import remove_unfinished
from reporting.publish.stopping import stop_on_signals


def worker_pool(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker)


def tune_process() -> None:
    """For processes that are ours alone. Loading the libraries makes many objects and no garbage."""
    gc.set_threshold(500_000, 5, 5)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")  # Or fonts that fontTools embeds are stamped with the time.
    # The tracker frees a stopped pool's semaphores, which is as intended, and would warn of it.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("reporting").setLevel(logging.INFO)


def _start_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            remove_unfinished()
            os._exit(1)

    tune_process()
    atexit.register(os._exit, 0)  # A worker has nothing to save, and its parent waits while it unloads libraries.
    stop_on_signals()
    threading.Thread(target=exit_with_parent, daemon=True).start()
