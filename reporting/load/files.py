"""Finds, fingerprints and unpacks a source's files."""

import glob
import gzip
import hashlib
import os
import zipfile
from itertools import takewhile
from pathlib import Path, PurePath
from typing import IO
from urllib.parse import unquote

from reporting.config.reading import Config
from reporting.config.schema import Data
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.names import natural_order, nearest, quoted

_PARQUET_ENDINGS = (".parquet", ".pq")
_BLANK_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_KEEPS_OLD_ROWS = "is a table that keeps deleted rows in its files. Export it as plain Parquet."
_UNSAFE_FOLDERS = {
    "_delta_log": _KEEPS_OLD_ROWS,
    ".hoodie": _KEEPS_OLD_ROWS,
    "_temporary": "is still being written, or the job that wrote it failed: it has a _temporary folder.",
}


def source_files(config: Config, data: Data, key: tuple[str, ...]) -> dict[str, Path]:
    """The files in order, by names that tell them apart without showing where they are kept."""
    assert data.path
    key = (*key, "path")
    if "://" in config.filled(data.path, key):
        raise InputError("a database needs `data: {url: ..., query: ...}`, and a file must be on this machine.", key)
    path = config.path(data.path, *key)
    if os.path.isfile(path):
        return {path.name: path}
    folder = config.tree.folder(key)
    pattern = os.path.expanduser(config.filled(data.path, key))
    matches = [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]
    # Excel leaves ~$ files beside open workbooks.
    files = [match for match in matches if match.is_file() and not match.name.startswith("~$")]
    tables = [path] if os.path.isdir(path) else [one for one in matches if one.suffix.lower() in _PARQUET_ENDINGS]
    files = list({*files, *(part for table in tables if table.is_dir() for part in _parquet_parts(table, key))})
    if files:
        common = os.path.commonpath([file.parent for file in files])
        while "=" in os.path.basename(common):  # A partition's value is data, and so belongs in the fingerprint.
            common = os.path.dirname(common)
        return {
            os.path.relpath(file, common): file for file in sorted(files, key=lambda file: natural_order(str(file)))
        }
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Name a file, or a glob such as {data.path}/*.csv.", key)
    close = nearest(path.name, os.listdir(path.parent), 0.8) if os.path.isdir(path.parent) else None
    raise InputError(
        f"there is no file {path}." + (f" Did you mean '{close}'?" if close else ""), key
    ).for_publication()


def _parquet_parts(folder: Path, key: tuple[str, ...]) -> list[Path]:
    """The files of a folder that holds one Parquet table. None if it holds anything else."""
    for marker, fault in _UNSAFE_FOLDERS.items():
        if (folder / marker).is_dir():
            raise InputError(f"{folder.name} {fault}", key)
    parts = []
    for path in folder.rglob("*"):
        steps = path.relative_to(folder).parts
        if path.is_file() and not any(step.startswith(("_", ".")) and "=" not in step for step in steps):
            if not is_parquet(path):
                return []
            parts.append(path)
    return parts


def is_parquet(path: Path) -> bool:
    if path.suffix.lower() in _PARQUET_ENDINGS:
        return True
    with path.open("rb") as file:
        return file.read(5) == b"PAR1\x15"  # Hive gives its files no ending.


def partition_of(path: Path) -> dict[str, str | None]:
    """The columns that the folders just above a file give it, as in zone=east/part-0.parquet."""
    folders = list(takewhile(lambda name: "=" in name, reversed(path.parent.parts)))
    pairs = (name.split("=", 1) for name in reversed(folders))
    return {unquote(key): None if value == _BLANK_PARTITION else unquote(value) for key, value in pairs}


def label_catalogues(path: Path) -> list[Path]:
    """SAS keeps value labels in a file beside the data. The last one found applies."""
    beside = path.with_name("formats.sas7bcat"), path.with_suffix(".sas7bcat")
    return [catalogue for catalogue in beside if path.suffix.lower() == ".sas7bdat" and catalogue.is_file()]


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None


def unpacked(path: Path, folder: Path) -> Path:
    """Unpacks a .gz file, or the one data file of a .zip, into the folder."""
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as packed:
            return _copied(packed, folder / path.stem, path)
    with zipfile.ZipFile(path) as archive:
        names = [item.filename for item in archive.infolist() if not item.is_dir()]
        names = [name for name in names if not PurePath(name).name.startswith(".")]
        if len(names) != 1:
            raise InputError(f"{path.name} must hold one data file, but holds {len(names)}: {quoted(names)}.")
        with archive.open(names[0]) as member:
            return _copied(member, folder / PurePath(names[0]).name, path)


def check_unpacked_size(path: Path, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise InputError(f"{path.name} unpacks past the limit of {limits.UNPACKED_BYTES // 1024**3} GB.")
    if size > max(limits.UNPACKED_RATIO_FROM, limits.UNPACKED_RATIO * path.stat().st_size):
        raise InputError(f"{path.name} unpacks past the limit of {limits.UNPACKED_RATIO} times its own size.")


def _copied(packed: IO[bytes] | gzip.GzipFile, target: Path, source: Path) -> Path:
    with target.open("wb") as file:
        while chunk := packed.read(1 << 22):
            file.write(chunk)
            check_unpacked_size(source, file.tell())
    return target
