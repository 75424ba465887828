"""Guesses at the members' modes under the builder's umask, from those that the replay got under 022."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from wheel_replay.compare.stamps.archive import Member
from wheel_replay.compare.stamps.likeliest import Guesses
from wheel_replay.spec import BuildSpec

REPLAY_UMASK = 0o022
UMASK_COSTS = {
    0o022: 0.0,
    0o002: 1.5,
    0o077: 3.0,
    0o027: 3.0,
    0o000: 3.5,
    0o007: 4.0,
    0o037: 6.0,
    0o026: 6.0,
    0o066: 6.0,
}
_AGAINST_THE_LOG = 6.0
_CHANGING_MODE = re.compile(r"changing mode of .* from (6[0246][0246]) to ")

Kind = Literal["file", "metadata", "made", "library", "linked", "program", "script"]
# By kind: the mode that the file is created with, and the bits that are then set whatever the umask.
RULES: dict[Kind, tuple[int, int]] = {
    "file": (0o666, 0),
    "metadata": (0o666, 0),
    "made": (0o666, 0),
    "library": (0o666, 0),  # compiled, and not executable
    "linked": (0o777, 0),
    "program": (0o777, 0o111),  # an executable file of the sdist, as pip unpacks it
    "script": (0o666, 0o555),  # distutils' build_scripts
}
# Exceptions that some builds make, with their costs.
_EXCEPTIONS: tuple[tuple[float, dict[Kind, tuple[int, int]]], ...] = (
    (0.5, {"metadata": (0, 0o644)}),  # newer setuptools copies a PKG-INFO whose mode it has set
    (0.5, {"library": (0, 0o644)}),  # installed by CMake on Debian
    (2.0, {"program": (0o777, 0)}),  # a program that the build linked
    (2.0, {"linked": (0, 0o755)}),  # installed by CMake, or set by setuptools-rust
    (2.5, {"linked": (0o777, 0o111)}),  # a library that came in the sdist
    (3.0, {"made": (0, 0o644)}),  # a backend that makes its dist-info in memory
)


class Modes(NamedTuple):
    modes: tuple[int, ...]  # the permission bits of each member
    umask: int

    def in_words(self) -> list[str]:
        return [] if self.umask == REPLAY_UMASK else [f"modes, for umask {self.umask:03o}"]


def mode_guesses(members: Sequence[Member], original: BuildSpec, *, normalised: bool) -> Guesses[Modes]:
    """`normalised` says that the backend is known to give the same modes under any umask."""
    as_built = tuple(member.mode & 0o777 for member in members)
    yield 0.0, Modes(as_built, REPLAY_UMASK)
    if normalised:
        return
    kinds = [_kind(member) for member in members]
    variants = [(0.0, RULES)]
    for added, exception in _EXCEPTIONS:
        if any(kind in exception for kind in kinds):
            variants += [(cost + added, rules | exception) for cost, rules in variants]
    umasks = _umasks(original)
    seen = {as_built}
    options = [(cost + added, umask, rules) for umask, cost in umasks.items() for added, rules in variants]
    for cost, umask, rules in sorted(options, key=lambda option: option[0]):
        bits = {kind: created & ~umask | forced for kind, (created, forced) in rules.items()}
        modes = tuple(bits[kind] if kind else mode for mode, kind in zip(as_built, kinds, strict=True))
        if modes not in seen:
            seen.add(modes)
            yield cost, Modes(modes, umask)


def _kind(member: Member) -> Kind | None:
    """None for a mode that umask 022 cannot have given, such as RECORD's 664."""
    permissions = member.mode & 0o777
    if permissions == 0o644:
        if member.compiled:
            return "library"
        if member.is_metadata("METADATA"):
            return "metadata"
        return "made" if member.is_metadata("WHEEL") or member.is_metadata("RECORD") else "file"
    if permissions != 0o755:
        return None
    if ".data/scripts/" in member.name:
        return "script"
    return "linked" if member.compiled or member.name.endswith("/") else "program"


def _umasks(original: BuildSpec) -> dict[int, float]:
    """The line for a script's mode gives the umask away."""
    for event in original.events:
        if event.kind == "output" and (line := _CHANGING_MODE.match(event.text)):
            shown = int(line[1], 8)
            return {
                umask: cost + _AGAINST_THE_LOG if 0o666 & ~umask != shown else 0 for umask, cost in UMASK_COSTS.items()
            }
    return UMASK_COSTS
