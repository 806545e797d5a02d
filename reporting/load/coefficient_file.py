"""A supplied model's coefficients, from a table of terms and numbers."""

from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from reporting.config.reading import source_config
from reporting.config.schema import Coefficients, plain_number
from reporting.config.supplied import KEY
from reporting.core import limits
from reporting.core.errors import InputError
from reporting.core.names import fold, letters
from reporting.load.numbers import AmbiguousMark, MixedUnits, dressed_numbers
from reporting.load.sources.opening import opened
from reporting.load.sources.table import SourceTable, reading
from reporting.load.spellings import TOTAL, decimal_marks

_HEADINGS = ("coefficient", "estimate", "coef", "beta", "b")
_DEGREES_OF_FREEDOM = "df"  # SAS puts this column between a term and its estimate.
_ONLY_IN_SAS = ({_DEGREES_OF_FREEDOM, "estimate"}, {"parameter", "estimate"}, {"classval0"}, {"_name_"})
_ROUNDING_IN_A_SUM = 0.001  # Of the sum.


class CoefficientTable(NamedTuple):
    coefficients: Coefficients
    is_from_sas: bool = False


def coefficients_in(path: Path) -> CoefficientTable:
    try:
        with opened(source_config({"path": path}), ("data",), _HEADINGS) as (table, *others):
            if others:
                raise InputError("the coefficients must be in one file.")
            terms, texts = _cells(table)
            # Two columns need no second header, so that row is a term whose number is spoilt.
            if len(table.names) == 2 and any(notice.code == "second_header" for notice in table.notices):
                raise InputError(f"the first row under the header of {table.name} has no number beside its term.")
            is_from_sas = any(headings <= set(map(fold, table.names)) for headings in _ONLY_IN_SAS)
            return CoefficientTable(_paired(table.name, terms, _numbers(table, texts), texts), is_from_sas)
    except InputError as error:
        raise InputError(str(error), KEY) from None


def _cells(table: SourceTable) -> tuple[list[str], list[str]]:
    """A term may take several columns, as a name and a level do."""
    names = [letters(name).rstrip(".") for name in table.names]
    if len(names) == 2 and names[0] in _HEADINGS and names[1] not in _HEADINGS:
        return _read(table, [1, 0])
    last = next((names.index(heading) for heading in _HEADINGS if heading in names[1:]), 1)
    if len(names) < 2 or (names[last] not in _HEADINGS and any(names[2:])):
        raise InputError(f"{table.name} needs two columns, the term and its coefficient, or one named 'coefficient'.")
    return _read(table, [place for place in range(last + 1) if names[place] != _DEGREES_OF_FREEDOM])


def _read(table: SourceTable, used: list[int]) -> tuple[list[str], list[str]]:
    """The last of those columns has the numbers."""
    with reading(table.name):
        columns = [[cell or "" for cell in column.cast(pa.string()).to_pylist()] for column in table.read(used)]
    if len(columns[0]) > 2 * limits.MODEL_COLUMNS:
        raise InputError(f"{table.name} has more rows than the limit of {limits.MODEL_COLUMNS:,} coefficients allows.")
    rows = [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]
    # With no header, the first row has a term. pandas heads a series with a blank and a 0.
    if table.names[0].strip() and decimal_marks(plain_number(table.names[used[-1]])):
        rows.insert(0, [table.names[place].strip() for place in used])
    rows = list(filter(any, rows))
    return [" is ".join(filter(None, row[:-1])) for row in rows], [plain_number(row[-1]) for row in rows]


def _numbers(table: SourceTable, texts: list[str]) -> np.ndarray:
    try:
        return dressed_numbers(pa.chunked_array([texts], pa.string()), table.decimal, fixed=False)[0]
    except (AmbiguousMark, MixedUnits) as error:
        raise InputError(f"in {table.name}, '{error.args[0]}' could mean two things. Write plain numbers.") from None


def _paired(name: str, terms: list[str], numbers: np.ndarray, texts: list[str]) -> Coefficients:
    paired: dict[str, float] = {}
    seen = set()
    for term, number, text in zip(terms, numbers.tolist(), texts, strict=True):
        if _is_total(term, number, list(paired.values())):
            continue
        if not term or np.isnan(number):
            raise InputError(f"{name} has '{text[:40]}' beside '{term[:60]}', where it needs a term and its number.")
        if fold(term) in seen:
            raise InputError(f"{name} lists '{term[:60]}' twice.")
        seen.add(fold(term))
        paired[term] = number
    return dict(paired)


def _is_total(term: str, number: float, above: list[float]) -> bool:
    """A predictor may be called Total too, so the number must bear the label out."""
    if len(above) < 2 or (term and not TOTAL.fullmatch(term)):
        return False
    sums = [sum(above), sum(above[1:])]  # With the intercept, and without.
    if np.isnan(number):
        return bool(term)
    last_digit = 10.0 ** int(Decimal(repr(number)).as_tuple().exponent)
    return bool(np.isclose(sums, number, rtol=_ROUNDING_IN_A_SUM, atol=last_digit / 2).any())
