"""Applies `derive` and `where` to typed columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.names import fold
from reporting.core.notice import Notice
from reporting.load.columns import ColumnReader, Kind, Values
from reporting.load.expressions import columns_in, evaluated
from reporting.load.needs import Need, Needs, naming_expression
from reporting.load.slips import unmatched_texts
from reporting.load.syntax import minds_blanks


@dataclass
class Derivation:
    needs: Needs
    columns: dict[str, Values]  # Gains the derived columns.
    kinds: dict[str, Kind]

    def derive(self, *, whole: bool) -> None:
        """A row that cannot be worked out is blank. In the `whole` data, and not a batch, none at all is an error."""
        self._unmatched: list[Notice] = []
        self._blank_inputs: dict[str, np.ndarray] = {}
        for name, expression in self.needs.derive.items():
            with naming_expression(name):
                inputs = self._inputs(expression)
                self._unmatched += self._unmatched_in(expression) if whole else []
                result = evaluated(expression, inputs, blank_on_error=True)
                if whole and result.null_count == len(result):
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

    def verdicts(self, condition: str | None) -> tuple[np.ndarray, np.ndarray]:
        """The rows where a condition is true, and those where it is blank."""
        if not condition:
            return np.ones(self._rows, dtype=bool), np.zeros(self._rows, dtype=bool)
        with naming_expression(""):
            result = evaluated(condition, self._inputs(condition), as_condition=True)
        return result.fill_null(False).to_numpy(), result.is_null().to_numpy()

    def blank_columns(self, condition: str, rows: np.ndarray) -> tuple[str, ...]:
        """The condition's columns that are blank in any of these rows, the worst first."""
        counts = {name: np.count_nonzero(pd.isna(self.columns[fold(name)])[rows]) for name in columns_in(condition)}
        return tuple(sorted(filter(counts.__getitem__, counts), key=lambda name: -counts[name]))

    def check_filters(self, scope: str | None) -> None:
        with naming_expression(""):
            for condition in filter(None, (self.needs.where, scope)):
                self._unmatched += self._unmatched_in(condition)

    def _unmatched_in(self, expression: str) -> list[Notice]:
        is_own = expression not in self.needs.settled and expression in (self.needs.where, *self.needs.derive.values())
        return list(unmatched_texts(expression, self.columns, self.kinds, refuse_slips=is_own))

    def notices(self, kept: np.ndarray) -> list[Notice]:
        """SQL makes and fills blanks quietly: x / 0 is blank, and least(x, 60) is 60 where x is blank."""
        notices = list(self._unmatched)
        for name, blank_input in self._blank_inputs.items():
            if minds_blanks(self.needs.derive[name]):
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
