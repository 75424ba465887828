from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.results import HOSTILE, MARKUP, SECRET, make_result, saturated_result
from wheel_replay.compare.exit_codes import combine, exit_code
from wheel_replay.reports import junit
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.reports.wording import MEANINGS


def parsed(*arguments):
    return ElementTree.fromstring(junit.render(*arguments).encode())


def marks(root):
    return {case.get("classname").removeprefix("wheel-replay."): case[0].tag for case in root.iter("testcase")}


def test_different_is_a_failure_and_inconclusive_an_error():
    root = parsed(Run(tuple(make_result(verdict, verdict) for verdict in MEANINGS)))
    assert marks(root) == {**dict.fromkeys(MEANINGS, "system-out"), "different": "failure", "inconclusive": "error"}
    for counts in (root, root[0]):
        assert [counts.get(name) for name in ("tests", "failures", "errors")] == ["6", "1", "1"]
    assert "demo/extra.py" in root.find(".//failure").text


def test_the_requirement_and_the_scenario_decide():
    run = Run((make_result("consistent", "loose"), make_result("different", "no", expected="different")))
    assert marks(parsed(run, None, "identical")) == {"loose": "failure", "no": "system-out"}


def test_with_a_baseline_only_regressions_fail():
    baseline = Run((make_result(package="worse"), make_result("different", "known"), make_result(package="lost")))
    run = Run(
        (make_result("consistent", "worse"), make_result("different", "known"), make_result("inconclusive", "lost"))
    )
    root = parsed(run, compare_runs(baseline, run))
    assert marks(root) == {"worse": "failure", "known": "skipped", "lost": "error"}
    assert root.find(".//failure").get("message").startswith("identical -> consistent")


def test_namesakes_get_names_of_their_own():
    assert len({case.get("name") for case in parsed(Run((make_result(),) * 3)).iter("testcase")}) == 3


RUNS = st.builds(
    Run,
    st.lists(st.builds(make_result, st.sampled_from(list(MEANINGS)), st.sampled_from("ab")), max_size=3).map(tuple),
    st.sampled_from([(), (Rejected("notes.txt", "no pip log"),)]),
)


@given(RUNS, st.none() | RUNS, st.sampled_from([None, "identical", "files"]))
def test_the_report_is_green_exactly_when_the_exit_code_is(run, baseline, require):
    regressions = None if baseline is None else compare_runs(baseline, run, require)
    codes = [exit_code(result, require) for result in run.results] + [2] * len(run.errors)
    code = regressions.exit_code if regressions else combine(codes)
    root = parsed(run, regressions, require)
    assert (root.get("failures") == root.get("errors") == "0") == (code == 0)
    assert (root.get("failures") != "0") == (code == 1)


@pytest.mark.parametrize("verdict", ["identical", "different", "inconclusive"])
def test_hostile_text_stays_text(verdict):
    root = parsed(Run((saturated_result(HOSTILE, verdict),), (Rejected(HOSTILE, HOSTILE),)))
    assert {node.tag for node in root.iter()} <= {
        "testsuites",
        "testsuite",
        "testcase",
        "failure",
        "error",
        "system-out",
    }
    assert MARKUP in "".join(root.itertext())
    assert SECRET not in ElementTree.tostring(root, "unicode")


@given(st.text(st.characters()))
def test_any_text_gives_valid_xml(text):
    assert parsed(Run((saturated_result(text),))).get("failures") == "1"
