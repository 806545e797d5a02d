"""Applies `derive` and `where` to typed columns."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.config.names import fold
from reporting.load.columns import ColumnReader, Kind, Values
from reporting.load.expressions import columns_in, evaluated
from reporting.load.needs import Need, Needs, naming_expression
from reporting.load.notice import Notice

_MINDS_BLANKS = re.compile(r"null|coalesce", re.IGNORECASE)


@dataclass
class Derivation:
    needs: Needs
    columns: dict[str, Values]  # Gains the derived columns.
    kinds: dict[str, Kind]

    def derive(self, *, explain_failure: bool) -> None:
        """A row that cannot be worked out is blank. If none can, `explain_failure` raises the reason."""
        self._blank_inputs: dict[str, np.ndarray] = {}
        for name, expression in self.needs.derive.items():
            with naming_expression(name):
                inputs = self._inputs(expression)
                result = evaluated(expression, inputs, blank_on_error=True)
                if explain_failure and result.null_count == len(result):
                    evaluated(expression, inputs)
            if pa.types.is_floating(result.type):
                result = pc.if_else(pc.is_finite(result), result, None)
            blanks = [column.is_null().to_numpy() for column in inputs.columns]
            self._blank_inputs[name] = np.logical_or.reduce(blanks)
            need = self.needs.columns.get(fold(name), Need(name, ()))
            kind = need.kind or ("text" if "string" in str(result.type) else None)
            reader = ColumnReader(name=name, kind=kind, as_levels=need.as_levels, decimal=".")
            self.columns[fold(name)] = reader.read(result)
            self.kinds[fold(name)] = reader.kind or "text"

    def kept_rows(self) -> np.ndarray:
        if not self.needs.where:
            return np.ones(self._rows, dtype=bool)
        with naming_expression(""):
            inputs = self._inputs(self.needs.where)
            return evaluated(self.needs.where, inputs, as_condition=True).fill_null(False).to_numpy()

    def notices(self, kept: np.ndarray) -> list[Notice]:
        """SQL makes and fills blanks quietly: x / 0 is blank, and least(x, 60) is 60 where x is blank."""
        notices = []
        for name, blank_input in self._blank_inputs.items():
            if _MINDS_BLANKS.search(self.needs.derive[name]):
                continue
            blank = pd.isna(self.columns[fold(name)])
            if made := np.count_nonzero(blank & ~blank_input & kept):
                notices.append(Notice("derived_blanks", name, int(made)))
            if filled := np.count_nonzero(~blank & blank_input & kept):
                notices.append(Notice("blanks_filled", name, int(filled)))
        return notices

    @property
    def _rows(self) -> int:
        return len(next(iter(self.columns.values())))

    def _inputs(self, expression: str) -> pa.Table:
        names = {name.lower(): name for name in columns_in(expression)}.values()
        arrays = {name: _for_sql(self.columns[fold(name)], self.kinds[fold(name)]) for name in names}
        return pa.table(arrays or {"row": np.zeros(self._rows, dtype=np.int8)})


def _for_sql(values: Values, kind: Kind) -> pa.Array:
    if not isinstance(values, pd.Categorical):
        return pa.array(values.astype("datetime64[D]") if kind == "date" else values, from_pandas=True)
    if kind == "code":
        levels = pa.array(pd.to_numeric(values.categories, errors="coerce"), from_pandas=True)
    else:
        levels = pa.array(values.categories, pa.string())
    return levels.take(pa.array(values.codes, mask=values.codes < 0))
