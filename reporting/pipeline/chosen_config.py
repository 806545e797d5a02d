"""chosen.yaml: an ordinary config that gives a search's model without the search."""

from reporting.config.places import portable_sources
from reporting.config.reading import Config
from reporting.config.schema import ModelSettings
from reporting.config.writing import keys_of, yaml_line, yaml_text
from reporting.interpret import selection as wording
from reporting.load.dataset import COPIES
from reporting.pipeline.model_report import Fitted


def chosen_text(config: Config[ModelSettings], own: Fitted) -> str:
    settings = own.analysis.settings
    assert own.selection
    values = portable_sources(config)
    for key in ("select", "predictors", "interactions"):
        values.pop(key, None)
    values["model"] = (values.get("model") or {}) | {"chosen_among": str(settings.model.chosen_among)}
    dataset = own.analysis.study.dataset
    if dataset.found_cluster:
        values["model"] = {key: one for key, one in values["model"].items() if key != "intervals"}
        values["model"]["cluster"] = settings.model.cluster
    if settings.validation.holdout or COPIES in dataset.frame:
        values["validation"] = (values.get("validation") or {}) | {"drawn_by": list(settings.validation.drawn_by)}
    comments = wording.config_comments(own.selection)
    lines = [*(f"# {line}" for line in wording.CONFIG_PREAMBLE), yaml_text(values).rstrip("\n"), "predictors:"]
    for name, options in settings.predictors.items():
        lines.append(f"  {yaml_line(name, keys_of(options))}  # {comments[name]}")
    lines += [
        f"  # {yaml_line(name, {})}  # {comment}"
        for name, comment in comments.items()
        if name not in settings.predictors
    ]
    if settings.interactions:
        lines.append(yaml_line("interactions", settings.interactions))
    return "\n".join(lines) + "\n"
