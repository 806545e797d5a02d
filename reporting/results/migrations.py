"""Brings the values of an older results.json up to today's format."""

from reporting.core.migration import Migrations, Values, current_format
from reporting.core.names import MISSING


def _from_format_1(old: Values) -> Values:
    if old["kind"] == "monitor":
        return old | {"development": old["development"] | {"auc_sample": "development"}}
    summary = dict(old["summary"])
    sample = summary.pop("sample")
    headline = {
        "sample": sample,
        "auc": old["performance"][sample]["auc"],
        "drivers": [old["effects"][place]["predictor"] for place in summary["leading"]],
        "verdict": "",
    }
    coefficients = [one | {"digits": 6} for one in old["model"]["coefficients"]]
    return old | {
        "headline": headline,
        "summary": summary,
        "model": old["model"] | {"coefficients": coefficients, "inputs": []},
        "predictors": [_with_amounts_marked(predictor) for predictor in old["predictors"]],
        "performance": {name: _without_repeats(one) for name, one in old["performance"].items()},
        "challengers": [one | {"verdict": _verdict(one["auc_difference"])} for one in old["challengers"]],
    }


def _with_amounts_marked(predictor: Values) -> Values:
    return predictor | {"bands": [band | {"is_amount": band["name"] != MISSING} for band in predictor["bands"]]}


def _without_repeats(performance: Values) -> Values:
    """Format 1 gave the Hosmer-Lemeshow test twice."""
    calibration = {key: value for key, value in performance["calibration"].items() if key != "hosmer_lemeshow"}
    return performance | {"calibration": calibration}


def _verdict(difference: Values) -> str:
    return "better" if (difference["low"] or 0) > 0 else "worse" if (difference["high"] or 0) < 0 else "unclear"


MIGRATIONS: Migrations = {1: _from_format_1}
RESULTS_FORMAT = current_format(MIGRATIONS)
