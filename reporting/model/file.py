"""model.json, to and from its text."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reporting.core.errors import InputError
from reporting.core.json_text import json_text
from reporting.core.migration import NewerFormat, Values, upgraded
from reporting.model.migrations import MIGRATIONS
from reporting.model.stored import StoredModel


class ModelFile(NamedTuple):
    model: StoredModel
    text: str


def model_text(model: StoredModel) -> str:
    values = model.model_dump(mode="json")
    return json_text({"format": model.format} | values | {"checksum": _checksum(values)})


def model_in(path: Path) -> Path:
    """A report's folder stands for its model.json."""
    return path / "model.json" if path.is_dir() else path


def read_model(path: Path, sha256: str | None = None, key: tuple[str, ...] = ()) -> ModelFile:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}.", (*key, "model")) from None
    if sha256 and (found := hashlib.sha256(raw).hexdigest()) != sha256:
        raise InputError(f"{path} is not the approved model: its sha256 is {found}, not {sha256}.", (*key, "sha256"))
    text = raw.decode(errors="replace")
    return ModelFile(parsed_model(text, str(path), key), text)


def parsed_model(text: str, name: str, key: tuple[str, ...] = ()) -> StoredModel:
    try:
        values = json.loads(text.removeprefix("\ufeff"))
        checksum = values.pop("checksum", None)
        model = StoredModel.model_validate(upgraded(values, MIGRATIONS))
    except NewerFormat as reason:
        raise InputError(f"cannot use {name}: {reason}.", (*key, "model")) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        message = f"{name} is not a model.json written by oddsreport, or it is damaged."
        raise InputError(message, (*key, "model")) from None
    # Format 1 has no checksum, but it states the coefficients twice.
    if not (_matches_its_equation(model) if values["format"] == 1 else checksum == _checksum(values)):
        message = f"{name} has been edited since oddsreport wrote it. Use the original, or change the config and refit."
        raise InputError(message, (*key, "model"))
    return model


def _checksum(values: Values) -> str:
    """Of the contents, so that line endings and indents may change."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _matches_its_equation(model: StoredModel) -> bool:
    on_data_scale = model.encoding.to_data_scale() @ np.array(model.coefficients)
    stated = np.array(list(model.equation.values()))
    return bool(np.isclose(stated[:, None], on_data_scale, rtol=1e-6, atol=1e-300).any(axis=1).all())
