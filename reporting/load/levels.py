"""Columns as levels, with spellings that differ only in case or spaces merged."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.names import fold, spelling

# Each flag's no and yes, folded. No word is a no in one pair and a yes in another.
PLAIN_FLAGS = (("0", "1"), ("no", "yes"), ("false", "true"))
_OTHER_FLAGS = """
    n/y f/t nein/ja nee/ja nej/ja nei/ja non/oui no/sí no/si no/sì não/sim nao/sim ei/kyllä nie/tak ne/ano nie/áno
    nem/igen nu/da ne/da нет/да не/да ні/так όχι/ναι hayır/evet
    falsch/wahr faux/vrai falso/verdadero falso/vero falso/verdadeiro onwaar/waar falskt/sant fałsz/prawda
"""
FLAGS: tuple[tuple[str, str], ...] = (
    *PLAIN_FLAGS,
    *((no, yes) for no, yes in (pair.split("/") for pair in _OTHER_FLAGS.split())),
)
# These make a flag together, but never stand in for another flag's words: alone, S may be settled, and O open.
_INITIALS = (("n", "j"), ("n", "s"), ("n", "o"))


def merged_levels(codes: np.ndarray, raw: pa.Array, blanks: Collection[str] = ()) -> tuple[pd.Categorical, list[str]]:
    """The levels, and those among them that were spelled in several ways. A code of -1 is a blank."""
    lowered = pc.ascii_lower(raw)
    simple = pc.all(pc.match_substring_regex(raw, "^[!-+/-~-]+(?: [!-+/-~-]+)*$")).as_py()  # ASCII, without . or ,
    if simple and pc.count_distinct(lowered).as_py() == len(raw) and not blanks:
        # Customer numbers can have a million levels, and need none of the work below.
        return pd.Categorical.from_codes(codes, pd.Index(raw.to_pandas(), dtype="str"), validate=False), []
    counts = np.bincount(codes + 1, minlength=len(raw) + 1)[1:]
    spellings: dict[str, dict[str, int]] = {}
    keys = []
    for text, count in zip(raw.to_pylist(), counts.tolist(), strict=True):
        name = spelling(text.replace("\0", ""))
        keys.append(fold(name))
        if keys[-1] and keys[-1] not in blanks:
            forms = spellings.setdefault(keys[-1], {})
            forms[name] = forms.get(name, 0) + count
    names = [min(forms, key=lambda name: (-forms[name], name)) for forms in spellings.values()]
    position = {key: index for index, key in enumerate(spellings)}
    recode = np.array([*(position.get(key, -1) for key in keys), -1], dtype=np.int32)
    merged = [name for name, forms in zip(names, spellings.values(), strict=True) if len(forms) > 1]
    return pd.Categorical.from_codes(recode[codes], pd.Index(names, dtype="str"), validate=False), merged


def as_levels(column: pd.Series) -> pd.Categorical:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    codes, distinct = pd.factorize(column)
    if column.dtype.kind == "M":
        return pd.Categorical.from_codes(codes, distinct.astype("str"))
    return pd.Categorical.from_codes(
        codes, pd.Index([spelling(repr(value + 0.0)) for value in distinct.tolist()], dtype="str")
    )


def level_counts(levels: pd.Categorical, weights: np.ndarray | None = None) -> dict[str, float]:
    """The levels that occur, with their counts."""
    counts = np.bincount(levels.codes.astype(np.intp) + 1, weights, len(levels.categories) + 1)[1:]
    present = np.flatnonzero(counts)
    return dict(zip(levels.categories[present].tolist(), counts[present].tolist(), strict=True))


def flag_levels(names: Collection[str]) -> tuple[str, str] | None:
    """The folded no and yes of a flag, if the names are those of one."""
    folded = {fold(name) for name in names} if len(names) <= 2 else set()
    flags = (*FLAGS, *_INITIALS) if len(folded) == 2 else PLAIN_FLAGS  # F by itself may be female.
    return next((flag for flag in flags if folded and folded <= set(flag)), None)


def stray_letters(names: Collection[str]) -> set[str]:
    """Letters that stand for no or yes only within their own pair: beside Y and N, T may be for terminated."""
    folded = set(map(fold, names))
    return set() if any(folded <= set(flag) for flag in FLAGS) else folded & set("nyft")
