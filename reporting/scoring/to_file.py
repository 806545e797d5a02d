"""Scores a source into a file, all or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reporting.config.reading import Config
from reporting.core.errors import InputError
from reporting.core.output_file import OutputFile
from reporting.load.files import source_files
from reporting.model.stored import StoredModel
from reporting.scoring.recognition import holds_scores
from reporting.scoring.rows import Unknown, scored_batches
from reporting.scoring.writers import write_scores


@dataclass
class Tally:
    rows: int = 0
    unscored: int = 0
    noted: int = 0  # Among those scored.

    def counting(self, batches: Iterator[pa.Table], output: Path) -> Iterator[pa.Table]:
        """Fails at the end if nothing was scored, so that an empty or broken extract replaces no good file."""
        first_note = None
        for batch in batches:
            self.rows += len(batch)
            self.unscored += batch["probability"].null_count
            self.noted += pc.sum(pc.and_(batch["probability"].is_valid(), batch["notes"].is_valid())).as_py() or 0
            first_note = first_note or (batch["notes"][0].as_py() if len(batch) else None)
            yield batch
        if self.unscored == self.rows:
            cause = f"None of the {self.rows:,} rows could be scored; the first is noted as “{first_note}”"
            raise InputError(f"{cause if self.rows else 'The data have no rows'}. {output} was not written.")


def score_to_file(
    model: StoredModel, config: Config, frame: pd.DataFrame | None, output: Path, unknown: Unknown
) -> Tally:
    if output.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"the output {output} must end in .csv or .parquet.")
    destination = OutputFile(output, "file of scores", holds_scores)
    if destination.target.exists() and any(map(destination.target.samefile, _inputs(config))):
        raise InputError(f"the output {output} is also the input. Choose another name.")
    tally = Tally()
    with destination.writing() as file:
        batches = tally.counting(scored_batches(model, config, frame, unknown), output)
        write_scores(batches, file, as_parquet=output.suffix.lower() == ".parquet")
    return tally


def _inputs(config: Config) -> Sequence[Path]:
    data = config.settings.data
    return list(source_files(config, data, ("data",)).values()) if data and data.path else ()
