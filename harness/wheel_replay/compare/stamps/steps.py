"""The ways in which a row of moments can fall into the zip's 2 s steps, the likeliest first.

The row is a Markov chain: a moment stays in the step of the one before it, unless a step's edge falls between them.
"""

import heapq
import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import count, pairwise

from wheel_replay.compare.stamps.archive import STEP
from wheel_replay.compare.stamps.clock import Span, Window
from wheel_replay.compare.stamps.likeliest import Guesses
from wheel_replay.compare.stamps.moments import Moment

_TINY = 1e-9  # nothing is impossible
_MOST_STEPS = 600  # considered for one moment
_TAIL_STEPS = 400  # considered outside the likely spans, for all moments together

type Steps = tuple[int, ...]  # for each moment, the time at which its step starts
type _Turn = tuple[float, int, int]  # leaving the likeliest way: the added cost, at which moment, to which step


def patterns(moments: Sequence[Moment]) -> Guesses[Steps]:
    """Each pattern is an earlier one up to some moment, turns off there, and takes the likeliest steps from then on."""
    choices = cache(_Chain(moments).choices)
    frontier: list[tuple[float, int, float, Steps, list[_Turn], int]] = []
    serial = count()

    def offer(cost: float, steps: Steps, turns: list[_Turn], rank: int) -> None:
        if rank < len(turns):
            heapq.heappush(frontier, (cost + turns[rank][0], next(serial), cost, steps, turns, rank))

    cost = 0.0
    path: list[int] = []
    while True:
        fixed = len(path)
        for index in range(fixed, len(moments)):
            path.append(choices(index, path[-1] if index else None)[0][1])
        steps = tuple(path)
        yield cost, steps
        turns = [
            (added, index, step)
            for index in range(fixed, len(steps))
            for added, step in choices(index, steps[index - 1] if index else None)[1:]
        ]
        offer(cost, steps, sorted(turns), 0)
        if not frontier:
            return
        cost, _, base, steps, turns, rank = heapq.heappop(frontier)
        offer(base, steps, turns, rank + 1)
        _, index, step = turns[rank]
        path = [*steps[:index], step]


class _Chain:
    def __init__(self, moments: Sequence[Moment]) -> None:
        self._moments = moments
        self._tail = STEP * max(1, min(30, _TAIL_STEPS // max(1, len(moments))))
        self._crowd = max(1.0, len(moments) / 10)  # among many moments, each is less likely to be the odd one
        self._odds = cache(self._odds_by_step)

    def choices(self, index: int, previous: int | None) -> list[tuple[float, int]]:
        """The steps for a moment, each with its cost over the likeliest."""
        moment = self._moments[index]
        odds = self._odds(moment.window, moment.possible)
        if previous is not None and moment.apart < 1:
            odds = self._following(self._moments[index - 1], previous, moment, odds)
        best = max(odds.values())
        return sorted((math.log(best / chance), step) for step, chance in odds.items())

    def _following(self, before: Moment, previous: int, moment: Moment, alone: dict[int, float]) -> dict[int, float]:
        passed_before = partial(_passed, before.window, before.possible)
        edge = previous + STEP
        between = passed_before(edge) - _passed(moment.window, moment.possible, edge)
        apart = moment.apart if moment.apart >= 0.5 else moment.apart / self._crowd
        ahead = max(between / (passed_before(edge) - passed_before(previous) + _TINY), apart)
        ahead = min(ahead, 1 - apart / 10)
        later = sum(chance for step, chance in alone.items() if step > previous) + _TINY
        earlier = sum(chance for step, chance in alone.items() if step < previous) + _TINY
        # The order of the moments is itself a guess, and one that went astray does not take the next one along.
        back = max(apart / 4, 1 - passed_before(previous) / earlier)
        odds = {step: chance * (ahead / later if step > previous else back) for step, chance in alone.items()}
        odds[previous] = 1 - ahead
        return odds

    def _odds_by_step(self, window: Window, possible: Span) -> dict[int, float]:
        start, stop = window.likely
        first = int(min(start - 1, max(start - self._tail, possible[0])) // STEP)
        last = int(max(stop + 1, min(stop + self._tail, possible[1])) // STEP)
        edges = [STEP * number for number in range(max(first, last - _MOST_STEPS), last + 2)]
        passed = [_passed(window, possible, edge) for edge in edges]
        return {edge: after - before + _TINY for edge, (before, after) in zip(edges, pairwise(passed), strict=False)}


def _passed(window: Window, possible: Span, time: float) -> float:
    """The odds that a moment lies before this time. A busy machine stamps lines late, so it may be before them."""
    start, stop = window.bracket
    return (
        0.6 * _share(*window.likely, time)
        + 0.3 * _share(start, stop, time)
        + 0.08 * _share(start - 0.8, stop + 0.3, time)
        + 0.02 * _share(*possible, time)
    )


def _share(start: float, stop: float, time: float) -> float:
    return 0.0 if time <= start else 1.0 if time >= stop else (time - start) / (stop - start)
