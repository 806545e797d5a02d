"""A file that the user names for a command to write. A slip in that name must cost them nothing."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from reporting.core.atomic import replacing
from reporting.core.errors import InputError

_OPENING_BYTES = 1 << 22


@dataclass(frozen=True)
class OutputFile:
    named: Path
    kind: str  # As in "an earlier summary".
    is_ours: Callable[
        [Path], bool
    ]  # Judged by contents, which survive a copy and need no record from earlier releases.

    @property
    def target(self) -> Path:
        """Sees through links, and through folders that do not exist yet."""
        return Path(os.path.realpath(self.named))

    def require_replaceable(self) -> None:
        """An empty file, such as mktemp makes, holds nothing to lose."""
        target = self.target
        if os.path.lexists(target) and not (target.is_file() and (not target.stat().st_size or self.is_ours(target))):
            raise InputError(
                f"{self.named} exists, and is not an earlier {self.kind} by oddsreport, so it was left as it is. "
                "Choose another name, or remove that file."
            )

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        self.require_replaceable()
        self.target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.target) as file:
            yield file
            self.require_replaceable()  # Something else may have been saved there meanwhile.


def opening_of(path: Path) -> str:
    """Enough to hold any header, without reading a whole extract."""
    with path.open("rb") as file:
        return file.read(_OPENING_BYTES).decode("utf-8-sig", errors="replace")
