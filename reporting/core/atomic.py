"""Writes that either finish or leave the old file as it was."""

import fcntl
import glob
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_OPEN_FILES = "/proc/self/fd"
_unfinished: set[Path] = set()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The draft has no name until it is whole, so the system takes it back however this process ends."""
    stem = f".{path.name[:100]}"
    _remove_abandoned(path.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.partial"))
    with temporary(path.with_name(f"{stem}.{secrets.token_hex(4)}.partial")) as partial, _nameless(path) as draft:
        yield draft
        _sync(draft)
        if _could_name(draft, partial, like=path):
            partial.replace(path)
            return
        # A kill during this copy leaves it for the next write to remove.
        with durable(partial, like=path) as copy:
            _hold(copy)
            draft.seek(0)
            shutil.copyfileobj(draft, copy)
            _sync(copy)
            partial.replace(path)


@contextmanager
def durable(path: Path, like: Path) -> Iterator[IO[bytes]]:
    """A new file that is never open to anyone who cannot open `like`, if that exists."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, _first_mode(like))) as file:
        _copy_access(like, file.fileno())
        yield file
        _sync(file)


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


def _nameless(beside: Path) -> IO[bytes]:
    """Linux can name one later, on most local file systems, unless it was opened as `tempfile` does it."""
    if hasattr(os, "O_TMPFILE"):
        with suppress(OSError):
            return open(os.open(beside.parent, os.O_TMPFILE | os.O_RDWR, _first_mode(beside)), "r+b")
    return tempfile.TemporaryFile(dir=beside.parent)


def _could_name(draft: IO[bytes], path: Path, like: Path) -> bool:
    _copy_access(like, draft.fileno())
    _hold(draft)
    with suppress(OSError):
        open_files = os.open(_OPEN_FILES, os.O_RDONLY)
        try:
            os.link(str(draft.fileno()), path, src_dir_fd=open_files, follow_symlinks=True)
            return True
        finally:
            os.close(open_files)
    return False


def _hold(file: IO[bytes]) -> None:
    """Shows that its writer is alive."""
    with suppress(OSError):
        fcntl.flock(file, fcntl.LOCK_EX)


def _remove_abandoned(partials: Iterable[Path]) -> None:
    for partial in partials:
        with suppress(OSError), partial.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            partial.unlink()


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _first_mode(like: Path) -> int:
    return like.stat().st_mode & 0o600 if like.is_file() else 0o666


def _copy_access(like: Path, descriptor: int) -> None:
    if not like.is_file():
        return
    old = like.stat()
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
