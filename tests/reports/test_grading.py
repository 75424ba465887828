import pytest

from support.results import make_result
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.grading import grade, headline
from wheel_replay.reports.run import Rejected, Run


def run_of(*verdicts, errors=()):
    return Run(tuple(make_result(verdict, f"p{number}") for number, verdict in enumerate(verdicts)), errors)


@pytest.mark.parametrize(
    ("run", "baseline", "expected", "passed"),
    [
        (run_of("identical"), None, "The build passed", True),
        (run_of("identical", "same-failure"), None, "All 2 builds passed", True),
        (run_of("identical", "different"), None, "1 of 2 builds did not pass", False),
        (run_of("identical", "inconclusive"), None, "1 of 2 builds fell short", False),
        (run_of("identical", errors=(Rejected("a", "no pip log"),)), None, "1 input could not be read", False),
        (run_of("different"), run_of("different"), "No regressions in 1 build", True),
        (run_of("consistent"), run_of("identical"), "1 of 1 build regressed", False),
        (run_of("inconclusive"), run_of("inconclusive"), "No build was replayed", False),
    ],
)
def test_headline(run, baseline, expected, passed):
    grades = grade(run, baseline and compare_runs(baseline, run), None)
    assert (headline(grades), grades.passed) == (expected, passed)
