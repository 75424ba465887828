"""The frames that host and agent exchange. This file also runs inside the container, on Python 3.4 and newer."""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

JOB = 1  # to the agent: the job, as JSON. It follows the job's files
FILE = 2  # a file's name; its contents follow
CONTENTS = 3
TEXT = 4  # stream 0 to the agent; streams 1, 2 and LOG_STREAM from it. An empty frame ends stream 0
NETWORK = 5  # bytes of the connection that `stream` numbers. An empty frame closes it
RESIZE = 6  # to the agent: the terminal's rows and columns, as JSON
DONE = 7  # from the agent: how the job ended, as JSON

LOG_STREAM = 3
MAX_PAYLOAD = 1 << 20

_HEADER = struct.Struct(">BII")


def pack(kind: int, stream: int, payload: bytes) -> bytes:
    return _HEADER.pack(kind, stream, len(payload)) + payload


def pack_file(name: str, read: "Callable[[int], bytes]") -> "Iterator[bytes]":
    yield pack(FILE, 0, name.encode("utf-8", "replace"))
    for chunk in iter(lambda: read(MAX_PAYLOAD), b""):
        yield pack(CONTENTS, 0, chunk)


def unpack(read: "Callable[[int], bytes]") -> "tuple[int, int, bytes]":
    """The next frame's kind, stream and payload. Raises EOFError where the input ends or is no frame."""
    header = read(_HEADER.size)
    if len(header) == _HEADER.size:
        kind, stream, size = _HEADER.unpack(header)
        if size <= MAX_PAYLOAD:
            payload = read(size)
            if len(payload) == size:
                return kind, stream, payload
    raise EOFError
