"""What a run gives, as strict JSON."""

import dataclasses
import json
import math
from typing import Any

RESULTS_FORMAT = 1
Results = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Outputs:
    results: Results
    model: str  # The text of model.json.
    segments: dict[str, "Outputs"] = dataclasses.field(default_factory=dict)  # By folder name.


def as_json(value: Any) -> Any:
    """Plain values, with null for a number that is undefined or unbounded."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return as_json(fields_of(value) if dataclasses.is_dataclass(value) else value.tolist())


def fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def json_text(value: Any) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n"
