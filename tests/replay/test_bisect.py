import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.command import call
from support.quick import SCENARIOS
from support.shared import shared_log
from wheel_replay.replay.bisect import first_change


@given(st.integers(1, 300), st.integers(1, 400), st.sets(st.integers(1, 300)))
def test_the_first_change_is_found_past_releases_that_cannot_be_tried(count, boundary, skipped):
    releases = [str(number) for number in range(count)]
    position = first_change(releases, lambda release: None if int(release) in skipped else int(release) >= boundary)
    usable = [number for number in range(count) if number not in skipped]
    if usable[-1] < boundary:
        assert position is None
    else:
        ends = max(n for n in usable if n < boundary), min(n for n in usable if n >= boundary)
        assert (int(releases[position - 1]), int(releases[position])) == ends


@pytest.mark.replay
def test_the_release_that_broke_anyjson_is_named_and_confirmed():
    ended = call("bisect", "--json", shared_log("recorded/anyjson-*.log"))
    assert ended.code == 0
    assert ended.json["culprit"] == {"package": "setuptools", "last_good": "58.0.1", "first_bad": "58.0.2"}
    assert ended.json["pin"] == "setuptools<=58.0.1"
    confirmed = {probe["version"]: probe["outcome"] for probe in ended.json["probes"] if probe["emulated"]}
    assert confirmed == {"58.0.1": "good", "58.0.2": "bad"}


@pytest.mark.replay
def test_what_if_reports_the_changed_outcome():
    ended = call("verify", "--json", "--with", "setuptools==58.0.1", shared_log("recorded/anyjson-*.log"))
    (result,) = ended.json["results"]
    assert (ended.code, result["verdict"], result["outcome"]) == (0, "different", "success")
    assert (result["changes"], result["environment"]["tools"]["setuptools"]) == (["with setuptools==58.0.1"], "58.0.1")


@pytest.mark.replay
@pytest.mark.slow
def test_for_a_good_log_the_first_later_release_that_breaks_it(recorded):
    log = recorded("import setuptools; assert int(setuptools.__version__.split('.')[0]) < 80")
    ended = call("bisect", log)
    assert ended.code == 0
    assert "It builds with setuptools 79.0.1, and fails with 80.0.0." in ended.out


@pytest.mark.replay
@pytest.mark.slow
def test_a_missing_header_has_no_culprit():
    ended = call("bisect", "--json", SCENARIOS / "pyalsaaudio-missing-header")
    assert (ended.code, ended.json["culprit"]) == (1, None)
