"""The model as a whole, and term by term: tests, strength, collinearity and coefficients."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import xlogy

from reporting.assess.comparisons import Comparison, contrasts_of
from reporting.assess.interval import ChiSquare
from reporting.config.names import MISSING
from reporting.encode.encoding import Encoding, Term
from reporting.encode.predictors import Category
from reporting.fit.model import Estimate, Model
from reporting.fit.profile import likelihood_ratio
from reporting.load.sample import Sample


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


@dataclass(frozen=True)
class Coefficient:
    parts: tuple[tuple[str, str, str], ...]  # For each predictor: its name, the kind of column, and the level or knot.
    estimate: Estimate


@dataclass(frozen=True)
class OverallFit:
    log_likelihood: float
    null_log_likelihood: float
    parameters: int
    aic: float
    mcfadden_r2: float
    likelihood_ratio: ChiSquare | None  # Not valid with robust errors.
    wald: ChiSquare


def wald_test(model: Model, columns: np.ndarray) -> ChiSquare:
    columns = columns & model.is_kept
    values, covariance = model.coefficients[columns], model.covariance[np.ix_(columns, columns)]
    errors = np.sqrt(np.abs(np.diag(covariance))) + 1e-300
    solution, _, rank, _ = np.linalg.lstsq(covariance / errors / errors[:, None], values / errors, rcond=1e-12)
    # With fewer clusters than columns the covariance is singular, and there is no test.
    chi2 = float(values / errors @ solution) if 0 < rank == len(values) else np.nan
    return ChiSquare.of(chi2, len(values))


def overall_fit(model: Model, sample: Sample) -> OverallFit:
    rate, parameters, value = sample.event_rate, model.parameters, model.top.log_likelihood
    null = float(sample.case_count * (xlogy(rate, rate) + xlogy(1 - rate, 1 - rate)))
    ratio = None
    if not model.robust:
        chi2 = (
            likelihood_ratio(model.likelihood, model.top, np.eye(parameters)[1:])
            if model.likelihood.firth
            else max(2 * (value - null), 0)
        )
        ratio = ChiSquare.of(chi2, parameters - 1)
    wald = wald_test(model, np.arange(model.encoding.width) > 0)
    return OverallFit(value, null, parameters, model.aic, 1 - value / null, ratio, wald)


def _column_covariance(model: Model) -> np.ndarray:
    return model.gram / model.gram[0, 0] - np.outer(model.column_means, model.column_means)


def confounder(model: Model, comparison: Comparison) -> str:
    """The predictor whose omission would do most to reverse this effect."""
    encoding, covariance, name = model.encoding, _column_covariance(model), comparison.predictor
    own, contrast = encoding.columns_of(name) & model.is_kept, contrasts_of([comparison], encoding)[0]
    along = np.linalg.solve(covariance[np.ix_(own, own)], contrast[own])
    pull = along @ covariance[own] * model.coefficients * -np.sign(contrast @ model.coefficients)
    return max(
        (other for other in encoding.by_name if other != name), key=lambda other: pull[encoding.columns_of(other)].sum()
    )


def term_tests(model: Model) -> list[TermTest]:
    """A predictor is tested together with its interactions, so the test does not depend on any reference."""
    encoding, covariance, inflation = model.encoding, _column_covariance(model), _inflation(model)
    groups: list[tuple[tuple[str, ...], np.ndarray]] = [
        ((name,), encoding.columns_of(name)) for name in encoding.by_name
    ]
    groups += [(term.predictors, encoding.mask([term])) for term in encoding.terms if len(term.predictors) == 2]
    tests = []
    for names, columns in groups:
        test, part = wald_test(model, columns), model.coefficients[columns]
        strength = float(np.sqrt(max(part @ covariance[np.ix_(columns, columns)] @ part, 0)))
        vif, closest = inflation.get(names, (None, None))
        tests.append(TermTest(":".join(names), names, test.chi2, test.df, test.p_value, strength, vif, closest))
    return tests


def _inflation(model: Model) -> dict[tuple[str, ...], tuple[float, str | None]]:
    """Fox and Monette's generalised VIF among the main effects, to the power 1/df so that 5 means 5 for any term."""
    own = {name: model.encoding.columns_of(name, interactions=False) & model.is_kept for name in model.encoding.by_name}
    main = np.logical_or.reduce(list(own.values()))
    information = model.likelihood.expanded(model.top.information)
    centred = (information - np.outer(information[0], information[0]) / information[0, 0])[np.ix_(main, main)]
    inverse = np.linalg.inv(centred)
    spread = np.sqrt(np.abs(np.diag(inverse)))
    correlation = np.abs(inverse / spread / spread[:, None])
    owners = np.array(list(own))[np.array(list(own.values()))[:, main].argmax(axis=0)]
    found: dict[tuple[str, ...], tuple[float, str | None]] = {}
    for name in own:
        mine = owners == name
        log_gvif = sum(np.linalg.slogdet(matrix[np.ix_(mine, mine)])[1] for matrix in (centred, inverse))
        closest = None if mine.all() else str(owners[~mine][correlation[mine][:, ~mine].max(axis=0).argmax()])
        found[name,] = float(np.exp(log_gvif / mine.sum())), closest
    return found


def coefficients_of(model: Model) -> list[Coefficient]:
    """On the data's own scale, the intercept first."""
    names = [parts for term in model.encoding.terms for parts in _column_names(model.encoding, term)]
    rows = zip(names, model.encoding.to_data_scale(), strict=True)
    return [Coefficient(parts, model.wald(row)) for parts, row in rows if row[model.is_kept].any()]


def _column_names(encoding: Encoding, term: Term) -> list[tuple[tuple[str, str, str], ...]]:
    def own(name: str) -> list[tuple[str, str, str]]:
        predictor = encoding[name]
        if isinstance(predictor, Category):
            return [(name, "level", level) for level in predictor.contrasted]
        if term.is_blank_flag:
            return [(name, "level", MISSING)]
        return [
            (name, "log" if predictor.log else "value", ""),
            *((name, "spline", str(k)) for k in range(1, predictor.width)),
        ]

    return list(product(*map(own, term.predictors)))
