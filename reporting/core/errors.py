"""The errors that users see, each with its exit code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

Key = tuple[str | int, ...]
_SEE_THE_LOG = "The run's log has the details, which may quote the data."


class Problem(NamedTuple):
    message: str
    key: Key | None = None  # The config key at fault, so that its file and line can be named.
    public: str | None = None  # What a published file may say in place of the message.

    def in_public(self, key: Key | None = None) -> str:
        """`key` is as much of the problem's key as the config spells out, since the rest may come from the data."""
        path = ".".join(map(str, key or (self.key or ())[:1]))
        return self.public or f"there is a problem with {f'`{path}`' if path else 'the config or its data'}."


class ReportError(Exception):
    """Its message is for the terminal, and may quote the data. Files that others read get `in_public()`."""

    exit_code = 1
    _outline = "The report could not be made."
    _is_public = False

    def for_publication(self) -> Self:
        """Vouches that the message quotes nothing from the data, not even a header, which may be a row."""
        self._is_public = True
        return self

    def in_public(self) -> str:
        return str(self) if self._is_public else f"{self._outline} {_SEE_THE_LOG}"


class FitError(ReportError):
    """The estimates did not converge, so nothing is published."""

    _outline = "The fit gave no finite estimates."


class InputError(ReportError):
    """A config or its data is wrong."""

    exit_code = 2

    def __init__(self, problems: str | list[Problem], key: Key | None = None) -> None:
        self.problems = [Problem(problems, key)] if isinstance(problems, str) else problems
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(problem.message for problem in self.problems)

    def for_publication(self) -> Self:
        self.problems = [problem._replace(public=problem.message) for problem in self.problems]
        return self

    def in_public(self) -> str:
        lines = dict.fromkeys(problem.in_public() for problem in self.problems)
        is_whole = all(problem.public == problem.message for problem in self.problems)
        return "\n".join(lines if is_whole else [*lines, _SEE_THE_LOG])


@contextmanager
def quoting_no_data() -> Iterator[None]:
    """Around work whose errors never quote the data, and can therefore be published."""
    try:
        yield
    except ReportError as error:
        error.for_publication()
        raise


class Problems(list[Problem]):
    """Gathers problems, so that the user hears of them all at once."""

    def add(self, message: str, *key: str | int) -> None:
        self.append(Problem(message, key))

    @contextmanager
    def gathered(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.extend(problem._replace(key=problem.key or key) for problem in error.problems)

    def raise_any(self) -> None:
        if self:
            raise InputError(list(dict.fromkeys(self)))
