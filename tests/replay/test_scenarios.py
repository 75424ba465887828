"""The project's own scenarios pass, and their logs fail once they are altered."""

import re
import shutil

import pytest

import wheel_replay
from support.quick import SCENARIOS
from support.recording import with_other_hash
from wheel_replay import Options, load_settings

pytestmark = pytest.mark.replay
SIX = SCENARIOS / "six-setuptools" / "build.log"


@pytest.fixture
def altered(tmp_path):
    def altered(change, log=SIX, **settings):
        before = log.read_bytes()
        after = change(before)
        assert after != before
        (tmp_path / "a.log").write_bytes(after)
        return wheel_replay.verify(tmp_path / "a.log", out=tmp_path, settings=load_settings(**settings))

    return altered


@pytest.mark.parametrize("scenario", sorted(SCENARIOS.glob("*/scenario.toml")), ids=lambda path: path.parent.name)
def test_a_scenario_gets_its_verdict(scenario, tmp_path):
    result = wheel_replay.verify(scenario, out=tmp_path)
    again = f"`nox -s record -- {scenario.parent.name}` records it again."
    assert result.verdict == result.expected, f"{result.reason} {again}"


def test_a_file_that_the_log_lacks_is_named(altered):
    result = altered(lambda log: re.sub(rb".*adding 'six.py'\n", b"", log))
    assert (result.verdict, result.rule) == ("different", 3)
    assert "six.py" in result.reason


def test_a_file_that_only_the_log_has_is_named(altered):
    result = altered(lambda log: re.sub(rb"(.*adding )'six.py'\n", rb"\g<0>\1'seven.py'\n", log))
    assert (result.verdict, result.rule) == ("different", 3)
    assert "seven.py" in result.reason


@pytest.mark.parametrize("last", [b"running build_py", b"adding 'six.py'", b"sha256=", b"Stored in"])
def test_a_log_that_is_cut_off_is_not_even_built(altered, last):
    result = altered(lambda log: log[: log.rindex(last) + len(last)])
    assert (result.verdict, result.builds) == ("inconclusive", 0)


def test_an_sdist_with_another_hash_is_never_built(altered):
    result = altered(lambda log: re.sub(rb"#sha256=\w{4}", b"#sha256=0000", log))
    assert (result.verdict, result.builds) == ("inconclusive", 0)
    assert "six-1.16.0.tar.gz" in result.reason


def test_a_search_that_tried_all_it_had_ends_different(altered):
    result = altered(with_other_hash, SCENARIOS / "idna-flit" / "build.log")
    assert (result.verdict, result.rule, result.environment.emulated) == ("different", 9, True)


def test_a_search_that_ran_out_of_budget_ends_inconclusive(altered):
    result = altered(with_other_hash, budget=0.001)
    assert (result.verdict, result.rule) == ("inconclusive", 8)
    assert [deviation.kind for deviation in result.deviations] == ["budget"]


def test_a_log_without_a_clock_cannot_be_blamed_for_a_missed_hash(altered):
    result = altered(lambda log: re.sub(rb"(?m)^20\S+ ", b"", log))
    assert (result.verdict, result.files_agree) == ("inconclusive", True)
    assert "clock" in {deviation.kind for deviation in result.deviations}


def test_what_a_search_found_is_tried_first_next_time(tmp_path):
    shutil.copy(SIX, tmp_path)
    wheel_replay.verify(tmp_path / "build.log", out=tmp_path)
    again = wheel_replay.verify(tmp_path / "build.log", out=tmp_path)
    assert (again.verdict, again.builds, again.found.tools["wheel"]) in {
        ("identical", 1, "0.38.4"),
        ("identical", 1, "distribution"),
    }


def test_emulate_uses_no_stand_in(tmp_path):
    result = wheel_replay.verify(SCENARIOS / "idna-flit", out=tmp_path, settings=load_settings(emulate=True))
    assert (result.verdict, result.environment.emulated, result.environment.stand_ins) == ("identical", True, ())


def test_the_package_that_explain_advises_mends_the_build(tmp_path):
    log = SCENARIOS / "pyalsaaudio-missing-header" / "build.log"
    (spec,) = wheel_replay.explain(log)
    package = re.search(r"apt(?:-get)? install (\S+)", spec.failure.remedy)[1]
    result = wheel_replay.verify(log, options=Options(apt=(package,)), out=tmp_path)
    assert (package, result.outcome, wheel_replay.exit_code(result)) == ("libasound2-dev", "success", 0)
    assert result.changes == ("with the system package libasound2-dev",)
