"""scenario, lock, and verify of scenarios."""

import gzip
import tomllib

import pytest

from support.command import call
from support.compared import log_text
from support.quick import quick_log, write_scenario


@pytest.mark.replay
def test_from_a_log_to_a_locked_scenario_that_needs_no_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secret = b"$ pip config set global.index-url https://user:hunter2@pypi.example/simple\n"
    (tmp_path / "build.gz").write_bytes(gzip.compress(secret + quick_log().read_bytes()))
    made = call("scenario", "build.gz", "--out", "all/demo", "--json")
    assert (made.code, made.json["scenario"]) == (0, "all/demo/scenario.toml")
    folder = tmp_path / "all/demo"
    written = tomllib.loads((folder / "scenario.toml").read_text())
    assert (written["expect"], written["pins"]["tools"]) == ("identical", made.json["results"][0]["found"]["tools"])
    assert (folder / "build.log").read_bytes() == secret.replace(b"user:hunter2", b"****") + quick_log().read_bytes()

    assert call("lock", folder, "--vendor", "vendor").code == 0
    lock = tomllib.loads((folder / "scenario.lock").read_text())
    locked = [artifact for artifacts in lock["inputs"].values() for artifact in artifacts]
    assert {artifact["kind"] for artifact in locked} >= {"deb", "index"}
    assert {artifact["sha256"] for artifact in locked} == {path.name for path in (tmp_path / "vendor").iterdir()}

    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "empty"))
    ended = call("verify", "all", "--offline", "--json")
    assert (ended.code, ended.verdicts) == (0, ["identical"]), ended.json["results"][0]["reason"]


@pytest.mark.replay
def test_another_verdict_than_the_expected_one_fails_and_is_not_locked(tmp_path):
    folder = write_scenario(tmp_path / "demo", expect="same-failure")
    ended = call("lock", folder / "scenario.toml")
    assert (ended.code, "expects same-failure" in ended.out) == (1, True)
    assert not (folder / "scenario.lock").exists()


@pytest.mark.replay
def test_a_scenario_s_time_limit_holds(tmp_path):
    folder = write_scenario(tmp_path / "demo")
    with (folder / "scenario.toml").open("a") as scenario:
        scenario.write("timeout = 0.3\n")
    ended = call("verify", folder, "--emulate", "--json")
    assert (ended.code, ended.verdicts) == (3, ["inconclusive"])
    assert "limit of 0.3 s" in ended.json["results"][0]["reason"]


def test_no_scenario_is_made_of_a_shortfall(tmp_path, monkeypatch):
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cut.log").write_text(log_text()[:1200])
    assert call("scenario", tmp_path / "cut.log", "--out", tmp_path / "demo").code == 3
    assert not (tmp_path / "demo").exists()


@pytest.mark.parametrize("name", ["build.log", "scenario.toml", "scenario.lock"])
def test_making_a_scenario_overwrites_nothing(tmp_path, name):
    (tmp_path / "demo.log").write_text(log_text())
    (tmp_path / name).write_text("the user's own")
    ended = call("scenario", tmp_path / "demo.log", "--out", tmp_path)
    assert (ended.code, "--force" in ended.err, (tmp_path / name).read_text()) == (2, True, "the user's own")
