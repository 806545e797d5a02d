"""Turns the outcome and weight columns into counts of events and cases."""

import numpy as np

from reporting.config.reading import Config
from reporting.config.schema import Outcome, Weights
from reporting.core.errors import InputError
from reporting.core.names import fold, natural_order, nearest, quoted, suggestion
from reporting.core.notice import Notice
from reporting.core.record import Record
from reporting.load.dataset import COPIES, Dataset
from reporting.load.levels import FLAGS, as_levels, flag_levels, level_counts, stray_letters
from reporting.load.sample import Sample
from reporting.load.spellings import is_blank


class EventRule(Record):
    """Which values of the outcome column are events. Learned once, then replayed on later data."""

    column: str
    trials: str | None = None
    events: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    rest_are_others: bool = False


def event_is_listed(config: Config) -> bool:
    """A list, even of one, says that every other value is a non-event."""
    written = config.tree.values["outcome"]
    return isinstance(written, dict) and isinstance(written.get("event"), list)


def learn_rule(dataset: Dataset, outcome: Outcome, *, listed: bool) -> EventRule:
    if outcome.trials:
        return EventRule(column=outcome.column, trials=outcome.trials)
    counts = level_counts(as_levels(dataset.frame[fold(outcome.column)]))
    named = set(map(fold, outcome.event))
    filled = {name: count for name, count in counts.items() if not is_blank(name) or fold(name) in named}
    # Where two other values are present, NA can only mean that the outcome is unknown.
    counts = filled if len(filled) >= 2 or flag_levels(filled) else counts
    names = sorted(counts, key=lambda name: (-counts[name], natural_order(name)))
    rows = {name: "1 row" if counts[name] == 1 else f"{counts[name]:,.0f} rows" for name in names[:8]}
    tally = ", ".join(f"'{name[:40]}' ({count})" for name, count in rows.items())
    if len(names) > 8:
        tally += f" and {len(names) - 8:,} more"
    subject = f"the outcome '{outcome.column}'"
    if not names:
        raise InputError(f"{subject} is blank in every row.", ("outcome",)).for_publication()
    if len(names) > 2 and not listed:
        raise InputError(
            f"{subject} has {len(names):,} values, not two: {tally}. Remove the extra ones with `where` or "
            "`data: {missing: [...]}`, list the events as `event: [a, b]`, give `trials` if it is a count, or "
            "`derive` a flag from it.",
            ("outcome",),
        )
    flag = flag_levels(names)
    if not outcome.event and not flag:
        example = f"outcome: {{column: {outcome.column}, event: {names[-1]}}}"
        raise InputError(f"say which value of {subject} is the event, as in `{example}`. It has {tally}.", ("outcome",))
    labels = dataset.code_labels.get(fold(outcome.column), {})
    spelled = {fold(name): name for name in names}
    wanted = [labels.get(event, event) for event in outcome.event] or [flag[1] if flag else ""]
    absent = [event for event in wanted if fold(event) not in spelled]
    if outcome.event and absent and len(names) > 1 and (len(absent) == len(wanted) or _has_typo(absent, wanted, names)):
        raise InputError(
            f"{subject} never has the value '{absent[0]}'. {suggestion(absent[0], names)}", ("outcome", "event")
        )
    if absent and listed:
        dataset.notices.append(Notice("absent_events", outcome.column, values=tuple(absent)))
    events = tuple(spelled.get(fold(event), event) for event in wanted)
    others = tuple(name for name in names if name not in events)
    return EventRule(column=outcome.column, events=events, others=others[:50], rest_are_others=listed)


def _has_typo(absent: list[str], wanted: list[str], names: list[str]) -> bool:
    unnamed = [name for name in names if fold(name) not in map(fold, wanted)]
    return any(nearest(event, unnamed, 0.85) for event in absent)


def outcome_counts(dataset: Dataset, rule: EventRule) -> tuple[np.ndarray, np.ndarray]:
    """Events and cases for each row. Events are NaN where the outcome is blank."""
    column = dataset.frame[fold(rule.column)]
    if rule.trials:
        events = column.to_numpy(float)
        cases = dataset.frame[fold(rule.trials)].to_numpy(float)
        _require_counts(events, rule.column, ("outcome", "column"))
        _require_counts(cases, rule.trials, ("outcome", "trials"))
        if over := np.count_nonzero(events > cases):
            raise InputError(f"'{rule.column}' is larger than '{rule.trials}' in {over:,} of the rows.", ("outcome",))
        return np.where(np.isnan(cases), np.nan, events), np.nan_to_num(cases, nan=1)
    levels = as_levels(column)
    meaning = dict.fromkeys(map(fold, rule.others), 0.0) | dict.fromkeys(map(fold, rule.events), 1.0)
    if flag := flag_levels([*rule.events, *rule.others]):
        # A later extract may spell the same flag another way.
        yes = meaning.get(flag[1], 1 - meaning.get(flag[0], 0))
        strays = stray_letters([name for name in level_counts(levels) if not is_blank(name)])
        sides = (side for pair in FLAGS for side in zip(pair, (1 - yes, yes), strict=True))
        meaning |= {spelled: value for spelled, value in sides if spelled not in strays}
    unknown = [name for name in level_counts(levels) if fold(name) not in meaning and not is_blank(name)]
    if unknown and not rule.rest_are_others:
        raise InputError(
            f"the outcome '{rule.column}' has {quoted(unknown)}, but the model knows only "
            f"{quoted([*rule.events, *rule.others])}. If these cases have no outcome yet, "
            "list the values in `data: {missing: [...]}`.",
            ("outcome",),
        )
    values = [meaning.get(fold(name), np.nan if is_blank(name) else 0.0) for name in levels.categories]
    return np.array([*values, np.nan])[levels.codes], np.broadcast_to(1.0, len(levels))


def sample_of(dataset: Dataset, rule: EventRule, weights: Weights | None, cluster: str | None = None) -> Sample:
    """Rows with a blank outcome stay, with NaN events."""
    events, cases = outcome_counts(dataset, rule)
    weight = _weights(dataset, weights) if weights and fold(weights.column) not in dataset.absent else None
    if weights and weights.kind == "frequency" and weight is not None:
        events = events * weight
        cases = cases * weight
        weight = None
    has_clusters = cluster and fold(cluster) not in dataset.absent
    clusters = as_levels(dataset.frame[fold(cluster)]).codes if cluster and has_clusters else None
    if COPIES in dataset.frame:
        clusters = dataset.frame[COPIES].to_numpy()
    if clusters is not None and (blanks := np.count_nonzero(clusters < 0)):
        message = f"the cluster '{cluster}' is blank in {blanks:,} of the rows. Fill them, or remove them with `where`."
        raise InputError(message, ("model", "cluster"))
    is_empty = cases == 0 if weight is None else (cases == 0) | (weight == 0)
    return dataset.leave_out(Sample(dataset.frame, events, cases, weight, clusters), is_empty, "no_cases")


def _weights(dataset: Dataset, weights: Weights) -> np.ndarray:
    values = dataset.frame[fold(weights.column)].to_numpy(float)
    key = ("weights", "column")
    if weights.kind == "frequency":
        _require_counts(values, weights.column, key, " For other weights, use `kind: sampling`.")
    if faulty := np.count_nonzero(~(values >= 0)):
        raise InputError(
            f"the weight '{weights.column}' is blank or negative in {faulty:,} of the rows. "
            "Correct them, or remove them with `where`.",
            key,
        )
    return values


def _require_counts(values: np.ndarray, name: str, key: tuple[str, ...], advice: str = "") -> None:
    if faulty := np.count_nonzero((values < 0) | (values % 1 > 0)):
        raise InputError(
            f"'{name}' must be a count, but is negative or not whole in {faulty:,} of the rows.{advice}", key
        )
