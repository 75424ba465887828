import shutil
from datetime import date
from itertools import chain

import pytest

from support.apt_repo import MIRROR, dated, read_deb
from support.command import call
from support.projects import ARM_TAG, COMPILE, build, point, quick_sdist, verify
from wheel_replay.scenarios.lock import read_lock

pytestmark = [pytest.mark.replay, pytest.mark.xdist_group("locks")]


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """A folder with a locked C scenario and its vendored files."""
    top = tmp_path_factory.mktemp("locked")
    assert build(quick_sdist(top, COMPILE, tag=ARM_TAG), top / "out").code == 0
    assert call("scenario", top / "out/build.log", "--out", top / "scenario").code == 0
    assert call("lock", top / "scenario", "--vendor", top / "vendor").code == 0
    return top


@pytest.fixture
def new_machine(locked, archive, tmp_path, monkeypatch):
    """An empty cache, and a local mirror."""
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("WHEEL_REPLAY_DEBIAN_MIRROR", f"{archive.address}/{MIRROR}")
    yield
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


def test_a_locked_compiler_that_left_the_mirror_comes_from_the_dated_archive(
    locked, archive, new_machine, tmp_path, monkeypatch
):
    scenario = shutil.copytree(locked / "scenario", tmp_path / "without-vendor")
    debs = {file for file in chain(*read_lock(scenario / "scenario.lock").inputs.values()) if file.kind == "deb"}
    (compiler,) = (deb for deb in debs if deb.name == "gcc-12")
    archive.files |= {
        f"{MIRROR}/{deb.path}": (locked / "vendor" / deb.sha256).read_bytes() for deb in debs - {compiler}
    }

    code, result = verify(scenario)
    assert (code, result["verdict"]) == (3, "inconclusive")
    assert f"The mirror has dropped a locked package, gcc-12 {compiler.version}" in result["reason"]
    assert "lock --update" in result["remedy"]

    archive.publish(dated(date(2024, 1, 1)), "bookworm", [read_deb(locked / "vendor" / compiler.sha256)])
    archive.publish(dated(date(2025, 1, 1)), "bookworm", [])
    point(monkeypatch, archive, debian_snapshot=f"{archive.address}/archive/debian")
    code, result = verify(scenario)
    assert (code, result["verdict"]) == (0, "identical"), result["reason"]
    assert sum(path.startswith("/file/") for path in archive.requests) == 1


def test_a_vendored_scenario_needs_no_network(locked, archive, new_machine, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{archive.address}/simple")
    code, result = verify(locked / "scenario", "--offline")
    assert (code, result["verdict"]) == (0, "identical"), result["reason"]
    assert archive.requests == []
