"""The methods, written from what was done."""

from reporting.assess.analysis import Analysis
from reporting.assess.averages import THINNED_ROWS
from reporting.config.names import MISSING, OTHER
from reporting.config.schema import Costs
from reporting.encode.learn import BLANKS_FOR_AN_EFFECT
from reporting.encode.predictors import Category, Number
from reporting.interpret import formats
from reporting.interpret.vocabulary import Vocabulary


def methods(analysis: Analysis, words: Vocabulary) -> dict[str, str]:
    sections = {
        "Rows": _rows(analysis, words),
        "Predictors": _predictors(analysis, words),
        "Estimation": _estimation(analysis),
        "Probabilities": _probabilities(analysis),
        "Performance": _performance(analysis),
    }
    return {heading: " ".join(sentences) for heading, sentences in sections.items() if sentences}


def optimism_note(analysis: Analysis, words: Vocabulary) -> str | None:
    chosen = [name for name in analysis.model.encoding.by_name if analysis.settings.predictors[name].bins == "auto"]
    if not chosen:
        return None
    return (
        f"The bins of {words.labels(chosen)} were chosen from the outcome, so their intervals, p-values and the "
        "development performance are optimistic."
    )


def _rows(analysis: Analysis, words: Vocabulary) -> list[str]:
    settings, rule = analysis.settings, analysis.study.rule
    validation = settings.validation
    event = (
        f"“{rule.column}” counts the events among “{rule.trials}”."
        if rule.trials
        else (
            f"A case has the event where “{rule.column}” is"
            f" {formats.listed([f'“{value}”' for value in rule.events], 10, 'or')}."
        )
    )
    sentences = [event, *(f"“{name}” was derived as {expression}." for name, expression in settings.derive.items())]
    if settings.where:
        sentences.append(f"Rows were kept where {settings.where}.")
    if settings.weights:
        sentences.append(f"“{settings.weights.column}” gave {settings.weights.kind} weights.")
    if validation.date:
        end = f" to {validation.end}" if validation.end else " onwards"
        sentences.append(f"Rows with “{validation.date}” from {validation.start}{end} were kept back for validation.")
    if validation.holdout:
        unit = "clusters" if settings.model.cluster else words.cases
        sentences.append(
            f"A random {validation.holdout:.0%} of {unit} was held out, stratified by outcome, with seed"
            f" {validation.seed}."
        )
    if len(analysis.performance) > 1:
        sentences.append("Levels, medians, knots and bins were learned on the development rows alone.")
    return sentences


def _predictors(analysis: Analysis, words: Vocabulary) -> list[str]:
    encoding, sentences = analysis.model.encoding, []
    for predictor in encoding.predictors:
        steps = [
            f"was held at or {side} {formats.amount(end)}"
            for side, end in zip(("above", "below"), predictor.cap, strict=True)
            if end is not None
        ]
        if isinstance(predictor, Number):
            steps += ["entered as its natural logarithm"] * predictor.log
            knots = formats.listed([formats.amount(knot) for knot in predictor.knots], 7)
            steps += [f"entered as Harrell's restricted cubic spline with knots at {knots}"] * bool(knots)
        if isinstance(predictor, Category):
            settings = analysis.settings.predictors[predictor.name]
            steps += [f"was cut at {formats.listed([formats.amount(edge) for edge in predictor.edges], 12)}"] * bool(
                predictor.edges
            )
            steps += [
                f"had {formats.listed(levels, 10)} grouped as “{group}”" for group, levels in settings.groups.items()
            ]
            steps += [f"had levels of under {formats.count(settings.pool)} cases pooled as {OTHER}"] * (
                OTHER in predictor.levels and bool(settings.pool)
            )
        sentences += [f"“{words.label(predictor.name)}” {formats.listed(steps, 20)}."] * bool(steps)
    if any(profile.cases[profile.names.index(MISSING)] for profile in analysis.profiles.values()):
        sentences.append(
            f"A predictor with {BLANKS_FOR_AN_EFFECT} or more blanks has an effect for them, and a blank number takes"
            " its median. Fewer blanks take the median or the most frequent level, with no effect."
        )
    if pairs := [" with ".join(map(words.label, pair)) for pair in encoding.interactions]:
        sentences.append(f"The model lets these interact: {formats.listed(pairs, 20)}.")
    if note := optimism_note(analysis, words):
        sentences.append(
            f"Automatic bins are monotone in the event rate and hold at least 5% of cases where they can. {note}"
        )
    return sentences


def _estimation(analysis: Analysis) -> list[str]:
    model, settings = analysis.model, analysis.settings
    method = "Firth's penalised likelihood" if model.method == "firth" else "maximum likelihood"
    sentences = [
        f"The model was fitted by {method}{', because the data are separated' * (model.separation is not None)}, and"
        " converged."
    ]
    if settings.model.cluster:
        clusters = formats.count(analysis.study.development.cluster_count)
        sentences.append(
            f"Standard errors are clustered by “{settings.model.cluster}” ({clusters} clusters): the sandwich times"
            " G/(G−1)."
        )
    elif model.robust:
        sentences.append("Standard errors are robust: the sandwich times n/(n−1).")
    profiled = [effect.interval_method == "profile" for effect in analysis.effects]
    level = f"{settings.model.confidence * 100:g}%"
    if any(profiled):
        which = "Odds ratios have" if all(profiled) else "Separated odds ratios have"
        widened = ", widened to the robust interval where that is wider" * model.robust
        sentences.append(
            f"{which} {level} profile-likelihood intervals and likelihood-ratio p-values{widened}. Other intervals are"
            " Wald's."
        )
    else:
        sentences.append(f"Intervals are Wald's, at {level}.")
    sentences.append(
        "Each predictor has a joint Wald test, with its interactions. No p-value is adjusted for the number of tests."
    )
    sentences.append("Strength is the standard deviation of what a predictor adds to the log-odds.")
    return sentences


def _probabilities(analysis: Analysis) -> list[str]:
    sentences = [
        "An effect's probabilities are averaged over the fitted rows with the predictor set to each value. For a"
        " straight line, the risk ratio and difference compare the values as observed with the values plus the step."
        " Intervals are by the delta method."
    ]
    if analysis.model.design.rows > THINNED_ROWS:
        sentences.append(f"Plotted curves average over {THINNED_ROWS:,} rows spaced evenly along the score.")
    if rate := analysis.settings.model.population_rate:
        sentences.append(
            f"The intercept was corrected to an event rate of {formats.percent(rate)}, which changes no odds ratio."
            " Averages and performance, counts of flags included, weight the cases to that rate."
        )
    return sentences


def _performance(analysis: Analysis) -> list[str]:
    threshold = analysis.settings.threshold
    origin = "is the development event rate" if threshold is None else "was set in the config"
    if isinstance(threshold, Costs):
        origin = (
            f"minimises the expected cost, at {formats.amount(threshold.false_positive_cost)} for a false flag and "
            f"{formats.amount(threshold.false_negative_cost)} for a missed event"
        )
    clustered = ", which take cases as independent" * bool(analysis.settings.model.cluster)
    sentences = [f"AUC intervals are DeLong's{clustered}. A case is flagged at or above the threshold, which {origin}."]
    if analysis.study.development.weights is not None:
        sentences.append("Performance figures are weighted, and the log-likelihood and AIC are pseudo-values.")
    elif not analysis.settings.model.population_rate:
        sentences.append("Hosmer-Lemeshow groups are deciles of the score.")
    return sentences
