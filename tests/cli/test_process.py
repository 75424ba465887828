"""How the program starts and ends."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import wheel_replay
from support.command import call, finish, start
from wheel_replay.cli import COMMANDS
from wheel_replay.faults import describe

HEAVY = {"requests", "rich", "jinja2", "docker", "distributed", "multiprocessing", "tomllib", "importlib.metadata"}


def imported_by(*arguments):
    ended = finish(start(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}))
    return {line.rpartition("|")[2].strip() for line in ended.err.splitlines() if line.startswith("import time:")}


def test_help_imports_not_even_click(here):
    modules = imported_by("--help")
    assert {name for name in modules if name.startswith(("wheel_replay", "click"))} == {
        "wheel_replay",
        "wheel_replay.cli",
    }


def test_parse_imports_nothing_heavy(here):
    modules = imported_by("parse", "demo.log")
    assert "wheel_replay.logs" in modules
    assert not modules & HEAVY


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(name):
    ended = call(name, "--help")
    assert (ended.code, ended.out.split()[:3]) == (0, ["Usage:", "wheel-replay", name])


def test_the_version_is_the_project_s():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert call("--version") == (0, f"wheel-replay {project['version']}\n", "")


def test_every_public_name_can_be_imported():
    assert {getattr(wheel_replay, name).__name__ for name in wheel_replay.__all__} == set(wheel_replay.__all__)
    assert not hasattr(wheel_replay, "nothing")


@pytest.mark.parametrize(("words", "offered"), [("ver", "verify"), ("verify --emu", "--emulate"), ("cache p", "prune")])
def test_bash_completes(words, offered):
    script = f"""{call("completion", "bash").out}
        COMP_WORDS=(wheel-replay {words}); COMP_CWORD={len(words.split())}
        _wheel_replay_completion {Path(sys.executable).with_name("wheel-replay")}; echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout.split() == [
        offered
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["verfy"],
        ["verify"],
        ["verify", "demo.log", "--with", "setuptools=70"],
        ["verify", "demo.log", "--with", "pip @ https://user:hunter2@files.example/pip.whl"],
        ["verify", "demo.log", "--apt", "gcc; reboot"],
        ["verify", "demo.log", "--package", "../demo"],
        ["verify", "demo.log", "--python", "three"],
        ["verify", "demo.log", "--date", "2024-02-30"],
        ["verify", "demo.log", "--date", "0001-01-01T00:00+01:00"],
        ["verify", "demo.log", "--timeout", "nan"],
        ["verify", "demo.log", "--max-memory", "-1"],
        ["verify", "demo.log", "--jobs", "0"],
        ["verify", "demo.log", "--provide", "https://user:hunter2@downloads.example/x"],
        ["verify", "demo.log", "--provide", "https://downloads.example/x=absent"],
        ["verify", "demo.log", "--allow-index", "ftp://user:hunter2@pypi.example"],
        ["verify", "demo.log", "--wheel", "absent.whl"],
        ["verify", "demo.log", "--out", "demo.log"],
        ["verify", "demo.log", "--resume"],
        ["verify", "--piwheels", "demo"],
        ["cache", "clear", "--older-than", "3"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_exits_2_before_any_work(here, arguments):
    ended = call(*arguments)
    assert (ended.code, ended.out) == (2, "")
    assert ended.err
    assert "hunter2" not in ended.err
    assert not (here / ".cache").exists()


def test_a_closed_pipe_ends_quietly(here):
    process = start("parse", "-")
    process.stdout.close()
    process.stdout = None
    assert finish(process, (here / "demo.log").read_bytes()) == (141, "", "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_gets_a_clear_line(here):
    with Path("/dev/full").open("wb") as full:
        ended = finish(start("parse", "demo.log", stdout=full))
    assert (ended.code, ended.err.splitlines()[0]) == (3, "wheel-replay: No space left on device")
    assert len(ended.err.splitlines()) == 2


def test_a_terminal_that_shows_only_ascii_is_no_crash(here):
    (here / "demo.log").rename("d\u00e9mo\u2501.log")
    ended = finish(start("parse", ".", env={"PYTHONIOENCODING": "latin-1"}, stdout=subprocess.DEVNULL))
    assert ended == (0, "", "")


def test_a_crash_is_our_shortfall_and_says_where():
    try:
        {}["key"]
    except KeyError as crash:
        error = describe(crash)
    assert error.exit_code == 3
    assert error.message.startswith("wheel-replay crashed at test_process.py:")


@pytest.mark.parametrize("flags", [[], ["--out", "demo.log/out"]])
def test_a_folder_that_cannot_be_made_is_inconclusive(here, monkeypatch, flags):
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", "demo.log/cache")
    ended = call("verify", "demo.log", "--json", *flags)
    assert (ended.code, ended.verdicts) == (3, ["inconclusive"])
    assert "Not a directory" in ended.json["results"][0]["reason"]
