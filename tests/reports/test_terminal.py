import subprocess
import sys
from dataclasses import replace

import pytest
from click import unstyle
from hypothesis import given
from hypothesis import strategies as st

from support.results import ENVIRONMENT, FAILURE, HOSTILE, SECRET, make_result, saturated_result
from wheel_replay.options import Pins
from wheel_replay.reports import terminal
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.reports.text import printable
from wheel_replay.reports.wording import MEANINGS, cause
from wheel_replay.result import Deviation, Difference
from wheel_replay.spec import BinaryPolicy, BuildSpec, Evidence, LoggedSdist


def shown(result):
    return unstyle(terminal.show_result(result))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gcc: \u2018x\u2019 \u65e5\u672c", "gcc: \u2018x\u2019 \u65e5\u672c"),
        ("\x1b[31mred", r"\x1b[31mred"),
        ("a\r\nb\x00", r"a\r\nb\x00"),
        ("\x9b\u202e\u2066\udc80", r"\x9b\u202e\u2066\udc80"),
        ("a\tb", "a    b"),
    ],
    ids=["letters", "escape", "breaks", "unseen", "tab"],
)
def test_printable(text, expected):
    assert printable(text) == expected


@given(st.text(st.characters()))
def test_printable_leaves_nothing_unprintable(text):
    assert printable(text).isprintable()


def test_a_cut_does_not_lay_a_password_bare():
    text = f"https://user:{SECRET}@pypi.example/simple"
    assert printable(text, text.index("@")).endswith("...")
    assert SECRET not in printable(text, text.index("@"))


@pytest.mark.parametrize("verdict", MEANINGS)
def test_the_verdict_comes_first_and_then_the_reason(verdict):
    result = make_result(verdict)
    assert shown(result).splitlines()[:2] == [f"{verdict}  demo 1.0  {result.log}", f"  {result.reason}"]


def test_the_parts_come_in_order():
    result = make_result(
        "different",
        changes=("setuptools==70",),
        deviations=(Deviation("stand-in", "Python ran as a stand-in.", "nothing"),),
        restored=("member times",),
        found=Pins(tools={"wheel": "0.29.0"}, hash_seed=0),
    )
    parts = [
        "setuptools==70",
        "stand-in.",
        "extra.py",
        "member times",
        "wheel 0.29.0, hash seed 0",
        "any.whl",
        "replay.log",
    ]
    places = [shown(result).index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (make_result("consistent"), "contents are unproven"),
        (make_result("equivalent"), "harmless rules: member-times"),
        (make_result("same-failure"), "sudo apt install libsound-dev"),
        (make_result("inconclusive"), "Start Docker."),
        (make_result(found=Pins(hash_seed=7), builds=9), "pin these: wheel-replay scenario"),
        (make_result(expected="different"), "The scenario expects different."),
        (make_result("different", changes=("x",), logged_outcome="failure"), "build failed, and now it builds"),
        (make_result("different", changes=("x",), outcome="failure"), "build succeeded, and now it fails"),
    ],
)
def test_what_weighs_on_a_verdict_is_said(result, words):
    assert words in shown(result)
    assert words not in shown(make_result())


def test_detail_is_bounded_and_what_decides_comes_first():
    lost = Difference("file", "a", "a is lost", True, ("line",) * 1000)
    warnings = [Difference("warning", None, "w" * 10_000, False, ("unseen",))] * 500
    text = shown(make_result("different", differences=(*warnings, lost)))
    assert text.index("a is lost") < text.index("www")
    assert "489 more" in text
    assert "990 more" in text
    assert "unseen" not in text
    assert len(text) < 12_000


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (make_result(), None),
        (make_result("same-failure"), "missing-header: sound.h"),
        (make_result("different"), "the file lists differ"),
        (make_result("different", differences=()), "The file lists differ."),
        (make_result("different", logged_failure=FAILURE), "now builds; the log failed with missing-header: sound.h"),
        (make_result("inconclusive"), "No engine works here."),
        (
            make_result("inconclusive", rule=8, deviations=(Deviation("budget", "The search ran out.", "hash"),)),
            "open because of a deviation: budget",
        ),
    ],
)
def test_cause(result, expected):
    assert cause(result) == expected


def test_summary_counts_and_groups_by_cause():
    results = (make_result("different"), make_result("same-failure", "a"), make_result("same-failure", "b"))
    lines = unstyle(terminal.show_summary(Run(results, (Rejected("x.txt", "no pip log"),)))).splitlines()
    assert lines[0] == "3 builds: 2 same-failure, 1 different"
    assert lines[1].endswith("2 builds: missing-header: sound.h (a and b)")
    assert lines[-1].endswith("x.txt: no pip log")


def test_regressions_show_the_environment_and_a_changed_outcome():
    newer = replace(ENVIRONMENT, tools={**ENVIRONMENT.tools, "setuptools": "58.0.1"})
    after = make_result("different", environment=newer, changes=("setuptools==58.0.1",), logged_outcome="failure")
    text = unstyle(terminal.show_regressions(compare_runs(Run((make_result("same-failure"),)), Run((after,)))))
    assert text.startswith("Against the baseline: 0 regressed, 1 fixed")
    assert "same-failure -> different; outcome changed: failure -> success" in text
    assert "setuptools: 69.5.1 -> 58.0.1" in text


def test_a_spec_says_where_each_field_comes_from():
    spec = BuildSpec(
        log="a.log",
        package="demo",
        python="3.7",
        tools={"pip": ">=20.3"},
        binary_policy=BinaryPolicy(("demo",), (), True),
        evidence={"python": Evidence("inferred", 12, "from a path"), "tools.pip": Evidence("stated", 1)},
    )
    lines = [" ".join(line.split()) for line in unstyle(terminal.show_spec(spec)).splitlines()]
    assert "Python 3.7 (inferred, line 12: from a path)" in lines
    assert "pip >=20.3 (stated, line 1)" in lines
    assert "binary policy --no-binary demo --prefer-binary" in lines
    assert "platform not in the log" in lines


def test_an_explanation_points_at_the_line():
    spec = BuildSpec(log="a.log", package="demo", outcome="failure", failure=FAILURE)
    lines = unstyle(terminal.show_explanation(spec)).splitlines()
    assert lines[0].startswith("missing-header: sound.h")
    assert [line.split()[1] for line in lines if line.startswith("  >")] == ["41"]
    assert lines[-1].endswith(FAILURE.remedy)


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"outcome": "success"}, "succeeded"), ({}, "ends before"), ({"download_only": True}, "ready wheel")],
)
def test_an_explanation_without_a_failure(fields, words):
    assert words in terminal.show_explanation(BuildSpec(log="a.log", package="demo", **fields))


def test_a_comparison_without_a_replay_says_why_it_fails():
    run = Run(tuple(make_result("inconclusive", f"p{number}") for number in range(20)))
    text = unstyle(terminal.show_regressions(compare_runs(Run(()), run)))
    assert "... and 8 more" in text
    assert text.endswith("No build was replayed, so this run cannot pass.")


def test_diff():
    result = make_result("different")
    lines = unstyle(terminal.show_diff(False, result.differences, result.log_diff)).splitlines()
    assert lines[0] == "different"
    assert lines[-2:] == ["  | -gcc -O2 -c a.c", "  | +gcc -O3 -c a.c"]
    assert unstyle(terminal.show_diff(True, (), result.log_diff[:2])) == "same"


def test_hostile_text_stays_text():
    result = saturated_result(HOSTILE)
    run = Run((result,), (Rejected(HOSTILE, HOSTILE),))
    spec = BuildSpec(
        log=HOSTILE,
        package=HOSTILE,
        index_urls=(HOSTILE,),
        sdist=LoggedSdist(HOSTILE, HOSTILE, {HOSTILE: HOSTILE}),
        failure=result.failure,
        evidence={"package": Evidence("stated", 1, HOSTILE)},
    )
    earlier = make_result(log=HOSTILE, package=HOSTILE, version=HOSTILE)
    for text in (
        terminal.show_result(result),
        terminal.show_summary(run),
        terminal.show_regressions(compare_runs(Run((earlier,)), run)),
        terminal.show_spec(spec),
        terminal.show_explanation(spec),
        terminal.show_diff(False, result.differences, result.log_diff),
    ):
        assert r"\x1b[2J" in text
        assert "\x1b[2J" not in text
        assert SECRET not in text
        assert all(line.isprintable() for line in unstyle(text).split("\n"))


def test_the_warm_path_imports_nothing_heavy():
    code = "import sys, wheel_replay.reports.terminal, wheel_replay.reports.documents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"click", "json"} <= set(loaded)
    assert not {"rich", "jinja2", "junitparser", "requests", "elftools"} & set(loaded)
