"""Turns any exception into an error that a user can act on."""

import errno
import os
from pathlib import Path
lazy import traceback

from wheel_replay.errors import ShortfallError, WheelReplayError

_FREE_SPACE = "Free some space; `wheel-replay cache prune` may help."
_WRITABLE = "Check the permissions, or name another folder with --out or WHEEL_REPLAY_CACHE."
_REMEDIES = {errno.ENOSPC: _FREE_SPACE, errno.EDQUOT: _FREE_SPACE, errno.EACCES: _WRITABLE, errno.EROFS: _WRITABLE}


def describe(error: Exception) -> WheelReplayError:
    if os.environ.get("WHEEL_REPLAY_TRACEBACK"):
        traceback.print_exception(error)
    if isinstance(error, WheelReplayError):
        return error
    if isinstance(error, OSError) and error.errno:
        where = f"{error.filename}: " if error.filename else ""
        return ShortfallError(f"{where}{error.strerror}", _REMEDIES.get(error.errno))
    if isinstance(error, MemoryError):
        return ShortfallError("wheel-replay ran out of memory")
    return ShortfallError(
        f"wheel-replay crashed{_where(error)}: {type(error).__name__}: {error}",
        "This is a bug in wheel-replay. Set WHEEL_REPLAY_TRACEBACK=1 to get the details for a report.",
    )


def in_one_line(error: WheelReplayError) -> str:
    return f"{error.message.rstrip('.')}. {error.remedy}" if error.remedy else error.message


def _where(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    return f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
