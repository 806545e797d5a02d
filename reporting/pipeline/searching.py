"""Turns a config that searches into one that names its predictors. Imports are late, as most configs do not."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from reporting.config.reading import Config
from reporting.config.schema import ModelSettings
from reporting.core.errors import InputError, Problems
from reporting.core.names import fold
from reporting.encode.bins import Bins
from reporting.encode.encoding import Encoding
from reporting.encode.values import key_of
from reporting.interpret.selection import nothing_to_choose
from reporting.load.dataset import Dataset
from reporting.load.needs import needs_of
from reporting.load.splitting import Part, telling_columns
from reporting.load.study import Study
from reporting.pipeline.learning import learned, with_trends
from reporting.select.verdicts import Verdict

if TYPE_CHECKING:
    from reporting.select.chooser import Choice, Chooser
    from reporting.select.selection import Selection


def with_fixed_split(config: Config[ModelSettings], dataset: Dataset) -> Config[ModelSettings]:
    """The predictors usually draw the holdout. Here they are not yet known, and chosen.yaml must draw the same."""
    settings = config.settings
    if settings.validation.drawn_by:
        return config
    assert settings.outcome
    candidates = dataset.candidates
    unfit = candidates.irregular
    names = [name for name in candidates.names if name not in unfit and fold(name) != fold(settings.outcome.column)]
    validation = settings.validation.model_copy(update={"drawn_by": telling_columns(dataset.frame, names)})
    return replace(config, settings=settings.model_copy(update={"validation": validation}))


def chooser_for(study: Study, settings: ModelSettings) -> Chooser:
    from reporting.select.chooser import Chooser

    chooser = Chooser(study, settings)
    if not chooser.candidates:
        raise InputError(nothing_to_choose(chooser.screened), ("select",))
    return chooser


@dataclass
class Searched:
    """A finished search, with the means to repeat it on part of the cases."""

    study: Study
    chooser: Chooser
    choice: Choice
    _by_part: dict[bytes, ModelSettings] = field(default_factory=dict)

    @classmethod
    def of(cls, study: Study, settings: ModelSettings) -> Searched:
        chooser = chooser_for(study, settings)
        return cls(study, chooser, chooser.choose())

    def settings(self) -> ModelSettings:
        """Bins that the exact fit would merge are merged here, so that these settings give that fit as they stand."""
        settings = self._settings_for(self.choice)
        listed = self.chooser.settings.predictors
        found = {
            name: one
            for name, one in settings.predictors.items()
            if one.trend and not (name in listed and listed[name].bins)
        }
        if not found:
            return settings
        merged = with_trends(learned(settings, self.study)[0], self.study)[0].by_name
        predictors = dict(settings.predictors)
        for name, options in found.items():
            if isinstance(bins := merged.get(name), Bins) and bins.edges:
                predictors[name] = options.model_copy(
                    update={"bins": bins.edges, "reference": options.reference and key_of(bins.base)}
                )
            elif name not in listed and name not in merged:
                del predictors[name]
        return settings.model_copy(update={"predictors": predictors})

    def settings_from(self, part: Part) -> ModelSettings:
        """Remembered, since each challenger asks again."""
        key = hashlib.sha256(part.cases.tobytes() + part.events.tobytes()).digest()
        if key not in self._by_part:
            self._by_part[key] = self._settings_for(self.chooser.choose(part))
        return self._by_part[key]

    def selection(self, encoding: Encoding) -> Selection:
        """`encoding` is that of the fitted model, which may have left out a predictor that the search chose."""
        from reporting.select.selection import Selection

        chooser = self.chooser
        verdicts = {one.name: one.fault or Verdict(self.choice.reasons[one.name]) for one in chooser.screened}
        verdicts |= {name: Verdict("nothing_new") for name in self.choice.predictors if name not in encoding.by_name}
        kept_back = {name: one for name, one in self.study.samples.items() if name != "development" and one.rarer_count}
        return Selection(
            screened=chooser.screened,
            verdicts=verdicts,
            steps=chooser.steps(self.choice, encoding.by_name, kept_back),
            dated_by=chooser.timeline.column if chooser.timeline else None,
        )

    def _settings_for(self, choice: Choice) -> ModelSettings:
        asked = self.chooser.settings
        model = asked.model.model_copy(update={"chosen_among": len(self.chooser.candidates)})
        # A listed predictor that cannot be modelled stays listed, so that the report says why.
        unusable = {name: one for name, one in asked.predictors.items() if name not in choice.predictors}
        chosen = {"predictors": choice.predictors | unusable, "interactions": choice.interactions}
        return asked.model_copy(update=chosen | {"select": None, "model": model})


def narrowed(dataset: Dataset, settings: ModelSettings) -> Dataset:
    """Without the candidates that were not chosen, so that no finding tells of them."""
    needs = needs_of(settings)
    return dataset.without_columns(
        set(map(fold, dataset.candidates.names))
        - {*needs.columns, *needs.in_source(Problems()), *map(fold, dataset.identifiers)}
    )
