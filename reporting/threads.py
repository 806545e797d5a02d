import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from reporting.errors import InputError, Problems

Item = TypeVar("Item")
Result = TypeVar("Result")
_NAME = "oddsreport"


def side_by_side(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map` on a few threads, for work in NumPy or Arrow. The results keep their order. Nested calls do not fan out."""
    if len(items) < 2 or threading.current_thread().name.startswith(_NAME):
        yield from map(function, items)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4), _NAME) as pool:
        yield from pool.map(function, items)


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
