"""A monitor for each segment, and their verdicts side by side."""

import math
from collections.abc import Callable

from reporting.core.errors import ReportError
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.interpret.segments import monitored_segment_sentences, too_small
from reporting.load.dataset import Dataset
from reporting.pipeline.inputs import ReplayInputs
from reporting.pipeline.monitor_sample import Monitored, cases_in, monitored_sample
from reporting.pipeline.segment_parts import parts_of, skipped_segment, slugs_for
from reporting.results.monitor_report import MonitoredSegment, MonitorResults, MonitorSegments
from reporting.results.segments import SkippedSegment

# Is given a segment's name, its folder's name, its cases, any baseline data, and the number of segments.
Finish = Callable[[str, str, Monitored, Dataset | None, int], MonitorResults]


def monitored_segments(inputs: ReplayInputs, whole: Monitored, finish: Finish) -> MonitorSegments:
    column = inputs.config.settings.segment_by or ""
    everyone = inputs.datasets[0].copy()
    sample = cases_in(inputs, everyone, whole.rule)
    everyone.frame = sample.frame
    parts = dict(parts_of([everyone, *inputs.datasets[1:]], column, sample.cases))
    segments: list[MonitoredSegment | SkippedSegment] = []
    slugs = slugs_for(list(parts))
    for name, slug in slugs.items():
        own, *baseline = parts.pop(name)()
        try:
            monitored = monitored_sample(inputs, own, whole)
            if monitored.sample.case_count < SMALLEST_LEVEL:
                raise ReportError(too_small(0, 0, 0)).for_publication()
            segments.append(_listed(name, slug, finish(name, slug, monitored, next(iter(baseline), None), len(slugs))))
        except ReportError as error:
            segments.append(skipped_segment(name, error))
    reported = [one for one in segments if isinstance(one, MonitoredSegment)]
    sentences = monitored_segment_sentences(reported, has_baseline=len(inputs.datasets) > 1)
    return MonitorSegments(by=column, sentences=list(sentences), segments=segments)


def _listed(name: str, slug: str, results: MonitorResults) -> MonitoredSegment:
    pooled = results.pooled
    assert results.headline
    return MonitoredSegment(
        name=name,
        slug=slug,
        rows=results.rows.used,
        predicted=pooled.predicted if pooled else math.nan,
        observed=pooled.observed if pooled else None,
        auc=pooled.auc if pooled else None,
        status=results.headline.status,
        verdict=results.headline.verdict,
        worst=results.findings[0].severity if results.findings else None,
    )
