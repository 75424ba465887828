from pathlib import Path

import pytest

from support.compared import log_text
from wheel_replay import InputError, Options, Pins, Settings, verify
from wheel_replay.batch.inputs import Log, find_inputs
from wheel_replay.batch.runner import overlay

SCENARIO = 'schema = 1\nlog = "build.log"\nexpect = "identical"\n'


@pytest.fixture
def names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make_and_find(files, *targets):
        for file in map(Path, files):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(SCENARIO if file.suffix == ".toml" else log_text())
        return [source.name for source in find_inputs(targets, Settings(cache=tmp_path))]

    return make_and_find


def test_a_folder_gives_its_logs_and_every_scenario_below(names):
    files = "b.txt a.log c.gz expected.json a.members.tsv pyproject.toml ._a.log out/demo/replay.log d.log/x"
    scenarios = "s/one/build.log s/one/scenario.toml s/two/build.log s/two/scenario.toml .venv/x/scenario.toml"
    found = names(f"{files} {scenarios}".split(), ".")
    assert found == ["a.log", "b.txt", "c.gz", "s/one/scenario.toml", "s/two/scenario.toml"]


@pytest.mark.parametrize("targets", [["s"], ["s", "s/scenario.toml", "./s/"]])
def test_a_scenario_s_log_is_not_taken_twice(names, targets):
    assert names(["s/build.log", "s/other.log", "s/scenario.toml"], *targets) == ["s/other.log", "s/scenario.toml"]


def test_an_address_loses_its_secret(names):
    assert names([], "https://user:hunter2@logs.example/a.log") == ["https://****@logs.example/a.log"]


def test_a_stored_log_is_plain_text_without_secrets():
    text = log_text(extra=["fetching https://user:hunter2@downloads.example/x"])
    assert Log("x", text.encode("utf-16")).without_secrets().decode() == text.replace("user:hunter2", "****")


def test_verify_takes_one_build_only(names, tmp_path):
    names(["logs/a.log", "logs/b.log"])
    Path("two.log").write_text(log_text() + log_text(seed=1).replace("demo", "other"))
    for target, said in ("logs", "holds 2 logs"), ("two.log", "--package: demo, other"):
        with pytest.raises(InputError, match=said):
            verify(target, settings=Settings(cache=tmp_path / "cache", offline=True))


def test_flags_go_over_a_scenario_and_lists_add_up():
    scenario = Options(pins=Pins(python="3.9", root="bullseye", hash_seed=0), apt=("a1", "b1"), rust="1.70")
    flags = Options(pins=Pins(python="3.11"), apt=("b1", "c1"))
    pins = Pins(python="3.11", root="bullseye", hash_seed=0)
    assert overlay(scenario, flags) == Options(pins=pins, apt=("a1", "b1", "c1"), rust="1.70")
