"""Bytes to text, in pieces that end at a line break."""

import codecs
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from charset_normalizer import from_bytes

from wheel_replay.errors import InputError
from wheel_replay.logs import limits

_CHUNK_SIZE = 1 << 18
_SAMPLE_SIZE = 512
_GZIP_MAGIC = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NON_ASCII = bytes(range(0x80, 0x100))


def decode(stream: BinaryIO) -> Iterator[str]:
    chunks = _capped(_unpacked(stream))
    head = next(chunks, b"")
    # The sample must not end inside a character. Colours and progress bars look like a mess, hence the threshold.
    match = from_bytes(
        head[:_SAMPLE_SIZE].rstrip(_NON_ASCII), cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError("this is not a text file, so it is no pip log")
    return _whole_lines(codecs.iterdecode(chain([head], chunks), match.encoding, errors="replace"))


def _unpacked(stream: BinaryIO) -> Iterator[bytes]:
    head = stream.read(_CHUNK_SIZE)
    chunks = chain([head], iter(partial(stream.read, _CHUNK_SIZE), b""))
    return _inflated(chunks) if head.startswith(_GZIP_MAGIC) else chunks


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Unlike the gzip module, this needs no seek, so it reads pipes."""
    inflater = zlib.decompressobj(wbits=31)
    try:
        for data in chunks:
            while data:
                if inflater.eof:
                    inflater = zlib.decompressobj(wbits=31)
                yield inflater.decompress(data, _CHUNK_SIZE)
                data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    except zlib.error as error:
        raise InputError("the gzip data is damaged", "Download the log again.") from error
    if not inflater.eof:
        raise InputError("the gzip data is cut off", "Download the log again.")


def _capped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limits.MAX_LOG_BYTES:
            raise limits.too_large(f"is larger than {limits.MAX_LOG_BYTES // limits.MB} MB")
        yield chunk


def _whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    unfinished: list[str] = []
    length = 0
    for piece in pieces:
        end = piece.rfind("\n") + 1
        if end:
            yield "".join([*unfinished, piece[:end]])
            unfinished, length = [], 0
        unfinished.append(piece[end:])
        length += len(piece) - end
        if length > limits.MAX_LINE_LENGTH:
            raise limits.too_large(f"has a line of over {limits.MAX_LINE_LENGTH // limits.MB} MB")
    if length:
        yield "".join([*unfinished, "\n"])
