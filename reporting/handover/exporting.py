"""One model, as the text of what was asked for."""

import hashlib
import io
from functools import partial
from pathlib import Path

from reporting.core.errors import InputError
from reporting.core.names import suggestion
from reporting.core.output_file import OutputFile
from reporting.handover.cases import boundary_cases
from reporting.handover.dialects import DIALECTS, dialect_named
from reporting.handover.pmml import pmml_of
from reporting.handover.recipe import recipe_of
from reporting.handover.recognition import holds_export
from reporting.handover.sql import sql_of
from reporting.model.file import ModelFile
from reporting.scoring.writers import write_scores

_ENDINGS = {"sql": (".sql", ".txt"), "pmml": (".pmml", ".xml"), "cases": (".csv",)}


def exported(file: ModelFile, to: str, dialect: str | None, table: str | None, output: Path | None) -> str:
    """Also writes it to any `output`, whole or not at all."""
    to = to.lower()
    if to not in _ENDINGS:
        raise InputError(f"There is no export to '{to}'. {suggestion(to, _ENDINGS, listed=True)}")
    if output and output.suffix.lower() not in _ENDINGS[to]:
        raise InputError(f"The output {output} must end in {' or '.join(_ENDINGS[to])}.")
    if to != "sql" and (dialect or table):
        raise InputError("A dialect and a table are for SQL only.")
    file.model.require_right_way_round()
    text = _cases(file) if to == "cases" else _code(file, to, dialect, table)
    if output:
        with OutputFile(output, f"export to {to}", partial(holds_export, to)).writing() as written:
            written.write(text.encode())
    return text


def _code(file: ModelFile, to: str, dialect: str | None, table: str | None) -> str:
    recipe = recipe_of(file.model, hashlib.sha256(file.text.encode()).hexdigest(), declares_types=to == "pmml")
    if to == "pmml":
        return pmml_of(recipe)
    if not dialect:
        raise InputError(f"SQL needs a dialect: {', '.join(DIALECTS)}.")
    if not table:
        raise InputError("SQL needs the name of the table to score.")
    return sql_of(recipe, dialect_named(dialect), table)


def _cases(file: ModelFile) -> str:
    written = io.BytesIO()
    write_scores(iter([boundary_cases(file.model)]), written, as_parquet=False)
    return written.getvalue().decode("utf-8-sig")
