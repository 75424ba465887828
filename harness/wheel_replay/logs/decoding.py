"""Bytes to text, in pieces that end at a line break."""

import codecs
import json
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from wheel_replay.errors import InputError
from wheel_replay.logs import limits

_CHUNK_SIZE = 1 << 18
_GZIP_MAGIC = b"\x1f\x8b"


def decode(stream: BinaryIO) -> Iterator[str]:
    chunks = _capped(_unpacked(stream))
    head = next(chunks, b"")
    pieces = codecs.iterdecode(chain([head], chunks), json.detect_encoding(head), errors="replace")
    if b"\r" in head and b"\n" not in head:  # the file's line end, then, and not a progress bar's
        pieces = (piece.replace("\r", "\n") for piece in pieces)
    return _whole_lines(pieces)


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
