import hashlib
import os
from dataclasses import replace

import pytest

from support.results import make_result
from wheel_replay import BuildSpec, Options, Pins, Settings
from wheel_replay.batch.folders import RECENT_RUNS, Output, SavedResults, new_run_folder, resume_key, save
from wheel_replay.batch.job import Job, Task
from wheel_replay.result import KeptWheel
from wheel_replay.sources.cache import Cache

JOB = Job(BuildSpec(log="demo.log", package="Demo", version="1.0"), Options())


def test_each_build_gets_a_folder_that_was_not_there(tmp_path):
    (tmp_path / "demo-1.0").mkdir()
    (tmp_path / "demo-1.0_2").symlink_to("nowhere")
    names = [Output(tmp_path).claim(JOB.spec).name for _ in range(2)]
    assert names == ["demo-1.0_3", "demo-1.0_4"]


@pytest.mark.parametrize("version", ["../../up", "1!2.0", "a\\b:c", "9" * 999, "1.0.", None])
def test_a_folder_s_name_is_safe(tmp_path, version):
    folder = Output(tmp_path).claim(replace(JOB.spec, version=version))
    assert list(tmp_path.iterdir()) == [folder]
    assert not set(folder.name) & set("\\:!")
    assert not folder.name.endswith(".")


def test_only_our_old_runs_make_way(tmp_path):
    cache = Cache(tmp_path)
    runs = [cache.area("runs") / f"20200101-0000{second:02}-abcdef" for second in range(RECENT_RUNS + 3)]
    foreign = cache.area("runs") / "1-own"
    for run in [*runs, foreign]:
        run.mkdir()
    for run in [*runs[:2], *runs[3:], foreign]:
        os.utime(run, (0, 0))
    new_run_folder(cache)
    assert sorted(cache.area("runs").iterdir()) == [foreign, *runs[2:]]  # the first of them may be under way


def test_the_resume_key_changes_with_what_can_change_a_verdict(tmp_path):
    settings, wheel = Settings(cache=tmp_path), tmp_path / "demo.whl"

    def key(log="sha", build=0, settings=settings, **options):
        return resume_key(log, JOB._replace(options=Options(**options)), build, settings)

    wheel.write_bytes(b"one")
    keys = [key(), key("other"), key(build=1), key(apt=("gcc",)), key(pins=Pins(hash_seed=0))]
    keys += [key(settings=replace(settings, emulate=True)), key(original_wheel=wheel), key(provide={"url": wheel})]
    wheel.write_bytes(b"two")
    keys += [key(original_wheel=wheel), key(provide={"url": wheel})]
    assert len(set(keys)) == len(keys)
    assert key(settings=replace(settings, cache=tmp_path / "elsewhere", timeout=1)) == key()


@pytest.fixture
def folder(tmp_path):
    folder = Output(tmp_path / "out").claim(JOB.spec)
    (folder / "demo.whl").write_bytes(b"wheel")
    wheel = KeptWheel(str(folder / "demo.whl"), "demo.whl", 5, hashlib.sha256(b"wheel").hexdigest())
    save(Task(JOB, folder, "key", (0, 0)), make_result(wheel=wheel))
    return folder


def test_a_saved_result_serves_once_and_moves_with_its_folder(folder, tmp_path):
    saved = SavedResults(folder.parent.rename(tmp_path / "moved"))
    assert saved.take("other key", JOB) is None
    result = saved.take("key", JOB._replace(expected="different"))
    assert (result.verdict, result.log, result.expected) == ("identical", "demo.log", "different")
    assert result.wheel.path == str(tmp_path / "moved" / folder.name / "demo.whl")
    assert saved.take("key", JOB) is None


@pytest.mark.parametrize("name", ["demo.whl", "result.json"])
def test_a_damaged_result_is_not_resumed(folder, name):
    (folder / name).write_bytes(b"damaged")
    assert SavedResults(folder.parent).take("key", JOB) is None


def test_a_shortfall_is_saved_but_not_resumed(tmp_path):
    folder = Output(tmp_path).claim(JOB.spec)
    save(Task(JOB, folder, "key", (0, 0)), make_result("inconclusive"))
    assert (folder / "result.json").exists()
    assert SavedResults(tmp_path).take("key", JOB) is None
