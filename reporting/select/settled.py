"""A predictor whose shape the config has settled."""

import numpy as np
import pandas as pd

from reporting.config.schema import Predictor
from reporting.core.names import OTHER
from reporting.encode.binning import CUTS_TO_TRY
from reporting.encode.distribution import Distribution
from reporting.encode.encoder import Stepped
from reporting.encode.encoding import AnyEncoder
from reporting.encode.values import is_recorded
from reporting.load.sample import Sample
from reporting.select.gains import Gains, Rules
from reporting.select.pieces import Pieces, Proposal, Shape, whitened


class SettledPieces(Pieces):
    """Its bands, each standing at the mean of the predictor's real columns."""

    def __init__(self, predictor: AnyEncoder, options: Predictor, sample: Sample, *, is_kept: bool) -> None:
        super().__init__(predictor.name, options, is_kept)
        self.predictor = predictor
        column = sample.column(self.name)
        self._edges: list[float] = []
        if not isinstance(predictor, Stepped):
            self._edges = (
                Distribution.of(predictor.amounts(column), sample.frequencies).round_cuts(CUTS_TO_TRY).tolist()
            )
        bands = predictor.banded(column, self._edges)[0]
        self.count = len(bands)
        self._count_rows(column, sample.cases)
        self.ordered = sum(
            is_recorded(band) and band != OTHER for band in np.array(bands, dtype=object)[self.cases > 0]
        )

        def means(columns: np.ndarray) -> np.ndarray:
            sums = [np.bincount(self.codes, one * sample.cases, self.count) for one in columns]
            return np.reshape(sums, (len(columns), self.count)).T / np.maximum(self.cases, 1e-300)[:, None]

        self._shape = Shape(
            {},
            whitened(means(predictor.factor(column).columns()), self.cases),
            markers=means(predictor.marked(column).columns()),
            levels=np.arange(self.count) if isinstance(predictor, Stepped) else None,
            comparisons=len(predictor.compared(options.compare)),
            typical_values=len(predictor.typical_values(options.at)),
        )

    def codes_of(self, column: pd.Series) -> np.ndarray:
        return self.predictor.banded(column, self._edges)[1]

    @property
    def plainest_shape(self) -> Shape:
        return self._shape

    def proposals(self, gains: Gains, outcomes: np.ndarray, rules: Rules) -> list[Proposal]:
        gain = gains.of(self._shape.all_columns).together(slice(None))[0]
        return [
            Proposal(
                self._shape, gain - self._shape.cost(rules) - rules.column_cost * self._shape.width * (gains.copies - 1)
            )
        ]
