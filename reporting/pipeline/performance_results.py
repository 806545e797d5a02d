"""An analysis's performance, as results.json has it."""

from reporting.assess.analysis import Analysis
from reporting.assess.checks.challengers import Challenge
from reporting.assess.interval import ChiSquare
from reporting.assess.scores.calibration import CalibrationGroup
from reporting.assess.scores.performance import Confusion, Performance
from reporting.interpret.summary import challenger_sentence
from reporting.pipeline.shared_results import interval
from reporting.results import performance as stored


def chi_square(test: ChiSquare) -> stored.ChiSquare:
    return stored.ChiSquare(chi2=test.chi2, df=test.df, p_value=test.p_value)


def calibration_group(own: CalibrationGroup) -> stored.CalibrationGroup:
    return stored.CalibrationGroup(rows=own.rows, predicted=own.predicted, observed=interval(own.observed))


def performance(own: Performance) -> stored.Performance:
    groups = list(map(calibration_group, own.calibration.groups))
    roc = own.roc
    histogram = own.histogram
    return stored.Performance(
        rows=own.rows,
        events=own.events,
        event_rate=own.event_rate,
        mean_probability=own.mean_probability,
        auc=interval(own.auc),
        auc_error=own.auc_error,
        gini=own.gini,
        ks=own.ks,
        brier=own.brier,
        log_loss=own.log_loss,
        hosmer_lemeshow=chi_square(own.calibration.hosmer_lemeshow),
        calibration=stored.Calibration(groups=groups, gap=own.calibration.gap, p_value=own.calibration.p_value),
        confusion=_confusion(own.confusion),
        cutoffs=list(map(_confusion, own.cutoffs)),
        roc=stored.Roc(flagged=roc.flagged, events=roc.events, others=roc.others, gap=roc.gap),
        histogram=stored.Histogram(edges=histogram.edges, events=histogram.events, others=histogram.others),
    )


def challenger(own: Challenge, analysis: Analysis) -> stored.Challenger:
    return stored.Challenger(
        name=own.name,
        verdict=own.verdict,
        dropped=own.dropped,
        added=own.added,
        parameters=own.parameters,
        aic=own.aic,
        sample=own.sample,
        auc=interval(own.auc),
        auc_difference=interval(own.auc_difference),
        delong_p_value=own.delong_p_value,
        likelihood_ratio=chi_square(own.likelihood_ratio) if own.likelihood_ratio else None,
        sentence=challenger_sentence(own, analysis),
    )


def _confusion(own: Confusion) -> stored.Confusion:
    return stored.Confusion(
        threshold=own.threshold,
        tp=own.tp,
        fp=own.fp,
        fn=own.fn,
        tn=own.tn,
        flagged=own.flagged,
        precision=own.precision,
        recall=own.recall,
        accuracy=own.accuracy,
        accuracy_flagging_nobody=own.accuracy_flagging_nobody,
        cost=own.cost,
    )
