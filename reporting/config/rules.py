"""Rules that span several keys."""

from reporting.config.dated_sql import AS_OF
from reporting.config.schema import (
    AnySettings,
    Data,
    ModelSettings,
    MonitorSettings,
    Predictor,
    RecalibrationSettings,
    ReplaySettings,
    Score,
    Settings,
    Validation,
    is_instant,
)
from reporting.core.errors import Key, Problems
from reporting.core.names import fold, suggestion


def problems_across(settings: AnySettings, written: set[str], required: tuple[str, ...]) -> Problems:
    problems = Problems()
    for key in required:
        is_implied = key == "predictors" and isinstance(settings, ModelSettings) and settings.finds_predictors
        if not is_implied and not getattr(settings, key) and (key not in written or key in settings.model_fields_set):
            problems.add(f"`{key}` is required.")
    for place, data in settings.sources().items():
        _check_source(data, problems, *place)
    _check_derive(settings, problems)
    if settings.outcome and settings.outcome.trials and settings.outcome.event:
        problems.add("with `trials`, the outcome column counts events, so remove `event`.", "outcome", "event")
    if isinstance(settings, ModelSettings):
        _check_model(settings, problems)
    elif isinstance(settings, MonitorSettings):
        _check_monitor(settings, problems)
    else:
        _check_recalibration(settings, problems)
    return problems


def _check_model(settings: ModelSettings, problems: Problems) -> None:
    _check_names(settings, problems)
    _check_estimation(settings, problems)
    _check_validation(settings.validation, problems)
    _check_search(settings, problems)
    _check_supplied(settings, problems)
    if settings.threshold and settings.cutoff is not None:
        problems.add("`cutoff` and `threshold` both say which cases are declined. Remove one.", "scorecard", "cutoff")
    for name, predictor in settings.predictors.items():
        _check_predictor(name, predictor, problems, "predictors", name)
    for title, challenger in settings.challengers.items():
        if not challenger.drop and not challenger.add:
            problems.add(f"challenger '{title}' needs `drop` or `add`.", "challengers", title)
        for name, predictor in challenger.add.items():
            _check_predictor(name, predictor, problems, "challengers", title, "add", name)


def _check_source(data: Data, problems: Problems, *key: str) -> None:
    if bool(data.path) == bool(data.url):
        problems.add("`data` needs either `path` or `url`.", *key)
    elif data.url and not data.query:
        problems.add("`url` needs a `query`.", *key, "url")
    elif AS_OF.search(data.query or ""):
        problems.add("a query takes the report's date as :as_of, without quotes or braces.", *key, "query")


def _check_derive(settings: Settings, problems: Problems) -> None:
    for name, expression in settings.derive.items():
        if AS_OF.search(expression):
            problems.add(
                f"`derive` of '{name}' cannot use {{as_of}}: the stored model would keep this run's date for all "
                "later scoring. Use a date column of the data, or move the condition to `where`.",
                "derive",
                name,
            )


def _check_names(settings: ModelSettings, problems: Problems) -> None:
    known: set[str] = set()
    for name in settings.predictors:
        if fold(name) in known:
            problems.add(f"'{name}' is listed twice.", "predictors", name)
        if settings.outcome and fold(name) == fold(settings.outcome.column):
            problems.add(f"'{name}' is the outcome, so it cannot be a predictor.", "predictors", name)
        known.add(fold(name))
    uses: list[tuple[tuple[str, ...], Key]] = [
        *((pair, ("interactions", index)) for index, pair in enumerate(settings.interactions)),
        *((tuple(values), ("scenarios", title)) for title, values in settings.scenarios.items()),
        *((challenger.drop, ("challengers", title, "drop")) for title, challenger in settings.challengers.items()),
    ]
    for names, key in uses:
        for name in names:
            if settings.select and fold(name) not in known:
                problems.add(
                    f"'{name}' must be listed under `predictors`, or the search might leave it out.", *key, name
                )
            elif known and fold(name) not in known and not settings.is_supplied:
                problems.add(
                    f"'{name}' is not one of the predictors. {suggestion(name, settings.predictors)}", *key, name
                )
    pairs = [frozenset(map(fold, pair)) for pair in settings.interactions]
    for index, pair in enumerate(pairs):
        if len(pair) == 1:
            problems.add("a predictor cannot interact with itself. For a curve, use `spline`.", "interactions", index)
        elif pair in pairs[:index]:
            problems.add("this interaction is listed twice.", "interactions", index)


def _check_predictor(name: str, predictor: Predictor, problems: Problems, *key: str) -> None:
    numeric = predictor.number_keys or (["type: numeric"] if predictor.type == "numeric" else [])
    categorical = predictor.category_keys or (["type: categorical"] if predictor.type == "categorical" else [])
    if numeric and categorical and not (predictor.bins and not predictor.category_keys):
        problems.add(f"'{name}' has `{numeric[0]}`, for numbers, and `{categorical[0]}`, for categories.", *key)
    clashes = [("bins", other) for other in ("spline", "transform", "per", "at")] + [
        ("transform", "per"),
        ("spline", "per"),
    ]
    for first, second in clashes:
        if getattr(predictor, first) and getattr(predictor, second):
            problems.add(f"'{name}' cannot have both `{first}` and `{second}`.", *key, second)
    if predictor.trend and not predictor.bins:
        problems.add(f"`trend` is for bins, so give '{name}' `bins: auto`.", *key, "trend")
    if predictor.compare and (not (predictor.spline or predictor.knots) or len(set(predictor.compare)) == 1):
        problems.add("`compare` needs `spline`, and two different values.", *key, "compare")
    if predictor.transform and min((*predictor.at, *(predictor.compare or ())), default=1) <= 0:
        problems.add(f"'{name}' is logged, so `at` and `compare` must be above zero.", *key)
    members = [fold(level) for levels in predictor.named_groups.values() for level in levels]
    if len(members) != len(set(members)):
        problems.add(f"a level of '{name}' is listed twice in `groups`.", *key, "groups")


def _check_search(settings: ModelSettings, problems: Problems) -> None:
    select = settings.select
    if select is None:
        return
    excluded = set(map(fold, select.exclude))
    for name in (name for name in settings.predictors if fold(name) in excluded):
        problems.add(f"'{name}' is under both `predictors` and `exclude`.", "select", "exclude")
    if len(settings.predictors) > select.most:
        problems.add(f"`predictors` lists more than `most`, which is {select.most}.", "select", "most")
    if settings.missing == "drop" or any(one.missing == "drop" for one in select.among.values()):
        problems.add(
            "a search compares columns on the same rows, so it cannot drop blanks. Set `missing: keep`, and put "
            "`missing: drop` on a predictor listed under `predictors`.",
            "missing",
        )
    for name, predictor in select.among.items():
        _check_predictor(name, predictor, problems, "select", "from", name)


def _check_supplied(settings: ModelSettings, problems: Problems) -> None:
    if not settings.is_supplied:
        if settings.model.coding:
            problems.add("`coding` is for a supplied model, with `coefficients`.", "model", "coding")
        for name, predictor in settings.predictors.items():
            for key in (key for key in ("fill", "knots") if getattr(predictor, key)):
                problems.add(f"`{key}` is for a supplied model, with `coefficients`.", "predictors", name, key)
        return
    for key in (key for key in ("select", "challengers") if getattr(settings, key)):
        problems.add(f"a supplied model is not fitted, so remove `{key}`.", key)
    if settings.segment_by:
        problems.add("to judge a supplied model in each segment, give `segment_by` to its monitor.", "segment_by")
    for name, predictor in settings.predictors.items():
        for key in ("trend", "pool", *(key for key in ("bins", "groups") if getattr(predictor, key) == "auto")):
            if getattr(predictor, key):
                message = f"the data cannot shape a supplied model, so list what `{key}` would choose, or remove it."
                problems.add(message, "predictors", name, key)
        if (predictor.spline or predictor.knots) and len(predictor.knots) < 3:
            problems.add(f"a supplied spline needs its own 3 to 7 `knots` under '{name}'.", "predictors", name)


def _check_estimation(settings: ModelSettings, problems: Problems) -> None:
    if settings.model.intervals == "profile" and settings.robust:
        message = (
            "profile intervals cannot allow for robust errors, clusters or sampling weights. Use `intervals: wald`."
        )
        problems.add(message, "model", "intervals")


def _check_validation(validation: Validation, problems: Problems) -> None:
    if bool(validation.date) != bool(validation.start) or (validation.end and not validation.start):
        problems.add("an out-of-time sample needs both `date` and `from`.", "validation")
    if validation.start and validation.end and validation.end < validation.start:
        problems.add("`to` is earlier than `from`.", "validation", "to")
    if validation.date and validation.data:
        problems.add("`validation` takes `date` or `data`, not both.", "validation")


def _check_replay(settings: ReplaySettings, problems: Problems) -> None:
    window = settings.watch.window
    if window and not is_instant(window) and not settings.watch.period:
        problems.add(
            "`window` needs `period: {date: COLUMN}`, to tell each case's age. If every outcome is complete, write"
            " `window: 0 days`.",
            settings.section,
            "window",
        )
    if settings.period and settings.period != settings.watch.period:
        problems.add(f"`period` is also given under `{settings.section}`, and the two differ. Remove one.", "period")
    if settings.weights and settings.watch.unweighted:
        problems.add("`unweighted` says that there are no `weights`. Remove one.", settings.section, "unweighted")


def _check_monitor(settings: MonitorSettings, problems: Problems) -> None:
    monitor = settings.watch
    _check_replay(settings, problems)
    if monitor.limits.jeffreys[0] < monitor.limits.jeffreys[1]:
        problems.add("`jeffreys` is amber then red, so the larger p-value comes first.", "monitor", "limits")
    if bool(monitor.model) == bool(monitor.score):
        problems.add("`monitor` needs either `model` or `score`.", "monitor")
    elif monitor.score:
        _check_score(settings, monitor.score, problems)
    else:
        for key in (key for key, given in (("predictors", monitor.predictors), ("grades", settings.grades)) if given):
            problems.add(f"a monitor tests the stored model as it is, so remove `{key}`.", key)
    for name, predictor in monitor.predictors.items():
        _check_predictor(name, predictor, problems, "monitor", "predictors", name)
        if "auto" in (predictor.bins, predictor.groups):
            problems.add(f"'{name}' is only watched, so it cannot have `auto`.", "monitor", "predictors", name)


def _check_score(settings: MonitorSettings, score: Score, problems: Problems) -> None:
    if settings.monitor.sha256:
        problems.add("`sha256` pins a `model`, and a score has none.", "monitor", "sha256")
    if settings.grades and score.higher:
        problems.add("`grades` are bounds on probabilities. For points, name a column as `monitor.grade`.", "grades")
    if settings.fairness and score.cutoff is None:
        problems.add("`fairness` compares who is accepted, so give the `score` its `cutoff`.", "fairness")
    if score.cutoff is not None and not score.higher and not 0 < score.cutoff < 1:
        message = "the `cutoff` of probabilities must be between 0 and 1. For points, set `higher`."
        problems.add(message, "monitor", "score", "cutoff")


def _check_recalibration(settings: RecalibrationSettings, problems: Problems) -> None:
    own = settings.recalibrate
    _check_replay(settings, problems)
    _check_validation(settings.validation, problems)
    if not own.model:
        problems.add("`recalibrate.model` is required.", "recalibrate")
    if own.rate and own.method == "slope":
        problems.add("`rate` moves only the intercept, so remove `method`.", "recalibrate", "method")
    if settings.validation.data:
        problems.add("a recalibration is judged on a `holdout`, or by `date` and `from`.", "validation", "data")
    for key in (key for key in ("segment_by", "fairness", "amount") if getattr(settings, key)):
        problems.add(f"a recalibration takes no `{key}`. Give it to a monitor of the new model.", key)
