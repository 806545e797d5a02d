"""Learns the encoding from development rows alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from reporting.config import limits
from reporting.config.names import MISSING, OTHER, fold, natural_order, nearest, suggestion
from reporting.config.schema import Predictor
from reporting.encode.binning import monotone_edges
from reporting.encode.distribution import Distribution, band_names, plain
from reporting.encode.encoding import Encoding
from reporting.encode.predictors import Category, Encoder, Number, capped
from reporting.errors import InputError, Problems
from reporting.load.levels import as_levels, flag_levels, level_counts
from reporting.load.notice import Notice
from reporting.load.sample import Sample
from reporting.load.spellings import is_blank

BLANKS_FOR_AN_EFFECT = 20
_OUTER_KNOT = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}  # Harrell's quantiles are evenly spaced from these.


@dataclass
class Learner:
    sample: Sample
    code_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    whole_book: Encoding | None = None  # A segment shares its references and bins, and may lack named levels.
    notices: list[Notice] = field(default_factory=list)

    def encoding(self, predictors: Mapping[str, Predictor], interactions: Sequence[tuple[str, str]]) -> Encoding:
        problems, learned = Problems(), []
        for name, settings in predictors.items():
            with problems.gathered("predictors", name):
                predictor = self._predictor(name, settings)
                if predictor is None or not predictor.width:
                    self.notices.append(Notice("constant", name))
                else:
                    learned.append(predictor)
        problems.raise_any()
        names = {predictor.name for predictor in learned}
        encoding = Encoding(predictors=tuple(learned), interactions=tuple(p for p in interactions if set(p) <= names))
        if encoding.width > limits.MODEL_COLUMNS:
            raise InputError(
                f"the model would have {encoding.width:,} columns, past the limit of {limits.MODEL_COLUMNS:,}. "
                "Use `pool` or `groups`, or fewer interactions.",
                ("predictors",),
            )
        return encoding

    def _predictor(self, name: str, settings: Predictor) -> Encoder | None:
        column = self.sample.column(name)
        if column.dtype.kind == "M" and settings.declared_type != "categorical":
            raise InputError(f"'{name}' holds dates. Make a number of it with `derive`, such as `year(\"{name}\")`.")
        if column.dtype.kind != "f" or (settings.declared_type == "categorical" and not settings.bins):
            return self._category(name, settings)
        values = column.to_numpy()
        spread = Distribution.of(values, self.sample.frequencies)
        if not len(spread.values):
            return None
        shared = self._shared(name)
        is_flag = set(spread.values[[0, -1]]) <= {0, 1} and not ((spread.values > 0) & (spread.values < 1)).any()
        if is_flag and not settings.declared_type and not isinstance(shared, Number):
            return self._category(name, settings)
        seen = (float(spread.values[0]), float(spread.values[-1]))
        spread = Distribution(capped(spread.values, settings.cap or (None, None)), spread.counts)
        blanks = round(float(self.sample.cases[np.isnan(values)].sum()))
        return (self._bins if settings.bins else self._number)(name, settings, spread, seen, blanks)

    def _number(
        self, name: str, settings: Predictor, spread: Distribution, seen: tuple[float, float], blanks: int
    ) -> Number:
        lower, median, upper = spread.quantiles([0.25, 0.5, 0.75]).tolist()
        if settings.transform:
            if faulty := np.count_nonzero(spread.values <= 0):
                raise InputError(
                    f"'{name}' is zero or negative in {faulty:,} of the rows, so it has no logarithm. "
                    "Set a positive lower `cap`, or remove the rows with `where`.",
                    ("predictors", name, "transform"),
                )
            spread = Distribution(np.log(spread.values), spread.counts)
        knots: list[float] = []
        if settings.spline:
            outer = _OUTER_KNOT[settings.spline]
            knots = np.unique(spread.quantiles(np.linspace(outer, 1 - outer, settings.spline))).tolist()
            if len(knots) < 3:
                raise InputError(
                    f"'{name}' has too few distinct values for a spline. Use `bins`.", ("predictors", name, "spline")
                )
            if len(knots) < settings.spline:
                self.notices.append(Notice("fewer_knots", name, len(knots)))
        with np.errstate(over="ignore", invalid="ignore"):
            centred = spread.values - np.average(spread.values, weights=spread.counts)
            scale = float(np.sqrt(np.average(centred * centred, weights=spread.counts)))
        if not scale < 1e75:
            raise InputError(f"'{name}' has values too large to model, such as {max(map(abs, seen)):g}.")
        varies = spread.values[-1] - spread.values[0] > 1e-13 * abs(spread.values[0]) and scale > 0
        return Number(
            name=name,
            median=median,
            quartiles=(lower, upper),
            range=seen,
            scale=scale if varies else max(abs(median), 1) * 1e30,
            cap=settings.cap or (None, None),
            log=bool(settings.transform),
            knots=tuple(knots),
            has_blank_effect=blanks >= BLANKS_FOR_AN_EFFECT,
        )

    def _bins(
        self, name: str, settings: Predictor, spread: Distribution, seen: tuple[float, float], blanks: int
    ) -> Category:
        cap, shared = settings.cap or (None, None), self._shared(name)
        if not isinstance(settings.bins, str):
            asked = settings.bins or ()
        elif isinstance(shared, Category):
            asked = shared.edges
        else:
            values = capped(self.sample.column(name).to_numpy(), cap)
            asked = monotone_edges(values, spread, self.sample.event_mass, self.sample.mass)
        # An edge stays if there are cases on both sides of it, and between it and the edge before.
        below = np.searchsorted(spread.values, asked)
        edges = [e for e, n, before in zip(asked, below, [0, *below], strict=False) if before < n < len(spread.values)]
        if len(edges) < len(asked):
            self.notices.append(Notice("empty_bins", name, values=tuple(plain(e) for e in asked if e not in edges)))
        levels = band_names(edges)
        typical = levels[int(np.searchsorted(edges, spread.quantiles(0.5), "right"))]
        levels += [MISSING] * (blanks >= BLANKS_FOR_AN_EFFECT)
        return Category(
            name=name,
            levels=tuple(levels),
            reference=self._reference(name, settings, levels, levels[0]),
            blank_level=MISSING if MISSING in levels else typical,
            unseen_level=typical,
            edges=tuple(edges),
            cap=cap,
            range=seen,
        )

    def _category(self, name: str, settings: Predictor) -> Category | None:
        values = as_levels(self.sample.column(name))
        found = level_counts(values, self.sample.frequencies)
        if not found:
            return None
        if not settings.pool:
            self._refuse_too_many(name, len(found) - sum(max(len(group) - 1, 0) for group in settings.groups.values()))
        blanks = self.sample.case_count - sum(found.values())
        found |= {MISSING: blanks + found.get(MISSING, 0)} if blanks >= BLANKS_FOR_AN_EFFECT else {}
        listed = {self._label(name, level): group for group, levels in settings.groups.items() for level in levels}
        self._check_named(name, "groups", list(listed), list(found))
        members = {fold(level): group for level, group in listed.items()}
        members |= {fold(group): group for group in settings.groups if fold(group) not in members}
        counts: Counter[str] = Counter()
        for level, count in found.items():
            counts[members.get(fold(level), level)] += round(count)
        rare = {level for level, count in counts.items() if count < (settings.pool or 0)}
        for level in rare - {OTHER}:
            counts[OTHER] += counts.pop(level)
        members = {value: OTHER if group in rare else group for value, group in members.items()}
        members = {
            v: level for v, level in (members | {fold(level): OTHER for level in rare}).items() if level in counts
        }
        self._refuse_too_many(name, len(counts))
        for key, named in (("order", settings.order), ("levels", settings.levels)):
            self._check_named(name, key, [self._label(name, level) for level in named], [*counts, *found])
        rank = {fold(self._label(name, level)): index for index, level in enumerate(settings.order)}
        levels = sorted(
            counts, key=lambda x: (rank.get(fold(x), len(rank)), x == MISSING, x == OTHER, natural_order(x))
        )
        most_frequent = min(counts, key=lambda level: (-counts[level], natural_order(level)))
        flag = flag_levels([level for level in levels if level != MISSING])
        default = levels[0] if settings.order or flag else most_frequent
        if words := tuple(level for level in found if is_blank(level)):
            self.notices.append(Notice("blank_words", name, round(sum(found[word] for word in words)), words))
        return Category(
            name=name,
            levels=tuple(levels),
            reference=self._reference(name, settings, levels, default),
            members=members,
            blank_level=MISSING if MISSING in counts else members.get(MISSING, most_frequent),
            unseen_level=OTHER if OTHER in counts else most_frequent,
        )

    def _reference(self, name: str, settings: Predictor, levels: list[str], default: str) -> str:
        shared = self._shared(name)
        asked = shared.reference if isinstance(shared, Category) else self._label(name, settings.reference or default)
        spelled = next((level for level in levels if fold(level) == fold(asked)), None)
        if spelled is None and self.whole_book is None:
            message = f"'{name}' has no level '{asked}' to be the reference. {suggestion(asked, levels, listed=True)}"
            raise InputError(message, ("predictors", name, "reference"))
        return spelled or default

    def _check_named(self, name: str, key: str, named: list[str], present: list[str]) -> None:
        """A level may be absent this month. One that looks like a slip for a level left unnamed is an error."""
        if not named or self.whole_book is not None:
            return
        folded_present, folded_named = set(map(fold, present)), set(map(fold, named))
        absent = [level for level in named if fold(level) not in folded_present]
        unnamed = [level for level in present if fold(level) not in folded_named]
        for level in absent:
            if len(absent) == len(named) or nearest(level, unnamed, 0.75):
                message = f"'{name}' has no level '{level}'. {suggestion(level, unnamed, listed=True)}"
                raise InputError(message, ("predictors", name, key, level))
        if absent:
            self.notices.append(Notice("absent_levels", name, values=tuple(absent)))

    def _refuse_too_many(self, name: str, levels: int) -> None:
        advice = "If it identifies cases, remove it. If it is a number, set `type: numeric`. Otherwise set `pool`."
        if levels > limits.LEVELS:
            raise InputError(f"'{name}' has {levels:,} levels, past the limit of {limits.LEVELS:,}. {advice}")
        if levels > max(50, self.sample.case_count / 2):
            raise InputError(f"'{name}' has {levels:,} levels in only {self.sample.case_count:,} cases. {advice}")

    def _label(self, name: str, level: str) -> str:
        """A labelled column's levels may be named by their codes."""
        return self.code_labels.get(fold(name), {}).get(level, level)

    def _shared(self, name: str) -> Encoder | None:
        return self.whole_book.by_name.get(name) if self.whole_book else None
