"""Each period of a monitor, with the lights that the verdict gives it."""

from dataclasses import dataclass, replace

from reporting.assess.monitor.backtest import BackTest
from reporting.assess.monitor.book import Book, Census
from reporting.assess.monitor.doubts import PeriodDoubt
from reporting.assess.monitor.readings import Judged, Reading
from reporting.assess.monitor.verdict import Verdict
from reporting.assess.scores.drift import Drift, worst_light
from reporting.assess.scores.fairness import Impact
from reporting.core.threads import side_by_side
from reporting.encode.learn_levels import SMALLEST_LEVEL
from reporting.results.base import Light


@dataclass(frozen=True, kw_only=True, eq=False)
class PeriodResult:
    name: str
    census: Census
    doubt: PeriodDoubt | None
    is_baseline: bool
    is_accepts: bool  # It holds accepted cases alone.
    drift: list[Drift]  # The score's, then each predictor's.
    moves: dict[str, float]  # How much each term has raised the mean log-odds since the baseline.
    test: BackTest | None
    level: Reading | None
    ranking: Reading | None
    lights: dict[str, Light]
    impacts: list[Impact]

    @property
    def rows(self) -> int:
        return self.census.rows

    @property
    def unscored_share(self) -> float:
        return self.census.unscored / (self.census.unscored + self.rows)

    @property
    def is_too_small_to_show(self) -> bool:
        """Its figures would be those of a few people."""
        return 0 < (self.test.rows if self.test else self.rows) < SMALLEST_LEVEL


def period_results(
    book: Book,
    verdict: Verdict,
    term_means: dict[str, dict[str, float]],
    baseline_period: str | None,
    chance: float,
) -> list[PeriodResult]:
    def result(name: str) -> PeriodResult:
        shift = verdict.moves.by_period[name]
        test = book.test([name]) if name in book.cases.testable_rows else None
        level, ranking, grades = (_in(name, judged) for judged in (verdict.level, verdict.ranking, verdict.grades))
        is_in_doubt = test and (name in verdict.set_aside or "unweighted" in verdict.doubts)
        unjudged: Light = "grey" if is_in_doubt else "none"
        if test and is_in_doubt:
            test = replace(test, grades=[replace(grade, light="grey") for grade in test.grades])
        is_useless = verdict.is_useless and test and test.is_near_chance and not is_in_doubt
        before = shift.term_means or {}
        return PeriodResult(
            name=name,
            census=book.census(name),
            doubt=verdict.set_aside.get(name),
            is_baseline=name == baseline_period,
            is_accepts=shift.is_accepts,
            drift=shift.drifts,
            moves={term: mean - before[term] for term, mean in term_means[name].items() if term in before},
            test=grades.test if grades else test,
            level=level,
            ranking=ranking,
            lights={
                "score": shift.drifts[0].light,
                "predictors": worst_light([drift.light for drift in shift.drifts[1:]]),
                "auc": "red" if is_useless else ranking.light if ranking else unjudged,
                "calibration": level.light if level else unjudged,
                "grades": grades.light if grades else unjudged,
            },
            impacts=book.impacts([name], chance / len(term_means)),
        )

    return list(side_by_side(result, list(term_means)))


def _in(period: str, judged: Judged | None) -> Reading | None:
    return judged.by_period.get(period) if judged else None
