"""Reads every column that could be a predictor, and sets aside those that cannot be typed."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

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
_STRAY_SHARE = 0.01
_LIKE_A_NUMBER = r"[-+(]?[^\w\s<>#]?\s?[\d.,' ]+([eE][-+]?\d+)?[%)]?"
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

    If only a few of its cells are no numbers, it is then read with those as blanks. Otherwise it is kept if it holds
    bands such as 0, 1, 2 and 3+.
    """
    dataset = _read_as_possible(tables, needs, data, names, checks, ())
    in_expressions = needs.in_source(Problems())
    mixed = [name for name in dataset.candidates.irregular if fold(name) in dataset.frame]
    lenient = [
        name for name in mixed if fold(name) not in in_expressions and _has_few_strays(dataset.frame[fold(name)])
    ]
    if not lenient:
        return dataset
    again = _read_as_possible(tables, needs, data, names, checks, lenient)
    mended = sorted(set(lenient) - again.candidates.irregular)
    candidates = replace(again.candidates, with_strays=frozenset(mended))
    return replace(
        again, candidates=candidates, notices=[*again.notices, *(Notice("stray_words", one) for one in mended)]
    )


def _has_few_strays(column: pd.Series) -> bool:
    """Few cells, or else a few words that hold no digit, as `unknown` does and `3+` does not."""
    counts = column.value_counts()
    strays = counts[~counts.index.astype("str").str.fullmatch(_LIKE_A_NUMBER)]
    are_words = len(strays) <= _MOST_STRAY_WORDS and not strays.index.astype("str").str.contains(r"\d").any()
    return bool(are_words or strays.sum() <= _STRAY_SHARE * counts.sum())


def _read_as_possible(
    tables: list[SourceTable],
    needs: Needs,
    data: Data,
    names: Sequence[str],
    checks: SourceChecks,
    lenient: Collection[str],
) -> Dataset:
    unreadable: dict[str, str] = {}
    mixed: dict[str, str] = {}
    while True:
        tried = {
            fold(name): Need(
                name, (_TRIED, name), as_levels=name in mixed, optional=True, blanks_strays=name in lenient
            )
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
