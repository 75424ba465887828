"""What is still open once the hash is missed or absent, and which deviation can explain each point."""

from collections.abc import Iterator
from typing import NamedTuple

from wheel_replay.compare.archive import WheelFacts
from wheel_replay.compare.facts import Facts
from wheel_replay.compare.files import FileComparison
from wheel_replay.compare.logs import LogComparison
from wheel_replay.result import Deviation
lazy from wheel_replay.compare.wheels import MemberChange, WheelComparison

ARMV7 = "linux_armv7l"


class OpenPoint(NamedTuple):
    what: str  # a sentence without its full stop
    deviation: Deviation | None


def explaining(facts: Facts, what: str) -> Deviation | None:
    """A deviation that can touch what names the "platform", the "compiler"'s lines and output, or any "hash"."""
    reaches = {"compiler": ("compiled", "hash"), "hash": ("hash",)}.get(what, ())
    fitting = (
        each
        for each in facts.deviations
        if each.reach in reaches or (each.kind == "platform" and what in ("platform", "compiler"))
    )
    return next(fitting, None)


def is_foreign(facts: Facts) -> bool:
    return facts.original.platform not in (None, ARMV7) or explaining(facts, "platform") is not None


def open_points(
    facts: Facts, logs: LogComparison, wheel: WheelFacts, file_lists: list[FileComparison]
) -> Iterator[OpenPoint]:
    renamed = any(files.gap == "platform" for files in file_lists)
    logged = facts.original.wheel
    if facts.wheels:
        yield from _member_points(facts, facts.wheels)
    elif logged:
        by_compiler = explaining(facts, "compiler") if wheel.compiled else None
        by_tag = explaining(facts, "platform") if renamed else None
        size = (
            "the logged size, but"
            if logged.size == wheel.size
            else f"{wheel.size:,} bytes for the logged {logged.size:,}, and"
        )
        what = f"The wheel that we built has {size} not the logged sha256"
        yield OpenPoint(what, by_tag or by_compiler or explaining(facts, "hash"))
    if renamed:
        yield OpenPoint("Files are named for another platform", explaining(facts, "platform"))
    if logs.step_gap != "none":
        what = "The compiler lines differ" if logs.step_gap == "compiler" else "The steps name another platform"
        yield OpenPoint(what, explaining(facts, logs.step_gap))


def _member_points(facts: Facts, wheels: WheelComparison) -> Iterator[OpenPoint]:
    logged = facts.original.wheel
    if logged and logged.size != wheels.original.size:
        yield OpenPoint("The wheel given as the original does not have the logged size", None)
    for fault in wheels.faults:
        yield OpenPoint(fault.message.rstrip("."), None)
    points = [
        (OpenPoint(f"{change.name} differs from the original's", _explaining_member(facts, change)), change)
        for change in wheels.changed
    ]
    # A member that varies by itself is not what stands in the way, unless it is all that differs.
    firm = [point for point, change in points if not (facts.variation and facts.variation.explains_change(change))]
    yield from firm or (point for point, _ in points)


def _explaining_member(facts: Facts, change: MemberChange) -> Deviation | None:
    if change.compiled:
        return explaining(facts, "compiler")
    folder, _, name = change.name.partition("/")
    if not folder.endswith(".dist-info") or name.endswith(".py"):
        return None
    # The build tools write dist-info, and WHEEL holds the platform's tag.
    return (explaining(facts, "platform") if name == "WHEEL" else None) or explaining(facts, "hash")
