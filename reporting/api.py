"""The Python interface. Its imports are late, so that the command line starts quickly."""

from __future__ import annotations

import html
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from reporting.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from reporting.model.file import ModelFile
    from reporting.pipeline.outputs import Outputs
    from reporting.render.house import House

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Report:
    """A finished report. It shows itself in a notebook."""

    _outputs: Outputs
    _house: House

    @cached_property
    def results(self) -> dict[str, Any]:
        """The contents of results.json."""
        from reporting.results.file import plain_results

        return plain_results(self._outputs.results)

    @property
    def model_json(self) -> str:
        if self._outputs.model is None:
            raise InputError("A monitor of a score has no model.json.")
        return self._outputs.model

    @property
    def chosen_yaml(self) -> str | None:
        """After a search, the config that gives the same model without one."""
        return self._outputs.chosen

    @property
    def sentences(self) -> list[str]:
        return self._outputs.results.sentences

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        import pandas as pd

        from reporting.document.document import Document

        flat = {name: table.flat() for name, table in Document.of(self._outputs.results).data_tables().items()}
        return {
            name: pd.DataFrame(rows, columns=[column.heading for column in columns])
            for name, (columns, rows) in flat.items()
        }

    @property
    def segments(self) -> dict[str, Report]:
        results = self._outputs.results
        fitted = results.segments.reported if results.segments else []
        return {segment.name: replace(self, _outputs=self._outputs.segments[segment.slug]) for segment in fitted}

    def html(self) -> str:
        return self._rendered("html").decode()

    def pdf(self) -> bytes:
        return self._rendered("pdf")

    def docx(self) -> bytes:
        return self._rendered("docx")

    def xlsx(self) -> bytes:
        return self._rendered("xlsx")

    def __repr__(self) -> str:
        results = self._outputs.results
        return f"<Report {results.title!r}: {results.rows.used:,} {results.cases}>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self.html())}" sandbox'
            ' style="width:100%;height:48em;border:0;background:white"></iframe>'
        )

    def _rendered(self, ending: str) -> bytes:
        from reporting.render.formats import rendered

        return rendered(self._outputs.results, self._house, [ending])[f"report.{ending}"]


def run(
    config: PathLike | Mapping[str, Any],
    data: pd.DataFrame | None = None,
    *,
    output: PathLike | None = None,
    formats: str | Sequence[str] = ("html", "pdf"),
    as_of: date | str | None = None,
) -> Report:
    """Fits a config, given as a path or a mapping. `data` takes the place of the config's own source.

    Nothing is written unless `output` is given; then the report is published there as the command would publish it.
    """
    from reporting.pipeline.build import build
    from reporting.pipeline.inputs import inputs_for
    from reporting.publish.checking import sound_config
    from reporting.publish.job import formats_in, publish_afresh
    from reporting.publish.publishing import Options
    from reporting.render.house import House

    if data is not None and not hasattr(data, "iloc"):
        raise InputError(f"`data` must be a pandas DataFrame, not {type(data).__name__}. Name a file in the config.")
    inputs = inputs_for(sound_config(config, _day(as_of), has_frame=data is not None), data)
    house = House.of(inputs.config)
    if output is None:
        return Report(build(inputs), house)
    return Report(publish_afresh(inputs, Options(Path(output), formats_in(formats))), house)


def score(
    model: PathLike | Report,
    data: pd.DataFrame | PathLike | Mapping[str, Any],
    *,
    output: PathLike | None = None,
    unknown: Literal["skip", "average"] = "skip",
) -> pd.DataFrame | None:
    """Adds probability, points, reasons and notes to every row. With `output`, streams them to that file instead.

    A row with a value that development never saw gets no probability, unless `unknown` is "average".
    """
    import pandas as pd
    import pyarrow as pa

    from reporting.config.reading import read_config, source_config
    from reporting.scoring.rows import added_columns, input_names, scored_batches
    from reporting.scoring.to_file import score_to_file

    if unknown not in ("skip", "average"):
        raise InputError(f"`unknown` must be 'skip' or 'average', not '{unknown}'.")
    stored = _model_file(model).model
    frame, config = (data, read_config({})) if isinstance(data, pd.DataFrame) else (None, source_config(data))
    if output is not None:
        score_to_file(stored, config, frame, Path(output), unknown)
        return None
    scored = pa.concat_tables(scored_batches(stored, config, frame, unknown), promote_options="permissive")
    if frame is None:
        return scored.to_pandas()
    renamed = {
        old: new
        for old, new in zip(frame.columns, input_names(list(map(str, frame.columns)), stored), strict=True)
        if str(old) != new
    }
    return frame.rename(columns=renamed).assign(
        **{name: scored[name].to_pandas().array for name in added_columns(stored)}
    )


def export(
    model: PathLike | Report,
    to: str,
    *,
    dialect: str | None = None,
    table: str | None = None,
    output: PathLike | None = None,
) -> str:
    """The model as `sql` or `pmml`, or `cases` to test those against, as CSV. With `output`, also writes that file."""
    from reporting.handover.exporting import exported

    return exported(_model_file(model), to, dialect, table, None if output is None else Path(output))


def _model_file(model: PathLike | Report) -> ModelFile:
    from reporting.model.file import ModelFile, model_in, parsed_model, read_model

    if isinstance(model, Report):
        return ModelFile(parsed_model(model.model_json, "the model"), model.model_json)
    return read_model(model_in(Path(model)))


def _day(value: date | str | None) -> date | None:
    try:
        return None if value is None else date.fromisoformat(str(value)[:10])
    except ValueError:
        raise InputError(f"`as_of` must be a date such as 2025-07-01, not '{value}'.") from None
