"""Faults of an index and of the machine, through the command. Each ends inconclusive or recovers."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from support.command import PROGRAM, call, finish, start
from support.index_server import IndexServer
from support.sdists import SDIST, record
from wheel_replay import load_settings
from wheel_replay.sources import Sources

pytestmark = [pytest.mark.replay, pytest.mark.xdist_group("faults")]


@pytest.fixture(scope="module")
def crowd(demo_log, tmp_path_factory):
    """Eight processes on one empty cache: that cache, and how each ended."""
    cache = tmp_path_factory.mktemp("warm")
    processes = [start("verify", demo_log, "--json", env={"WHEEL_REPLAY_CACHE": str(cache)}) for _ in range(8)]
    return cache, [finish(process) for process in processes]


@pytest.fixture
def cache(crowd, tmp_path, monkeypatch):
    """A warm cache of the test's own. Its files are hard links: replace one, never write into it."""
    subprocess.run(["cp", "-al", crowd[0], tmp_path / "cache"], check=True)
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    shutil.rmtree(tmp_path / "cache")


@pytest.fixture(scope="module")
def pip_wheel(crowd):
    """Name and bytes of the pip that the warm cache has."""
    name = f"pip-{crowd[1][0].json['results'][0]['environment']['tools']['pip']}-py3-none-any.whl"
    sources = Sources(load_settings())
    return name, sources.fetch(sources.index.find("pip", name).artifact).read_bytes()


@pytest.fixture(scope="module")
def published(pip_wheel, tmp_path_factory):
    """A log with no sdist beside it, and the files that its replay needs of an index."""
    log = record(tmp_path_factory.mktemp("published"), load_settings(), "# not the sdist of the warm cache")
    files = dict([pip_wheel, (SDIST, log.with_name(SDIST).read_bytes())])
    log.with_name(SDIST).unlink()
    return log, files


@pytest.fixture
def index(published, cache, monkeypatch):
    with IndexServer() as server:
        for name, data in published[1].items():
            server.add(name, data)
        monkeypatch.setenv("PIP_INDEX_URL", server.index_url)
        yield server


def outcome(*arguments):
    ended = call("verify", "--json", *arguments)
    (result,) = ended.json["results"]
    assert "crashed" not in result["reason"]
    return ended.code, result["verdict"]


def test_eight_processes_share_one_empty_cache(crowd, pip_wheel):
    cache, endings = crowd
    assert [(ended.code, ended.verdicts) for ended in endings] == [(0, ["identical"])] * 8
    assert sum(f"Fetching {pip_wheel[0]}" in ended.err for ended in endings) == 1
    assert not list((cache / "partial").iterdir())


def test_a_warm_cache_serves_offline(demo_log, cache):
    assert outcome(demo_log, "--offline") == (0, "identical")


@pytest.mark.parametrize("path", ["/simple/", SDIST])
@pytest.mark.parametrize("fault", ["slow", "429", "503", "cut"])
def test_a_passing_fault_of_the_index_is_outlived(published, index, fault, path):
    index.fail(fault, times=1, path=path)
    assert outcome(published[0]) == (0, "identical")


@pytest.mark.parametrize(
    ("fault", "path"), [("429", SDIST), ("503", "/simple/"), ("cut", SDIST), ("wrong", SDIST), ("wrong", "/simple/")]
)
def test_a_lasting_fault_of_the_index_is_inconclusive_and_leaves_no_trace(published, index, fault, path):
    index.fail(fault, path=path)
    assert outcome(published[0]) == (3, "inconclusive")
    index.mend()
    assert outcome(published[0]) == (0, "identical")


def replace_file(path, data):
    path.unlink()
    path.write_bytes(data)


@pytest.mark.parametrize(
    "pattern",
    [
        "layers/*/**/pip/_internal/cli/main.py",
        "layers/*/**/pip/_internal/cli/__pycache__/*.pyc",
        "layers/*/**/_wheel_replay/agent.py",
        "layers/*/**/python3.11",
        "layers/*/**/libc.so.6",
        "layers/*/usr/bin/bwrap",
        "blobs/*",
        pytest.param("notes/*", marks=pytest.mark.slow),
    ],
)
def test_a_damaged_cache_entry_is_made_again(demo_log, cache, pattern):
    damaged = [path for path in cache.glob(pattern) if path.is_file() and not path.is_symlink()]
    assert damaged
    for path in damaged:
        replace_file(path, path.read_bytes()[:40])
    assert outcome(demo_log) == (0, "identical")
    again = call("verify", "--json", demo_log).json["results"][0]
    assert (again["verdict"], again["builds"], again["environment"]["stand_ins"]) == ("identical", 1, ["python"])


def stop_at(words, number, *arguments, wait=0.0):
    """Sends a signal once `words` show in the progress. Returns the exit code, when all its processes are gone."""
    process = start("verify", *arguments)
    assert any(words in line.decode() for line in process.stderr), f"the run never said {words!r}"
    time.sleep(wait)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(number)
    ended = finish(process, timeout=30)
    _, alive = psutil.wait_procs(children, timeout=30)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert "Traceback" not in ended.err
    return ended.code


def test_a_kill_in_each_phase_leaves_a_cache_that_works(demo_log, tmp_path, monkeypatch):
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "cache"))
    phases = "Packages.xz", "Fetching coreutils", "Unpacking the ARM root", "bytecode for the ARM root", "Building demo"
    for words in phases:
        assert stop_at(words, signal.SIGKILL, demo_log, wait=0.05) == -signal.SIGKILL
    assert str(tmp_path) not in Path("/proc/self/mounts").read_text()
    assert outcome(demo_log) == (0, "identical")


@pytest.mark.parametrize("wait", [0, 0.01, 0.03, 1])
@pytest.mark.parametrize(("number", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_build_does_not_outlive_the_command(demo_log, number, code, wait):
    assert stop_at("Building demo", number, demo_log, "--emulate", wait=wait) == code


def on_small_disk(folder, size, *arguments, **variables):
    """Verifies with `folder` on a file system of `size`, then again with room."""
    script = """
        mount -t tmpfs -o size="$2" tmpfs "$1" && folder=$1 && shift 2 || exit 1
        "$@" > full.json; mount -o remount,size=2g "$folder" && "$@" > roomy.json
    """
    folder.mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", folder, size, *PROGRAM, "verify"]
    ran = subprocess.run(
        [*command, *arguments], cwd=folder.parent, env=os.environ | variables, capture_output=True, text=True
    )
    assert (ran.returncode, "Traceback" in ran.stderr) == (0, False), ran.stderr
    return (call("report", "--json", folder.with_name(name)).json["results"][0] for name in ("full.json", "roomy.json"))


@pytest.mark.parametrize("size", ["4k", "40k"])
def test_a_full_output_disk_is_inconclusive(cache, tmp_path, size):
    log = record(
        tmp_path / "log", load_settings(), "zipfile.ZipFile(path, 'a').writestr(zipfile.ZipInfo('a'), 'a' * 99999)"
    )
    full, roomy = on_small_disk(tmp_path / "out", size, log, "--json", "--out", "out")
    assert (full["verdict"], "No space left" in full["reason"], roomy["verdict"]) == ("inconclusive", True, "identical")


@pytest.mark.slow
@pytest.mark.parametrize("size", ["4k", "20m", "100m", "200m"])
def test_a_full_cache_disk_is_inconclusive(demo_log, tmp_path, size):
    full, roomy = on_small_disk(
        tmp_path / "cache", size, demo_log, "--json", WHEEL_REPLAY_CACHE=str(tmp_path / "cache")
    )
    assert (full["verdict"], "No space left" in full["reason"], roomy["verdict"]) == ("inconclusive", True, "identical")


def test_no_secret_reaches_an_output_the_cache_or_the_build(cache, pip_wheel, tmp_path, monkeypatch):
    look = """
        import glob
        seen = [open(name, "rb").read() for name in glob.glob("/proc/*/environ") if os.access(name, os.R_OK)]
        print(os.environ, seen, os.popen("python3 -m pip config list").read())
    """
    log = record(tmp_path / "log", load_settings(), look)
    log.write_text(log.read_text().replace("http://127.0.0.1:8480", "https://me:logged-hunter2@pypi.example"))
    with IndexServer(login=("me", "own-hunter2")) as server:
        server.add(SDIST, log.with_name(SDIST).read_bytes())
        server.add(*pip_wheel)
        log.with_name(SDIST).unlink()
        monkeypatch.setenv("PIP_INDEX_URL", server.with_login(server.index_url))
        (out := tmp_path / "out").mkdir()
        reports = [part for kind in ("html", "junit", "markdown") for part in (f"--{kind}", out / kind)]
        calls = [
            *((command, log, *flags) for command in ("parse", "explain") for flags in ([], ["--json"])),
            ("verify", log, "--json", "--out", out, *reports),
            ("scenario", log, "--out", out / "scenario"),
            ("lock", out / "scenario"),
            ("export", log, "--small", "--out", out / "export"),
            ("shell", log, "--", "env"),
        ]
        endings = [finish(start(*arguments)) for arguments in calls]
        server.fail("503")
        endings.append(finish(start("build", "absent==1", "--python", "3.11")))
    assert [ended.code for ended in endings] == [0] * len(calls) + [3]
    assert "PIP_INDEX_URL" in next(out.glob("demo-*/replay.log")).read_text()
    written = [path.read_bytes() for path in (*out.rglob("*"), *cache.glob("notes/*")) if path.is_file()]
    assert not [text for text in (*written, repr(endings).encode()) if b"hunter2" in text]
