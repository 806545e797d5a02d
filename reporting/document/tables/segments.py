"""Tables that compare segments."""

from dataclasses import replace
from typing import Any

from reporting.document.table import Column, Table
from reporting.document.tables.shared import event_rate_column
from reporting.interpret import formats
from reporting.results.model_report import ModelResults
from reporting.results.segments import FittedSegment, SkippedSegment


def segment_tables(results: ModelResults) -> dict[str, Table]:
    comparison = results.segments
    if not comparison:
        return {}
    rate = event_rate_column(results)
    columns = [
        Column("Segment"),
        Column("Cases in development", "count"),
        replace(rate, heading=f"{rate.heading} in development"),
        Column("AUC", "auc", True),
        Column("Gini", "gini"),
        Column("AUC measured in"),
        Column("Worst finding"),
        Column("Folder, or why skipped"),
    ]
    rows = list(map(_segment_row, comparison.segments))
    spread = [
        Column("Effect"),
        Column("Whole book", "ratio", True),
        Column("Lowest", "ratio"),
        Column("in"),
        Column("Highest", "ratio"),
        Column("in "),
        Column("p", "p"),
    ]
    effects = [
        [
            effect.subject,
            effect.overall,
            effect.lowest.odds_ratio,
            effect.lowest.name,
            effect.highest.odds_ratio,
            effect.highest.name,
            effect.p_value,
        ]
        for effect in comparison.effects
        if effect.lowest and effect.highest and len(effect.by_segment) > 1
    ]
    each = [[effect.subject, name, ratio] for effect in comparison.effects for name, ratio in effect.by_segment.items()]
    note = (
        "p is from Cochran's test that the segments share one odds ratio. The extremes of many small segments differ"
        " even when they do."
    )
    return {
        "segments": Table(f"Segments by {comparison.by}", columns, rows),
        "segment_spread": Table("Odds ratios across segments, in development", spread, effects, note, most_printed=300),
        "segment_odds_ratios": Table(
            "Odds ratios in each segment",
            [Column("Effect"), Column("Segment"), Column("Odds ratio", "ratio", True)],
            each,
        ),
    }


def _segment_row(segment: FittedSegment | SkippedSegment) -> list[Any]:
    if isinstance(segment, SkippedSegment):
        return [segment.name, *[None] * 6, segment.skipped]
    sample = formats.sample_noun(segment.sample)
    return [
        segment.name,
        segment.rows,
        segment.event_rate,
        segment.auc,
        segment.auc.gini,
        sample,
        segment.worst,
        f"segments/{segment.slug}",
    ]
