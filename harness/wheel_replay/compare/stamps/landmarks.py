"""The lines of the original log that bracket a member."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wheel_replay.compare.stamps.archive import Member
from wheel_replay.compare.stamps.clock import Span, Window
from wheel_replay.spec import BuildSpec, Event, Phase

_NEAR = 0.25  # seconds

# Lines that are printed just before a file is written, and that are followed by another as soon as it is.
_WRITES = re.compile(
    r"writing [\w -]+ to \S*/(?P<egg_info>[\w.-]+)$"
    r"|creating \S+\.dist-info/(?P<wheel>WHEEL)$"
    r"|copying and adjusting (?:\S*/)?(?P<script>\S+) -> "
)
_LINKS = re.compile(r" -o (?:\S*/)?(\S+\.so)(?: |$)")
_LINKED = re.compile(r"Linking (?:target|\w+ shared \w+) (?:\S*/)?(\S+)$")  # ninja prints it when the link is done


class Landmarks:
    def __init__(self, original: BuildSpec) -> None:
        events = [event for event in original.events if event.time is not None]
        self._writes: dict[str, list[Window]] = {}
        for filename, window in _writes(events):
            self._writes.setdefault(filename, []).append(window)
        self._unpacking = _unpacking(events) if original.sdist and original.sdist.filename.endswith(".zip") else None
        self._building = _building(events)
        self._zipping = _zipping(events, self._building)
        self._first_copy: dict[str, float] = {}
        for event in events:
            if event.kind == "copy" and event.phase == "wheel":
                self._first_copy.setdefault(_filename(event.text.partition(" -> ")[0]), _time(event))

    def named(self, member: Member, carried: Window) -> Window | None:
        """Of the lines that write a file of this name, the last of those nearest to where the replay puts it."""

        def distance(write: Window) -> float:
            return max(0, carried.likely[0] - write.bracket[1], write.bracket[0] - carried.likely[1])

        nearest = min(reversed(self._writes.get(_filename(member.name), [])), key=distance, default=None)
        return nearest if nearest and (member.compiled or distance(nearest) <= _NEAR) else None

    def usual(self, member: Member, carried: Window) -> Window:
        """For a member whose time in the replay is known to a second or two only, which may be most of the replay."""
        if member.in_dist_info:
            return self._zipping
        if self._unpacking and not member.compiled and carried.likely[0] <= self._unpacking[1]:
            return Window(self._unpacking, self._unpacking)
        # A file that setup.py writes is written anew on each run, the last time before the wheel's phase copies it.
        copied = self._first_copy.get(_filename(member.name), self._building[1])
        start, stop = max(carried.likely[0], self._building[0]), min(carried.likely[1], copied)
        return (
            Window((start, stop), (carried.bracket[0], min(carried.bracket[1], copied))) if start <= stop else carried
        )


def _writes(events: Sequence[Event]) -> Iterator[tuple[str, Window]]:
    for event, following in pairwise(events):
        now, then = _time(event), _time(following)
        if link := _LINKS.search(event.text):
            yield link[1], Window((max(now, then - 0.1), then), (now, then))
        elif write := _WRITES.match(event.text):
            yield write[write.lastindex or 0], Window((now, min(then, now + 0.02)), (now, then))
        elif linked := _LINKED.search(event.text):
            yield linked[1], Window((now - 0.1, now), (now - 0.5, now + 0.5))


def _unpacking(events: Sequence[Event]) -> Span | None:
    """pip logs that it tracks an sdist's build when it has unpacked it."""
    for event, following in pairwise(events):
        if following.text.startswith("Added ") or following.phase != "collect":
            return _time(event), _time(following)
    return None


def _building(events: Sequence[Event]) -> Span:
    """A backend with no hook for metadata builds the wheel in that phase, and the wheel's phase only hands it over."""
    metadata, wheel = _phase(events, "metadata"), _phase(events, "wheel")
    silent = all(event.kind in ("phase", "chatter") for event in events if event.phase == "wheel")
    if metadata and wheel and silent and metadata[1] - metadata[0] > 2 * (wheel[1] - wheel[0]):
        return metadata
    return wheel or (_time(events[0]), _time(events[-1]))


def _phase(events: Sequence[Event], phase: Phase) -> Span | None:
    times = [_time(event) for event in events if event.phase == phase and event.kind != "chatter"]
    return (times[0], times[-1]) if times else None


def _zipping(events: Sequence[Event], building: Span) -> Window:
    """RECORD is stamped just before its line. Without one, the wheel was closed just before the backend ended."""
    for event in reversed(events):
        if event.kind == "add" and event.text.endswith("/RECORD'"):
            return Window((_time(event), _time(event)), (_time(event) - 0.05, _time(event)))
    start, stop = building
    usual = 0.1 + 0.15 * math.sqrt(max(0, stop - start))
    return Window((stop - usual, stop), (min(stop - usual, max(start, stop - 5 * usual)), stop))


def _filename(path: str) -> str:
    return path.rpartition("/")[2]


def _time(event: Event) -> float:
    return event.time or 0.0
