"""The choice of an engine, and `doctor`, on machines that really lack something."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

import wheel_replay
from support.command import PROGRAM, call, finish, start
from support.sdists import PLAN
from wheel_replay.artifacts import Entry
from wheel_replay.configuration import load_settings
from wheel_replay.engines.base import Container
from wheel_replay.engines.selection import choose_engine
from wheel_replay.replay.furnishings import files_layer
from wheel_replay.replay.root import Root
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs
from wheel_replay.sources.pip_settings import pip_settings

pytestmark = pytest.mark.replay

# Each holds only within a user namespace that the test makes for one command.
CLOSE_NAMESPACES = "echo 0 > /proc/sys/user/max_user_namespaces"
EMPTY_HANDLERS = "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc"


def on_machine_where(condition, *command):
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{condition} && exec "$@"', "sh"]
    return finish(subprocess.Popen([*inside, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE), None)


def test_auto_takes_the_sandbox_and_imports_nothing_of_docker(demo_log, no_daemon):
    ended = finish(start("verify", demo_log, "--json", env={"PYTHONPROFILEIMPORTTIME": "1"}))
    assert ended.json["results"][0]["environment"]["engine"] == "sandbox" and ended.verdicts == ["identical"]
    assert "engines.selection" in ended.err and "docker" not in ended.err


def test_auto_takes_docker_where_user_namespaces_are_closed(demo_log, daemon):
    ended = on_machine_where(CLOSE_NAMESPACES, *PROGRAM, "verify", demo_log, "--json", "--engine", "auto")
    assert ended.json["results"][0]["environment"]["engine"] == "docker" and ended.verdicts == ["identical"]


def test_with_no_engine_the_verdict_is_inconclusive_with_the_commands(demo_log, no_daemon):
    ended = on_machine_where(CLOSE_NAMESPACES, *PROGRAM, "verify", demo_log, "--json")
    assert (ended.code, ended.verdicts) == (3, ["inconclusive"])
    remedy = ended.json["results"][0]["remedy"]
    assert "sudo sysctl -w user.max_user_namespaces=15000" in remedy and "unset DOCKER_HOST" in remedy


def test_a_kernel_with_no_handler_is_told_how_to_get_one(no_daemon):
    """Before Linux 6.7 the launcher can register nothing, which comes to the same as having no QEMU."""
    code = (
        "from wheel_replay.engines.sandbox import Sandbox; Sandbox._qemu = ();from wheel_replay.cli import main; main()"
    )
    ended = on_machine_where(EMPTY_HANDLERS, sys.executable, "-c", code, "doctor", "--json", "--engine", "sandbox")
    assert ended.code == 3 and "own ARM handler: sudo " in checks_of(ended)["sandbox"]["remedy"]


def checks_of(ended):
    return {check["name"]: check for check in ended.json["checks"]}


def test_a_daemon_with_no_handler_is_told_how_to_get_one(daemon, demo_log):
    if daemon.handler is None or len(list(daemon.handler.parent.glob("*arm*"))):
        pytest.skip("an ARM handler here is not the tests' to turn off")
    assert call("verify", demo_log).code == 0
    daemon.handler.write_text("0")
    try:
        examined, verified = call("doctor", "--json"), call("verify", demo_log, "--json")
    finally:
        daemon.handler.write_text("1")
    assert examined.code == 3 and "--install arm" in checks_of(examined)["docker"]["remedy"]
    assert verified.verdicts == ["identical"]  # its stand-in needs no handler, and the hash confirms it


def test_a_kernel_that_has_another_name_for_the_machine_is_disguised(engine):
    """An ARM host is acted out by a root whose uname says what such a kernel would."""
    inputs = Inputs(Sources(load_settings()))
    says = Entry("usr/bin/uname", "file", b'#!/bin/sh\n[ "$1" = -m ] && echo armv8l || echo Linux armv8l\n', 0o755)
    root = (*Root(inputs, PLAN).base(), files_layer("a Raspberry Pi 5", (says,)))
    container = Container(root, ("/bin/sh", "-c", "uname -m; uname -sm; arch"), {"PATH": "/usr/local/bin:/usr/bin"})
    with choose_engine(inputs, root, "bookworm").launch(container, inputs.sources.settings) as channel:
        assert channel.read(100) == b"armv7l\nLinux armv7l\narmv7l\n"


def test_doctor_is_content_with_one_engine(no_daemon):
    ended = call("doctor", "--json")
    assert (ended.code, ended.json["engine"]) == (0, "sandbox")
    assert [name for name, check in checks_of(ended).items() if check["status"] != "ok"] == ["docker"]
    shown = call("doctor", "--engine", "docker")
    assert shown.code == 3 and "unset DOCKER_HOST" in shown.out and "memory is measured" in shown.out


def test_doctor_reports_a_cache_that_cannot_be_written(no_daemon, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / "file/cache"))
    ended = call("doctor", "--json", "--offline")
    assert ended.code == 3 and "WHEEL_REPLAY_CACHE" in checks_of(ended)["cache"]["remedy"]


def test_an_ordinary_user_with_an_empty_home_verifies_a_log(demo_log):
    with tempfile.TemporaryDirectory() as text:
        folder = Path(text)
        folder.chmod(0o755)
        (home := folder / "home").mkdir()
        log = shutil.copytree(demo_log.parent, folder / "log") / demo_log.name
        log.parent.chmod(0o755)
        network = {name: value for name, value in os.environ.items() if name.upper().endswith(("PROXY", "CA_BUNDLE"))}
        network |= {f"PIP_{name.upper().replace('-', '_')}": value for name, value in pip_settings().items()}
        variables = {**network, "HOME": str(home), "PATH": "/usr/bin:/bin", "WHEEL_REPLAY_SOURCES": "configured"}
        command = [*_as_ordinary_user(folder), "-m", "wheel_replay", "verify", log, "--json", "--engine", "sandbox"]
        ran = subprocess.run(command, env=variables, cwd=home, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        assert json.loads(ran.stdout)["results"][0]["verdict"] == "identical"
        assert (home / ".cache/wheel-replay").stat().st_uid != 0


def _as_ordinary_user(folder):
    """The start of a Python command. Root's own Python and packages may lie where no other user can go."""
    if os.getuid() != 0:
        return [sys.executable]
    os.chown(folder / "home", 4321, 4321)
    source = Path(wheel_replay.__file__).parents[1]
    places = {"python": sys.base_prefix, "site": sysconfig.get_path("purelib"), "source": source.parent}
    mounts = [["mount", "--mkdir", "--bind", str(real), str(folder / name)] for name, real in places.items()]
    script = " && ".join([*map(shlex.join, mounts), 'exec "$@"'])
    user = "setpriv", "--reuid=4321", "--regid=4321", "--clear-groups", "--no-new-privs"
    paths = f"PYTHONPATH={folder}/source/{source.name}:{folder}/site", f"LD_LIBRARY_PATH={folder}/python/lib"
    python = folder / f"python/bin/python{sysconfig.get_python_version()}"
    return ["unshare", "--mount", "sh", "-c", script, "sh", *user, "env", *paths, python]
