"""Measuring and emptying the cache. Only what bears one of our own names is ever counted or deleted."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wheel_replay.sources.cache import Cache

_KEY = r"[0-9a-f]{20}"
_SHA256 = r"[0-9a-f]{64}"
# The cache setting may point at a folder where "notes" or "runs" also holds someone's own files.
AREAS = {
    "blobs": rf"{_SHA256}(\.named)?",
    "notes": _KEY,
    "layers": _KEY,
    "runs": r"\d{8}-\d{6}-[0-9a-f]{6}",
    "locks": f"{_KEY}|{_SHA256}",
    "partial": rf"[0-9a-f]{{16}}|{_KEY}\.(new|old)",
}
_DAY = 86400.0
_SURELY_DONE = _DAY  # a younger lock or partial file may belong to a run that is under way


def usage(cache: Cache) -> dict[str, int]:
    """The bytes in each area."""
    return {area: sum(map(_size, _entries(cache, area))) for area in AREAS}


def prune(cache: Cache, older_than_days: float) -> int:
    """Deletes what has not been used for so long, and returns the bytes freed."""
    freed = 0
    for area in AREAS:
        age = _SURELY_DONE if area in ("locks", "partial") else older_than_days * _DAY
        freed += sum(_delete(cache, entry) for entry in _entries(cache, area) if _idle_for(entry) >= age)
    return freed


def clear(cache: Cache) -> int:
    """Deletes all that we have stored, and returns the bytes freed."""
    return sum(_delete(cache, entry) for area in AREAS for entry in _entries(cache, area))


def _entries(cache: Cache, area: str) -> list[Path]:
    return [entry for entry in (cache.folder / area).glob("*") if re.fullmatch(AREAS[area], entry.name)]


def _is_tree(entry: Path) -> bool:
    return entry.is_dir() and not entry.is_symlink()


def _files(entry: Path) -> Iterator[Path]:
    if _is_tree(entry):
        return (Path(folder, name) for folder, _, names in os.walk(entry) for name in names)
    return iter([entry])


def _size(entry: Path) -> int:
    size = 0
    for file in _files(entry):
        with suppress(FileNotFoundError):  # another process may be at work
            size += file.lstat().st_size
    return size


def _idle_for(entry: Path) -> float:
    """A file's use shows in its access time. A tree's does not, since to measure it is to read it."""
    try:
        status = entry.lstat()
    except FileNotFoundError:
        return 0.0
    return time.time() - (status.st_mtime if _is_tree(entry) else max(status.st_mtime, status.st_atime))


def _delete(cache: Cache, entry: Path) -> int:
    size = _size(entry)
    with cache.storing(), suppress(FileNotFoundError):
        if not _is_tree(entry):
            entry.unlink()
        elif entry.parent.name == "layers":
            # Moved away first, so that a half-deleted layer is never taken for a whole one.
            shutil.rmtree(entry.rename(cache.partial_path()))
        else:
            shutil.rmtree(entry)
    return size
