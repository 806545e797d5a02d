"""The methods, written from what was done."""

from collections.abc import Iterator

from reporting.assess.analysis import Analysis
from reporting.assess.averages import THINNED_ROWS
from reporting.config.names import MISSING, OTHER
from reporting.config.schema import Costs, Predictor
from reporting.encode.predictors import BLANKS_FOR_AN_EFFECT, Encoder, Number
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary


def methods(analysis: Analysis, words: Vocabulary) -> dict[str, str]:
    sections = {
        "Rows": " ".join(_rows(analysis, words)),
        "Predictors": " ".join(_predictors(analysis, words)),
        "Estimation": " ".join(_estimation(analysis)),
        "Probabilities": " ".join(_probabilities(analysis)),
        "Performance": " ".join(_performance(analysis)),
    }
    return {heading: text for heading, text in sections.items() if text}


def optimism_note(analysis: Analysis, words: Vocabulary) -> str | None:
    chosen = [name for name in analysis.model.encoding.by_name if analysis.settings.predictors[name].bins == "auto"]
    if not chosen:
        return None
    return (
        f"The bins of {words.labels(chosen)} were chosen from the outcome, so their intervals, p-values and the "
        "development performance are optimistic."
    )


def _rows(analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    settings, rule, validation = analysis.settings, analysis.study.rule, analysis.settings.validation
    if rule.trials:
        yield f"“{rule.column}” counts the events among “{rule.trials}”."
    else:
        values = formats.listed([f"“{value}”" for value in rule.events], 10, "or")
        yield f"A case has the event where “{rule.column}” is {values}."
    yield from (f"“{name}” was derived as {expression}." for name, expression in settings.derive.items())
    if settings.where:
        yield f"Rows were kept where {settings.where}."
    if settings.weights:
        yield f"“{settings.weights.column}” gave {settings.weights.kind} weights."
    if validation.date:
        end = f"to {validation.end}" if validation.end else "onwards"
        yield f"Rows with “{validation.date}” from {validation.start} {end} were kept back for validation."
    if validation.holdout:
        share = f"{validation.holdout * 100:g}% of {'clusters' if settings.model.cluster else words.cases}"
        yield f"A random {share} was held out, stratified by outcome, with seed {validation.seed}."
    if len(analysis.performance) > 1:
        yield "Levels, medians, knots and bins were learned on the development rows alone."


def _predictors(analysis: Analysis, words: Vocabulary) -> Iterator[str]:
    encoding = analysis.model.encoding
    for predictor in encoding.predictors:
        if steps := list(_shaping(predictor, analysis.settings.predictors[predictor.name])):
            yield f"“{words.label(predictor.name)}” {formats.listed(steps, 20)}."
    if any(profile.cases[profile.names.index(MISSING)] for profile in analysis.profiles.values()):
        yield f"A predictor with {BLANKS_FOR_AN_EFFECT} or more blanks has an effect for them."
        yield "A blank number takes its median, and a blank with no effect of its own takes the most frequent level."
    if pairs := [" with ".join(map(words.label, pair)) for pair in encoding.interactions]:
        yield f"The model lets these interact: {formats.listed(pairs, 20)}."
    if note := optimism_note(analysis, words):
        yield f"Automatic bins are monotone in the event rate and hold at least 5% of cases where they can. {note}"


def _shaping(predictor: Encoder, settings: Predictor) -> Iterator[str]:
    def amounts(values: tuple[float, ...]) -> str:
        return formats.listed([formats.amount(value) for value in values], 12)

    for side, end in zip(("above", "below"), predictor.cap, strict=True):
        if end is not None:
            yield f"was held at or {side} {formats.amount(end)}"
    if isinstance(predictor, Number):
        if predictor.log:
            yield "entered as its natural logarithm"
        if predictor.knots:
            yield f"entered as Harrell's restricted cubic spline with knots at {amounts(predictor.knots)}"
        return
    if predictor.edges:
        yield f"was cut at {amounts(predictor.edges)}"
    yield from (f"had {formats.listed(levels, 10)} grouped as “{group}”" for group, levels in settings.groups.items())
    if settings.pool and OTHER in predictor.levels:
        yield f"had levels of under {formats.count(settings.pool)} cases pooled as {OTHER}"


def _estimation(analysis: Analysis) -> Iterator[str]:
    model, options = analysis.model, analysis.settings.model
    method = "Firth's penalised likelihood" if model.method == "firth" else "maximum likelihood"
    reason = "" if model.separation is None else ", because the data are separated"
    yield f"The model was fitted by {method}{reason}, and converged."
    if options.cluster:
        clusters = formats.counted(analysis.study.development.cluster_count, "clusters")
        yield f"Standard errors are clustered by “{options.cluster}” ({clusters}): the sandwich times G/(G−1)."
    elif model.robust:
        yield "Standard errors are robust: the sandwich times n/(n−1)."
    profiled = [effect.interval_method == "profile" for effect in analysis.effects]
    if any(profiled):
        which = "Odds ratios" if all(profiled) else "Separated odds ratios"
        widened = ", widened to the robust interval where that is wider" if model.robust else ""
        yield f"{which} have profile-likelihood intervals and likelihood-ratio p-values{widened}."
    yield f"{'Other intervals' if any(profiled) else 'Intervals'} are Wald's. All are at {options.confidence * 100:g}%."
    yield "Each predictor has a joint Wald test, with its interactions. No p-value is adjusted for the number of tests."
    yield "Strength is the standard deviation of what a predictor adds to the log-odds."


def _probabilities(analysis: Analysis) -> Iterator[str]:
    yield "An effect's probabilities are averaged over the fitted rows with the predictor set to each value."
    yield "For a straight line, the risk ratio and difference compare the values as observed with those plus the step."
    yield "Their intervals are by the delta method."
    if analysis.model.design.rows > THINNED_ROWS:
        yield f"Plotted curves average over {THINNED_ROWS:,} rows spaced evenly along the score."
    if rate := analysis.settings.model.population_rate:
        yield f"The intercept was corrected to an event rate of {formats.percent(rate)}, which changes no odds ratio."
        yield "Averages, event rates and performance, counts of flags included, weight the cases to that rate."
        if analysis.settings.validation.data:
            yield "The separate validation sample is not weighted: it is taken to come from the population."


def _performance(analysis: Analysis) -> Iterator[str]:
    threshold = analysis.settings.threshold
    origin = "is the development event rate" if threshold is None else "was set in the config"
    if isinstance(threshold, Costs):
        origin = (
            f"minimises the expected cost, at {formats.amount(threshold.false_positive_cost)} for a false flag and "
            f"{formats.amount(threshold.false_negative_cost)} for a missed event"
        )
    yield "AUC intervals are DeLong's, which take cases as independent."
    yield f"A case is flagged at or above the threshold, which {origin}."
    if analysis.study.development.weights is not None:
        yield "Performance figures are weighted, and the log-likelihood and AIC are pseudo-values."
    else:
        yield "Hosmer-Lemeshow groups are deciles of the score."
