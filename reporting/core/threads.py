import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from reporting.core.errors import InputError, Problems

Item = TypeVar("Item")
Result = TypeVar("Result")
_NAME = "oddsreport"


@cache
def usable_cores() -> int:
    """The cores that CPU affinity and a container's quota allow."""
    from loky import cpu_count  # Late, as a skipped report has no use for it.

    return cpu_count()


def default_width() -> int:
    """How many threads or processes to use, unless told."""
    return min(usable_cores(), 4)


@contextmanager
def arrow_within_limits() -> Iterator[None]:
    """Arrow sizes its pool without regard to a container's quota. The caller gets its own setting back."""
    import pyarrow as pa

    before = pa.cpu_count()
    pa.set_cpu_count(min(before, usable_cores()))
    try:
        yield
    finally:
        pa.set_cpu_count(before)


def side_by_side(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map` on a few threads, for work in NumPy or Arrow. The results keep their order. Nested calls do not fan out."""
    if len(items) < 2 or threading.current_thread().name.startswith(_NAME):
        yield from map(function, items)
        return
    with ThreadPoolExecutor(default_width(), _NAME) as pool:
        yield from pool.map(function, items)


@contextmanager
def meanwhile(function: Callable[[], object]) -> Iterator[None]:
    """Runs it on another thread, and waits for it at the end."""
    with ThreadPoolExecutor(1, _NAME) as pool:
        running = pool.submit(function)
        yield
        running.result()


def each_checked(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Like `side_by_side`, but goes on past bad input, and then raises all the problems together."""

    def attempt(item: Item) -> Result | InputError:
        try:
            return function(item)
        except InputError as error:
            return error

    results = list(side_by_side(attempt, items))
    Problems(problem for one in results if isinstance(one, InputError) for problem in one.problems).raise_any()
    return [one for one in results if not isinstance(one, InputError)]
