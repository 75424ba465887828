"""A worker process of the pool: pickled jobs come in on standard input, progress and answers go out."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from wheel_replay.batch.job import run_job


def serve() -> None:
    # The pipes move out of the way, so that no stray print and no child process can disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending, suppress(BrokenPipeError):
            pickle.dump(message, replies)
            replies.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        job, settings, folder = jobs.get()
        send(run_job(job, settings, folder, send))


def _listen(requests: BinaryIO, jobs: SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, even by kill -9. The build in hand then stops as for Ctrl-C."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(requests))
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    try:
        serve()
    except KeyboardInterrupt:
        sys.exit(0)
