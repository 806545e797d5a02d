"""Ends a process of ours cleanly when it is told to stop. The library installs none of this.

The handler clears up and exits by itself. An exception raised from it could be swallowed by whichever library it
interrupted, or wait on that library's threads.
"""

import atexit
import multiprocessing
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

from reporting.core.atomic import remove_unfinished

_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_SECONDS_FOR_WORKERS = 2

_stopping = threading.Lock()
_last_steps: list[Callable[[int], object]] = []


def stop_on_signals() -> None:
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # As nohup leaves it.
            signal.signal(number, _stop)


@contextmanager
def if_stopped(step: Callable[[int], object]) -> Iterator[None]:
    """`step` is given the exit code, once the workers have gone."""
    _last_steps.append(step)
    try:
        yield
    finally:
        _last_steps.remove(step)


def wait_if_stopping() -> None:
    """Holds a thread until the process ends, so that it neither starts a worker nor reports one as lost."""
    with _stopping:
        pass


def use_own_scratch_folder() -> None:
    """Workers inherit it, so what any of them unpacks is removed, even after a kill."""
    with suppress(OSError):
        scratch = tempfile.mkdtemp(prefix="oddsreport-")
        os.environ["TMPDIR"] = tempfile.tempdir = scratch
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        _last_steps.append(lambda exit_code: shutil.rmtree(scratch, ignore_errors=True))
        _remove_if_killed(scratch)


def _remove_if_killed(folder: str) -> None:
    """No handler sees SIGKILL, but a shell that reads from this process sees its pipe close."""
    watcher = subprocess.Popen(
        ["/bin/sh", "-c", 'read -r line; rm -rf -- "$0"', folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    atexit.register(watcher.communicate, b"\n")


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    exit_code = 128 + number
    for other in _SIGNALS:
        signal.signal(other, signal.SIG_IGN)
    try:
        _stopping.acquire()
        _stop_workers()
        remove_unfinished()
        for step in _last_steps:
            with suppress(Exception):
                step(exit_code)
    finally:
        os._exit(exit_code)


def _stop_workers() -> None:
    workers = multiprocessing.active_children()
    deadline = time.monotonic() + _SECONDS_FOR_WORKERS
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(deadline - time.monotonic(), 0))
        worker.kill()
        worker.join(_SECONDS_FOR_WORKERS)
