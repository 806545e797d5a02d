"""Reads every column that could be a predictor, and sets aside those that cannot be typed."""

from collections.abc import Sequence
from dataclasses import replace

from reporting.config.schema import Data, ModelSettings
from reporting.core.errors import InputError, Problems
from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.load.checks import NO_CHECKS, SourceChecks
from reporting.load.dataset import Candidates, Dataset, read_dataset
from reporting.load.needs import Need, Needs
from reporting.load.sources.table import SourceTable

_MOST_BANDS = 15
_MOST_STRAY_WORDS = 3
_TRIED = "candidate"  # Heads the key of a column that the config does not name.


def names_in(table: SourceTable) -> list[str]:
    return list({fold(name): name.strip() for name in table.names if name.strip()}.values())


def candidate_names(table: SourceTable, settings: ModelSettings) -> list[str]:
    """The columns that a search chooses from, with those that it must keep."""
    assert settings.select
    derived = list(settings.derive)
    problems = Problems()
    for name in (name for name in settings.select.exclude if fold(name) not in map(fold, derived)):
        with problems.gathered("select", "exclude"):
            table.position(name, derived)
    problems.raise_any()
    named = [*settings.predictors, *settings.select.among]
    # A config may spell a name more loosely than the header does.
    taken = {table.find(name) for name in named if fold(name) not in map(fold, derived)}
    spelled = {fold(table.names[position]) for position in taken if position is not None} | set(map(fold, named))
    others = (
        [] if settings.select.among else [name for name in [*names_in(table), *derived] if fold(name) not in spelled]
    )
    return list({fold(name): name for name in [*named, *others]}.values())


def read_with_candidates(
    tables: list[SourceTable], needs: Needs, data: Data, names: Sequence[str], checks: SourceChecks = NO_CHECKS
) -> Dataset:
    """A column of both numbers and text is tried again as levels.

    A few stray words in it are then taken as blanks. Otherwise it is kept if it holds bands such as 0, 1, 2 and 3+.
    """
    dataset = _read_as_possible(tables, needs, data, names, checks)
    mixed = [name for name in dataset.candidates.irregular if fold(name) in dataset.frame]
    strays = {name: words for name in sorted(mixed) if (words := _stray_words(name, dataset, needs))}
    if not strays:
        return dataset
    words = Candidates(strays=strays).stray_words
    again = _read_as_possible(tables, replace(needs, missing=(*needs.missing, *words)), data, names, checks)
    mended = [name for name in strays if name not in again.candidates.irregular]
    notices = [Notice("stray_words", name) for name in mended]
    return replace(again, candidates=replace(again.candidates, strays=strays), notices=[*again.notices, *notices])


def _stray_words(name: str, dataset: Dataset, needs: Needs) -> tuple[str, ...]:
    """`missing` holds for every column, so a word that the config relies on elsewhere cannot be one."""
    words = [level for level in dataset.frame[fold(name)].cat.categories if not any(map(str.isdigit, level))]
    named = (dataset.frame[folded] for folded in needs.columns)
    in_use = {fold(level) for column in named if column.dtype == "category" for level in column.cat.categories}
    expressions = fold(" ".join([needs.where or "", *needs.derive.values()]))
    is_free = not any(fold(word) in in_use or f"'{fold(word)}'" in expressions for word in words)
    return tuple(words) if is_free and len(words) <= _MOST_STRAY_WORDS else ()


def _read_as_possible(
    tables: list[SourceTable], needs: Needs, data: Data, names: Sequence[str], checks: SourceChecks
) -> Dataset:
    unreadable: dict[str, str] = {}
    mixed: dict[str, str] = {}
    while True:
        tried = {
            fold(name): Need(name, (_TRIED, name), as_levels=name in mixed, optional=True)
            for name in names
            if name not in unreadable
        }
        try:
            dataset = read_dataset(tables, replace(needs, columns=tried | needs.columns), data, checks)
            break
        except InputError as error:
            faulty = {
                str(problem.key[1]): " ".join(problem.message.split()).rstrip(".")
                for problem in error.problems
                if problem.key and problem.key[0] == _TRIED
            }
            if not faulty.keys() - unreadable.keys():
                raise
            unreadable |= {name: mixed.pop(name) for name in faulty if name in mixed}
            mixed |= {name: reason for name, reason in faulty.items() if name not in unreadable}
    banded = {name for name in mixed if dataset.frame[fold(name)].nunique() <= _MOST_BANDS}
    unreadable |= {name: reason for name, reason in mixed.items() if name not in banded}
    return replace(dataset, candidates=Candidates(tuple(names), unreadable, frozenset(banded)))
