"""One job in one container: the host's side of the conversation with the agent.

All that comes back is a stranger's data, since the build can take the agent over. So limits are kept on this side.
"""

import io
import json
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from wheel_replay.engines import frames
from wheel_replay.engines.base import Channel, Container, Engine
from wheel_replay.errors import EngineError, LimitError
from wheel_replay.settings import MIB, Settings

MAX_CONNECTIONS = 64
MAX_FILES = 16
_FIRST_CHECK, _CHECK_EVERY = 1.0, 0.25  # seconds; the quickest builds are over before the first

type Listener = Callable[[int, bytes], None]
type Server = Callable[[socket.socket], None]


class Ending(NamedTuple):
    status: int
    files: Mapping[str, bytes]  # what the job left in its outbox
    started: float  # by the container's clock
    finished: float
    peak_memory: int  # bytes, of the largest process


class Session:
    def __init__(self, channel: Channel, settings: Settings) -> None:
        self._channel = channel
        self._settings = settings
        self._sending = threading.Lock()
        self._connections: dict[int, socket.socket] = {}
        self._over = threading.Event()
        self._exceeded: str | None = None

    def send(self, kind: int, stream: int, payload: bytes) -> None:
        self._send_frame(frames.pack(kind, stream, payload))

    def _send_frame(self, frame: bytes) -> None:
        # A container that has ended shows as the end of its output, with its reason.
        with self._sending, suppress(OSError, ValueError):
            self._channel.write(frame)

    def start(self, job: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        for name, contents in files.items():
            for frame in frames.pack_file(name, io.BytesIO(contents).read):
                self._send_frame(frame)
        self.send(frames.JOB, 0, json.dumps(job).encode())

    def end_input(self) -> None:
        self.send(frames.TEXT, 0, b"")

    def wait(self, listener: Listener, server: Server | None = None) -> Ending:
        """Hands the job's text to `listener` and each connection that it opens to `server`, until it ends."""
        try:
            return self._receive(listener, server)
        except EOFError, ValueError, LookupError, TypeError, OverflowError, RecursionError:
            if exceeded := self._exceeded or self._channel.exceeded():
                raise _limit_error(exceeded) from None
            raise EngineError(f"the container broke down: {self._channel.errors() or 'it gave no reason'}") from None

    def _receive(self, listener: Listener, server: Server | None) -> Ending:
        files: list[tuple[str, bytearray]] = []
        text_size = files_size = 0
        while True:
            kind, stream, payload = frames.unpack(self._channel.read)
            if kind == frames.TEXT:
                text_size += len(payload)
                listener(stream, payload)
            elif kind == frames.NETWORK:
                self._relay(stream, payload, server)
            elif kind == frames.FILE:
                files.append((payload.decode(), bytearray()))
            elif kind == frames.CONTENTS:
                files_size += len(payload)
                files[-1][1].extend(payload)
            else:
                return self._ending(json.loads(payload), {name: bytes(contents) for name, contents in files})
            if text_size > self._settings.max_output * MIB:
                raise _limit_error(f"{self._settings.max_output} MiB of output")
            if files_size > self._settings.max_disk * MIB or len(files) > MAX_FILES:
                raise _limit_error(f"{self._settings.max_disk} MiB in {MAX_FILES} result files")

    def _ending(self, done: Any, files: dict[str, bytes]) -> Ending:
        if done["exceeded"] == "memory":
            raise _limit_error(f"{self._settings.max_memory} MiB of memory")
        if done["exceeded"]:
            raise _limit_error(f"{self._settings.max_processes} processes")
        times = float(done["started"]), float(done["finished"])
        return Ending(int(done["status"]), files, *times, int(done["peak_memory"]))

    def _relay(self, stream: int, payload: bytes, server: Server | None) -> None:
        if not payload:
            if ours := self._connections.pop(stream, None):
                _hang_up(ours)
            return
        if stream not in self._connections:
            if server is None or len(self._connections) >= MAX_CONNECTIONS:
                self.send(frames.NETWORK, stream, b"")
                return
            ours, theirs = socket.socketpair()
            self._connections[stream] = ours
            threading.Thread(target=server, args=(theirs,), daemon=True).start()
            threading.Thread(target=self._send_replies, args=(stream, ours), daemon=True).start()
        with suppress(OSError):
            self._connections[stream].sendall(payload)

    def _send_replies(self, stream: int, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            while reply := connection.recv(frames.MAX_PAYLOAD):
                self.send(frames.NETWORK, stream, reply)
        self.send(frames.NETWORK, stream, b"")

    def watch(self) -> None:
        """Stops the container when it passes a limit."""
        deadline = time.monotonic() + self._settings.timeout
        pause = min(_FIRST_CHECK, self._settings.timeout)
        while not self._over.wait(pause):
            pause = _CHECK_EVERY
            late = time.monotonic() >= deadline
            self._exceeded = f"{self._settings.timeout:g} s" if late else self._channel.exceeded()
            if self._exceeded:
                self._channel.stop()
                self.close()

    def close(self) -> None:
        self._over.set()
        for connection in list(self._connections.values()):
            _hang_up(connection)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _limit_error(limit: str) -> LimitError:
    return LimitError(
        f"the build went past the limit of {limit}",
        "raise it with --timeout, --max-memory, --max-processes, --max-output or --max-disk",
    )


@contextmanager
def open_session(engine: Engine, container: Container, settings: Settings) -> Iterator[Session]:
    with engine.launch(container, settings) as channel:
        session = Session(channel, settings)
        threading.Thread(target=session.watch, daemon=True).start()
        try:
            yield session
        finally:
            session.close()
