"""Runs jobs on a Dask cluster. Dask gives a dead worker's jobs to the others."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from wheel_replay.batch.job import Answer, Task, shortfall
from wheel_replay.batch.parcel import deliver, pack, run_parcel
from wheel_replay.errors import InputError, ShortfallError
from wheel_replay.progress import Progress
from wheel_replay.settings import Settings

_JOBS_PER_THREAD = 2  # enough to keep workers busy, without holding 10,000 logs in memory
_RECOUNT_EVERY = 5  # seconds; workers come and go


def run_on_cluster(
    tasks: Iterator[Task], settings: Settings, progress: Progress, address: str
) -> Generator[tuple[Task, Answer]]:
    finished: SimpleQueue[Any] = SimpleQueue()
    running: dict[Any, Task] = {}
    with _connect(address) as client:
        while True:
            threads = _count_threads(client, address)
            while len(running) < _JOBS_PER_THREAD * max(threads, 1) and (task := next(tasks, None)):
                # A partial, since Dask would take an argument apart in search of futures.
                future = client.submit(partial(run_parcel, pack(task.job, settings)), key=f"verify-{uuid4().hex}")
                running[future] = task
                future.add_done_callback(finished.put)
            if not running:
                return
            progress(f"{len(running)} builds on {threads} worker threads" if threads else "waiting for a Dask worker")
            with suppress(Empty):
                future = finished.get(timeout=_RECOUNT_EVERY)
                task = running.pop(future)
                yield task, _answer(task, future)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask", "Install wheel-replay with its `cluster` extra.") from None
    try:
        return Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"{address} is no scheduler's address: {error}") from error
    except OSError as error:
        raise ShortfallError(f"no Dask scheduler answers at {address}", "Start one with `dask scheduler`.") from error


def _count_threads(client: Any, address: str) -> int:
    try:
        return sum(client.nthreads().values())
    except Exception as error:  # Dask's depends on how far its client has got in closing
        remedy = "With --out, the same command with --resume carries on."
        raise ShortfallError(f"the Dask scheduler at {address} is gone", remedy) from error


def _answer(task: Task, future: Any) -> Answer:
    try:
        return deliver(future.result(), task.folder)
    except Exception as error:
        remedy = "Check that every worker has this release of wheel-replay, and enough memory and disk."
        return shortfall(
            task.job, ShortfallError(f"The cluster lost the build: {type(error).__name__}: {error}", remedy)
        )
