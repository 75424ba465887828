"""Workers that die, and runs that are stopped. A server that does not answer holds each build in its first download."""

import signal
import time

import psutil
import pytest

from support.command import finish, start
from support.compared import log_text
from support.index_server import FileServer


@pytest.fixture
def server():
    with FileServer() as server:
        server.delay = 60
        server.fail("slow")
        yield server


@pytest.fixture
def stalled(tmp_path, server):
    """Starts `verify` on four logs, and returns it with its workers once a build is waiting for the server."""
    for number in range(4):
        (tmp_path / f"{number}.log").write_text(log_text(seed=number))
    env = {
        "WHEEL_REPLAY_CACHE": str(tmp_path / "cache"),
        "WHEEL_REPLAY_ENGINE": "sandbox",
        "WHEEL_REPLAY_DEBIAN_MIRROR": server.url,
        "PIP_INDEX_URL": server.url,
        "CONDA_CHANNEL_ALIAS": server.url,
    }

    def begin(jobs):
        process = start("verify", tmp_path, "--jobs", jobs, "--json", env=env)
        deadline = time.monotonic() + 60
        while not server.requests or (jobs > 1 and len(psutil.Process(process.pid).children()) < jobs):
            assert process.poll() is None, finish(process)
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return process, psutil.Process(process.pid).children()

    return begin


def test_a_dead_worker_costs_one_build(stalled, server):
    process, workers = stalled(jobs=2)
    workers[0].kill()
    server.delay = 0
    server.stopped.set()
    ended = finish(process)
    server.stopped.clear()
    results = ended.json["results"]
    assert (ended.code, [result["log"][-5:] for result in results]) == (3, ["0.log", "1.log", "2.log", "3.log"])
    assert sum("died with status -9" in result["reason"] for result in results) == 1
    assert "Traceback" not in ended.err


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_a_clean_stop(stalled, jobs, number):
    process, workers = stalled(jobs)
    process.send_signal(number)
    ended = finish(process, timeout=20)
    assert (ended.code, ended.out, ended.err.splitlines()[-1]) == (128 + number, "", "wheel-replay: stopped")
    assert "Traceback" not in ended.err
    assert not any(worker.is_running() for worker in workers)


def test_workers_do_not_outlive_a_killed_run(stalled):
    process, _ = stalled(jobs=2)
    process.kill()
    assert "Traceback" not in finish(process, timeout=20).err  # the workers share this pipe, which ends with the last
