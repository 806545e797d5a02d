"""The analyst's own sections, from the config or from the files that it names."""

import re
from pathlib import Path

from reporting.config.reading import Config
from reporting.core import limits
from reporting.core.errors import InputError

_TEXT_ENDINGS = (".md", ".markdown", ".txt")
_MOST_SPACES = 3
_LIKE_A_FILE = re.compile(r"\S+\.[A-Za-z]{2,8}")


def names_a_file(note: str) -> bool:
    """A file's name may hold a space or two, but more make a sentence that ends in one."""
    is_text_file = note.lower().endswith(_TEXT_ENDINGS) and ("/" in note or note.count(" ") <= _MOST_SPACES)
    return "\n" not in note and (is_text_file or bool(_LIKE_A_FILE.fullmatch(note)))


def note_texts(config: Config) -> dict[str, str]:
    return {
        heading: _read(config.path(note, "report", "notes", heading), heading) if names_a_file(note) else note
        for heading, note in config.settings.report.notes.items()
    }


def _read(path: Path, heading: str) -> str:
    from bs4 import UnicodeDammit

    key = ("report", "notes", heading)
    if path.suffix.lower() not in _TEXT_ENDINGS:
        raise InputError(f"a note's file must be Markdown, named .md or .txt, not {path.name}.", key)
    try:
        if path.stat().st_size > limits.NOTE_BYTES:
            raise InputError(f"{path} is over the limit of {limits.NOTE_BYTES // 1024} KB for a note.", key)
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the note {path}: {error.strerror}.", key) from None
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n")
