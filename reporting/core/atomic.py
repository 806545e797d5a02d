"""Writes that either finish or leave the old file as it was."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_unfinished: set[Path] = set()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    with temporary(path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.partial")) as partial:
        with durable(partial, like=path) as file:
            yield file
        partial.replace(path)


@contextmanager
def durable(path: Path, like: Path) -> Iterator[IO[bytes]]:
    """A new file that is never open to anyone who cannot open `like`, if that exists."""
    old = like.stat() if like.is_file() else None
    first_mode = old.st_mode & 0o600 if old else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        if old:
            _copy_access(old, file.fileno())
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """Removes whatever is at the path on leaving, or sooner if `remove_unfinished` is called."""
    _unfinished.add(path)
    try:
        _remove(path)
        yield path
    finally:
        _remove(path)
        _unfinished.discard(path)


def remove_unfinished() -> None:
    """For a process that is about to end without unwinding."""
    for path in list(_unfinished):
        _remove(path)


def sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _copy_access(old: os.stat_result, descriptor: int) -> None:
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    mode = old.st_mode & 0o777
    with suppress(OSError):  # Some network shares have no modes.
        os.fchmod(descriptor, mode if os.fstat(descriptor).st_gid == old.st_gid else mode & ~stat.S_IRWXG)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
