"""Carries the job's text, its log and its loopback connections over the agent's stdin and stdout."""

import json
import os
import select
import signal
import socket

from . import frames, limits

LOG_POLL = 0.2  # seconds


def read_exactly(size: int) -> bytes:
    """From the host, unbuffered, so that `select` tells the truth."""
    chunks = []
    while size:
        chunk = os.read(0, size)
        if not chunk:
            break
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def write_all(descriptor: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]


def _read_some(descriptor: int, size: int = frames.MAX_PAYLOAD) -> bytes:
    try:
        return os.read(descriptor, size)
    except OSError:  # a closed terminal, a connection that was reset
        return b""


class Relay:
    def __init__(self, log: int, port: int) -> None:
        self._log = log
        self._listener = socket.socket()
        self._listener.bind(("127.0.0.1", port))
        self._listener.listen(64)
        self._connections = {}  # type: dict[int, int]  # stream number to descriptor
        self._opened = 0
        self._typed = bytearray()
        self._typing_over = False

    def abandon(self) -> None:
        """For the forked child, which must not keep the agent's descriptors."""
        self._listener.close()
        os.close(self._log)

    def attach(self, job_input: int, job_outputs: "dict[int, int]") -> None:
        self._input = job_input
        self._outputs = job_outputs

    def resize(self, size: "list[int]") -> None:
        import fcntl
        import struct
        import termios

        fcntl.ioctl(self._input, termios.TIOCSWINSZ, struct.pack("HHHH", size[0], size[1], 0, 0))

    def run(self, pid: int) -> int:
        """Relays until process `pid` ends or a limit is hit, and returns its wait status."""
        woken, waker = socket.socketpair()
        waker.setblocking(False)
        signal.set_wakeup_fd(waker.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while True:
            ended, status = os.waitpid(-1, os.WNOHANG)  # as process 1, we inherit the job's orphans
            self._step(woken.fileno(), 0 if ended else LOG_POLL)
            if ended == pid or limits.exceeded():
                self._drain()
                return status

    def _drain(self) -> None:
        """A terminal hands over 4 KiB at a time. An orphan may print for ever, so this does not wait for the end."""
        for _ in range(64):
            readable = select.select(list(self._outputs), [], [], 0)[0]
            if not readable:
                break
            self._forward_text(readable[0])

    def _step(self, woken: int, patience: float) -> None:
        watched = [0, woken, self._listener.fileno()] + list(self._outputs) + list(self._connections.values())
        try:
            readable, writable, _ = select.select(watched, [self._input] if self._typed else [], [], patience)
        except InterruptedError:  # Python 3.4 does not try again by itself
            return
        for descriptor in set(readable).intersection(self._outputs):
            self._forward_text(descriptor)
        for stream, descriptor in list(self._connections.items()):
            if descriptor in readable:
                self._forward_request(stream)
        if self._listener.fileno() in readable:
            self._accept()
        if woken in readable:
            _read_some(woken)
        if 0 in readable:
            self._obey(*frames.unpack(read_exactly))
        self._type(bool(writable))
        for text in iter(lambda: _read_some(self._log), b""):
            write_all(1, frames.pack(frames.TEXT, frames.LOG_STREAM, text))

    def _accept(self) -> None:
        connection = self._listener.accept()[0]
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._opened += 1
        self._connections[self._opened] = connection.detach()

    def _forward_text(self, descriptor: int) -> None:
        text = _read_some(descriptor)
        if text:
            write_all(1, frames.pack(frames.TEXT, self._outputs[descriptor], text))
        else:
            del self._outputs[descriptor]

    def _forward_request(self, stream: int) -> None:
        request = _read_some(self._connections[stream])
        write_all(1, frames.pack(frames.NETWORK, stream, request))
        if not request:
            os.close(self._connections.pop(stream))

    def _obey(self, kind: int, stream: int, payload: bytes) -> None:
        if kind == frames.RESIZE:
            self.resize(json.loads(payload.decode()))
        elif kind == frames.TEXT:
            self._typed += payload
            self._typing_over = not payload
        elif stream in self._connections:
            try:
                write_all(self._connections[stream], payload)
            except OSError:
                payload = b""
            if not payload:
                os.close(self._connections.pop(stream))
                write_all(1, frames.pack(frames.NETWORK, stream, b""))

    def _type(self, has_room: bool) -> None:
        if has_room:
            try:
                del self._typed[: os.write(self._input, self._typed[: select.PIPE_BUF])]
            except OSError:
                self._typed.clear()
        if self._typing_over and not self._typed and self._input not in self._outputs:
            self._typing_over = False
            os.close(self._input)
