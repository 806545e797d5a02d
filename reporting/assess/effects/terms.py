"""The model as a whole, and term by term: tests, strength, collinearity and coefficients."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import linalg
from scipy.special import xlogy

from reporting.assess.effects.comparisons import Comparison, contrasts_of
from reporting.assess.effects.search import p_after_search, searched_steps
from reporting.assess.interval import ChiSquare
from reporting.encode.bins import Bins
from reporting.encode.encoding import AnyEncoder, Encoding, Term
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.encode.values import Level, is_recorded
from reporting.fit.applied import Applied, Estimate
from reporting.fit.fit import Fit
from reporting.fit.profile import likelihood_ratio
from reporting.load.sample import Sample

_ROUNDING = 1e-5  # The most that printing the coefficients may move any log-odds.


@dataclass(frozen=True)
class TermTest:
    term: str
    predictors: tuple[str, ...]
    chi2: float
    df: int
    p_value: float
    strength: float  # The standard deviation of what the predictor adds to the log-odds.
    vif: float | None
    closest: str | None  # The predictor that it overlaps most.
    prominence: float  # What predictors are ranked by.


@dataclass(frozen=True)
class Coefficient:
    parts: tuple[tuple[str, Level | int], ...]  # For each predictor: its name, and what its column stands for.
    estimate: Estimate
    largest: float  # Of what it multiplies, which tells how many digits it needs.

    def digits_among(self, terms: int) -> int:
        """A year and its interactions are large and nearly cancel, so their coefficients need many."""
        size = max(abs(self.estimate.value) * self.largest, 1e-300)
        # Rounding errs by up to 5 in the next digit, and log10(5) is 0.7.
        return min(max(math.ceil(math.log10(size * terms / _ROUNDING) + 0.7), 4), 17)


@dataclass(frozen=True)
class OverallFit:
    log_likelihood: float
    null_log_likelihood: float
    parameters: int
    aic: float
    mcfadden_r2: float
    likelihood_ratio: ChiSquare | None  # Not valid with robust errors.
    wald: ChiSquare


def wald_test(fit: Applied, columns: np.ndarray) -> ChiSquare:
    columns = columns & fit.is_kept
    return _wald(fit.coefficients[columns], fit.covariance[np.ix_(columns, columns)])


def joint_test(fit: Applied, contrasts: np.ndarray) -> ChiSquare:
    contrasts = contrasts[contrasts[:, fit.is_kept].any(axis=1)]
    return _wald(contrasts @ fit.coefficients, contrasts @ fit.covariance @ contrasts.T)


def overall_wald_test(fit: Applied) -> ChiSquare:
    return wald_test(fit, np.arange(fit.encoding.width) > 0)


def _wald(values: np.ndarray, covariance: np.ndarray) -> ChiSquare:
    if not len(values) or np.isnan(covariance).any():
        return ChiSquare.of(np.nan, len(values))
    errors = np.sqrt(np.abs(np.diag(covariance))) + 1e-300
    root, order, rank, _ = linalg.lapack.dpstrf(covariance / errors / errors[:, None], tol=1e-12, lower=True)
    if rank < len(values):  # With fewer clusters than columns the covariance is singular, and there is no test.
        return ChiSquare.of(np.nan, len(values))
    whitened = linalg.solve_triangular(root, (values / errors)[order - 1], lower=True)
    return ChiSquare.of(float(whitened @ whitened), len(values))


def overall_fit(fit: Fit, sample: Sample) -> OverallFit:
    rate = sample.event_rate
    parameters = fit.parameters
    value = fit.top.log_likelihood
    null = float(sample.case_count * (xlogy(rate, rate) + xlogy(1 - rate, 1 - rate)))
    ratio = None
    if not fit.robust:
        chi2 = (
            likelihood_ratio(fit.likelihood, fit.top, np.eye(parameters)[1:])
            if fit.likelihood.firth
            else max(2 * (value - null), 0)
        )
        ratio = ChiSquare.of(chi2, parameters - 1)
    return OverallFit(value, null, parameters, fit.aic, 1 - value / null, ratio, overall_wald_test(fit))


def _column_covariance(fit: Applied) -> np.ndarray:
    return fit.gram / fit.gram[0, 0] - np.outer(fit.column_means, fit.column_means)


def confounder(fit: Applied, comparison: Comparison) -> str:
    """The predictor whose omission would do most to reverse this effect."""
    encoding = fit.encoding
    covariance = _column_covariance(fit)
    name = comparison.predictor
    own = encoding.columns_of(name) & fit.is_kept
    contrast = contrasts_of([comparison], encoding)[0]
    along = np.linalg.solve(covariance[np.ix_(own, own)], contrast[own])
    pull = along @ covariance[own] * fit.coefficients * -np.sign(contrast @ fit.coefficients)
    return max(
        (other for other in encoding.by_name if other != name), key=lambda other: pull[encoding.columns_of(other)].sum()
    )


def term_tests(fit: Applied) -> list[TermTest]:
    """A predictor is tested together with its interactions, so the test does not depend on any reference."""
    encoding = fit.encoding
    covariance = _column_covariance(fit)
    inflation = _inflation(fit) if isinstance(fit, Fit) else {}
    groups: list[tuple[tuple[str, ...], np.ndarray]] = [
        ((name,), encoding.columns_of(name)) for name in encoding.by_name
    ]
    groups += [(term.predictors, encoding.mask([term])) for term in encoding.terms if len(term.predictors) == 2]
    searched: dict[tuple[str, ...], Bins | Levels] = {(one.name,): one for one in encoding.searched}
    tests = []
    for names, columns in groups:
        test = wald_test(fit, columns)
        part = fit.coefficients[columns]
        strength = float(np.sqrt(max(part @ covariance[np.ix_(columns, columns)] @ part, 0)))
        vif, closest = inflation.get(names, (None, None))
        p_value = test.p_value
        if shaped := searched.get(names):
            p_value = p_after_search(test.chi2, shaped, max(test.df - len(searched_steps(shaped)) + 1, 0))
        # Two near-copies can have large effects that only cancel each other.
        prominence = strength / math.sqrt(max(vif or 1, 1))
        if fit.options.chosen_among and math.isfinite(test.chi2):
            # So can the small bands and interactions that a search finds, and variance inflation does not show that.
            prominence = test.chi2 - test.df
        tests.append(TermTest(":".join(names), names, test.chi2, test.df, p_value, strength, vif, closest, prominence))
    return tests


def _inflation(fit: Fit) -> dict[tuple[str, ...], tuple[float, str | None]]:
    """Fox and Monette's generalised VIF among the main effects, to the power 1/df so that 5 means 5 for any term."""
    own = {name: fit.encoding.columns_of(name, interactions=False) & fit.is_kept for name in fit.encoding.by_name}
    main = np.logical_or.reduce(list(own.values()))
    # Under separation most rows carry almost no information, and what overlap the rest show is an accident.
    information = fit.likelihood.expanded(fit.top.information) if fit.separation is None else fit.gram
    centred = (information - np.outer(information[0], information[0]) / information[0, 0])[np.ix_(main, main)]
    inverse = np.linalg.inv(centred)
    spread = np.sqrt(np.abs(np.diag(inverse)))
    correlation = np.abs(inverse / spread / spread[:, None])
    owners = np.array(list(own))[np.array(list(own.values()))[:, main].argmax(axis=0)]
    found: dict[tuple[str, ...], tuple[float, str | None]] = {}
    for name in own:
        mine = owners == name
        # Blanks and codes often come together in many columns, which says nothing about the values' own overlap.
        values = fit.encoding.mask([fit.encoding.main_term(name)])
        if isinstance(predictor := fit.encoding[name], Bins):
            values[values] = [is_recorded(level) for level in predictor.columns]
        values = values[main]
        values = values if values.any() else mine
        log_gvif = sum(np.linalg.slogdet(matrix[np.ix_(values, values)])[1] for matrix in (centred, inverse))
        closest = None if mine.all() else str(owners[~mine][correlation[values][:, ~mine].max(axis=0).argmax()])
        found[name,] = float(np.exp(log_gvif / values.sum())), closest
    return found


def coefficients_of(fit: Applied) -> list[Coefficient]:
    """On the data's own scale, the intercept first."""
    encoding = fit.encoding
    names = [parts for term in encoding.terms for parts in _column_names(encoding, term)]
    rows = zip(names, encoding.to_data_scale(), strict=True)
    return [
        Coefficient(parts, fit.wald(row), math.prod(_largest(encoding[name], column) for name, column in parts))
        for parts, row in rows
        if row[fit.is_kept].any()
    ]


def _column_names(encoding: Encoding, term: Term) -> list[tuple[tuple[str, Level | int], ...]]:
    def own(name: str) -> list[tuple[str, Level | int]]:
        return [(name, column) for column in (encoding[name].markers if term.is_marker else encoding[name].columns)]

    return list(product(*map(own, term.predictors)))


def _largest(predictor: AnyEncoder, column: Level | int) -> float:
    if not (isinstance(predictor, Number) and isinstance(column, int)):
        return 1.0
    return float(np.abs(predictor.basis(predictor.transformed(np.array(predictor.span)))[column]).max())
