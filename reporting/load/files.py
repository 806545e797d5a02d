"""Finds, fingerprints and unpacks a source's files."""

import glob
import gzip
import hashlib
import os
import zipfile
from pathlib import Path, PurePath
from typing import IO

from reporting.config import limits
from reporting.config.names import natural_order, nearest, quoted
from reporting.config.reading import Config
from reporting.config.schema import Data
from reporting.errors import InputError


def source_files(config: Config, data: Data, key: tuple[str, ...]) -> dict[str, Path]:
    """The files in order, by names that tell them apart without showing where they are kept."""
    assert data.path
    key = (*key, "path")
    if "://" in config.filled(data.path, key):
        raise InputError("a database needs `data: {url: ..., query: ...}`, and a file must be on this machine.", key)
    path = config.path(data.path, *key)
    if os.path.isfile(path):
        return {path.name: path}
    folder = config.document.folder(key)
    pattern = os.path.expanduser(config.filled(data.path, key))
    matches = [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]
    # Excel leaves ~$ files beside open workbooks.
    files = [match for match in matches if match.is_file() and not match.name.startswith("~$")]
    if files:
        common = os.path.commonpath([file.parent for file in files])
        return {
            os.path.relpath(file, common): file for file in sorted(files, key=lambda file: natural_order(str(file)))
        }
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Name a file, or a glob such as {data.path}/*.csv.", key)
    close = nearest(path.name, os.listdir(path.parent), 0.8) if os.path.isdir(path.parent) else None
    raise InputError(f"there is no file {path}." + (f" Did you mean '{close}'?" if close else ""), key)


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
