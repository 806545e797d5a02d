"""Scores a source into a file, all or nothing."""

from pathlib import Path

import pandas as pd

from reporting.batch.atomic import replacing
from reporting.config.reading import Config
from reporting.errors import InputError
from reporting.load.files import source_files
from reporting.render.scores import write_scores
from reporting.results.scoring import scored_batches
from reporting.results.stored_model import StoredModel


def score_to_file(model: StoredModel, config: Config, frame: pd.DataFrame | None, output: Path) -> int:
    if output.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"the output {output} must end in .csv or .parquet.")
    data = config.settings.data
    inputs = source_files(config, data, ("data",)).values() if data and data.path else ()
    if output.exists() and any(map(output.samefile, inputs)):
        raise InputError(f"the output {output} is also the input. Choose another name.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as file:
        return write_scores(scored_batches(model, config, frame), file, as_parquet=output.suffix.lower() == ".parquet")
