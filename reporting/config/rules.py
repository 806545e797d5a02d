"""Rules that span several keys."""

from reporting.config.dated_sql import AS_OF
from reporting.config.schema import AnySettings, Data, ModelSettings, Monitor, MonitorSettings, Predictor, Settings
from reporting.core.errors import Key, Problems
from reporting.core.names import fold, suggestion


def problems_across(settings: AnySettings, written: set[str], required: tuple[str, ...]) -> Problems:
    problems = Problems()
    for key in required:
        is_searched_for = key == "predictors" and isinstance(settings, ModelSettings) and settings.select
        if (
            not is_searched_for
            and not getattr(settings, key)
            and (key not in written or key in settings.model_fields_set)
        ):
            problems.add(f"`{key}` is required.")
    for place, data in settings.sources().items():
        _check_source(data, problems, *place)
    _check_derive(settings, problems)
    if settings.outcome and settings.outcome.trials and settings.outcome.event:
        problems.add("with `trials`, the outcome column counts events, so remove `event`.", "outcome", "event")
    if isinstance(settings, MonitorSettings):
        _check_monitor(settings.monitor, problems)
    else:
        _check_model(settings, problems)
    return problems


def _check_model(settings: ModelSettings, problems: Problems) -> None:
    _check_names(settings, problems)
    _check_estimation(settings, problems)
    _check_validation(settings, problems)
    _check_search(settings, problems)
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
            elif known and fold(name) not in known:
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
    if predictor.compare and (not predictor.spline or len(set(predictor.compare)) == 1):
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


def _check_estimation(settings: ModelSettings, problems: Problems) -> None:
    if settings.model.intervals == "profile" and settings.robust:
        message = (
            "profile intervals cannot allow for robust errors, clusters or sampling weights. Use `intervals: wald`."
        )
        problems.add(message, "model", "intervals")


def _check_validation(settings: ModelSettings, problems: Problems) -> None:
    validation = settings.validation
    if bool(validation.date) != bool(validation.start) or (validation.end and not validation.start):
        problems.add("an out-of-time sample needs both `date` and `from`.", "validation")
    if validation.start and validation.end and validation.end < validation.start:
        problems.add("`to` is earlier than `from`.", "validation", "to")
    if validation.date and validation.data:
        problems.add("`validation` takes `date` or `data`, not both.", "validation")


def _check_monitor(monitor: Monitor, problems: Problems) -> None:
    if monitor.window and not monitor.period:
        problems.add("`window` needs `period: {date: COLUMN}`, to tell each case's age.", "monitor", "window")
    if monitor.limits.jeffreys[0] < monitor.limits.jeffreys[1]:
        problems.add("`jeffreys` is amber then red, so the larger p-value comes first.", "monitor", "limits")
