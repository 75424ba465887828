"""A zip file as raw records, so that headers can change while every compressed stream stays as it is."""

import io
import struct
import time
import zipfile
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

STEP = 2  # seconds between the times that a zip can hold
WORD = struct.Struct("<I")
LOCAL_TIME, LOCAL_CRC = 10, 14
CENTRAL_TIME, CENTRAL_CRC, CENTRAL_MODE, CENTRAL_OFFSET = 12, 16, 40, 42
IN_ZIP64 = 0xFFFFFFFF
_LONGEST_READ = 1 << 26
# The end records that say where something lies: signature, place of that field, its width.
_END_OFFSETS = ((b"PK\x06\x06", 48, 8), (b"PK\x06\x07", 8, 8), (b"PK\x05\x06", 16, 4))
FIRST_TIME, LAST_TIME = 315532800, 4354819198  # 1980 to 2107


class Member(NamedTuple):
    name: str
    local: bytes  # header, compressed stream and any data descriptor
    central: bytes
    time: int  # the zoneless stamp, read as if it were UTC
    mode: int

    @property
    def in_dist_info(self) -> bool:
        return self.name.partition("/")[0].endswith(".dist-info")

    @property
    def compiled(self) -> bool:
        return self.name.endswith((".so", ".a")) or ".so." in self.name

    def is_metadata(self, filename: str) -> bool:
        return self.name.partition("/")[2] == filename and self.in_dist_info


class Archive(NamedTuple):
    members: tuple[Member, ...]
    end: bytes  # what follows the central directory

    @property
    def size(self) -> int:
        return sum(len(member.local) + len(member.central) for member in self.members) + len(self.end)


def read_archive(data: bytes) -> Archive | None:
    """None unless the data is a zip whose records lie end to end in the order of its directory."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            infos, position = archive.infolist(), archive.start_dir
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        return None
    offsets = [*(info.header_offset for info in infos), position]
    if offsets[0] != 0 or offsets != sorted(offsets):
        return None
    members = []
    for info, start, stop in zip(infos, offsets, offsets[1:], strict=False):
        if stop - start < 30:
            return None
        length = 46 + sum(struct.unpack_from("<3H", data, position + 28))
        central = data[position : position + length]
        members.append(
            Member(info.filename, data[start:stop], central, _seconds(info.date_time), info.external_attr >> 16)
        )
        position += length
    return Archive(tuple(members), data[position:])


@lru_cache(maxsize=1024)
def _seconds(date_time: tuple[int, int, int, int, int, int]) -> int:
    try:
        return int(datetime(*date_time, tzinfo=UTC).timestamp())
    except ValueError:  # some writers leave the field zero
        return FIRST_TIME


@lru_cache(maxsize=1 << 14)
def dos_time(seconds: int) -> bytes:
    at = time.gmtime(min(max(seconds, FIRST_TIME), LAST_TIME))
    date = (at.tm_year - 1980) << 9 | at.tm_mon << 5 | at.tm_mday
    return WORD.pack(date << 16 | at.tm_hour << 11 | at.tm_min << 5 | at.tm_sec // STEP)


def directory(members: Sequence[Member], modes: Sequence[int]) -> bytearray:
    """The central directory for members that lie in this order."""
    records, offset = bytearray(), 0
    for member, mode in zip(members, modes, strict=True):
        start = len(records)
        records += member.central
        struct.pack_into("<H", records, start + CENTRAL_MODE, mode)
        # An offset kept in a zip64 field stays: only zipfile's archives are rearranged, and it uses one past 2 GiB.
        if WORD.unpack_from(member.central, CENTRAL_OFFSET)[0] != IN_ZIP64:
            WORD.pack_into(records, start + CENTRAL_OFFSET, offset)
        offset += len(member.local)
    return records


def contents(member: Member) -> bytes:
    """Empty if the stream is damaged."""
    stream = member.local[_stream_start(member) :]
    try:
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream, _LONGEST_READ) if _deflated(member) else stream
    except zlib.error:
        return b""


def with_contents(member: Member, data: bytes) -> Member:
    """The member as zipfile would write it with other contents. For predictions only: it never reaches a kept wheel."""
    stream = zlib.compress(data, wbits=-zlib.MAX_WBITS) if _deflated(member) else data
    sums = struct.pack("<3I", zlib.crc32(data), len(stream), len(data))
    header = member.local[: _stream_start(member)]
    return member._replace(
        local=header[:LOCAL_CRC] + sums + header[LOCAL_CRC + len(sums) :] + stream,
        central=member.central[:CENTRAL_CRC] + sums + member.central[CENTRAL_CRC + len(sums) :],
    )


def with_members(archive: Archive, members: Sequence[Member]) -> Archive:
    """The archive with members of other sizes, and the end records moved to follow them."""
    growth = sum(len(member.local) for member in members) - sum(len(member.local) for member in archive.members)
    end = bytearray(archive.end)
    for signature, place, width in _END_OFFSETS:
        if (start := archive.end.find(signature)) >= 0:
            field = slice(start + place, start + place + width)
            end[field] = ((int.from_bytes(end[field], "little") + growth) % 256**width).to_bytes(width, "little")
    return Archive(tuple(members), bytes(end))


def _deflated(member: Member) -> bool:
    return member.local[8] == zipfile.ZIP_DEFLATED


def _stream_start(member: Member) -> int:
    return 30 + int(sum(struct.unpack_from("<2H", member.local, 26)))
