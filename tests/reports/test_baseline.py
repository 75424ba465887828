from dataclasses import replace

import pytest

from support.large import must_end
from support.results import ENVIRONMENT, make_result
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.spec import LoggedWheel

STEADY = make_result(package="steady")
WITH = ("setuptools==58.0.1",)
MENDED = make_result("different", changes=WITH, logged_outcome="failure")


def compared(before, after, require=None):
    return compare_runs(Run(tuple(before)), Run(tuple(after)), require)


def sizes(regressions):
    return {name: len(shifts) for name, shifts in regressions.groups().items() if shifts}


@pytest.mark.parametrize(
    ("before", "after", "group", "code"),
    [
        ("identical", "identical", "unchanged", 0),
        ("identical", "equivalent", "regressed", 1),
        ("identical", "consistent", "regressed", 1),
        ("identical", "different", "regressed", 1),
        ("same-failure", "different", "regressed", 1),
        ("inconclusive", "different", "regressed", 1),
        ("identical", "inconclusive", "unverified", 3),
        ("same-failure", "inconclusive", "unverified", 3),
        ("different", "different", "unchanged", 0),
        ("different", "inconclusive", "unchanged", 0),
        ("inconclusive", "inconclusive", "unchanged", 0),
        ("consistent", "identical", "fixed", 0),
        ("different", "consistent", "fixed", 0),
        ("inconclusive", "same-failure", "fixed", 0),
        pytest.param("same-failure", MENDED, "fixed", 0, id="what-if builds"),
        pytest.param(MENDED, "same-failure", "regressed", 1, id="built only in the baseline"),
        pytest.param("same-failure", make_result("same-failure", changes=WITH), "unchanged", 0, id="what-if fails"),
        pytest.param("same-failure", make_result("inconclusive", changes=WITH), "unverified", 3, id="what-if short"),
        pytest.param("different", make_result("different", outcome="failure"), "regressed", 1, id="stops building"),
        pytest.param(
            make_result("different", expected="different"),
            make_result("identical", expected="different"),
            "regressed",
            1,
            id="a scenario that must say no",
        ),
    ],
)
def test_groups_and_exit_codes(before, after, group, code):
    before, after = (make_result(side) if isinstance(side, str) else side for side in (before, after))
    regressions = compared([before, STEADY], [after, STEADY])
    assert (before, after) in regressions.groups()[group]
    assert regressions.exit_code == code


def test_what_passed_only_by_the_requirement_can_be_lost():
    unproven = replace(make_result(), verdict="inconclusive", rule=8)
    before, after = [unproven, STEADY], [make_result("inconclusive"), STEADY]
    assert compared(before, after).exit_code == 0
    assert compared(before, after, "files").exit_code == 3
    assert compared(before, before, "files").exit_code == 0


def test_a_regression_outranks_a_shortfall():
    assert (
        compared([make_result(), STEADY], [make_result("inconclusive"), replace(STEADY, verdict="different")]).exit_code
        == 1
    )


def test_new_and_gone_builds_do_not_fail():
    regressions = compared([make_result(version="1.0")], [make_result("different", version="2.0")])
    assert (sizes(regressions), regressions.exit_code) == ({"new": 1, "gone": 1}, 0)


@pytest.mark.parametrize("baseline", [[], [STEADY], [make_result("inconclusive")], [make_result("different")]])
def test_a_run_that_replayed_nothing_never_passes(baseline):
    assert compared(baseline, [make_result("inconclusive")]).exit_code == 3
    assert compared(baseline, []).exit_code == 2


def test_only_a_newly_rejected_input_fails():
    baseline = Run((STEADY, make_result()), (Rejected("/ci/logs/notes.txt", "no pip log"),))
    assert compare_runs(baseline, Run((STEADY,), (Rejected("logs/notes.txt", "no pip log"),))).exit_code == 0
    assert compare_runs(baseline, Run((STEADY,), (Rejected(make_result().log, "empty"),))).exit_code == 2


def test_builds_are_matched_by_the_end_of_their_paths():
    before = [make_result(log="/ci/py39/build.log"), make_result("different", log="/ci/py311/build.log")]
    after = [make_result("different", log="C:\\work\\py311\\build.log"), make_result(log="py39/build.log")]
    assert sizes(compared(before, after)) == {"unchanged": 2}


def test_renamed_logs_are_matched_by_their_logged_wheel():
    other = LoggedWheel("demo-1.0-cp39-cp39-linux_armv7l.whl", 9, "ab")
    before = [make_result(log="a.log"), make_result("different", log="b.log", logged_wheel=other)]
    after = [make_result("different", log="c.log", logged_wheel=other), make_result(log="d.log")]
    assert sizes(compared(before, after)) == {"unchanged": 2}


def test_a_renamed_log_cannot_hide_a_shortfall():
    assert compared([make_result(), STEADY], [make_result("inconclusive", log="-"), STEADY]).exit_code == 3


def test_builds_of_one_log_are_matched_in_order():
    builds = [make_result("same-failure"), make_result()]
    assert sizes(compared(builds, builds)) == {"unchanged": 2}


def test_environment_changes_stand_beside_a_regression():
    environment = replace(ENVIRONMENT, tools={"pip": "24.0", "setuptools": "70.0.0"}, compiler="gcc 14")
    (shift,) = compared([make_result()], [make_result("different", environment=environment)]).regressed
    assert shift.environment_changes == (
        ("setuptools", "69.5.1", "70.0.0"),
        ("wheel", "0.43.0", None),
        ("compiler", None, "gcc 14"),
    )


@must_end
def test_many_builds_of_one_release_are_matched():
    result = make_result()
    before, after = ([replace(result, log=f"{top}/{n}/build.log") for n in range(50_000)] for top in ("/ci", "here"))
    assert sizes(compared(before, after[::-1])) == {"unchanged": 50_000}
