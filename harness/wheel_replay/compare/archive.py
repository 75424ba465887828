"""Reads a wheel that may be damaged or hostile."""

import hashlib
import re
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from wheel_replay.errors import InputError

MAX_UNPACKED = 4 << 30
MAX_MEMBERS = 200_000
MAX_RATIO = 200  # unpacked to packed size, once past MAX_IN_MEMORY
MAX_IN_MEMORY = 256 << 20  # a larger member is compared by its hash alone

ELF_MAGIC = b"\x7fELF"
# ELF, ar, Mach-O (64-bit, universal) and Windows
_COMPILED_MAGIC = (ELF_MAGIC, b"!<arch>\n", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0", b"MZ\x90\0")
_COMPILED_NAME = r"(?:\.(?:so[.\d]*|a|o|pyd|dll|dylib|exe|bin|elf)|(?:^|/)[^./]+)$"
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, OverflowError, struct.error, zipfile.BadZipFile, zlib.error)


class WheelFacts(NamedTuple):
    filename: str
    size: int
    sha256: str
    members: tuple[str, ...]
    compiled: bool  # whether any member is machine code


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be read as a wheel: {error}") from error


class Archive:
    """An open wheel. Whatever is wrong with the file is an InputError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _reading(path):
            self._zip = zipfile.ZipFile(path)
        self.infos = self._zip.infolist()
        self.members = {info.filename: info for info in self.infos if not info.filename.endswith("/")}
        self._digests: dict[tuple[str, str], bytes] = {}
        if fault := self._past_limits():
            self._zip.close()
            raise InputError(f"{path} is refused: {fault}")

    def __enter__(self) -> Archive:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def _past_limits(self) -> str | None:
        unpacked = sum(info.file_size for info in self.infos)
        if len(self.infos) > MAX_MEMBERS:
            return f"it has more than {MAX_MEMBERS:,} members"
        if unpacked > min(MAX_UNPACKED, max(MAX_IN_MEMORY, MAX_RATIO * self.path.stat().st_size)):
            return f"it would unpack to {unpacked:,} bytes"
        if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in self.infos):
            return "a member is neither stored nor deflated"  # zipfile unpacks the other kinds with no bound
        return None

    def refuse_duplicates(self) -> None:
        """Installers disagree on which of two members with one name counts."""
        for name, count in Counter(info.filename for info in self.infos).most_common(1):
            if count > 1:
                raise InputError(f"{self.path} is refused: it holds {name!r} {count} times")

    def read(self, name: str, limit: int = MAX_IN_MEMORY) -> bytes:
        with _reading(self.path), self._zip.open(name) as member:
            return member.read(limit)

    def digest(self, name: str, algorithm: str = "sha256") -> bytes:
        if (name, algorithm) not in self._digests:
            hashed = hashlib.new(algorithm)
            with _reading(self.path), self._zip.open(name) as member:
                while block := member.read(1 << 20):
                    hashed.update(block)
            self._digests[name, algorithm] = hashed.digest()
        return self._digests[name, algorithm]

    def is_compiled(self, name: str) -> bool:
        return bool(re.search(_COMPILED_NAME, name)) and self.read(name, 8).startswith(_COMPILED_MAGIC)

    def stray_bytes(self) -> int:
        """Bytes that belong to no member and no index: before, between or after them."""
        used = 22  # the end record
        with _reading(self.path), self.path.open("rb") as file:
            for info in self.infos:
                file.seek(info.header_offset + 26)
                name_length, extra_length = struct.unpack("<HH", file.read(4))
                used += 30 + name_length + extra_length + info.compress_size
                used += 46 + name_length + len(info.extra)
                if info.flag_bits & 0x08:  # the sizes follow the data
                    used += 24 if extra_length and info.extract_version >= 45 else 16
            size = file.seek(0, 2)
            file.seek(max(size - 42, 0))
            used += 76 if file.read(4) == b"PK\x06\x07" else 0  # zip64's end records
        return size - used

    def facts(self) -> WheelFacts:
        with _reading(self.path), self.path.open("rb") as file:
            sha256, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
        return WheelFacts(self.path.name, size, sha256, tuple(self.members), any(map(self.is_compiled, self.members)))


def describe_wheel(path: Path) -> WheelFacts:
    with Archive(path) as wheel:
        return wheel.facts()
