"""The cache under faults of the network and of the machine."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from wheel_replay.errors import InputError, IntegrityError, ShortfallError, UnavailableError
from wheel_replay.sources import upkeep
from wheel_replay.sources.cache import Cache, key_of

DATA = bytes(range(256)) * 400
PROGRAM = """
import pathlib, signal, sys
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
sources = Sources(Settings(cache=pathlib.Path(sys.argv[1]), sources="configured"))
"""
FETCH = "print(sources.index.fetch_sdist('demo', '1.0', None)[1].stat().st_size)"


@pytest.fixture
def published(index):
    return index.add("demo-1.0.tar.gz", DATA)


@pytest.fixture
def artifact(new_sources, published):
    return new_sources().index.find("demo", published.filename).artifact


def start_fetch(tmp_path, work=FETCH):
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM + work, tmp_path / "cache"], stdout=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize(
    ("fault", "error"), [("wrong", IntegrityError), ("cut", UnavailableError), ("503", UnavailableError)]
)
def test_a_failed_download_leaves_nothing_and_the_next_run_works(new_sources, index, artifact, fault, error):
    index.fail(fault, path="/packages/")
    with pytest.raises(error):
        new_sources().fetch(artifact)
    used = upkeep.usage(new_sources().cache)
    assert (used["blobs"], used["partial"]) == (0, 0)
    index.mend()
    assert new_sources().fetch(artifact).read_bytes() == DATA


@pytest.mark.parametrize("area", ["blobs", "notes"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1] + b"?"], ids=["emptied", "changed"])
def test_a_damaged_entry_is_fetched_again(new_sources, published, tmp_path, area, damage):
    new_sources().index.fetch_sdist("demo", "1.0", None)
    (entry,) = (tmp_path / "cache" / area).iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert new_sources().index.fetch_sdist("demo", "1.0", None)[1].read_bytes() == DATA


def test_a_vendor_folder_is_checked(new_sources, artifact, tmp_path):
    (tmp_path / artifact.sha256).write_bytes(b"changed")
    with pytest.raises(IntegrityError, match="vendored"):
        new_sources().fetch(artifact, tmp_path)
    (tmp_path / artifact.sha256).write_bytes(DATA)
    assert new_sources(offline=True).fetch(artifact, tmp_path).read_bytes() == DATA


def test_a_hash_is_never_a_path(new_sources, artifact, tmp_path):
    (tmp_path / "precious").write_text("kept")
    with pytest.raises(InputError):
        new_sources().fetch(artifact._replace(sha256="../../precious"))
    assert (tmp_path / "precious").exists()


def test_fetch_all_keeps_the_order_and_asks_once_for_each(new_sources, index):
    files = [index.add(f"demo-{number}.tar.gz") for number in range(20)]
    artifacts = [file.artifact for file in new_sources().index.files("demo")]
    assert [path.read_bytes() for path in new_sources().fetch_all(artifacts * 2)] == [file.data for file in files] * 2
    assert (index.hits("/simple/"), index.hits("/packages/")) == (1, 20)


def test_eight_processes_share_one_empty_cache(index, published, tmp_path):
    for fault in ("429", "cut"):
        index.fail(fault, times=1, path="/packages/")
    index.fail("503", times=1, path="/simple/")
    processes = [start_fetch(tmp_path) for _ in range(8)]
    assert [process.communicate()[0] for process in processes] == [f"{len(DATA)}\n"] * 8
    assert (index.hits("/simple/"), index.hits("/packages/")) == (2, 3)


def test_a_kill_in_mid_download_blocks_nobody(new_sources, index, artifact, tmp_path):
    index.fail("trickle", times=1, path="/packages/")
    with start_fetch(tmp_path) as process:
        while not index.hits("/packages/") and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert len(list(tmp_path.glob("cache/partial/*"))) == 1
    assert new_sources().fetch(artifact).read_bytes() == DATA
    upkeep.clear(new_sources().cache)
    assert not list(tmp_path.glob("cache/*/*"))


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_does_not_wait_for_the_downloads(index, published, tmp_path):
    index.add("demo-2.0.tar.gz", DATA[::-1])
    index.fail("trickle", path="/packages/")
    with start_fetch(tmp_path, "sources.fetch_all(file.artifact for file in sources.index.files('demo'))") as process:
        while index.hits("/packages/") < 2 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=10) == -signal.SIGINT
    assert not list(tmp_path.glob("cache/partial/*"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_shortfall(new_sources, artifact, monkeypatch):
    def on_the_full_device(cache):
        (path := cache.area("partial") / "full").symlink_to("/dev/full")
        return path

    with monkeypatch.context() as patch:
        patch.setattr(Cache, "partial_path", on_the_full_device)
        for write in (lambda sources: sources.fetch(artifact), lambda sources: sources.index.files("other")):
            with pytest.raises(ShortfallError, match="No space left") as caught:
                write(new_sources())
            assert "cache prune" in caught.value.remedy
    assert new_sources().fetch(artifact).read_bytes() == DATA


def test_a_cache_that_is_a_file_is_a_shortfall(new_sources, published, tmp_path):
    (tmp_path / "cache").write_text("kept")
    with pytest.raises(ShortfallError, match="Cannot write to the cache"):
        new_sources().index.files("demo")


@pytest.fixture
def home(tmp_path):
    """A cache that points at someone's home, with one entry of ours and one of theirs in each area."""
    ours = [f"blobs/{'a' * 64}", f"notes/{key_of()}", f"layers/{key_of()}/usr/x", f"locks/{key_of()}"]
    ours += [f"partial/{'b' * 16}", "runs/20240101-120000-abcdef/demo/replay.log"]
    for name in [*ours, *(f"{area}/mine/diary.txt" for area in upkeep.AREAS), "thesis/one.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("12345")
    return tmp_path


def test_clear_deletes_only_what_is_ours(home):
    cache = Cache(home)
    assert upkeep.usage(cache) == dict.fromkeys(upkeep.AREAS, 5)
    (home / "layers" / key_of() / "link").symlink_to(home / "thesis")
    (home / "layers" / key_of(1)).symlink_to(home / "thesis")
    upkeep.clear(cache)
    assert sorted(path.name for path in home.glob("*/*")) == ["mine"] * 6 + ["one.txt"]
    assert len(list(home.glob("*/mine/diary.txt"))) == 6


def test_prune_goes_by_last_use(home):
    cache, long_ago = Cache(home), time.time() - 40 * 86400
    assert upkeep.prune(cache, 30) == 0
    for entry in home.glob("*/*"):
        os.utime(entry, (time.time() if entry.parent.name == "blobs" else long_ago, long_ago))
    assert upkeep.prune(cache, 30) == 25
    assert upkeep.usage(cache) == dict.fromkeys(upkeep.AREAS, 0) | {"blobs": 5}


def test_prune_spares_work_under_way(home):
    upkeep.prune(Cache(home), 0)
    assert [area for area, size in upkeep.usage(Cache(home)).items() if size] == ["locks", "partial"]
