import hashlib
import json
import os
import pickle
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.command import call, finish, start
from support.quick import copies
from wheel_replay import BuildSpec, Options, Settings
from wheel_replay.artifacts import Artifact
from wheel_replay.batch.job import Job
from wheel_replay.batch.parcel import pack, unpack

DASK = [sys.executable, "-m", "dask"]
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and two workers by the folder that holds each one's cache."""
    with ExitStack() as stack:

        def launch(name, *arguments):
            home = tmp_path / name
            home.mkdir()
            env = {**os.environ, "WHEEL_REPLAY_CACHE": str(home / "cache")}
            log = stack.enter_context((home / "dask.log").open("w"))
            process = stack.enter_context(
                subprocess.Popen([*DASK, *arguments, *ON_LOOPBACK], cwd=home, env=env, stderr=log)
            )
            stack.callback(process.kill)
            return home, process

        contact = tmp_path / "scheduler.json"
        launch("scheduler", "scheduler", "--port", "0", "--scheduler-file", contact)
        worker = "worker", "--scheduler-file", contact, "--nthreads", "1", "--no-nanny", "--local-directory", "."
        workers = dict(launch(name, *worker) for name in ("one", "two"))
        for home in workers:
            wait_for(lambda home=home: "Registered to" in (home / "dask.log").read_text())
        yield json.loads(contact.read_text())["address"], workers


@pytest.mark.replay
def test_two_workers_give_the_local_verdicts_though_one_is_killed(cluster, tmp_path):
    address, workers = cluster
    logs, out = copies(tmp_path / "logs", 4), tmp_path / "out"
    local = call("verify", logs / "0.log", "--json").json["results"][0]
    process = start("verify", "logs", "--out", "out", "--scheduler", address, "--json", cwd=tmp_path)
    doomed, survivor = workers
    wait_for(lambda: process.poll() is not None or all(list(home.glob("cache/runs/*/out")) for home in workers))
    workers[doomed].kill()
    ended = finish(process)
    assert (ended.code, ended.verdicts) == (0, [local["verdict"]] * 4)
    for result in ended.json["results"]:
        wheel = Path(result["wheel"]["path"])
        assert (wheel.parent.parent, Path(result["replay_log"]).is_file()) == (out, True)
        assert hashlib.sha256(wheel.read_bytes()).hexdigest() == local["wheel"]["sha256"]
    assert list(doomed.glob("cache/runs/*/out")), "it was not killed in a build"
    assert list(survivor.glob("cache/blobs/*"))
    assert not list(survivor.glob("cache/runs/*"))


def test_a_scheduler_that_does_not_answer_is_our_shortfall(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        env = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "200ms"}
        ended = finish(start("verify", tmp_path, "--scheduler", address, env=env))
    assert (ended.code, ended.err.splitlines()[0]) == (3, f"wheel-replay: no Dask scheduler answers at {address}")


def test_a_parcel_carries_its_files_and_no_path(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    there.mkdir()
    vendored, forged = hashlib.sha256(b"compiler").hexdigest(), "f" * 64
    for name, data in {
        "demo.whl": b"wheel",
        "download": b"download",
        vendored: b"compiler",
        forged: b"private",
    }.items():
        (here / name).write_bytes(data)
    lock = {"root": tuple(Artifact("deb", "debian", "gcc", "1", "gcc.deb", sha256) for sha256 in (vendored, forged))}
    options = Options(original_wheel=here / "demo.whl", provide={"url": here / "download"}, lock=lock, vendor=here)
    settings = Settings(cache=here, debian_mirror="http://debian.example", emulate=True, budget=0)
    sent = pickle.dumps(pack(Job(BuildSpec(log="demo.log", package="demo"), options), settings))
    assert not any(word in sent for word in (b"pathlib", b"private", os.fsencode(here)))

    parcel = pickle.loads(sent)
    arrived = unpack(parcel, there)
    assert parcel.settings == {"emulate": True, "budget": 0}
    files = arrived.original_wheel, arrived.provide["url"], arrived.vendor / vendored
    assert [path.read_bytes() for path in files if path.is_relative_to(there)] == [b"wheel", b"download", b"compiler"]
    assert (arrived.original_wheel.name, arrived.lock) == ("demo.whl", lock)
