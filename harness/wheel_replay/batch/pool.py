"""Runs jobs side by side in worker processes.

Unlike the standard pools, this one outlives a worker's death, and does not import the caller's main module again.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from queue import SimpleQueue

from wheel_replay.batch.job import Answer, Task, shortfall
from wheel_replay.errors import ShortfallError
from wheel_replay.progress import Progress
from wheel_replay.settings import Settings

_TIME_TO_CLEAN_UP = 30  # seconds; removing a Docker container can be slow

_Inbox = SimpleQueue[tuple["_Worker", Answer | str | None]]  # an answer, a line of progress, or the worker's end


class _Worker:
    def __init__(self, inbox: _Inbox) -> None:
        # In a session of its own, so that Ctrl-C reaches it once, through us, and cannot cut its clean-up short.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "wheel_replay.batch.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: _Inbox) -> None:
        assert self.process.stdout
        with self.process.stdout as replies, suppress(Exception):
            while True:
                inbox.put((self, pickle.load(replies)))
        inbox.put((self, None))

    def start(self, task: Task, settings: Settings) -> None:
        assert self.process.stdin
        with suppress(OSError):  # it has died, which the inbox will tell
            pickle.dump((task.job, settings, task.folder), self.process.stdin)
            self.process.stdin.flush()

    def dismiss(self) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()

    def wait(self) -> int:
        self.dismiss()
        try:
            return self.process.wait(_TIME_TO_CLEAN_UP)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()


def run_in_pool(
    tasks: Iterator[Task], settings: Settings, progress: Progress, size: int
) -> Generator[tuple[Task, Answer]]:
    inbox: _Inbox = SimpleQueue()
    idle: list[_Worker] = []
    busy: dict[_Worker, Task] = {}
    try:
        while True:
            while len(busy) < size and (task := next(tasks, None)):
                worker = idle.pop() if idle else _Worker(inbox)
                busy[worker] = task
                worker.start(task, settings)
            if not busy:
                return
            worker, message = inbox.get()
            if isinstance(message, str):
                progress(message)
            elif message is not None:
                idle.append(worker)
                yield busy.pop(worker), message
            elif task := busy.pop(worker, None):
                death = f"The worker process died with status {worker.wait()}"
                yield task, shortfall(task.job, ShortfallError(death, "If memory ran out, lower --jobs."))
            else:
                idle.remove(worker)
                worker.wait()
    finally:
        for worker in (*idle, *busy):
            worker.dismiss()
        for worker in (*idle, *busy):
            worker.wait()
