"""model.json: all that scoring and monitoring need, and no row of data."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pydantic import model_validator

from reporting.assess.drift import Baseline
from reporting.config.names import fold
from reporting.config.record import Record
from reporting.config.schema import Scorecard, Settings
from reporting.encode.encoding import Encoding
from reporting.errors import InputError, Problems
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.columns import Kind
from reporting.load.expressions import columns_in
from reporting.load.needs import Need, Needs, needs_of
from reporting.load.outcome import EventRule

MODEL_FORMAT = 1


class StoredModel(Record):
    format: int = MODEL_FORMAT
    title: str
    outcome: EventRule
    words: Vocabulary
    missing: list[str]
    derive: dict[str, str]
    source_kinds: dict[str, Kind]
    drops_blanks: tuple[str, ...]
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

    def needs(self, also: Collection[str] = ()) -> Needs:
        """The predictors, and the derived columns that they or the other names rest on."""
        needs = Needs(missing=tuple(self.missing), stored_kinds=self.source_kinds)
        for predictor in self.encoding.predictors:
            is_number = predictor.range is not None
            needs.add(Need(predictor.name, ("data",), "number" if is_number else None, not is_number))
        used = {*needs.columns, *map(fold, also)}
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
    try:
        values = json.loads(raw.decode())
        if values["format"] > MODEL_FORMAT:
            raise InputError(f"{path} has format {values['format']}, which needs a newer oddsreport.", (*key, "model"))
        return StoredModel.model_validate(values), raw.decode()
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path} is not a model.json written by oddsreport, or it is damaged.", (*key, "model")
        ) from None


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
    needs = model.needs(also=[*own.columns, *own.in_source(Problems())])
    redefined = [name for name, text in settings.derive.items() if needs.derive.get(name, text) != text]
    if redefined:
        raise InputError(f"the model already derives '{redefined[0]}', in another way.", ("derive", redefined[0]))
    needs.columns, needs.derive, needs.where = own.columns | needs.columns, needs.derive | own.derive, own.where
    needs.stored_kinds = {name: kind for name, kind in needs.stored_kinds.items() if name != column}
    return needs
