"""Config values back to YAML."""

import json
from collections.abc import Sequence
from typing import Any

import yaml

from reporting.config.schema import Predictor


class _AsWritten(yaml.SafeDumper):
    """Config values are all text, and need no quotes to stay so."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, implicit if value == "null" else (False, False))


def yaml_text(values: dict[str, Any]) -> str:
    return yaml.dump(values, Dumper=_AsWritten, sort_keys=False, allow_unicode=True, default_flow_style=None, width=88)


def yaml_line(key: str, value: Any) -> str:
    """One key of a mapping, all on one line."""
    name = yaml_flow([key])[1:-1] if key.isprintable() else json.dumps(key)
    return f"{name}: {yaml_flow(value)}"


def yaml_flow(values: dict[str, Any] | Sequence[Any]) -> str:
    return yaml.dump(
        _as_text(values), Dumper=_AsWritten, sort_keys=False, allow_unicode=True, default_flow_style=True, width=1 << 30
    ).strip()


def keys_of(options: Predictor) -> dict[str, Any]:
    """Those that are not at their defaults."""
    return options.model_dump(exclude_defaults=True)


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_text, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "~" if value is None else str(value)
