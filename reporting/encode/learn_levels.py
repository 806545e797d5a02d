"""Learns a category's levels: grouped, pooled, ordered, and with a reference."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from reporting.core import limits
from reporting.core.names import MISSING, OTHER, fold, natural_order, nearest, suggestion
from reporting.core.notice import Notice
from reporting.encode.brief import Brief
from reporting.encode.encoder import BLANKS_FOR_AN_EFFECT
from reporting.encode.grouping import alike_levels, group_name
from reporting.encode.levels import Levels
from reporting.load.levels import as_levels, flag_levels, level_counts
from reporting.load.spellings import is_blank

# A smaller level has no odds ratio worth stating, and its row in a table comes close to showing single cases.
SMALLEST_LEVEL = 5
# Small studies keep their small levels, as other tools would. Only a level of one case is pooled there.
_POOLED_FROM_CASES = 500


def learn_levels(brief: Brief) -> Levels | None:
    found = _counts(brief)
    if not found:
        return None
    groups, levels_tried = _groups(brief, found)
    members = _members(brief, groups, found)
    counts: Counter[str] = Counter()
    for level, count in found.items():
        counts[members.get(fold(level), level)] += round(count)
    fewest = brief.options.pool or _smallest_by_default(brief)
    strays = _pool(counts, brief, fewest)
    _refuse_too_many(brief, len(counts))
    for key, named in (("order", brief.options.order), ("levels", list(brief.options.levels))):
        check_named(brief, key, brief.labelled(named), found | counts)
    levels, has_order = _ordered(brief, list(counts))
    most_frequent = min(counts, key=lambda level: (-counts[level], natural_order(level)))
    reference = brief.reference_among(levels, default=levels[0] if has_order else most_frequent)
    if strays:
        brief.notices.append(Notice("strays", brief.name, strays, stand_in=reference))
    unseen_level = OTHER if OTHER in counts else reference if strays else most_frequent
    blank_level = members.get(MISSING, MISSING) if MISSING in found else most_frequent
    return Levels(
        name=brief.name,
        saw_blanks=bool(brief.sample.column(brief.name).isna().any()),
        levels=tuple(levels),
        reference=reference,
        members={value: group for value, group in members.items() if group in counts},
        blank_level=blank_level if blank_level in counts else unseen_level,
        unseen_level=unseen_level,
        pooled_below=fewest if strays or OTHER in counts else 0,
        levels_tried=levels_tried,
    )


def _smallest_by_default(brief: Brief) -> int:
    return SMALLEST_LEVEL if brief.sample.case_count >= _POOLED_FROM_CASES else 2


def _counts(brief: Brief) -> dict[str, float]:
    found = level_counts(as_levels(brief.sample.column(brief.name)), brief.sample.frequencies)
    if not brief.options.pool:
        merged_away = sum(max(len(group) - 1, 0) for group in brief.options.named_groups.values())
        _refuse_too_many(brief, len(found) - merged_away)
    if words := tuple(level for level in found if is_blank(level)):
        brief.notices.append(Notice("blank_words", brief.name, round(sum(found[word] for word in words)), words))
    blanks = brief.sample.case_count - sum(found.values())
    if found and blanks >= BLANKS_FOR_AN_EFFECT:
        found[MISSING] = blanks + found.get(MISSING, 0)
    return found


def _groups(brief: Brief, found: dict[str, float]) -> tuple[Mapping[str, Sequence[str]], int]:
    """The groups, and how many levels the outcome chose them among. Blanks and rare levels stay out of that."""
    if brief.options.groups != "auto":
        return brief.options.named_groups, 0
    if isinstance(shared := brief.in_whole_book, Levels):
        return shared.groups(), shared.levels_tried
    fewest = brief.options.pool or _smallest_by_default(brief)
    apart = {MISSING, OTHER, *map(fold, brief.labelled([brief.options.reference or "", *brief.options.levels]))}
    names = sorted((level for level in found if found[level] >= fewest and fold(level) not in apart), key=natural_order)
    if len(names) < 3:
        return {}, 0
    column = as_levels(brief.sample.column(brief.name))
    mass = level_counts(column, brief.sample.mass)
    events = level_counts(column, brief.sample.event_mass)
    places = alike_levels(np.array([events.get(name, 0) for name in names]), np.array([mass[name] for name in names]))
    joined = [sorted((names[place] for place in group), key=lambda name: (-found[name], name)) for group in places]
    return {group_name(group): group for group in joined if len(group) > 1}, len(names)


def _members(brief: Brief, groups: Mapping[str, Sequence[str]], found: dict[str, float]) -> dict[str, str]:
    """Each folded value that belongs to a group, with its group."""
    listed = {level: group for group, levels in groups.items() for level in brief.labelled(levels)}
    check_named(brief, "groups", list(listed), found)
    return {fold(group): group for group in groups} | {fold(level): group for level, group in listed.items()}


def _pool(counts: Counter[str], brief: Brief, fewest: int) -> int:
    """Moves the rare levels' counts into (other). If that is itself too small, removes it and gives its cases."""
    options = brief.options
    named = [*options.order, *options.levels, *options.named_groups, options.reference or "", *brief.named_elsewhere]
    spared = set(map(fold, brief.labelled(named)))

    def is_rare(level: str) -> bool:
        if isinstance(brief.in_whole_book, Levels) and level != MISSING and not brief.in_whole_book.named(level):
            return True
        return counts[level] < fewest and (bool(options.pool) or fold(level) not in spared)

    rare = [level for level in counts if level != OTHER and is_rare(level)]
    pooled = sum(counts.pop(level) for level in rare)
    if not rare:
        return 0
    if counts and OTHER not in {*counts, *spared} and pooled < min(fewest, _smallest_by_default(brief)):
        return pooled
    counts[OTHER] += pooled
    if not options.pool:
        brief.notices.append(Notice("pooled", brief.name, pooled, stand_in=str(fewest)))
    return 0


def _ordered(brief: Brief, levels: list[str]) -> tuple[list[str], bool]:
    """The levels in order, and whether the first is the natural reference."""
    order = brief.labelled(brief.options.order) or brief.stored_order
    order = order or flag_levels([level for level in levels if level != MISSING]) or ()
    rank = {fold(level): index for index, level in enumerate(order)}
    levels.sort(key=lambda x: (rank.get(fold(x), len(rank)), x == MISSING, x == OTHER, natural_order(x)))
    real = [level for level in levels if level not in (MISSING, OTHER)]
    has_order = bool(order)
    # Grades and terms such as "36 months" sort sensibly; low, medium and high do not.
    sorts_itself = all(len(level) == 1 or any(map(str.isdigit, level[:2])) for level in real)
    if brief.options.expect and not has_order and not sorts_itself:
        raise brief.error("needs `order`, so that `expect` can tell which way is up.", "expect")
    return levels, has_order


def check_named(brief: Brief, key: str, named: list[str], present: dict[str, float]) -> None:
    """A level may be absent this month. One that looks like a slip for a level left unnamed is an error."""
    if not named or brief.is_segment:
        return
    folded_present = set(map(fold, present))
    folded_named = set(map(fold, named))
    absent = [level for level in named if fold(level) not in folded_present]
    smallest = _smallest_by_default(brief)
    unnamed = [level for level, cases in present.items() if fold(level) not in folded_named and cases >= smallest]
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
