"""Reaches the logged sha256 by restoring what a zip stamps on its members: times, order and modes.

Only headers are rewritten. Every compressed stream is the replay's own, so a hit proves that the contents are the same.
"""

import hashlib
from collections.abc import Sequence

from wheel_replay.compare.stamps.built import Built, Effort, Restored
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.compare.stamps.archive import read_archive
lazy from wheel_replay.compare.stamps.backends import as_written_by, as_zipped_by_any_wheel, read_generator
lazy from wheel_replay.compare.stamps.search import search_stamps

__all__ = ["Built", "Effort", "Restored", "generator", "predict_generator", "restore", "size_fits"]


def size_fits(original: BuildSpec, built: Built) -> bool:
    """Stamps never change the size, so no search can help a wheel that fails this."""
    return original.wheel is not None and original.wheel.size == len(built.wheel)


def restore(original: BuildSpec, built: Built, *, effort: Effort) -> Restored | None:
    """The built wheel with the original's stamps, if any that this effort tries give the logged sha256."""
    if original.wheel is None or not size_fits(original, built):
        return None
    _, size, sha256 = original.wheel
    if hashlib.sha256(built.wheel).hexdigest() == sha256:
        return Restored(built.wheel, ())
    archive = read_archive(built.wheel)
    found = archive and search_stamps(as_zipped_by_any_wheel(archive), original, built, sha256, effort)
    if not found:
        return None
    # The search hashes pieces. The claim rests on the bytes that are handed out.
    which, restored = found
    if which:
        restored = restored._replace(restored=(*restored.restored, "RECORD's file type"))
    proven = (len(restored.wheel), hashlib.sha256(restored.wheel).hexdigest()) == (size, sha256)
    return restored if proven else None


def generator(wheel: bytes) -> tuple[str, str] | None:
    """The tool and version that the wheel's WHEEL file names; `bdist_wheel` is given as "wheel"."""
    archive = read_archive(wheel)
    return read_generator(archive) if archive else None


def predict_generator(
    original: BuildSpec, built: Built, versions: Sequence[str], *, effort: Effort, tool: str | None = None
) -> str | None:
    """The version of the wheel's generator that would give the logged hash, if it changed nothing but its own name.

    With `tool`, the versions are that tool's: "wheel" for a wheel that setuptools wrote, or the other way round.
    This picks the next build to run and proves nothing: the edited bytes never leave here.
    """
    archive = read_archive(built.wheel)
    current = read_generator(archive) if archive else None
    if original.wheel is None or archive is None or current is None:
        return None
    others = ((version, as_written_by(archive, current, (tool or current[0], version))) for version in versions)
    fitting = [
        (version, zipped)
        for version, other in others
        if other.size == original.wheel.size
        for zipped in as_zipped_by_any_wheel(other)
    ]
    archives = [zipped for _, zipped in fitting]
    found = search_stamps(archives, original, built, original.wheel.sha256, effort) if fitting else None
    return fitting[found[0]][0] if found else None
