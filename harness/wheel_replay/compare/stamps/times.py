"""Guesses at the times of all members: the generated ones by the log's clock, the others by the builder's zone."""

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from wheel_replay.compare.stamps.archive import FIRST_TIME, STEP, Member
from wheel_replay.compare.stamps.built import Built
from wheel_replay.compare.stamps.likeliest import Guesses, merged, pairs
from wheel_replay.compare.stamps.moments import Moment, moments, replay_span, widened
from wheel_replay.compare.stamps.steps import patterns
from wheel_replay.compare.stamps.zones import OFFSETS, local_times, offset_name
from wheel_replay.spec import BuildSpec

# What backends stamp in place of a real time: flit, poetry and pdm; hatchling; the first that a zip can hold.
FIXED_TIMES = frozenset({1451606400, 1580601600, FIRST_TIME})
LONGEST_SKEW = 120
_SKEW_PHASES = 8  # the fractions of a step by which the clocks are tried apart
_SKEW_COST = 4.5


class Timing(NamedTuple):
    times: tuple[int, ...]  # of the members in `Times.open`
    generated: int = 0  # how many were stamped from the log
    skew: float = 0.0  # of the file system's clock, behind the log's
    offset: int = 0  # of the log's clock from the generated members' stamps
    zone: str = ""  # in which the other members were stamped

    def in_words(self) -> list[str]:
        words = []
        if self.generated:
            parts = [f"times of {self.generated} generated member{'s' * (self.generated != 1)}"]
            if abs(self.skew) >= 1:
                side = "behind" if self.skew > 0 else "ahead of"
                parts.append(f"about {round(abs(self.skew))} s {side} the log's clock")
            if self.offset:
                parts.append(f"zone {offset_name(self.offset)}")
            words.append(", ".join(parts))
        if self.zone:
            words.append(f"times of the sdist's files, in zone {self.zone}")
        return words


class Times:
    def __init__(self, members: Sequence[Member], original: BuildSpec, built: Built, *, utc: bool) -> None:
        """`utc` says that the backend is known to stamp UTC."""
        self._members, self._original, self._built, self._utc = members, original, built, utc
        self._generated = _generated(members, original, built)
        dated = () if utc else (index for index, member in enumerate(members) if member.time not in FIXED_TIMES)
        self.open = sorted({*self._generated, *dated})  # the members whose time may have to change
        self._column = {index: column for column, index in enumerate(self.open)}
        self._as_built = [members[index].time for index in self.open]

    def guesses(self) -> Guesses[Timing]:
        if not self._generated:
            return self._in_local_time(())
        row = moments(self._members, self._generated, self._original, self._built)
        streams = [(0.0, partial(self._in_utc, row, 0.0, False))]
        if not self._utc:
            streams.append((0.5, partial(self._in_local_time, row)))
        # A file server's clock does not reach what the process stamps itself; a log stamped elsewhere is off for all.
        for files_only in (True, False) if not all(moment.on_disk for moment in row) else (False,):
            streams += [
                (_SKEW_COST, partial(self._in_utc, row, STEP * (phase + 0.5) / _SKEW_PHASES, files_only))
                for phase in range(_SKEW_PHASES)
            ]
        return merged(streams)

    def _in_utc(self, row: Sequence[Moment], phase: float, files_only: bool) -> Guesses[Timing]:
        if files_only:
            row = sorted(row, key=lambda moment: not moment.on_disk)
        if phase:
            row = [_skewed(moment, phase) if moment.on_disk or not files_only else moment for moment in row]
        own_clock = sum(not moment.on_disk for moment in row) if files_only else 0
        if own_clock:
            row = [*row[:-own_clock], row[-own_clock]._replace(apart=1.0), *row[len(row) - own_clock + 1 :]]
        columns = [(self._column[moment.member], at < len(row) - own_clock) for at, moment in enumerate(row)]
        shifts = pairs(_skews() if phase else [(0.0, 0)], OFFSETS)
        for cost, (steps, (skew, offset)) in pairs(patterns(row), shifts):
            times = self._as_built.copy()
            for (column, skewed), step in zip(columns, steps, strict=True):
                times[column] = step - offset - skew * skewed
            yield cost, Timing(tuple(times), len(row), phase + skew, offset)

    def _in_local_time(self, row: Sequence[Moment]) -> Guesses[Timing]:
        """The generated members have the log's own clock, and the others the same zone on their own dates."""
        for cost, (steps, (zone, local)) in pairs(patterns(row), local_times(self._as_built)):
            times = list(local)
            for moment, step in zip(row, steps, strict=True):
                times[self._column[moment.member]] = step
            yield cost, Timing(tuple(times), len(row), zone=zone if len(row) < len(times) else "")


def _generated(members: Sequence[Member], original: BuildSpec, built: Built) -> list[int]:
    """The members that the replay wrote, if the log has a clock to place them by."""
    if all(event.time is None for event in original.events):
        return []
    spans = (replay_span(member, built) for member in members)
    return [index for index, (start, stop) in enumerate(spans) if stop > built.started and start <= built.finished]


def _skewed(moment: Moment, phase: float) -> Moment:
    slack = STEP / _SKEW_PHASES / 2
    return moment._replace(window=widened(moment.window, -phase - slack, -phase + slack))


@cache
def _skews() -> list[tuple[float, int]]:
    """Whole steps of skew. A few seconds behind is what piwheels' builders show."""
    return sorted(
        (1.5 * math.log(max(1, abs(skew + 1) / 4)) + 0.7 * (skew < 0), skew)
        for skew in range(-LONGEST_SKEW, LONGEST_SKEW + 1, STEP)
    )
