"""When, by the original log's clock, each generated member was written."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from wheel_replay.compare.stamps.archive import STEP, Member
from wheel_replay.compare.stamps.built import Built
from wheel_replay.compare.stamps.clock import Clock, Span, Window
from wheel_replay.compare.stamps.landmarks import Landmarks
from wheel_replay.spec import BuildSpec

KERNEL_TICK = 0.01  # a file's mtime lags the clock by up to this much
READ_LAG = 0.02  # pip stamps a line when it reads it

# The order in which bdist_wheel writes dist-info, for files whose mtimes are equal. Others come with egg_info's.
_WRITING_ORDER = {"METADATA": 1, "DESCRIPTION.rst": 2, "metadata.json": 4, "WHEEL": 5, "RECORD": 6}
_LICENCE_ORDER = 3


class Moment(NamedTuple):
    member: int  # its index in the archive
    window: Window
    possible: Span  # the whole log
    on_disk: bool  # stamped by the file system's clock, and not by the clock of the process
    apart: float  # the least odds that it lies in another step than the moment before it; 1 if it is unrelated


def replay_span(member: Member, built: Built) -> Span:
    """When the member's file was last written, as far as its mtime or its stamp tells."""
    mtime = built.mtimes.get(member.name)
    if mtime is None and built.stopped_at is not None and 0 <= built.stopped_at - member.time < STEP:
        return built.finished - STEP, built.finished
    if mtime is None:
        return member.time, member.time + STEP
    return mtime, mtime + (KERNEL_TICK if mtime % 1 else 1)


def moments(members: Sequence[Member], generated: Sequence[int], original: BuildSpec, built: Built) -> list[Moment]:
    """The generated members, in the order in which they were most likely written."""
    clock = Clock(original.events, built.spec.events, built.started, built.finished)
    landmarks = Landmarks(original)
    exact: list[Moment] = []
    coarse: list[Moment] = []
    for index in sorted(generated, key=lambda index: _writing_order(members[index], built)):
        member = members[index]
        start, stop = replay_span(member, built)
        is_exact = stop - start < 0.5
        carried = clock.carry((start, stop + READ_LAG))
        named = landmarks.named(member, carried)
        window = named or (carried if is_exact else landmarks.usual(member, carried))
        apart = 0.05 if not member.compiled else 0.5 if named or is_exact else 1
        on_disk = member.name in built.mtimes or not member.in_dist_info
        window = widened(window, -READ_LAG, clock.blur)
        moment = Moment(index, window, (clock.first - 1, clock.last + 1), on_disk, apart)
        (exact if is_exact or not on_disk else coarse).append(moment)
    return sorted([*coarse, *_in_step(exact)], key=lambda moment: sum(moment.window.likely))


def widened(window: Window, earlier: float, later: float) -> Window:
    return Window(*((start + earlier, stop + later) for start, stop in window))


def _writing_order(member: Member, built: Built) -> tuple[float, int, list[str], str]:
    filename = member.name.partition("/")[2]
    if not member.in_dist_info:
        # A zip sdist is unpacked in its own order, which is mostly a folder's files and then its folders, by name.
        return replay_span(member, built)[0], 0, member.name.split("/")[:-1], member.name
    is_licence = any(word in filename.upper() for word in ("LICEN", "COPYING", "NOTICE", "AUTHORS"))
    rank = _WRITING_ORDER.get(filename, _LICENCE_ORDER * is_licence)
    return built.mtimes.get(member.name, built.finished), rank, [], member.name


def _in_step(row: Sequence[Moment]) -> list[Moment]:
    """These were written in this order, so each narrows the windows of its neighbours."""
    likely = _narrowed([moment.window.likely for moment in row])
    brackets = _narrowed([moment.window.bracket for moment in row])
    return [moment._replace(window=Window(*spans)) for moment, *spans in zip(row, likely, brackets, strict=True)]


def _narrowed(spans: Sequence[Span]) -> list[Span]:
    starts = accumulate((start for start, _ in spans), max)
    stops = list(accumulate((stop for _, stop in reversed(spans)), min))
    return [(min(start, stop), max(start, stop)) for start, stop in zip(starts, reversed(stops), strict=True)]
