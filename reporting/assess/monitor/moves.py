"""Judges the population: what has moved lately, and which feeds look broken."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from reporting.assess.monitor.cases import Cases
from reporting.assess.monitor.population import Population, Shift
from reporting.assess.monitor.spans import Spans
from reporting.assess.monitor.strays import Strays
from reporting.assess.scores.drift import FALSE_ALARM_RATE, Drift
from reporting.core.threads import side_by_side
from reporting.results.base import LIT

BROKEN_PSI = 1.0  # People do not change this much. A column's unit, coding or source does.


@dataclass(frozen=True)
class Move:
    periods: list[str]
    drift: Drift  # For a broken feed, in the latest of those periods that shows it.
    strays: Strays | None = None  # Where those show it, and its PSI does not.


@dataclass(frozen=True)
class Moves:
    by_period: dict[str, Shift]
    now: list[Move]  # The score's, then each predictor's, from the shortest span that can tell.
    broken: list[Move]  # The furthest first.
    latest: list[str]

    @property
    def moved(self) -> list[Move]:
        """The largest first."""
        return sorted((move for move in self.now if move.drift.light in LIT), key=lambda move: -move.drift.psi)

    @property
    def broken_now(self) -> list[Move]:
        return [move for move in self.broken if set(move.periods) & set(self.latest)]

    @property
    def broken_periods(self) -> list[str]:
        return [name for name in self.by_period if any(name in move.periods for move in self.broken)]

    def unexplained_cutoff(self, sizes: Mapping[str, float]) -> str | None:
        """The period in which the riskiest scores vanished for good, if the cases did not grow fewer by as much."""
        periods = list(self.by_period)
        whole = [place for place, name in enumerate(periods) if self.by_period[name].has_riskiest]
        after = [name for name in periods[whole[-1] + 1 :] if self.by_period[name].is_accepts] if whole else []
        if not after:
            return None
        before = max(sizes[periods[place]] for place in whole[-3:])
        return after[0] if sizes[after[0]] > before * (1 + self.by_period[after[0]].accepted) / 2 else None

    def with_broken(self, in_the_whole: list[Move]) -> "Moves":
        """A segment shares the whole book's feeds, in the periods that it has."""
        shared = [
            replace(move, periods=[name for name in move.periods if name in self.by_period]) for move in in_the_whole
        ]
        return replace(self, broken=[move for move in shared if move.periods] or self.broken)

    def in_doubt(self) -> "Moves":
        """Where the rows may not stand for the book, no move proves anything."""

        def dimmed(drift: Drift) -> Drift:
            return replace(drift, light="grey") if drift.light in LIT else drift

        by_period = {name: replace(own, drifts=list(map(dimmed, own.drifts))) for name, own in self.by_period.items()}
        return Moves(by_period, [replace(move, drift=dimmed(move.drift)) for move in self.now], [], self.latest)


def moves_in(
    population: Population,
    cases: Cases,
    baseline_period: str | None,
    feeds: Collection[str | None],
    limits: tuple[float, float],
    chance: float,
) -> Moves:
    """`feeds` names the predictors that could be broken."""
    sizes = cases.sizes
    unscored = [name for name, share in cases.unscored_shares.items() if share == 1]
    shifts = dict(zip(sizes, side_by_side(lambda name: population.shift([name]), list(sizes)), strict=True))
    later = {name: size for name, size in sizes.items() if name != baseline_period}
    spans = Spans.of(later)
    by_span = [shifts[span[0]] if len(span) == 1 else population.shift(span, limits[0]) for span in spans.each]
    measures = len(next(iter(shifts.values())).drifts)

    def lit(shift: Shift, place: int, rate: float) -> Drift:
        drift = shift.drifts[place]
        is_blind = shift.periods == [baseline_period] or (not place and set(shift.periods) <= set(unscored))
        return drift if is_blind else drift.with_light(limits, rate / measures)

    def latest_move(place: int) -> Move:
        moves = [Move(shift.periods, lit(shift, place, chance / len(by_span))) for shift in by_span]
        full = [move for move in moves if len(move.periods) >= len(spans.latest)]
        stubs = [move for move in moves if len(move.periods) < len(spans.latest) and move.drift.light in LIT]
        telling = [move for move in full if move.drift.light != "grey"]
        return next(iter([*stubs, *telling, *full]))

    now = [latest_move(place) for place in range(measures)] if later else []
    # Once a move is proven, its own periods need no allowance for their number.
    rates = [FALSE_ALARM_RATE if move.drift.light in LIT else chance / len(later) for move in now] or [
        chance
    ] * measures
    by_period = {
        name: replace(shift, drifts=[lit(shift, place, rate) for place, rate in enumerate(rates)])
        for name, shift in shifts.items()
    }
    broken = [
        move
        for place, recent in enumerate(now)
        if recent.drift.predictor in feeds
        and (
            move := _broken(
                [Move([name], by_period[name].drifts[place]) for name in later],
                recent,
                population.strays(recent.drift.predictor),
            )
        )
    ]
    return Moves(by_period, now, sorted(broken, key=lambda move: -move.drift.psi), spans.latest)


def _broken(by_period: list[Move], recent: Move, strays: Strays | None) -> Move | None:
    def is_broken(move: Move) -> bool:
        return move.drift.light in LIT and move.drift.psi - move.drift.noise > BROKEN_PSI

    found = list(filter(is_broken, [*by_period, recent]))
    periods = {name for move in found for name in move.periods} | set(strays.periods if strays else ())
    in_order = [move.periods[0] for move in by_period if move.periods[0] in periods]
    if not in_order:
        return None
    return Move(in_order, found[-1].drift) if found else Move(in_order, recent.drift, strays)
