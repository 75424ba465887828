"""parse, explain and diff."""

import gzip
import os
import threading
import tracemalloc
from contextlib import redirect_stdout

import pytest

import wheel_replay
from support.command import call, finish, start
from support.compared import PURE, log_text, write_wheel
from wheel_replay.cli.group import run

MISSING_HEADER = "src/demo.c:1:10: fatal error: portaudio.h: No such file or directory"


@pytest.fixture
def two(here):
    (here / "two.txt").write_text(log_text() + log_text(seed=1).replace("demo", "other_one"))
    return "two.txt"


def packages(ended):
    return [build["package"].replace("_", "-") for build in ended.json["builds"]]


def test_parse_prints_the_design_s_keys(here):
    ended = call("parse", "demo.log", "--json")
    (build,) = ended.json["builds"]
    assert (ended.code, ended.json["schema"], build["log"], build["version"]) == (0, 1, "demo.log", "1.0")
    assert build.keys() >= {
        "python",
        "platform",
        "index_urls",
        "binary_policy",
        "outcome",
        "wheel",
        "files",
        "evidence",
    }
    assert call("parse", "demo.log").out.startswith("demo 1.0")


def test_parse_reads_gzip_from_standard_input(here):
    ended = finish(start("parse", "-", "--json"), gzip.compress((here / "demo.log").read_bytes()))
    assert [(build["log"], build["package"]) for build in ended.json["builds"]] == [("<stdin>", "demo")]


def test_a_pipe_is_read_once(here):
    os.mkfifo("pipe")
    threading.Thread(target=(here / "pipe").write_text, args=(log_text(seed=3),), daemon=True).start()
    assert call("diff", "pipe", "demo.log").code == 0


@pytest.mark.parametrize("command", ["parse", "explain", "verify"])
@pytest.mark.parametrize("contents", [b"", b"Dear diary\n", bytes(range(256)) * 9, b"\x1f\x8b broken", None, "folder"])
def test_what_is_no_pip_log_gets_one_line_and_exit_2(here, command, contents):
    if contents == "folder":
        (here / "bad").mkdir()
    elif contents is not None:
        (here / "bad").write_bytes(contents)
    ended = call(command, "bad")
    assert (ended.code, ended.out, ended.err.count("\n")) == (2, "", 1)
    assert "bad" in ended.err


def test_a_bad_log_stops_no_other(here):
    ended = call("parse", "absent.log", "demo.log", "--json")
    assert (ended.code, packages(ended)) == (2, ["demo"])


def test_a_name_cannot_steer_the_terminal(here):
    assert "\\x1b[2J" in call("parse", "\x1b[2J.log").err


def test_package_picks_a_build(two):
    assert packages(call("parse", two, "--json")) == ["demo", "other-one"]
    ended = call("parse", "demo.log", two, "--package", "Other.One", "--json")
    assert (ended.code, packages(ended)) == (0, ["other-one"])


@pytest.mark.parametrize("command", ["parse", "verify"])
@pytest.mark.parametrize("logs", [["two.txt"], ["two.txt", "demo.log"]])
def test_a_package_that_no_log_holds_is_no_pass(two, command, logs):
    ended = call(command, *logs, "--package", "third")
    assert ended.code == 2
    assert "build of third" in ended.err


def test_python_supplies_only_what_the_log_does_not_say(here):
    (here / "silent.log").write_text("Collecting demo==1.0\n  Downloading demo-1.0.tar.gz (19 kB)\n")
    (here / "stated.log").write_text(log_text(flags="-O2"))
    silent, stated = call("parse", "silent.log", "stated.log", "--python", "3.9", "--json").json["builds"]
    assert (silent["python"], silent["evidence"]["python"]["basis"], stated["python"]) == ("3.9", "assumed", "3.11")


def test_memory_does_not_grow_with_the_number_of_logs(here):
    text = log_text(extra=[f"line {number} of the build's own output" for number in range(1500)])

    def peak(count):
        for number in range(count):
            (here / f"{number}.log").write_text(text)
        tracemalloc.start()
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):  # noqa: PTH123
            assert run(["parse", ".", "--json"]) == 0
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    call("parse", "demo.log")  # imports
    assert peak(3) * 1.5 > peak(12)


def test_explain_gives_cause_and_remedy(here):
    (here / "failed.log").write_text(log_text(flags="-O2", error=MISSING_HEADER))
    ended = call("explain", "failed.log", "demo.log", "--json")
    failure, none = (build["failure"] for build in ended.json["builds"])
    assert (ended.code, failure["kind"], failure["subject"], none) == (0, "missing-header", "portaudio.h", None)
    assert "portaudio19-dev" in failure["remedy"]
    assert wheel_replay.explain("failed.log")[0].failure.remedy == failure["remedy"]


def test_diff_of_logs(here):
    (here / "again.log").write_text(log_text(seed=1))
    (here / "more.log").write_text(log_text({**PURE, "demo/extra.py": b""}))
    assert call("diff", "demo.log", "again.log").code == 0
    ended = call("diff", "demo.log", "more.log", "--json")
    assert (ended.code, ended.json["same"]) == (1, False)
    assert "demo/extra.py" in {difference["subject"] for difference in ended.json["differences"]}


def test_diff_of_logs_with_several_builds(here, two):
    (here / "swapped.log").write_text(log_text(seed=4).replace("demo", "other_one") + log_text(seed=5))
    assert call("diff", two, "swapped.log").code == 0
    assert call("diff", two, "demo.log").code == 1
    assert call("diff", two, "demo.log", "--package", "demo").code == 0


def test_diff_of_wheels(here):
    wheel, later, changed = (
        write_wheel(here),
        write_wheel(here, year=2021),
        write_wheel(here, {**PURE, "demo/util.py": b""}),
    )
    assert call("diff", wheel, later).code == 0
    ended = call("diff", wheel, changed)
    assert (ended.code, "demo/util.py" in ended.out) == (1, True)
    assert call("diff", wheel, "demo.log").code == 2
    assert "absent.whl" in call("diff", wheel, "absent.whl").err
    later.write_bytes(later.read_bytes()[:100])
    assert call("diff", wheel, later).code == 2
