"""model.json: all that scoring and monitoring need, and no row of data."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import model_validator

from reporting.assess.drift import Baseline
from reporting.config.names import fold
from reporting.config.record import Record
from reporting.config.schema import Scorecard, Settings, Weights
from reporting.encode.amounts import Amounts
from reporting.encode.encoding import Encoding
from reporting.errors import InputError, Problems
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.columns import Kind
from reporting.load.expressions import columns_in
from reporting.load.needs import Need, Needs, needs_of
from reporting.load.outcome import EventRule
from reporting.load.syntax import source_columns, source_columns_of
from reporting.results.model_migrations import MIGRATIONS
from reporting.results.outputs import json_text

MODEL_FORMAT = 2


class StoredModel(Record):
    format: int = MODEL_FORMAT
    title: str
    outcome: EventRule
    words: Vocabulary
    missing: list[str]
    derive: dict[str, str]
    source_kinds: dict[str, Kind]
    drops_blanks: tuple[str, ...]
    saw_all_blank: bool  # Whether any development case had every predictor blank.
    scope: tuple[str, ...]
    scope_blank_share: float = 0  # Of the development rows, those for which `where` was blank.
    weights: Weights | None = None
    cluster: str | None = None
    clusters_by_row: bool = False
    encoding: Encoding
    coefficients: tuple[float, ...]  # For the encoding's centred and scaled columns.
    column_means: tuple[float, ...]
    equation: dict[str, float]  # The same model on the data's own scale, for people to read.
    scorecard: Scorecard
    development: Baseline

    @model_validator(mode="after")
    def _parts_agree(self) -> "StoredModel":
        names = set(self.encoding.by_name)
        sizes = {len(self.coefficients), len(self.column_means), self.encoding.width}
        if len(sizes) > 1 or not names <= set(self.words.predictors) & set(self.development.predictors):
            raise ValueError("the coefficients do not match the predictors")
        return self

    def text(self) -> str:
        values = self.model_dump(mode="json")
        return json_text(values | {"checksum": _checksum(values)})

    def needs(self, also: Collection[str] = (), *, with_scope: bool = True) -> Needs:
        """The predictors, the scope's columns, and the derived columns that those or the other names rest on."""
        scope = self.scope if with_scope else ()
        needs = Needs(missing=tuple(self.missing), stored_kinds=self.source_kinds, scope=scope)
        for predictor in self.encoding.predictors:
            is_number = isinstance(predictor, Amounts)
            needs.add(Need(predictor.name, ("data",), "number" if is_number else None, not is_number))
        used = {*needs.columns, *map(fold, also)}
        required = {column for name in used for column in source_columns_of(name, self.derive)}
        for condition in scope:
            used |= set(map(fold, columns_in(condition)))
            for name in source_columns(condition, self.derive) - required:
                needs.add(Need(name, ("data",), optional=True))
        needs.settled = tuple(self.derive.values())
        for name, expression in reversed(self.derive.items()):
            if fold(name) in used:
                needs.derive = {name: expression} | needs.derive
                used |= set(map(fold, columns_in(expression)))
        return needs


def read_model(path: Path, sha256: str | None = None, key: tuple[str, ...] = ()) -> tuple[StoredModel, str]:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}.", (*key, "model")) from None
    if sha256 and (found := hashlib.sha256(raw).hexdigest()) != sha256:
        raise InputError(f"{path} is not the approved model: its sha256 is {found}, not {sha256}.", (*key, "sha256"))
    text = raw.decode(errors="replace")
    return parsed_model(text, str(path), key), text


def parsed_model(text: str, name: str, key: tuple[str, ...] = ()) -> StoredModel:
    try:
        values = json.loads(text.removeprefix("\ufeff"))
        written_as = values["format"]
        if written_as > MODEL_FORMAT:
            raise InputError(f"{name} has format {written_as}, which needs a newer oddsreport.", (*key, "model"))
        checksum = values.pop("checksum", None)
        is_intact = written_as == 1 or checksum == _checksum(values)
        while values["format"] < MODEL_FORMAT:
            values = MIGRATIONS[values["format"]](values)
        model = StoredModel.model_validate(values)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        message = f"{name} is not a model.json written by oddsreport, or it is damaged."
        raise InputError(message, (*key, "model")) from None
    # Format 1 has no checksum, but it states the coefficients twice.
    if not is_intact or (written_as == 1 and not _matches_its_equation(model)):
        message = f"{name} has been edited since oddsreport wrote it. Use the original, or change the config and refit."
        raise InputError(message, (*key, "model"))
    return model


def _checksum(values: dict[str, Any]) -> str:
    """Of the contents, so that line endings and indents may change."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _matches_its_equation(model: StoredModel) -> bool:
    on_data_scale = model.encoding.to_data_scale() @ np.array(model.coefficients)
    stated = np.array(list(model.equation.values()))
    return bool(np.isclose(stated[:, None], on_data_scale, rtol=1e-6, atol=1e-300).any(axis=1).all())


def monitor_needs(model: StoredModel, settings: Settings) -> Needs:
    monitor, own = settings.monitor, needs_of(settings, for_development=False)
    assert monitor
    if settings.outcome is None:
        own.add(
            Need(
                model.outcome.column,
                ("data",),
                None if not model.outcome.trials else "number",
                not model.outcome.trials,
            )
        )
        if model.outcome.trials:
            own.add(Need(model.outcome.trials, ("data",), "number"))
    # A period may have no outcomes yet, and so no column for them.
    if (column := fold(model.outcome.column)) in own.columns:
        own.add(replace(own.columns[column], optional=True))
    if monitor.grade:
        own.add(Need(monitor.grade, ("monitor", "grade"), as_levels=True))
    if monitor.period:
        own.add(Need(monitor.period.date, ("monitor", "period", "date"), "date"))
    derived = set(map(fold, model.derive))
    if model.weights and not settings.weights:
        own.add(Need(model.weights.column, ("data",), "number", optional=True))
    if (
        model.cluster
        and not settings.model.cluster
        and fold(model.cluster) not in {*own.columns, *map(fold, model.encoding.by_name)}
    ):
        own.add(Need(model.cluster, ("data",), as_levels=True, optional=True))
    for name in filter(None, (model.weights.column if model.weights else None, model.cluster)):
        # Weights that cannot be derived from these data are absent, like a column of them.
        for source in source_columns_of(name, model.derive) - set(own.columns) if fold(name) in derived else ():
            own.add(Need(source, ("data",), optional=True))
    needs = model.needs(also=[*own.columns, *own.in_source(Problems())], with_scope=monitor.scope == "model")
    redefined = [name for name, text in settings.derive.items() if needs.derive.get(name, text) != text]
    if redefined:
        raise InputError(f"the model already derives '{redefined[0]}', in another way.", ("derive", redefined[0]))
    needs.columns, needs.derive, needs.where = own.columns | needs.columns, needs.derive | own.derive, own.where
    needs.stored_kinds = {name: kind for name, kind in needs.stored_kinds.items() if name != column}
    return needs
