"""The folder that `build` writes to. It replaces its own earlier files, and never another's."""

import hashlib
from pathlib import Path

from wheel_replay.atomic import write_atomically
from wheel_replay.errors import InputError

_OURS = ".wheel-replay-files"  # the sha256 of each file that we wrote


class BuildFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        listing = self.path / _OURS
        self._ours = set(listing.read_bytes().split()) if listing.is_file() else set()

    def check(self, pattern: str, wanted: bytes | None = None) -> None:
        for path in self.path.glob(pattern):
            data = path.read_bytes() if path.is_file() and not path.is_symlink() else None
            if data is None or (data != wanted and _digest(data) not in self._ours):
                raise InputError(f"{path} is in the way, and wheel-replay did not write it", "Give another --out.")

    def write(self, name: str, data: bytes) -> Path:
        self.check(name, data)
        if not (self.path / name).is_file() or (self.path / name).read_bytes() != data:
            self._ours.add(_digest(data))
            write_atomically(self.path / _OURS, b"\n".join(sorted(self._ours)))
            write_atomically(self.path / name, data)
        return self.path / name


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
