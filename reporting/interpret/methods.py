"""The methods, written from what was done."""

import math
from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.checks.cross_validation import FOLDS
from reporting.assess.effects.averages import THINNED_ROWS, THINNED_ROWS_FOR_PAIRS
from reporting.config.schema import Costs, Predictor
from reporting.core.names import OTHER
from reporting.encode.bins import Bins
from reporting.encode.encoder import BLANKS_FOR_AN_EFFECT
from reporting.encode.encoding import AnyEncoder
from reporting.encode.levels import Levels
from reporting.encode.number import Number
from reporting.fit.fit import Fit
from reporting.interpret import formats
from reporting.interpret.fairness import fairness_methods
from reporting.interpret.supplied import supplied_methods
from reporting.interpret.vocabulary import Vocabulary

_TRENDS = {
    "rising": "has a rising trend",
    "falling": "has a falling trend",
    "peak": "has a peak",
    "valley": "has a valley",
}


def methods(analysis: Analysis, words: Vocabulary) -> dict[str, str]:
    sections = {
        "Rows": " ".join(_rows(analysis, words)),
        "Predictors": " ".join(_predictors(analysis, words)),
        "Estimation": " ".join(_estimation(analysis)),
        "Probabilities": " ".join(_probabilities(analysis)),
        "Performance": " ".join(_performance(analysis)),
        "Trend": " ".join(_trend(analysis)),
        "Fairness": " ".join(fairness_methods(analysis)),
    }
    return {heading: text for heading, text in sections.items() if text}


def optimism_note(analysis: Analysis, words: Vocabulary) -> str | None:
    if among := analysis.settings.model.chosen_among:
        return (
            f"The predictors and their shapes were chosen from {formats.counted(among, 'columns')} by how well they "
            "fit, so the odds ratios, their intervals and the development performance are optimistic."
        )
    searched = analysis.fit.encoding.searched
    bins = words.labels([one.name for one in searched if not isinstance(one, Levels)])
    groups = words.labels([one.name for one in searched if isinstance(one, Levels)])
    chosen = " and ".join(
        [*([f"the bins of {bins}"] if bins else []), *([f"the groups of {groups}"] if groups else [])]
    )
    if not chosen:
        return None
    return (
        f"{formats.capital(chosen)} were chosen from the outcome, so the gaps between them, and the development "
        "performance, are optimistic."
    )


def _trend(analysis: Analysis) -> Iterator[str]:
    if analysis.trend:
        yield (
            "It covers every sample of the main source. The rate has risen or fallen where the later half of the cases"
        )
        yield "differs from the earlier by a tenth, and beyond chance at the 1% level. Odds ratios are compared between"
        yield "spans by Cochran's test, with Bonferroni's adjustment."


def _rows(analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    settings = analysis.settings
    rule = analysis.study.rule
    validation = analysis.settings.validation
    if rule.trials:
        yield f"“{rule.column}” counts the events among “{rule.trials}”."
    else:
        values = formats.listed([f"“{value}”" for value in rule.events], 10, "or")
        others = formats.listed([f"“{value}”" for value in rule.others], 50, "or")
        yield f"A case has the event where “{rule.column}” is {values}, and does not where it is {others}."
    yield from (f"“{name}” was derived as {expression}." for name, expression in settings.derive.items())
    if settings.where:
        yield f"Rows were kept where {settings.where}."
    if settings.weights:
        yield f"“{settings.weights.column}” gave {settings.weights.kind} weights."
    if validation.date:
        end = f"to {validation.end}" if validation.end else "onwards"
        yield f"Rows with “{validation.date}” from {validation.start} {end} were kept back for validation."
    if validation.holdout:
        share = (
            f"{validation.holdout * 100:g}% of"
            f" {'clusters' if analysis.study.development.clusters is not None else words.cases}"
        )
        yield f"A random {share} was held out, stratified by outcome, with seed {validation.seed}."
    if len(analysis.study.samples) > 1 and not analysis.is_supplied:
        yield "Levels, medians, knots and bins were learned on the development rows alone."


def _predictors(analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    encoding = analysis.fit.encoding
    for predictor in encoding.predictors:
        if steps := list(_shaping(predictor, analysis.settings.predictors[predictor.name])):
            yield f"“{words.label(predictor.name)}” {formats.listed(steps, 20)}."
    if any(profile.blanks for profile in analysis.profiles.values()) and not analysis.is_supplied:
        yield f"A predictor with {BLANKS_FOR_AN_EFFECT} or more blanks has an effect for them."
        yield "A blank number takes its median, and a blank with no effect of its own takes the most frequent level."
    if pairs := [" with ".join(map(words.label, pair)) for pair in encoding.interactions]:
        yield f"The model lets these interact: {formats.listed(pairs, 20)}."
    if (
        any(isinstance(one, Bins) and one.trend for one in encoding.predictors)
        and not analysis.study.dataset.is_segment
    ):
        yield "Bins with a trend were merged until the fitted model, without any interactions, followed it."
    if any(options.bins == "auto" for options in analysis.settings.predictors.values()):
        yield "Automatic bins hold at least 5% of cases where they can."
    if note := optimism_note(analysis, words):
        yield note
    if encoding.searched:
        yield "The tests of automatic bins and groups allow for that search, and so do the intervals of any that are"
        yield "no clearer than noise."


def _shaping(predictor: AnyEncoder, options: Predictor) -> Iterator[str]:
    def amounts(values: tuple[float, ...]) -> str:
        return formats.listed([formats.amount(value) for value in values], 12)

    if isinstance(predictor, Levels):
        for group, levels in (options.named_groups or predictor.groups()).items():
            yield f"had {formats.listed(levels, 10)} grouped as “{group}”"
        if predictor.pooled_below:
            into = f"pooled as {OTHER}" if predictor.has_pool else "counted with the reference"
            yield f"had levels of under {formats.count(predictor.pooled_below)} cases {into}"
        return
    if predictor.codes:
        yield f"had {amounts(predictor.codes)} taken as {'a code' if len(predictor.codes) == 1 else 'codes'}"
    for side, end in zip(("above", "below"), predictor.cap, strict=True):
        if end is not None:
            yield f"was held at or {side} {formats.amount(end)}"
    if not isinstance(predictor, Number):
        yield f"was cut at {amounts(predictor.edges)}" if predictor.edges else "had no cut"
        if predictor.trend and predictor.edges:
            yield _TRENDS[predictor.trend]
        return
    if predictor.log:
        yield "entered as its natural logarithm"
    if predictor.knots:
        knots = tuple(map(math.exp, predictor.knots)) if predictor.log else predictor.knots
        yield f"entered as Harrell's restricted cubic spline with knots at {amounts(knots)}"


def _estimation(analysis: Analysis) -> Iterator[str]:
    fit = analysis.fit
    if not isinstance(fit, Fit):
        yield from supplied_methods(analysis)
        return
    options = analysis.settings.model
    method = {
        "ml": "maximum likelihood",
        "penalised": "maximum likelihood with a log-F(1,1) penalty on the separated coefficients alone",
        "firth": "Firth's penalised likelihood",
    }[fit.method]
    reason = ", and the data are separated" if fit.method == "firth" and fit.separation else ""
    yield f"The model was fitted by {method}. It converged{reason}."
    if options.cluster:
        clusters = formats.counted(analysis.study.development.cluster_count, "clusters")
        yield f"Standard errors are clustered by “{options.cluster}” ({clusters}): the sandwich times G/(G−1)."
    elif analysis.overdispersion:
        yield (
            "Standard errors are clustered by row, as the counts vary more than chance allows: the sandwich times"
            " G/(G−1)."
        )
    elif fit.robust:
        yield "Standard errors are robust: the sandwich times n/(n−1)."
    profiled = [effect.interval_method == "profile" for effect in analysis.effects]
    if any(profiled):
        which = "Odds ratios" if all(profiled) else "Separated odds ratios"
        widened = ", widened to the robust interval where that is wider" if fit.robust else ""
        yield f"{which} have profile-likelihood intervals and likelihood-ratio p-values{widened}."
    yield f"{'Other intervals' if any(profiled) else 'Intervals'} are Wald's. All are at {options.confidence * 100:g}%."
    yield "Each predictor has a joint Wald test, with its interactions. No p-value is adjusted for the number of tests,"
    yield "but a predictor counts as a driver on page one only if it is clear after Bonferroni's adjustment."
    if options.chosen_among:
        yield "That adjustment counts every column and shape that the search could have chosen."
    yield "Strength is the standard deviation of what a predictor adds to the log-odds."
    if options.chosen_among:
        yield "Predictors are ranked by the chi-square of their joint test, less its degrees of freedom."
    else:
        yield "Predictors are ranked by strength over the square root of their variance inflation."


def _probabilities(analysis: Analysis) -> Iterator[str]:
    yield "An effect's probabilities are averaged over the rows with the predictor set to each value."
    yield "For a straight line, the risk ratio and difference compare the values as observed with those plus the step."
    if not analysis.is_supplied:
        yield "Their intervals are by the delta method, or by Zou and Donner's where that would give impossible limits."
    if analysis.fit.design.rows > THINNED_ROWS:
        yield f"Plotted curves average over {THINNED_ROWS:,} rows spaced evenly along the score."
    if analysis.fit.encoding.interactions and analysis.fit.design.rows > THINNED_ROWS_FOR_PAIRS:
        yield f"Charts of interactions average over {THINNED_ROWS_FOR_PAIRS:,} rows spaced evenly along the score."
    if rate := analysis.settings.model.population_rate:
        corrected = "The refit's intercept" if analysis.is_supplied else "The intercept"
        yield f"{corrected} was corrected to an event rate of {formats.percent(rate)}, which changes no odds ratio."
        yield "Averages, event rates and performance, counts of flags included, weight the cases to that rate."
        if analysis.settings.validation.data:
            yield (
                "The separate validation sample is not weighted: it is taken to come from the population."
                if analysis.validation_tilt == 1
                else "The separate validation sample is taken to be oversampled too, and is weighted down."
            )


def _performance(analysis: Analysis) -> Iterator[str]:
    threshold = analysis.settings.threshold
    origin = (
        f"is the {analysis.sample_name('development')} event rate" if threshold is None else "was set in the config"
    )
    if analysis.settings.cutoff is not None:
        origin = "is the probability at the cutoff"
    if isinstance(threshold, Costs):
        origin = (
            f"minimises the expected cost, at {formats.amount(threshold.false_positive_cost)} for a false flag and "
            f"{formats.amount(threshold.false_negative_cost)} for a missed event"
        )
    if analysis.headline == "cross_validated":
        yield f"In cross-validation, each of {FOLDS} random folds was scored by a model fitted to the others."
        if analysis.settings.model.chosen_among and not analysis.may_be_seen:
            yield "The search for predictors was repeated each time."
        yield "Any automatic bins or groups were chosen afresh each time. The AUC compares cases within a fold,"
        yield "and its interval is widened for the overlap between the folds' models."
    if analysis.study.development.clusters is None:
        yield "AUC intervals are DeLong's, which take cases as independent."
    else:
        yield "AUC intervals are the wider of DeLong's and Obuchowski's, which allows for the clusters."
        yield "Tests of calibration and drift allow for them by Rao and Scott's correction."
    yield f"A case is flagged at or above the threshold, which {origin}."
    if analysis.study.development.weights is not None:
        yield "Performance figures are weighted, and the log-likelihood and AIC are pseudo-values."
    else:
        yield "Hosmer-Lemeshow groups are deciles of the score."
