"""verify, with real replays."""

import hashlib
import os
import pty
import re
from contextlib import suppress
from pathlib import Path

import pytest

import wheel_replay
from support.command import call, finish, start
from support.index_server import PiwheelsServer
from support.quick import copies, quick_log

pytestmark = pytest.mark.replay


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    return out, finish(start("verify", "-", "--out", out, "--json"), quick_log().read_bytes())


def test_verify_prints_one_document_and_keeps_the_files(verified):
    out, ended = verified
    (result,), (spec,) = ended.json["results"], wheel_replay.parse(quick_log())
    wheel = Path(result["wheel"]["path"])
    assert (ended.code, result["verdict"], result["log"], wheel.parent.parent) == (0, "identical", "<stdin>", out)
    assert hashlib.sha256(wheel.read_bytes()).hexdigest() == spec.wheel.sha256
    assert wheel_replay.parse(result["replay_log"])[0].package == spec.package
    assert f"{spec.package}: " in ended.err
    assert call("report", wheel.with_name("result.json"), "--json").json == ended.json


def test_straight_from_piwheels(verified, monkeypatch):
    wheel, (spec,) = Path(verified[1].json["results"][0]["wheel"]["path"]), wheel_replay.parse(quick_log())
    with PiwheelsServer() as site:
        abi, published = f"cp{spec.python.replace('.', '')}", site.add(wheel.name, wheel.read_bytes())
        path = site.add_build(spec.package, spec.version, abi, quick_log().read_bytes(), published)
        monkeypatch.setenv("WHEEL_REPLAY_KNOWN_SOURCES", f"piwheels={site.url}")
        ended = call("verify", "--piwheels", f"{spec.package}=={spec.version}", "--json")
    assert (ended.code, ended.verdicts, ended.json["results"][0]["log"]) == (0, ["identical"], site.url + path)


def test_on_a_terminal_progress_stays_out_of_the_results(tmp_path):
    screen, terminal = pty.openpty()
    process = start("verify", copies(tmp_path, 2), stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", 0) as reader:  # the end of a terminal is an error
        while data := reader.read(65536):
            shown += data
    ended = finish(process)
    assert b"1/2" in shown
    assert b"1 identical" in shown
    assert (ended.code, len(re.findall("^identical ", ended.out, re.MULTILINE)), "\x1b" in ended.out) == (0, 2, False)
    assert ended.out.rstrip().endswith("2 builds: 2 identical")
