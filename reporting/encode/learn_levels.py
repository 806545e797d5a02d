"""Learns a category's levels: grouped, pooled, ordered, and with a reference."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporting.config import limits
from reporting.config.names import MISSING, OTHER, fold, natural_order, nearest, suggestion
from reporting.config.schema import Predictor
from reporting.encode.predictors import BLANKS_FOR_AN_EFFECT, Category, Encoder
from reporting.errors import InputError
from reporting.load.levels import as_levels, flag_levels, level_counts
from reporting.load.notice import Notice
from reporting.load.sample import Sample
from reporting.load.spellings import is_blank


@dataclass(frozen=True, kw_only=True)
class Brief:
    """All that is known about one predictor before it is learned."""

    name: str
    settings: Predictor
    sample: Sample
    code_labels: Mapping[str, str]  # A labelled column's levels may be named by their codes.
    stored_order: Sequence[str]
    is_segment: bool  # A segment may lack levels that the config names.
    in_whole_book: Encoder | None  # A segment shares the whole book's reference and bins.
    notices: list[Notice]

    def labelled(self, levels: Sequence[str]) -> list[str]:
        return [self.code_labels.get(level, level) for level in levels]

    def error(self, message: str, *key: str) -> InputError:
        return InputError(f"'{self.name}' {message}", ("predictors", self.name, *key))


def learn_category(brief: Brief) -> Category | None:
    found = _counts(brief)
    if not found:
        return None
    members = _grouped(brief, found)
    counts: Counter[str] = Counter()
    for level, count in found.items():
        counts[members.get(fold(level), level)] += round(count)
    members = _pooled(counts, members, brief.settings.pool or 0)
    _refuse_too_many(brief, len(counts))
    for key, named in (("order", brief.settings.order), ("levels", list(brief.settings.levels))):
        _check_named(brief, key, brief.labelled(named), [*counts, *found])
    levels, has_order = _ordered(brief, list(counts))
    most_frequent = min(counts, key=lambda level: (-counts[level], natural_order(level)))
    return Category(
        name=brief.name,
        levels=tuple(levels),
        reference=reference_among(levels, brief, default=levels[0] if has_order else most_frequent),
        members=members,
        blank_level=MISSING if MISSING in counts else members.get(MISSING, most_frequent),
        unseen_level=OTHER if OTHER in counts else most_frequent,
    )


def reference_among(levels: list[str], brief: Brief, default: str) -> str:
    shared = brief.in_whole_book
    (asked,) = brief.labelled(
        [shared.reference if isinstance(shared, Category) else brief.settings.reference or default]
    )
    spelled = next((level for level in levels if fold(level) == fold(asked)), None)
    if spelled is None and not brief.is_segment:
        advice = suggestion(asked, levels, listed=True)
        raise brief.error(f"has no level '{asked}' to be the reference. {advice}", "reference")
    return spelled or default


def _counts(brief: Brief) -> dict[str, float]:
    found = level_counts(as_levels(brief.sample.column(brief.name)), brief.sample.frequencies)
    if not brief.settings.pool:
        merged_away = sum(max(len(group) - 1, 0) for group in brief.settings.groups.values())
        _refuse_too_many(brief, len(found) - merged_away)
    if words := tuple(level for level in found if is_blank(level)):
        brief.notices.append(Notice("blank_words", brief.name, round(sum(found[word] for word in words)), words))
    blanks = brief.sample.case_count - sum(found.values())
    if found and blanks >= BLANKS_FOR_AN_EFFECT:
        found[MISSING] = blanks + found.get(MISSING, 0)
    return found


def _grouped(brief: Brief, found: dict[str, float]) -> dict[str, str]:
    """Each folded value that belongs to a group, with its group."""
    groups = brief.settings.groups
    listed = {level: group for group, levels in groups.items() for level in brief.labelled(levels)}
    _check_named(brief, "groups", list(listed), list(found))
    return {fold(group): group for group in groups} | {fold(level): group for level, group in listed.items()}


def _pooled(counts: Counter[str], members: dict[str, str], fewest: int) -> dict[str, str]:
    """Moves the rare levels' counts into (other), and gives the members to match."""
    rare = [level for level, count in counts.items() if count < fewest and level != OTHER]
    for level in rare:
        counts[OTHER] += counts.pop(level)
    pooled = dict.fromkeys(rare, OTHER)
    members = {fold(level): OTHER for level in rare} | {v: pooled.get(group, group) for v, group in members.items()}
    return {value: level for value, level in members.items() if level in counts}


def _ordered(brief: Brief, levels: list[str]) -> tuple[list[str], bool]:
    """The levels in order, and whether the first is the natural reference."""
    order = brief.labelled(brief.settings.order) or brief.stored_order
    rank = {fold(level): index for index, level in enumerate(order)}
    levels.sort(key=lambda x: (rank.get(fold(x), len(rank)), x == MISSING, x == OTHER, natural_order(x)))
    real = [level for level in levels if level not in (MISSING, OTHER)]
    has_order = bool(order or flag_levels([level for level in levels if level != MISSING]))
    # Grades and terms such as "36 months" sort sensibly; low, medium and high do not.
    sorts_itself = all(len(level) == 1 or any(map(str.isdigit, level[:2])) for level in real)
    if brief.settings.expect and not has_order and not sorts_itself:
        raise brief.error("needs `order`, so that `expect` can tell which way is up.", "expect")
    return levels, has_order


def _check_named(brief: Brief, key: str, named: list[str], present: list[str]) -> None:
    """A level may be absent this month. One that looks like a slip for a level left unnamed is an error."""
    if not named or brief.is_segment:
        return
    folded_present, folded_named = set(map(fold, present)), set(map(fold, named))
    absent = [level for level in named if fold(level) not in folded_present]
    unnamed = [level for level in present if fold(level) not in folded_named]
    for level in absent:
        if len(absent) == len(named) or nearest(level, unnamed, 0.75):
            raise brief.error(f"has no level '{level}'. {suggestion(level, unnamed, listed=True)}", key, level)
    if absent:
        brief.notices.append(Notice("absent_levels", brief.name, values=tuple(absent)))


def _refuse_too_many(brief: Brief, levels: int) -> None:
    advice = "If it identifies cases, remove it. If it is a number, set `type: numeric`. Otherwise set `pool`."
    if levels > limits.LEVELS:
        raise brief.error(f"has {levels:,} levels, past the limit of {limits.LEVELS:,}. {advice}")
    if levels > max(50, brief.sample.case_count / 2):
        raise brief.error(f"has {levels:,} levels in only {brief.sample.case_count:,} cases. {advice}")
