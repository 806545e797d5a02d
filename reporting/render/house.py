"""The templates and the logo, read once. Rendering uses these bytes and opens nothing else."""

import base64
import hashlib
import mimetypes
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from reporting.config.reading import Config
from reporting.core.errors import InputError, quoting_no_data
from reporting.core.names import suggestion

_IMAGES = {".svg": b"<svg", ".png": b"\x89PNG", ".jpg": b"\xff\xd8\xff", ".jpeg": b"\xff\xd8\xff"}
_ENDINGS = {".html", ".css", ".woff2", ".ttf", ".otf", *_IMAGES}
_LARGEST_FILE = 20 * 1024**2


@cache
def built_in() -> dict[str, str]:
    package = Path(__file__).parents[1]
    # The wheel carries the folder inside the package; a checkout keeps it beside.
    folder = package / "templates" if (package / "templates").is_dir() else package.parent / "templates"
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.iterdir()) if path.suffix in _ENDINGS}


def section_templates() -> list[str]:
    from reporting.document.sections import MAKERS

    return [f"{maker.name}.html" for maker in MAKERS]


@dataclass(frozen=True)
class House:
    files: dict[str, bytes] = field(default_factory=dict)
    logo: str | None = None  # As a data URL.

    @classmethod
    def of(cls, config: Config) -> "House":
        style = config.settings.report
        with config.locating_errors(), quoting_no_data():
            files = _templates(config.path(style.templates, "report", "templates")) if style.templates else {}
            return cls(files, _logo(config.path(style.logo, "report", "logo")) if style.logo else None)

    def asset(self, name: str) -> str:
        if name not in self.files:
            raise InputError(f"the templates folder has no file '{name}'.")
        return data_url(name, self.files[name])

    def sha256(self) -> str:
        return hashlib.sha256(repr((built_in(), self.files, self.logo)).encode()).hexdigest()


def data_url(name: str, content: bytes) -> str:
    kind = mimetypes.MimeTypes(()).guess_type(name)[0] if not name.endswith(".svg") else "image/svg+xml"
    return f"data:{kind or 'application/octet-stream'};base64,{base64.b64encode(content).decode()}"


def _templates(folder: Path) -> dict[str, bytes]:
    key = ("report", "templates")
    if not folder.is_dir():
        raise InputError(f"there is no templates folder {folder}.", key)
    paths = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in _ENDINGS and path.is_file()]
    for path in paths:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path} is a link to a file outside the templates folder.", key)
    files = {path.name: _content(path, key) for path in paths}
    for name in (name for name in files if name.endswith((".html", ".css")) and name not in built_in()):
        is_included = any(name.encode() in content for other, content in files.items() if other != name)
        if not is_included and name not in section_templates():
            advice = suggestion(name, [*built_in(), *section_templates()])
            raise InputError(f"the template '{name}' replaces nothing. {advice}", key)
    return files


def _logo(path: Path) -> str:
    content = _content(path, ("report", "logo"))
    if _IMAGES.get(path.suffix.lower(), b"no such image") not in content[:4096]:
        raise InputError(f"the logo {path} must be an SVG, PNG or JPEG file.", ("report", "logo"))
    return data_url(path.name.lower(), content)


def _content(path: Path, key: tuple[str, ...]) -> bytes:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path} is over the limit of {_LARGEST_FILE // 1024**2} MB.", key)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.", key) from None
