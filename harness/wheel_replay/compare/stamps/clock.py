"""Carries a time in the replay over to the original log's clock, by the lines that both logs have."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from wheel_replay.spec import Event

_VARYING = re.compile(r"/tmp\S*|filename=.*")
_COMPARED_LENGTH = 60
_UNEVEN_PACE = 0.3  # a replay is not faster by the same factor throughout

type Span = tuple[float, float]


class Window(NamedTuple):
    """When something happened, by the original log's clock."""

    likely: Span
    bracket: Span  # the log's lines on either side


class Clock:
    def __init__(self, original: Sequence[Event], replay: Sequence[Event], started: float, finished: float) -> None:
        """`original` has at least one timed line."""
        times = [event.time for event in original if event.time is not None]
        self.first, self.last = times[0], max(times)
        self.blur = _blur(original)
        self._replay_blur = _blur(replay)
        shared = _rising(_shared_lines(original, replay)) or [(started, self.first), (finished, self.last)]
        self._replay = [replayed for replayed, _ in shared]
        self._original = [logged for _, logged in shared]

    def carry(self, replayed: Span) -> Window:
        start, stop = replayed[0] - self._replay_blur, replayed[1]
        line_before, earliest, _ = self._between(bisect_left(self._replay, start), start, -_UNEVEN_PACE)
        _, latest, line_after = self._between(bisect_right(self._replay, stop), stop, _UNEVEN_PACE)
        return Window((earliest, latest), (line_before, line_after))

    def _between(self, after: int, replayed: float, margin: float) -> tuple[float, float, float]:
        """The shared line before, the time in proportion between the two, and the line after."""
        before, after = max(after - 1, 0), min(after, len(self._replay) - 1)
        share = (replayed - self._replay[before]) / (self._replay[after] - self._replay[before] or 1)
        start, stop = self._original[before], self._original[after]
        return start, start + (share + margin * min(share, 1 - share)) * (stop - start), stop


def _blur(events: Sequence[Event]) -> float:
    """How much later than its stamp a line can be: some logs have whole seconds only."""
    return 0.0 if any(event.time and event.time % 1 for event in events) else 1.0


def _shared_lines(original: Sequence[Event], replay: Sequence[Event]) -> list[tuple[float, float]]:
    logged, replayed = _times_by_line(original), _times_by_line(replay)
    return sorted(
        pair
        for line, times in replayed.items()
        if len(times) == len(logged.get(line, ()))
        for pair in zip(times, logged[line], strict=True)
    )


def _times_by_line(events: Sequence[Event]) -> dict[tuple[str, str], list[float]]:
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    for event in events:
        if event.time is not None and event.kind != "copy":  # copies come in each file system's own order
            times[event.phase, _VARYING.sub("", event.text)[:_COMPARED_LENGTH]].append(event.time)
    return times


def _rising(pairs: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """The longest run of pairs, in order, whose second times never fall: it leaves out lines that changed places."""
    tails: list[float] = []
    lengths = []
    for _, logged in pairs:
        length = bisect_right(tails, logged)
        tails[length : length + 1] = [logged]
        lengths.append(length)
    kept, wanted = [], len(tails) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            kept.append(pair)
            wanted -= 1
    return kept[::-1]
