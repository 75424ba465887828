"""Guards for the members of an archive that a stranger made."""

from wheel_replay.errors import IntegrityError, LimitError
from wheel_replay.settings import MIB

MAX_UNPACKED = 2048 * MIB


def member_path(name: str, archive: str) -> str:
    """The member's relative, normalised path."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or name.startswith("/") or ".." in parts or "\\" in name or "\0" in name:
        raise IntegrityError(f"{archive} has a member that would land outside its folder: {name[:200]!r}")
    return "/".join(parts)


def check_unpacked_size(size: int, archive: str) -> None:
    if size > MAX_UNPACKED:
        raise LimitError(f"{archive} unpacks to more than the limit of {MAX_UNPACKED // MIB} MiB")
