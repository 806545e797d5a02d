"""Pydantic's errors, reworded for someone editing YAML."""

import typing
from typing import Any

from pydantic import BaseModel, ValidationError

from reporting.config.schema import ModelSettings, MonitorSettings, RecalibrationSettings, Settings
from reporting.core.errors import Key, Problem
from reporting.core.names import suggestion

_EXPECTED = {
    "float_parsing": "a plain number, such as 10000 or 0.5",
    "float_type": "a number",
    "int_parsing": "a whole number",
    "string_type": "a single value",
    "tuple_type": "a list, such as [a, b]",
    "dict_type": "a mapping, such as {key: value}",
    "model_type": "a mapping, such as {key: value}",
    "date_from_datetime_parsing": "a date, such as 2025-07-01",
    "too_long": "a list of two",
}
_AS_IT_IS: dict[type[Settings], str] = {
    MonitorSettings: "a monitor tests the stored model as it is",
    RecalibrationSettings: "a recalibration keeps the stored model's terms",
}
_PATTERNS = {
    "separator": "one character, `tab` or `space`",
    "sha256": "64 hexadecimal digits",
    "window": "a length of time, such as `12 months`",
    "within": "a length of time, such as `35 days`",
    "colour": "a quoted colour, such as '#1b4f72'",
}


def problems_in(error: ValidationError, values: dict[str, Any], report: type[Settings]) -> list[Problem]:
    found: dict[Key, Problem] = {}
    # Where a key takes one of several shapes, the shape that came closest gives the best message.
    for detail in sorted(error.errors(), key=lambda detail: detail["type"].endswith("_type")):
        key = _written_key(detail["loc"], values, keep_last=detail["type"] == "missing")
        if not any(other[: len(key)] == key for other in found):
            found[key] = Problem(_message(dict(detail), key, report), key)
    return list(found.values())


def _written_key(location: Key, values: Any, *, keep_last: bool) -> Key:
    """The location without the names that Pydantic gives to alternative shapes."""
    key: list[str | int] = []
    for part in location[:-1] if keep_last else location:
        if isinstance(values, list) and isinstance(part, str):
            values = {name: item[name] for item in values if isinstance(item, dict) for name in item}
        if (isinstance(values, dict) and part in values) or (isinstance(values, list) and isinstance(part, int)):
            key.append(part)
            values = values[part]  # type: ignore[index]
    return (*key, location[-1]) if keep_last else tuple(key)


def _message(detail: dict[str, Any], key: Key, report: type[Settings]) -> str:
    path = ".".join(part for part in key if isinstance(part, str))
    kind = detail["type"]
    if kind == "extra_forbidden" and key == ("recalibrate",):
        return "a config takes `monitor` or `recalibrate`, not both."
    if kind == "extra_forbidden" and report in _AS_IT_IS and key[-1] in _keys_beside(key, ModelSettings):
        return f"{_AS_IT_IS[report]}, so remove `{path}`."
    if kind == "extra_forbidden":
        if len(key) == 1 and (homes := _sections_with(str(key[0]), report)):
            return f"unknown key '{key[0]}' at the top level. Put it under {homes}."
        choices = _keys_beside(key, report) + (["monitor", "recalibrate"] if len(key) == 1 else [])
        return f"unknown key '{key[-1]}'. {suggestion(str(key[-1]), dict.fromkeys(choices))}"
    if kind == "missing":
        return f"`{path}` must be a list of two." if isinstance(key[-1], int) else f"`{path}` is required."
    if kind == "value_error":
        return f"`{path}`: {detail['ctx']['error']}."
    if key[:2] == ("model", "coefficients"):
        return f"`{path}` must be a number, a mapping of levels to numbers, or a list with a number for each bin."
    expected = _PATTERNS[str(key[-1])] if kind == "string_pattern_mismatch" else _EXPECTED.get(kind)
    rule = f" must be {expected}" if expected else detail["msg"].replace("Input should", " must")
    given = f", not '{detail['input'][:60]}'" if isinstance(detail["input"], str) and "data" not in key[-1:] else ""
    return f"`{path}`{rule if rule.startswith(' ') else ': ' + rule}{given}."


def _sections_with(name: str, report: type[Settings]) -> str:
    sections = {key: _section_in(field.annotation) for key, field in report.model_fields.items()}
    return " or ".join(f"`{key}`" for key, section in sections.items() if section and name in section.model_fields)


def _keys_beside(key: Key, section: type[BaseModel]) -> list[str]:
    for part in key[:-1]:
        if part in section.model_fields:
            section = _section_in(section.model_fields[str(part)].annotation) or section
    return [field.alias or name for name, field in section.model_fields.items()]


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, typing.get_args(annotation))), None)
