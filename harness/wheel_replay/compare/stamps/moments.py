"""When, by the original log's clock, each generated member was written."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wheel_replay.compare.stamps.archive import STEP, Member
from wheel_replay.compare.stamps.built import Built
from wheel_replay.compare.stamps.clock import Clock
from wheel_replay.spec import BuildSpec, Event

Span = tuple[float, float]

KERNEL_TICK = 0.01  # a file's mtime lags the clock by up to this much
READ_LAG = 0.02  # pip stamps a line when it reads it

# Lines that are printed just before a file is written, and that are followed by another as soon as it is.
_WRITES = re.compile(
    r"writing [\w -]+ to \S*/(?P<egg_info>[\w.-]+)$"
    r"|creating \S+\.dist-info/(?P<wheel>WHEEL)$"
    r"|copying and adjusting (?:\S*/)?(?P<script>\S+) -> "
)
_LINKS = re.compile(r" -o (?:\S*/)?(\S+\.so)(?: |$)")
_LINKED = re.compile(r"Linking (?:target|\w+ shared \w+) (?:\S*/)?(\S+)$")  # ninja prints it when the link is done


class Moment(NamedTuple):
    member: int  # its index in the archive
    likely: Span
    possible: Span
    on_disk: bool  # stamped by the file system's clock, and not by the clock of the process
    apart: float  # the least odds that it lies in another step than the moment before it


def replay_span(member: Member, built: Built) -> Span:
    """When the member's file was last written, as far as its mtime or its stamp tells."""
    mtime = built.mtimes.get(member.name)
    if mtime is None:
        return member.time, member.time + STEP
    return mtime, mtime + (KERNEL_TICK if mtime % 1 else 1)


def moments(members: Sequence[Member], generated: Sequence[int], original: BuildSpec, built: Built) -> list[Moment]:
    """The generated members, in the order in which they were most likely written."""
    landmarks = _Landmarks(original, built)
    placed = []
    for index in generated:
        member = members[index]
        written = replay_span(member, built)
        exact = written[1] - written[0] < 0.5
        on_disk = member.name in built.mtimes or not member.in_dist_info
        start, stop = landmarks.place(member, written) if exact else landmarks.guess(member, written)
        likely = (start - READ_LAG, stop + landmarks.clock.blur)
        apart = 0.5 if member.compiled else 0.002 if exact else 0.05
        moment = Moment(index, likely, landmarks.build, on_disk, apart)
        placed.append(((start + stop) / 2, written[0], index, moment))
    return [entry[-1] for entry in sorted(placed)]


class _Landmarks:
    """The lines of the original log that bracket a member."""

    def __init__(self, original: BuildSpec, built: Built) -> None:
        self.clock = Clock(original.events, built.spec.events, built.started, built.finished)
        events = [event for event in original.events if event.time is not None]
        self.build = (self.clock.first - 1, self.clock.last + 1)
        self._writes: dict[str, list[Span]] = {}
        for filename, span in _writes(events):
            self._writes.setdefault(filename, []).append(span)
        self._unpacking = _unpacking(events) if original.sdist and original.sdist.filename.endswith(".zip") else None
        self._building = _building(events) or (self.clock.first, self.clock.last)
        self._zipping = _zipping(events, self._building)
        self._first_copy: dict[str, float] = {}
        for event in events:
            if event.kind == "copy" and event.phase == "wheel":
                self._first_copy.setdefault(event.text.partition(" -> ")[0].rpartition("/")[2], _time(event))

    def place(self, member: Member, written: Span) -> Span:
        """For a member whose time in the replay is known exactly."""
        span = self._carried(written)
        return (member.compiled and self._named(member, span)) or span

    def guess(self, member: Member, written: Span) -> Span:
        """For a member whose time in the replay is known to a second or two, which may be most of the replay."""
        span = self._carried(written)
        if named := self._named(member, span):
            return named
        if member.in_dist_info:
            return self._zipping
        if self._unpacking and not member.compiled and span[0] <= self._unpacking[1]:
            return self._unpacking
        # A file that setup.py writes is written anew on each run, the last time before the wheel's phase copies it.
        copied = self._first_copy.get(member.name.rpartition("/")[2], self._building[1])
        return _overlap(span, (self._building[0], copied)) or span

    def _carried(self, written: Span) -> Span:
        return self.clock.earliest(written[0]), self.clock.latest(written[1] + READ_LAG)

    def _named(self, member: Member, span: Span) -> Span | None:
        """Of the lines that write a file of this name, the last of those that are nearest to the span."""
        writes = self._writes.get(member.name.rpartition("/")[2], [])
        return min(reversed(writes), key=lambda write: max(0, span[0] - write[1], write[0] - span[1]), default=None)


def _writes(events: Sequence[Event]) -> Iterator[tuple[str, Span]]:
    for event, following in pairwise(events):
        now, then = _time(event), _time(following)
        if event.kind == "compile":
            if link := _LINKS.search(event.text):
                yield link[1], (max(now, then - 0.1), then)
        elif write := _WRITES.match(event.text):
            yield write[write.lastindex or 0], (now, then)
        elif linked := _LINKED.search(event.text):
            yield linked[1], (now - 0.1, now)


def _unpacking(events: Sequence[Event]) -> Span | None:
    """pip logs that it tracks an sdist's build when it has unpacked it."""
    for event, following in pairwise(events):
        if following.text.startswith("Added ") or following.phase != "collect":
            return _time(event), _time(following)
    return None


def _building(events: Sequence[Event]) -> Span | None:
    times = [_time(event) for event in events if event.phase == "wheel"]
    return (times[0], times[-1]) if times else None


def _zipping(events: Sequence[Event], building: Span) -> Span:
    """RECORD is stamped just before its line. Without one, the wheel was closed just before the backend ended."""
    for event in reversed(events):
        if event.kind == "add" and event.text.endswith("/RECORD'"):
            return _time(event), _time(event)
    start, stop = building
    return max(start, stop - 0.1 - 0.15 * math.sqrt(max(0, stop - start))), stop


def _overlap(one: Span, other: Span) -> Span | None:
    start, stop = max(one[0], other[0]), min(one[1], other[1])
    return (start, stop) if start <= stop else None


def _time(event: Event) -> float:
    return event.time or 0.0
