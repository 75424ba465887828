import pytest

from wheel_replay.compare.exit_codes import combine, exit_code
from wheel_replay.result import Result


def result(verdict, rule, **fields):
    return Result(log="demo.log", package="demo", version="1.0", verdict=verdict, rule=rule, reason="", **fields)


@pytest.mark.parametrize(
    ("verdict", "rule", "files_agree", "plain", "identical", "files"),
    [
        ("inconclusive", 1, True, 3, 3, 3),
        ("same-failure", 2, False, 0, 1, 0),
        ("different", 3, True, 1, 1, 1),
        ("identical", 4, False, 0, 0, 0),
        ("equivalent", 5, True, 0, 1, 0),
        ("different", 6, False, 1, 1, 1),
        ("consistent", 7, True, 0, 1, 0),
        ("inconclusive", 8, True, 3, 3, 0),
        ("inconclusive", 8, False, 3, 3, 3),
        ("different", 9, True, 1, 1, 0),
        ("different", 9, False, 1, 1, 1),
    ],
)
def test_require(verdict, rule, files_agree, plain, identical, files):
    found = result(verdict, rule, files_agree=files_agree)
    assert [exit_code(found, require) for require in (None, "identical", "files")] == [plain, identical, files]


@pytest.mark.parametrize(
    ("logged", "verdict", "rule", "outcome", "code"),
    [
        ("failure", "different", 3, "success", 0),
        ("failure", "same-failure", 2, "failure", 1),
        ("failure", "different", 3, "failure", 1),
        ("failure", "inconclusive", 1, "failure", 3),
        ("failure", "inconclusive", 1, "success", 3),
        ("success", "different", 9, "success", 1),
    ],
)
def test_changed_conditions(logged, verdict, rule, outcome, code):
    assert exit_code(result(verdict, rule, logged_outcome=logged, outcome=outcome, changes=("--apt x",)), None) == code


@pytest.mark.parametrize(
    ("expected", "verdict", "code"),
    [
        ("different", "different", 0),
        ("identical", "consistent", 1),
        ("consistent", "identical", 1),
        ("identical", "inconclusive", 3),
    ],
)
def test_a_scenario_passes_only_with_its_verdict(expected, verdict, code):
    assert exit_code(result(verdict, 8, expected=expected, files_agree=True), "files") == code


@pytest.mark.parametrize(("codes", "code"), [([0, 0], 0), ([0, 2], 2), ([2, 3, 0], 3), ([3, 1, 2], 1), ([], 2)])
def test_combine(codes, code):
    assert combine(iter(codes)) == code
