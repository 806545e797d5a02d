"""`oddsreport init`: a commented config that runs as it is."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reporting.config.reading import Config
from reporting.config.schema import Outcome, Predictor
from reporting.config.secrets import sqlite_file, storable_url
from reporting.config.writing import keys_of, yaml_flow
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.encode.distribution import Distribution
from reporting.interpret.selection import because, nothing_to_choose
from reporting.load.candidates import names_in, read_with_candidates
from reporting.load.dataset import Dataset
from reporting.load.levels import as_levels, flag_levels, level_counts
from reporting.load.needs import Need, Needs
from reporting.load.outcome import learn_rule, sample_of
from reporting.load.sources.opening import opened
from reporting.load.spellings import is_blank
from reporting.load.study import Study
from reporting.select.screening import Screened, screened
from reporting.select.stability import Timeline
from reporting.select.verdicts import Verdict


def starter_config(config: Config, folder: Path | None, outcome: str, event: str | None) -> str:
    """`folder` is where the config will be saved. If that is not known, the data's path is written in full."""
    data = config.sources()["data",]
    with opened(config, ("data",), [outcome]) as tables:
        if tables[0].header_in_doubt and tables[0].find(outcome) is None:
            raise InputError(
                f"{tables[0].name} has no column '{outcome}', and may have no header. If it has none, name its "
                f"{len(tables[0].names)} columns, as in --columns a,b,c. Otherwise check the name, or set --header."
            )
        outcome = tables[0].names[tables[0].position(outcome)].strip()
        names = [name for name in names_in(tables[0]) if fold(name) != fold(outcome)]
        needs = Needs()
        needs.add(Need(outcome, (), as_levels=True))
        dataset = read_with_candidates(tables, needs, data, names)
    outcome_lines, study = _outcome(dataset, outcome, event)
    candidates = dataset.candidates
    readable = {name: candidates.options_for(name) for name in names if name not in candidates.unreadable}
    found = {
        one.name: one
        for one in screened(study, readable, timeline=Timeline.of(study.development, None, list(readable)))
    }
    if all(one.fault for one in found.values()):
        raise InputError(
            nothing_to_choose([found.get(name) or Screened(name, Predictor(), Verdict("unreadable")) for name in names])
        )
    lines = ["# A starter config. Check that each predictor is known before the outcome is.", "data:"]
    lines += [f"  {key}: {_scalar(value)}" for key, value in _source_keys(config, folder).items()]
    if data.columns:
        lines.append(f"  columns: {_list(data.columns)}")
    if data.missing:
        lines.append(f"  missing: {_list(data.missing)}")
    lines += [*outcome_lines, "# cases: loans  # what sentences call a row"]
    lines += [
        "# To have predictors and their shapes chosen for you, replace this list with `predictors: auto`.",
        "predictors:",
    ]
    for name in names:
        one = found.get(name)
        if one and not one.fault:
            lines.append(f"  {_scalar(name)}: {_options(one.options, study.development.column(name))}")
        else:
            reason = because(one.fault) if one and one.fault else candidates.unreadable[name]
            lines.append(f"  # {_scalar(name)}: {{}}  # left out: {' '.join(reason.split())}")
    return "\n".join([*lines, "# validation: {holdout: 0.3}  # test the model on rows that it has not seen", ""])


def _source_keys(config: Config, folder: Path | None) -> dict[str, str]:
    keys = {
        key: str(value)
        for key, value in config.sources()["data",]
        .model_dump(exclude_none=True, exclude={"missing", "columns"})
        .items()
    }
    key, file = ("path", ("", keys["path"])) if "path" in keys else ("url", sqlite_file(keys["url"]))
    if file and "${" not in file[1]:
        prefix, path = file[0], config.path(file[1], "data", key).absolute()
        keys[key] = prefix + (os.path.relpath(path.resolve(), folder.resolve()) if folder else str(path))
    elif key == "url":
        keys[key] = storable_url(keys[key])
    return keys


def _outcome(dataset: Dataset, name: str, event: str | None) -> tuple[list[str], Study]:
    counts = {
        level: n for level, n in level_counts(as_levels(dataset.frame[fold(name)])).items() if not is_blank(level)
    }
    common = sorted(counts, key=lambda level: -counts[level])
    if len(common) < 2 or (len(common) > 20 and not event):
        raise InputError(
            f"the outcome '{name}' should have two values, but has {len(common):,}. Name the one that is the "
            "event with "
            f"--event, or write a config that makes a flag, as in `derive: {{flag: {name} > 0}}` and `outcome: flag`."
        )
    tally = ", ".join(f"{_scalar(level)} ({counts[level]:,.0f} rows)" for level in common[:20])
    lines = [f"outcome:  # has {tally}", f"  column: {_scalar(name)}"]
    flag = flag_levels(common[:2])
    guess = event or (flag[1] if flag else common[1])
    has_strays = 0 < sum(counts[level] for level in common[2:]) < 0.05 * sum(counts.values())
    is_listed = len(common) > 2 and not (has_strays and fold(guess) in map(fold, common[:2]))
    written = f"[{_scalar(guess)}]" if is_listed else _scalar(guess)
    if event:
        lines.append(f"  event: {written}" + ("  # every other value is a non-event" if is_listed else ""))
    elif is_listed or not flag:
        # Which value is the event decides the meaning of every sentence, so it is never guessed.
        lines.append(f"  # event: {written}  # REQUIRED: name the value that is the event, and remove the first #")
    lines.append("  # label: default  # what sentences call the event")
    if len(common) > 2 and not is_listed:
        kept = ", ".join("'" + level.replace("'", "''") + "'" for level in common[:2])
        condition = '"' + name.replace('"', '""') + f'" in ({kept})'
        lines.append(
            f"# where: {_scalar(condition)}  # REQUIRED: remove the other outcome values, or list several events"
        )
    rule = learn_rule(dataset, Outcome(column=name, event=(guess,)), listed=True)
    sample = sample_of(dataset, rule, None)
    return lines, Study(dataset, rule, {"development": sample.rows(~np.isnan(sample.events))})


def _options(options: Predictor, column: pd.Series) -> str:
    if column.dtype.kind == "f":
        codes = options.special or ()
        low, high = Distribution.of(column.to_numpy(), None).without(codes).values[[0, -1]]
        notes = [f"{low:.10g} to {high:.10g}", *(["check that the special values are codes"] if codes else [])]
    else:
        notes = [f"{len(level_counts(as_levels(column)))} levels"]
    if blanks := column.isna().sum():
        notes.append(f"{blanks:,} blank")
    if column.dtype.kind == "f" and 2 < column.nunique() <= 8 and not (column % 1 > 0).any():
        notes.append("if these are codes, set type: categorical")
    return f"{yaml_flow(keys_of(options))}  # {', '.join(notes)}"


def _list(texts: Sequence[str]) -> str:
    return f"[{', '.join(text if re.fullmatch(r'-?[0-9]+', text) else _scalar(text) for text in texts)}]"


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w./][\w ./*-]*", text) and text not in ("null", text.rstrip() + " ")
    return text if is_plain else json.dumps(text, ensure_ascii=False)
