"""Connects this process's standard streams to a job's: through a terminal in the container, where we are on one."""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
lazy import termios
lazy import tty

from wheel_replay.engines import frames
from wheel_replay.engines.session import Session

_CHUNK = 1 << 16


class Streams:
    def __init__(self, on_start: Callable[[], object]) -> None:
        self._on_start = on_start
        self.is_terminal = sys.platform != "win32" and os.isatty(0) and os.isatty(1)
        # The root has the descriptions of the common terminals only, and the others all act as this one.
        self.environment = {"TERM": "xterm-256color"} if self.is_terminal else {}

    def size(self) -> tuple[int, int] | None:
        """Rows and columns."""
        if not self.is_terminal:
            return None
        size = os.get_terminal_size(1)
        return size.lines, size.columns

    def show(self, stream: int, text: bytes) -> None:
        if stream != frames.LOG_STREAM:
            target = sys.stdout.buffer if stream == 1 else sys.stderr.buffer
            target.write(text)
            target.flush()

    @contextmanager
    def connected(self, session: Session) -> Iterator[None]:
        self._on_start()
        with ExitStack() as stack:
            if self.is_terminal:
                self._hand_over_terminal(session, stack)
            threading.Thread(target=_forward_input, args=(session,), daemon=True).start()
            yield

    def _hand_over_terminal(self, session: Session, stack: ExitStack) -> None:
        """Every key goes to the job, Ctrl-C included."""

        def send_size() -> None:
            session.send(frames.RESIZE, 0, json.dumps(self.size()).encode())

        stack.callback(termios.tcsetattr, 0, termios.TCSADRAIN, termios.tcgetattr(0))
        tty.setraw(0, termios.TCSADRAIN)
        # In a thread, since the signal may come while this one is sending.
        earlier = signal.signal(signal.SIGWINCH, lambda *_: threading.Thread(target=send_size, daemon=True).start())
        stack.callback(signal.signal, signal.SIGWINCH, earlier)


def _forward_input(session: Session) -> None:
    with suppress(OSError):
        while typed := os.read(0, _CHUNK):
            session.send(frames.TEXT, 0, typed)
    session.end_input()
