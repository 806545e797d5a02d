"""`oddsreport init`: a commented config that runs as it is."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reporting.assess.data.giveaway import giveaway_of
from reporting.assess.data.profiles import profile_of
from reporting.config.reading import Config
from reporting.config.schema import Data, Outcome, Predictor
from reporting.config.secrets import passwords_in
from reporting.core.errors import InputError
from reporting.core.names import fold
from reporting.encode.codes import far_values, negative_flags
from reporting.encode.distribution import Distribution
from reporting.encode.learn import learn_encoding
from reporting.encode.values import plain
from reporting.load.dataset import Dataset, read_dataset
from reporting.load.levels import as_levels, flag_levels, level_counts
from reporting.load.needs import Need, Needs
from reporting.load.outcome import learn_rule, sample_of
from reporting.load.sources.opening import opened
from reporting.load.sources.table import SourceTable
from reporting.load.spellings import is_blank
from reporting.load.study import Study

_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|key|uuid|iban|ssn|zip|zip.?code|postcode|phone)$"
    r"|^(account|acct|application|card|client|contract|cust|customer|loan|member|policy|row).?(no|nr|nbr|num|number|ref)$)"
    r"|[a-z]I[Dd]$"
)
_MOST_LEVELS = 60
_MOST_BANDS = 15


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
        names = [name.strip() for name in tables[0].names if name.strip() and fold(name) != fold(outcome)]
        dataset, unreadable, banded = _read(tables, data, outcome, names)
    outcome_lines, study = _outcome(dataset, outcome, event)
    notes = {
        name: f"{unreadable[name]}" if name in unreadable else _why_left_out(name, study)
        for name in dict.fromkeys(names)
    }
    used = [name for name, reason in notes.items() if not reason]
    if not used:
        raise InputError(
            "no column can serve as a predictor. " + " ".join(f"'{n}': {why}." for n, why in list(notes.items())[:8])
        )
    lines = ["# A starter config. Check that each predictor is known before the outcome is.", "data:"]
    lines += [f"  {key}: {_scalar(value)}" for key, value in _source_keys(config, folder).items()]
    if data.columns:
        lines.append(f"  columns: {_list(data.columns)}")
    if data.missing:
        lines.append(f"  missing: {_list(data.missing)}")
    lines += [*outcome_lines, "# cases: loans  # what sentences call a row", "predictors:"]
    for name, reason in notes.items():
        lines.append(
            f"  # {_scalar(name)}: {{}}  # left out: {reason}"
            if reason
            else f"  {_scalar(name)}: {_options(study.development.column(name), is_banded=name in banded)}"
        )
    return "\n".join([*lines, "# validation: {holdout: 0.3}  # test the model on rows that it has not seen", ""])


def _source_keys(config: Config, folder: Path | None) -> dict[str, str]:
    keys = {
        key: str(value)
        for key, value in config.sources()["data",]
        .model_dump(exclude_none=True, exclude={"missing", "columns"})
        .items()
    }
    key, prefix = ("path", "") if "path" in keys else ("url", "sqlite:///")
    if keys[key].startswith(prefix) and "${" not in keys[key]:
        path = config.path(keys[key].removeprefix(prefix), "data", key).absolute()
        keys[key] = prefix + (os.path.relpath(path.resolve(), folder.resolve()) if folder else str(path))
    elif passwords_in(keys[key]):
        keys[key] = "${DATABASE_URL}"  # A password does not belong in a config.
    return keys


def _read(
    tables: list[SourceTable], data: Data, outcome: str, names: list[str]
) -> tuple[Dataset, dict[str, str], set[str]]:
    """Also gives the reason for each column that cannot be read, and those such as 0, 1, 2, 3+ that hold bands."""
    unreadable: dict[str, str] = {}
    mixed: dict[str, str] = {}  # Columns of numbers and text, which are tried again as levels.
    while True:
        needs = Needs()
        for name in names:
            if name not in unreadable:
                needs.add(Need(name, (name,), as_levels=name in mixed))
        needs.add(Need(outcome, (), as_levels=True))
        try:
            dataset = read_dataset(tables, needs, data)
            break
        except InputError as error:
            faulty = {
                str(p.key[0]): " ".join(p.message.split()).rstrip(".")
                for p in error.problems
                if p.key and p.key[0] in names
            }
            if not faulty.keys() - unreadable.keys():
                raise
            unreadable |= {name: mixed.pop(name) for name in faulty if name in mixed}
            mixed |= {name: reason for name, reason in faulty.items() if name not in unreadable}
    banded = {name for name in mixed if dataset.frame[fold(name)].nunique() <= _MOST_BANDS}
    return dataset, unreadable | {name: reason for name, reason in mixed.items() if name not in banded}, banded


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


def _why_left_out(name: str, study: Study) -> str | None:
    sample = study.development
    column = sample.column(name)
    known = column.count()
    distinct = column.nunique()
    if distinct < 2:
        return "it is constant" if distinct else "it is empty"
    if column.dtype.kind == "M":
        return "a date; use it under validation"
    if column.dtype.kind == "f":
        is_serial = distinct == known > 20 and not (column % 1 > 0).any() and column.max() - column.min() < 2 * known
        if (
            is_serial
            or _are_account_numbers(column.dropna())
            or (_IDENTIFIER.search(name) and distinct > min(20, known / 2))
        ):
            return "it looks like an identifier"
    elif distinct > max(known / 2, 10) or (_IDENTIFIER.search(name) and distinct > _MOST_LEVELS):
        is_prose = column.astype("str").str.count(" ").mean() >= 2
        return "it looks like free text" if is_prose else "it looks like an identifier"
    elif distinct > _MOST_LEVELS:
        return f"it has {distinct:,} levels, like free text or a code; to use it, set pool or groups"
    try:
        predictor = learn_encoding(study, {name: Predictor()})[0][name]
    except (InputError, KeyError):
        return "its values cannot be modelled"
    found = giveaway_of(predictor, profile_of(predictor, sample), sample)
    is_copy = found.is_copy or (found.auc > 1 - 1e-12 and len(sample) >= 20)
    return "it gives the outcome away, as a copy of it would" if is_copy else None


def _are_account_numbers(values: pd.Series) -> bool:
    """Long whole numbers of one length. Amounts that large vary in length, or are round."""
    if values.nunique() <= 20 or values.min() <= 0 or (values % 1 > 0).any() or (values % 10 == 0).mean() > 0.5:
        return False
    lengths = (np.floor(np.log10(values)) + 1).value_counts(normalize=True)
    # Leading zeros may have been lost from a tenth of them.
    return (lengths.index[0] >= 9 and lengths.iloc[0] > 0.8) or (lengths.index[0] >= 8 and len(lengths) == 1)


def _options(column: pd.Series, *, is_banded: bool) -> str:
    if column.dtype.kind == "f":
        spread = Distribution.of(column.to_numpy(), None)
        codes = [code for kind in far_values(spread) for code in kind]
        codes = sorted([*codes, *negative_flags(spread.without(codes))])
        low, high = spread.without(codes).values[[0, -1]]
        options = f"{{special: {_list([plain(code) for code in codes])}}}" if codes else "{}"
        notes = [f"{low:.10g} to {high:.10g}", *(["check that the special values are codes"] if codes else [])]
    else:
        counts = level_counts(as_levels(column))
        rare = sum(count < 20 for count in counts.values())
        keys = ["type: categorical"] if is_banded else []
        keys += ["pool: 20"] if 1 < rare < len(counts) and len(column) >= 200 else []
        options = f"{{{', '.join(keys)}}}"
        notes = [f"{len(counts)} levels"]
    if blanks := column.isna().sum():
        notes.append(f"{blanks:,} blank")
    if column.dtype.kind == "f" and 2 < column.nunique() <= 8 and not (column % 1 > 0).any():
        notes.append("if these are codes, set type: categorical")
    return f"{options}  # {', '.join(notes)}"


def _list(texts: Sequence[str]) -> str:
    return f"[{', '.join(text if re.fullmatch(r'-?[0-9]+', text) else _scalar(text) for text in texts)}]"


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w./][\w ./*-]*", text) and text not in ("null", text.rstrip() + " ")
    return text if is_plain else json.dumps(text, ensure_ascii=False)
