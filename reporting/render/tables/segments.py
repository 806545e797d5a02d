"""Tables that compare segments."""

from reporting.interpret import formats
from reporting.render.tables.table import Column, Table, event_rate_column
from reporting.results.outputs import Results


def segment_tables(results: Results) -> dict[str, Table]:
    comparison = results["segments"]
    if not comparison:
        return {}
    columns = [
        Column("Segment"),
        Column("Cases", "count"),
        event_rate_column(results),
        Column("AUC", "auc", True),
        Column("AUC measured in"),
        Column("Worst finding"),
        Column("Folder, or why skipped"),
    ]
    rows = [
        [
            s["name"],
            s.get("rows"),
            s.get("event_rate"),
            s.get("auc"),
            formats.sample_noun(s["sample"]) if s["slug"] else None,
            s.get("worst"),
            s["skipped"] or f"segments/{s['slug']}",
        ]
        for s in comparison["segments"]
    ]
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
            e["subject"],
            e["overall"],
            e["lowest"]["odds_ratio"],
            e["lowest"]["name"],
            e["highest"]["odds_ratio"],
            e["highest"]["name"],
            e["p_value"],
        ]
        for e in comparison["effects"]
        if len(e["by_segment"]) > 1
    ]
    each = [[e["subject"], name, ratio] for e in comparison["effects"] for name, ratio in e["by_segment"].items()]
    note = (
        "p is from Cochran's test that the segments share one odds ratio. The extremes of many small segments differ"
        " even when they do."
    )
    return {
        "segments": Table(f"Segments by {comparison['by']}", columns, rows),
        "segment_spread": Table("Odds ratios across segments", spread, effects, note, most_printed=300),
        "segment_odds_ratios": Table(
            "Odds ratios in each segment",
            [Column("Effect"), Column("Segment"), Column("Odds ratio", "ratio", True)],
            each,
        ),
    }
