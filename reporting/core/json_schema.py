"""JSON Schemas in which each field is described by the string below it."""

import ast
import inspect
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from reporting.core.record import Record


class Described(GenerateJsonSchema):
    """Pydantic can do this itself, but then reads the source of every class at each start."""

    def model_schema(self, schema: Any) -> dict[str, Any]:
        described = super().model_schema(schema)
        record = schema["cls"]
        for name, text in _descriptions(record).items():
            field = record.model_fields[name]
            described["properties"][field.serialization_alias or name]["description"] = text
        return described


def _descriptions(record: type[Record]) -> dict[str, str]:
    found = {}
    for own in (one for one in reversed(record.__mro__) if issubclass(one, Record)):
        (definition,) = ast.parse(inspect.getsource(own)).body
        assert isinstance(definition, ast.ClassDef)
        for field, below in pairwise(definition.body):
            match field, below:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = inspect.cleandoc(text)
    return found
