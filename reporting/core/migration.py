"""Opens what an earlier release stored."""

from collections.abc import Callable, Mapping
from typing import Any

Values = dict[str, Any]
Migrations = Mapping[int, Callable[[Values], Values]]  # Each takes the format that is its key to the next one.


class NewerFormat(ValueError):
    """A later release wrote the file."""


def current_format(migrations: Migrations) -> int:
    return len(migrations) + 1


def upgraded(values: Values, migrations: Migrations) -> Values:
    if values["format"] > current_format(migrations):
        raise NewerFormat(f"it has format {values['format']}, which needs a newer oddsreport")
    for step in range(values["format"], current_format(migrations)):
        values = migrations[step](values) | {"format": step + 1}
    return values
