"""The container's first process. It runs one job, and is that job's only link to the host."""

import json
import os
import resource
import stat
import sys
import time

from . import INBOX, LOG, OUTBOX, frames, limits
from .programs import become
from .relay import Relay, read_exactly, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def main() -> None:
    del sys.path[0]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for folder in (INBOX, OUTBOX, os.environ["HOME"]):
        os.makedirs(folder)
    job = _receive_job()
    # Opened now and never by name again, so that the build cannot put something else in its place.
    relay = Relay(os.open(LOG, os.O_RDONLY | os.O_CREAT, 0o644), job["port"])
    started = time.time()
    pid = _fork_terminal(relay, job["terminal"]) if job.get("terminal") else _fork_piped(relay)
    if pid == 0:
        _become(job)
    status = relay.run(pid)
    done = {
        "status": os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status),
        "exceeded": limits.exceeded(),
        "started": started,
        "finished": time.time(),
        "peak_memory": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024,
    }
    _send_outbox()
    write_all(1, frames.pack(frames.DONE, 0, json.dumps(done).encode()))
    os._exit(0)


def _receive_job() -> "dict[str, Any]":
    while True:
        kind, _, payload = frames.unpack(read_exactly)
        if kind == frames.JOB:
            return dict(json.loads(payload.decode()))
        if kind == frames.FILE:
            path = os.path.join(INBOX, payload.decode())
        with open(path, "ab") as file:
            file.write(payload if kind == frames.CONTENTS else b"")


def _fork_piped(relay: Relay) -> int:
    (child_in, our_in), (our_out, child_out), (our_err, child_err) = os.pipe(), os.pipe(), os.pipe()
    pid = os.fork()
    for number, (theirs, ours) in enumerate([(child_in, our_in), (child_out, our_out), (child_err, our_err)]):
        if pid == 0:
            os.dup2(theirs, number)
            os.close(ours)
        os.close(theirs)
    if pid == 0:
        relay.abandon()
    else:
        relay.attach(our_in, {our_out: 1, our_err: 2})
    return pid


def _fork_terminal(relay: Relay, size: "list[int]") -> int:
    pid, terminal = os.forkpty()
    if pid:
        relay.attach(terminal, {terminal: 1})
        relay.resize(size)
    return pid


def _become(job: "dict[str, Any]") -> None:
    """Turns the forked child into the job. It never returns."""
    os.umask(job.get("umask", 0o022))
    os.environ.update(job.get("environment", {}))
    for path, text in job.get("write", {}).items():
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o755), "w") as file:
            file.write(text)
    if "command" in job:
        become(job["command"])
    from . import pip_runner

    pip_runner.run(job["pip"])


def _send_outbox() -> None:
    for name in sorted(os.listdir(OUTBOX)):
        path = os.path.join(OUTBOX, name)
        if stat.S_ISREG(os.lstat(path).st_mode):
            with open(path, "rb") as file:
                for frame in frames.pack_file(name, file.read):
                    write_all(1, frame)
