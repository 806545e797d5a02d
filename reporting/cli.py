"""The `oddsreport` command. Each subcommand imports what it needs, so that help and errors come at once."""

import argparse
import atexit
import os
import sys
from contextlib import nullcontext
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

from reporting.core.errors import InputError, quoting_no_data
from reporting.core.version import VERSION
from reporting.render.formats import FORMATS

_SOURCE_KEYS = {
    "query": "the SELECT to run, where DATA is a database URL",
    "sheet": "the worksheet",
    "header": "the row that holds the column names",
    "columns": "the column names, between commas, for a file with no header",
    "separator": "the character between cells",
    "decimal": "the decimal mark",
    "encoding": "the text encoding",
    "date_format": "how dates are spelled",
}
_EXIT_CODES = (
    "Exit codes: 0 done; 1 failed; 2 a config or its data is wrong; 3 published, but a finding reached fail_on."
)


def main() -> NoReturn:
    arguments = _parser().parse_args()
    exit_codes: list[int] = []
    atexit.register(_leave, exit_codes)
    from reporting.core.threads import arrow_within_limits
    from reporting.publish.job import exit_code_for, explained
    from reporting.publish.processes import tune_process
    from reporting.publish.stopping import if_stopped, stop_on_signals, use_own_scratch_folder

    tune_process()
    stop_on_signals()
    use_own_scratch_folder()
    try:
        # `run` and `check` load Arrow only if they must, and see to its threads then.
        threads = arrow_within_limits() if arguments.command in (_init, _score) else nullcontext()
        with if_stopped(lambda exit_code: os.write(sys.stderr.fileno(), b"Interrupted.\n")), threads:
            code = arguments.command(arguments)
    except Exception as error:
        print(explained(error), file=sys.stderr)
        code = exit_code_for(error)
    exit_codes.append(code)
    sys.exit(code)


def _leave(exit_codes: list[int]) -> None:
    """The process is the command's own, so once the libraries' exit handlers have run, nothing needs unloading."""
    if exit_codes:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(exit_codes[0])


def _run(arguments: argparse.Namespace) -> int:
    from reporting.publish.job import formats_in
    from reporting.publish.publishing import Options
    from reporting.publish.run import configs_in, run_batch
    from reporting.publish.summary import summarised

    # Each job keeps its own errors, so any that reach here are about the batch.
    with summarised(arguments.summary, arguments.output) as summary, quoting_no_data():
        options = Options(arguments.output, formats_in(arguments.format), arguments.as_of, arguments.force)
        return run_batch(configs_in(arguments.configs), options, arguments.jobs, arguments.scheduler, summary)


def _check(arguments: argparse.Namespace) -> int:
    from reporting.publish.checking import check
    from reporting.publish.job import exit_code_for, explained
    from reporting.publish.run import clashes_among, configs_in, worst_exit_code

    codes = []
    paths = configs_in(arguments.configs)
    clashes = clashes_among(paths)
    for path in paths:
        try:
            if path in clashes:
                raise InputError(clashes[path])
            check(path, arguments.as_of)
            print(f"{path}: no problems")
        except Exception as error:
            print(f"{path}: failed", *explained(error).splitlines(), sep="\n  ", file=sys.stderr)
            codes.append(exit_code_for(error))
    return worst_exit_code(codes)


def _init(arguments: argparse.Namespace) -> int:
    from reporting.config.reading import source_config
    from reporting.starter.config_text import starter_config

    output = arguments.output
    if output and output.exists():
        raise InputError(f"{output} already exists. Choose another name.")
    config = source_config(arguments.data, None, **_source_keys(arguments))
    text = starter_config(config, output.parent if output else None, arguments.outcome, arguments.event)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text, encoding="utf-8")
        edit = " Edit the lines marked REQUIRED first." if "# REQUIRED" in text else ""
        print(f"Wrote {output}.{edit} Then: oddsreport run {output}", file=sys.stderr)
    else:
        sys.stdout.buffer.write(text.encode())
    return 0


def _score(arguments: argparse.Namespace) -> int:
    from reporting.config.reading import source_config
    from reporting.interpret.reasons import scoring_tally
    from reporting.model.file import model_in, read_model
    from reporting.scoring.to_file import score_to_file

    model = read_model(model_in(arguments.model)).model
    source = source_config(arguments.data, arguments.as_of, **_source_keys(arguments))
    tally = score_to_file(model, source, None, arguments.output, arguments.unknown)
    counts = scoring_tally(tally.rows, tally.unscored, tally.noted)
    print(f"Wrote {tally.rows:,} rows to {arguments.output}: {counts}.", file=sys.stderr)
    return 0


def _export(arguments: argparse.Namespace) -> int:
    from reporting.api import export

    text = export(
        arguments.model, arguments.to, dialect=arguments.dialect, table=arguments.table, output=arguments.output
    )
    if arguments.output:
        print(f"Wrote {arguments.output}.", file=sys.stderr)
    else:
        sys.stdout.buffer.write(text.encode())
    return 0


def _verify(arguments: argparse.Namespace) -> int:
    from reporting.publish.manifest import mismatches

    faults = mismatches(arguments.folder)
    print(*(f"{arguments.folder}: {line}" for line in faults or ["every file matches the manifest"]), sep="\n")
    return 1 if faults else 0


def _schema(arguments: argparse.Namespace) -> int:
    from reporting.config.schema import config_schema
    from reporting.core.json_text import json_text
    from reporting.results.file import results_schema

    sys.stdout.write(json_text(config_schema() if arguments.of == "config" else results_schema()))
    return 0


def _source_keys(arguments: argparse.Namespace) -> dict[str, Any]:
    keys = {key: getattr(arguments, key) for key in _SOURCE_KEYS if getattr(arguments, key)}
    return keys | ({"columns": arguments.columns.split(",")} if arguments.columns else {})


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date such as 2025-07-01") from None


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "oddsreport", description="Logistic-regression reports in plain sentences.", epilog=_EXIT_CODES
    )
    parser.add_argument("--version", action="version", version=f"oddsreport {VERSION}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    commands = {}
    for function, purpose in (
        (_run, "fit each config and publish its report"),
        (_init, "write a commented starter config for a dataset"),
        (_check, "find config and data problems, without fitting"),
        (_score, "add probability, points and reasons to every row of a dataset"),
        (_export, "write a model as SQL or PMML, or write cases to test those against"),
        (_verify, "check that a report's files still match their manifest"),
        (_schema, "print the JSON Schema of a config, for editors, or of results.json"),
    ):
        commands[function] = subparsers.add_parser(function.__name__[1:], help=purpose, description=purpose)
        commands[function].set_defaults(command=function)
    run, init, check, score, export, verify, schema = commands.values()
    for command in (run, check):
        command.add_argument("configs", nargs="+", type=Path, metavar="CONFIG_OR_FOLDER")
    run.add_argument("--output", type=Path, default=Path("output"), metavar="DIR", help="default: output")
    run.add_argument("--format", default="html,pdf", help=f"any of {', '.join(FORMATS)}; default: html,pdf")
    run.add_argument(
        "--jobs",
        type=_at_least_one,
        metavar="N",
        help="processes; default: the usable cores, up to 4",
    )
    run.add_argument("--force", action="store_true", help="run even if nothing has changed")
    run.add_argument(
        "--summary", type=Path, metavar="FILE", help="write how each report went as JSON; - for standard output"
    )
    run.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster")
    for command in (score, export):
        command.add_argument("model", type=Path, metavar="MODEL", help="a model.json")
    export.add_argument("--to", required=True, metavar="KIND", help="sql, pmml or cases")
    export.add_argument(
        "--dialect",
        metavar="NAME",
        help="sqlite, duckdb, postgresql, mysql, spark, sqlserver, oracle, snowflake or bigquery",
    )
    export.add_argument("--table", metavar="NAME", help="the table that the SQL scores")
    export.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    score.add_argument("--output", type=Path, required=True, metavar="FILE", help="a .csv or .parquet file")
    score.add_argument(
        "--unknown",
        choices=("skip", "average"),
        default="skip",
        help="for a value that development never saw: leave the row unscored (the default), or take the average",
    )
    init.add_argument("--outcome", required=True, metavar="COLUMN")
    init.add_argument("--event", metavar="VALUE", help="the outcome's value that is the event")
    init.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    for command in (init, score):
        command.add_argument(
            "data", metavar="DATA", help="a file, a quoted glob, a database URL, or a config whose data to use"
        )
        for key, meaning in _SOURCE_KEYS.items():
            command.add_argument(f"--{key.replace('_', '-')}", help=meaning)
    for command in (run, check, score):
        command.add_argument(
            "--as-of",
            type=_day,
            metavar="DATE",
            help="fills {as_of} in paths and where, and :as_of in queries; default: today",
        )
    verify.add_argument("folder", type=Path, metavar="REPORT_FOLDER")
    schema.add_argument("of", nargs="?", choices=("config", "results"), default="config", help="default: config")
    return parser
