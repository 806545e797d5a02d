"""results.json: any kind of report, to and from its text."""

import json
from typing import Any

from pydantic import TypeAdapter

from reporting.core.json_schema import Described
from reporting.core.migration import upgraded
from reporting.results.migrations import MIGRATIONS
from reporting.results.model_report import ModelResults
from reporting.results.monitor_report import MonitorResults
from reporting.results.recalibration import RecalibrationResults

Results = ModelResults | MonitorResults | RecalibrationResults
_KINDS: dict[str, type[Results]] = {
    "model": ModelResults,
    "monitor": MonitorResults,
    "recalibration": RecalibrationResults,
}


def results_text(results: Results) -> str:
    return results.model_dump_json(indent=1) + "\n"


def plain_results(results: Results) -> dict[str, Any]:
    """As a program that reads the file sees them."""
    return json.loads(results.model_dump_json())


def parsed_results(text: str | bytes) -> Results:
    """From any released format. Raises ValueError if it is not one."""
    try:
        values = upgraded(json.loads(text), MIGRATIONS)
        return _KINDS[values["kind"]].model_validate(values)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("it is damaged") from error


def results_schema() -> dict[str, Any]:
    schema = TypeAdapter(Results).json_schema(mode="serialization", schema_generator=Described)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "oddsreport results.json"} | schema
