"""Logs by URL and from piwheels."""

import pytest

import wheel_replay
from support.command import call
from support.compared import log_text, write_wheel
from support.index_server import FileServer, PiwheelsServer
from wheel_replay.batch.piwheels import piwheels_inputs
from wheel_replay.progress import silent


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def piwheels(monkeypatch):
    with PiwheelsServer() as server:
        monkeypatch.setenv("WHEEL_REPLAY_KNOWN_SOURCES", f"piwheels={server.url}")
        yield server


def test_a_log_behind_a_password():
    with FileServer(login=("user", "hunter2")) as server:
        server.files["/build.log"] = log_text().encode()
        found = call("parse", server.with_login(f"{server.url}/build.log"), "--json")
        absent = call("verify", server.with_login(f"{server.url}/absent.log"), "--json")
    assert (found.code, found.json["builds"][0]["package"], absent.code) == (0, "demo", 2)
    assert "hunter2" not in repr((found, absent))


def test_a_log_that_cannot_be_had_is_inconclusive():
    with FileServer() as server:
        ended = call("verify", f"{server.url}/build.log", "--offline", "--json")
    assert (ended.code, ended.verdicts, server.requests) == (3, ["inconclusive"], [])


def test_each_piwheels_build_comes_with_its_wheel_and_python(piwheels, tmp_path):
    wheel = write_wheel(tmp_path)
    piwheels.add_build("demo", "1.0", "cp39", log_text(error="error: no luck").encode())
    piwheels.add_build(
        "demo", "1.0", "cp311", log_text(wheel=wheel).encode(), piwheels.add(wheel.name, wheel.read_bytes())
    )
    inputs = piwheels_inputs([("demo", "1.0")], None, wheel_replay.load_settings(), silent)
    failed, built = (source.open().options for source in inputs)
    assert (failed.pins.python, failed.original_wheel, built.pins.python) == ("3.9", None, "3.11")
    assert built.original_wheel.read_bytes() == wheel.read_bytes()


def test_a_release_that_piwheels_lacks_stops_no_other(piwheels, tmp_path):
    wheel = write_wheel(tmp_path)
    piwheels.add_build("demo", "1.0", "cp311", log_text(wheel=wheel).encode(), piwheels.add(wheel.name, b"other bytes"))
    ended = call("verify", "--piwheels", "absent==1", "--piwheels", "demo==1.0", "--json")
    assert (ended.code, ended.verdicts) == (3, ["inconclusive"])
    assert "its log says" in ended.json["results"][0]["reason"]
    assert "no package absent" in ended.json["errors"][0]["message"]
