"""The errors that users see, each with its exit code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

Key = tuple[str | int, ...]


class Problem(NamedTuple):
    message: str
    key: Key | None = None  # The config key at fault, so that its file and line can be named.


class ReportError(Exception):
    exit_code = 1


class FitError(ReportError):
    """The estimates did not converge, so nothing is published."""


class InputError(ReportError):
    """A config or its data is wrong."""

    exit_code = 2

    def __init__(self, problems: str | list[Problem], key: Key | None = None) -> None:
        self.problems = [Problem(problems, key)] if isinstance(problems, str) else problems
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(problem.message for problem in self.problems)


class Problems(list[Problem]):
    """Gathers problems, so that the user hears of them all at once."""

    def add(self, message: str, *key: str | int) -> None:
        self.append(Problem(message, key))

    @contextmanager
    def gathered(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.extend(Problem(problem.message, problem.key or key) for problem in error.problems)

    def raise_any(self) -> None:
        if self:
            raise InputError(list(dict.fromkeys(self)))
