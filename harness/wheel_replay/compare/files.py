"""Compares lists of a wheel's files, and the wheel's own name."""

import re
from typing import Literal, NamedTuple

from wheel_replay.compare.noise import without_platform
from wheel_replay.compare.wording import counted, detail, named
from wheel_replay.result import Difference

MAX_NAMED = 50


class FileList(NamedTuple):
    names: tuple[str, ...] | None  # None where a log lists no files
    complete: bool  # else it holds only the files that were copied
    wheel: str | None


class FileComparison(NamedTuple):
    gap: Literal["none", "platform", "other"]  # "platform": the names differ only where they name the platform
    differences: tuple[Difference, ...]
    summary: str  # half a sentence


def compare_files(original: FileList, replay: FileList) -> FileComparison:
    old, new = _files(original), _files(replay)
    missing = sorted(old - new) if _shows_absence(replay, original) else []
    extra = sorted(new - old) if _shows_absence(original, replay) else []
    differences = [*_named_files(missing, "original"), *_named_files(extra, "replay")]
    old_anywhere, new_anywhere = (set(map(without_platform, side)) if differences else set() for side in (old, new))
    lost = [name for name in missing if without_platform(name) not in new_anywhere]
    gained = [name for name in extra if without_platform(name) not in old_anywhere]
    beyond_platform = bool(lost or gained)
    sides = (("original", lost), ("replay", gained)) if beyond_platform else (("original", missing), ("replay", extra))
    summary = [f"only the {side} has {named(names)}" for side, names in sides if names]

    if original.wheel and replay.wheel and _spelling(original.wheel) != _spelling(replay.wheel):
        names = f"the wheel is named {original.wheel} in the original and {replay.wheel} in the replay"
        differences.append(Difference("wheel-name", original.wheel, f"T{names[1:]}.", True))
        summary = summary or [names]
        beyond_platform |= _spelling(without_platform(original.wheel)) != _spelling(without_platform(replay.wheel))
    gap: Literal["none", "platform", "other"] = "other" if beyond_platform else "platform" if differences else "none"
    return FileComparison(gap, tuple(differences), ", and ".join(summary))


def _files(listed: FileList) -> set[str]:
    return {name for name in listed.names or () if not name.endswith("/")}


def _shows_absence(listed: FileList, other: FileList) -> bool:
    """A list of copies can be held only against its like."""
    return listed.names is not None and (listed.complete or not other.complete)


def _spelling(filename: str) -> str:
    """Backends differ in how they spell one project's name."""
    project, _, rest = filename.partition("-")
    return f"{re.sub(r'[_.]+', '_', project).lower()}-{rest}"


def _named_files(names: list[str], side: str) -> list[Difference]:
    found = [Difference("file", name, f"Only the {side} has the file {name}.", True) for name in names[:MAX_NAMED]]
    if rest := names[MAX_NAMED:]:
        found.append(
            Difference("file", None, f"Only the {side} has {counted(len(rest), 'more file')}.", True, detail(rest))
        )
    return found
