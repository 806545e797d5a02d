"""Which rows of a batch cannot be scored, and what each row's note says."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.core.names import fold
from reporting.encode.encoder import Stepped
from reporting.interpret import reasons as wording
from reporting.interpret.vocabulary import Vocabulary
from reporting.load.dataset import OUT_OF_SCOPE
from reporting.model.stored import StoredModel


class Remarks:
    def __init__(self, model: StoredModel, frame: pd.DataFrame, not_cases: np.ndarray, *, averages: bool) -> None:
        self.averages = averages  # Whether what development never saw is scored all the same.
        self.words = Vocabulary(**dict(model.words))
        self.never_seen: dict[str, np.ndarray] = {}
        self._not_cases = not_cases
        self._all_blank = np.full(len(frame), not model.saw_all_blank)
        self._stops: dict[str, np.ndarray] = {}
        self._others = {wording.OUT_OF_SCOPE: frame[OUT_OF_SCOPE].to_numpy()}
        for name in model.encoding.by_name:
            self._look_at(model, name, frame[fold(name)])
        self.unscored = np.logical_or.reduce([not_cases, self._all_blank, *self._stops.values()])

    def notes(self) -> pa.Array:
        """A row that is not a case, or is all blank, says only that."""
        notes = {text: rows & ~self._all_blank for text, rows in (self._stops | self._others).items()}
        notes[wording.ALL_BLANK] = self._all_blank
        notes = {text: rows & ~self._not_cases for text, rows in notes.items()} | {wording.NOT_A_CASE: self._not_cases}
        parts = [pc.if_else(rows, f"; {text}", "") for text, rows in notes.items() if rows.any()]
        if not parts:
            return pa.nulls(len(self.unscored), pa.string())
        joined = pc.utf8_slice_codeunits(pc.binary_join_element_wise(*parts, ""), 2)
        return pc.if_else(pc.equal(joined, ""), None, joined)

    def _look_at(self, model: StoredModel, name: str, column: pd.Series) -> None:
        predictor = model.encoding[name]
        blank = column.isna().to_numpy()
        is_dropped = name in model.drops_blanks
        new_blank = blank & (not is_dropped and not predictor.saw_blanks)
        new_value = predictor.is_new(column)
        self.never_seen[name] = new_blank | new_value
        self._all_blank &= blank
        stops = {"dropped": blank & is_dropped}
        is_notable = (
            predictor.saw_blanks and not is_dropped and not (isinstance(predictor, Stepped) and predictor.is_a_tick)
        )
        others = {"blank": blank & is_notable} | predictor.outside_development(column)
        if self.averages:
            others = {"average blank": new_blank, "average value": new_value} | others
        else:
            stops |= {"new blank": new_blank, "new value": new_value}
        self._stops |= {wording.note(kind, name, self.words): rows for kind, rows in stops.items()}
        self._others |= {wording.note(kind, name, self.words): rows for kind, rows in others.items()}
