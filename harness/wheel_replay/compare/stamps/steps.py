"""The ways in which a row of moments can fall into the zip's 2 s steps, the likeliest first.

The row is a Markov chain: a moment stays in the step of the one before it, unless a step's edge falls between them.
"""

import heapq
import math
from collections.abc import Sequence
from functools import cache
from itertools import count

from wheel_replay.compare.stamps.archive import STEP
from wheel_replay.compare.stamps.likeliest import Guesses
from wheel_replay.compare.stamps.moments import Moment

_MOST_STEPS = 600  # considered for one moment
_TAIL_STEPS = 400  # considered outside the likely spans, for all moments together

Steps = tuple[int, ...]  # for each moment, the time at which its step starts
_Turn = tuple[float, int, int]  # leaving the likeliest way: the added cost, at which moment, to which step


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
        odds = self._odds(moment.likely, moment.possible)
        if previous is not None and moment.apart < 1:
            odds = self._following(self._moments[index - 1], previous, moment, odds)
        best = max(odds.values())
        return sorted((math.log(best / chance), step) for step, chance in odds.items() if chance > 0)

    def _following(self, before: Moment, previous: int, moment: Moment, alone: dict[int, float]) -> dict[int, float]:
        edge = previous + STEP
        odds_before = self._odds(before.likely, before.possible).get(previous, 0) + 1e-9
        between = _passed(before.likely, before.possible, edge) - _passed(moment.likely, moment.possible, edge)
        apart = moment.apart if moment.apart >= 0.5 else moment.apart / self._crowd
        ahead = min(max(between / odds_before, apart), 1 - apart / 10)
        stray = apart / 4  # the order of the moments is itself a guess
        later = sum(chance for step, chance in alone.items() if step > previous) + 1e-9
        earlier = sum(chance for step, chance in alone.items() if step < previous) + 1e-9
        # A moment that went astray does not take along one that is known to be elsewhere.
        back = max(stray, 1 - _passed(before.likely, before.possible, previous) / earlier)
        odds = {step: chance * (ahead / later if step > previous else back) for step, chance in alone.items()}
        odds[previous] = 1 - ahead
        return odds

    def _odds_by_step(self, likely: tuple[float, float], possible: tuple[float, float]) -> dict[int, float]:
        first = int(min(likely[0] - 1, max(likely[0] - self._tail, possible[0])) // STEP)
        last = int(max(likely[1] + 1, min(likely[1] + self._tail, possible[1])) // STEP)
        edges = [STEP * number for number in range(max(first, last - _MOST_STEPS), last + 2)]
        passed = [_passed(likely, possible, edge) for edge in edges]
        return {edges[at]: passed[at + 1] - passed[at] + 1e-9 for at in range(len(edges) - 1)}


def _passed(likely: tuple[float, float], possible: tuple[float, float], time: float) -> float:
    """The odds that the moment lies before this time: mostly in its likely span, else near it, else anywhere."""
    start, stop = likely
    near = 0.3 + (stop - start) / 2
    return (
        0.88 * _share(start, stop, time)
        + 0.1 * _share(start - 2 * near, stop + near, time)
        + 0.02 * _share(*possible, time)
    )


def _share(start: float, stop: float, time: float) -> float:
    return 0.0 if time <= start else 1.0 if time >= stop else (time - start) / (stop - start)
