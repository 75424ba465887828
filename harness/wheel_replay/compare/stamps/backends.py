"""Which tool wrote a wheel, how that tool stamps members, and what another release of it would have written."""

import base64
import hashlib
import re
import stat
from typing import NamedTuple

from wheel_replay.compare.stamps.archive import Archive, contents, with_contents, with_members

_GENERATOR = re.compile(rb"^Generator: *([^\s(]+) *\(?([^\s)]*)", re.MULTILINE)
_LINE_NAMES = {"wheel": "bdist_wheel"}


class Habits(NamedTuple):
    utc: bool = False  # stamps UTC or a fixed time, whatever the zone
    normalises_modes: bool = False
    walks: bool = False  # members come in the file system's order


# By tool and first release. Of any other tool nothing is assumed.
HABITS: dict[str, tuple[tuple[tuple[int, ...], Habits], ...]] = {
    "wheel": (((0,), Habits(walks=True)), ((0, 27), Habits(utc=True, walks=True)), ((0, 30), Habits(utc=True))),
    "setuptools": (((0,), Habits(utc=True)),),
    "flit": (((0,), Habits(normalises_modes=True)),),
}


def read_generator(archive: Archive) -> tuple[str, str] | None:
    for member in archive.members:
        if member.is_metadata("WHEEL") and (line := _GENERATOR.search(contents(member))):
            name, version = (part.decode(errors="replace") for part in line.groups())
            return "wheel" if name == _LINE_NAMES["wheel"] else name, version
    return None


def habits(archive: Archive) -> Habits:
    name, version = read_generator(archive) or ("", "")
    rows = [row for first, row in HABITS.get(name, ()) if first <= _release(version)]
    return rows[-1] if rows else Habits()


def as_written_by(archive: Archive, current: tuple[str, str], other: tuple[str, str]) -> Archive:
    """The archive with another tool and version wherever it names its generator, and RECORD to match."""
    old, new = (f"{_LINE_NAMES.get(name, name)} ({version})".encode() for name, version in (current, other))
    members = list(archive.members)
    rows = {}
    for index, member in enumerate(members):
        if member.is_metadata("WHEEL") or member.is_metadata("metadata.json"):
            before = contents(member)
            after = before.replace(old, new)
            members[index] = with_contents(member, after)
            rows[_record_row(before)] = _record_row(after)
    for index, member in enumerate(members):
        if member.is_metadata("RECORD"):
            record = contents(member)
            for before, after in rows.items():
                record = record.replace(before, after)
            members[index] = with_contents(member, record)
    written = with_members(archive, members)
    return _with_record_type(written, _release(other[1]) >= (0, 40)) if other[0] == "wheel" else written


def as_zipped_by_any_wheel(archive: Archive) -> list[Archive]:
    """The archive first. setuptools zips with the code of the installed wheel, which the wheel does not name."""
    name, _ = read_generator(archive) or ("", "")
    others = (_with_record_type(archive, marked) for marked in (True, False) if name == "setuptools")
    return [archive, *(other for other in others if other.members != archive.members)]


def _record_row(data: bytes) -> bytes:
    return b"sha256=%s,%d" % (base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"="), len(data))


def _with_record_type(archive: Archive, marked: bool) -> Archive:
    """wheel 0.40 began to mark RECORD as a regular file."""
    members = [
        member._replace(mode=0o664 | stat.S_IFREG * marked)
        if member.is_metadata("RECORD") and stat.S_IMODE(member.mode) == 0o664
        else member
        for member in archive.members
    ]
    return with_members(archive, members)


def _release(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d{1,9}", version)[:3])
