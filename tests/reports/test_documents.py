import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.results import FAILURE, HOSTILE, SECRET, make_result, saturated_result
from wheel_replay.artifacts import Artifact
from wheel_replay.errors import InputError
from wheel_replay.reports import html, junit, markdown
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.documents import (
    diff_document,
    load_result,
    load_run,
    parse_document,
    plain,
    result_document,
    run_document,
)
from wheel_replay.reports.run import Rejected, Run, merge
from wheel_replay.reports.terminal import show_result
from wheel_replay.reports.wording import MEANINGS
from wheel_replay.spec import BinaryPolicy, BuildSpec, Event, Evidence, LoggedWheel

# Never edit or rewrite this file: it stands for the results that users have stored.
FROZEN = Path(__file__).with_name("schema-1.json")


def stored(tmp_path, document):
    path = tmp_path / "results.json"
    path.write_text(json.dumps(document))
    return path


def leaves(data, key=()):
    if not isinstance(data, dict | list) or not data:
        yield key, data
        return
    for name, item in data.items() if isinstance(data, dict) else enumerate(data):
        yield from leaves(item, (*key, name))


def with_value(key, value):
    document = holder = json.loads(FROZEN.read_text())
    for name in key[:-1]:
        holder = holder[name]
    holder[key[-1]] = value
    return document


def test_parse_document_has_the_contracts_keys_and_no_events():
    spec = BuildSpec(
        log="a.log",
        package="demo",
        date=datetime(2022, 5, 19, 21, 42, 11),
        binary_policy=BinaryPolicy(no_binary=("demo",), prefer_binary=True),
        distribution_tools=frozenset({"wheel", "pip"}),
        wheel=LoggedWheel("demo.whl", 3, "ab"),
        failure=FAILURE,
        evidence={"package": Evidence("stated", 2)},
        events=(Event("output", "wheel", "text", 1, None),),
    )
    document = json.loads(json.dumps(parse_document([spec])))
    (build,) = document["builds"]
    assert document["schema"] == 1
    assert "events" not in build
    assert [build[key] for key in ("version", "python", "platform", "index_urls", "files")] == [*[None] * 3, [], []]
    assert build["binary_policy"] == {"no_binary": ["demo"], "only_binary": [], "prefer_binary": True}
    assert build["wheel"] == {"filename": "demo.whl", "size": 3, "sha256": "ab"}
    assert build["failure"].items() >= {"kind": "missing-header", "line": 41, "remedy": FAILURE.remedy}.items()
    assert build["evidence"] == {"package": {"basis": "stated", "line": 2, "note": ""}}
    assert (build["date"], build["distribution_tools"]) == ("2022-05-19T21:42:11", ["pip", "wheel"])


def test_result_document_has_the_contracts_keys_and_no_inputs():
    document = result_document(make_result(inputs={"sdist": (Artifact("index", "index", "demo", "1", "p", "ab"),)}))
    assert document.keys() >= {"log", "package", "version", "verdict", "replay_log", "deviations", "differences"}
    assert document["wheel"].keys() == {"path", "filename", "size", "sha256"}
    assert document["environment"].keys() >= {"engine", "python", "emulated", "tools"}
    assert "inputs" not in document


def test_diff_document():
    result = make_result("different")
    document = diff_document(False, result.differences, result.log_diff)
    assert (document["schema"], document["same"]) == (1, False)
    assert document["differences"][0]["subject"] == "demo/extra.py"
    assert [row["op"] for row in document["log_diff"]] == ["folded", "same", "removed", "changed"]


def test_plain_turns_paths_into_text():
    assert plain({"out": (Path("out"), None)}) == {"out": ["out", None]}


def test_regressions_are_in_the_document_which_still_serves_as_a_baseline(tmp_path):
    run = Run((make_result("consistent", changes=("setuptools==70",)),))
    document = run_document(run, compare_runs(Run((make_result(),)), run))
    (shift,) = document["regressions"]["regressed"]
    assert (shift["before"]["verdict"], shift["after"]["verdict"]) == ("identical", "consistent")
    assert shift["environment_changes"] == [{"name": "what if", "before": None, "after": "setuptools==70"}]
    assert document["regressions"]["exit_code"] == 1
    assert load_run(stored(tmp_path, document)) == run


def test_every_field_survives_a_round_trip(tmp_path):
    results = (*map(make_result, MEANINGS), saturated_result("\u00e9\x00\udc80\n"))
    run = Run(results, (Rejected("notes.txt", "no pip log"),))
    assert load_run(stored(tmp_path, run_document(run))) == run
    assert load_result(result_document(results[-1])) == results[-1]


def test_no_secret_is_in_a_document():
    run = Run((saturated_result(HOSTILE),), (Rejected(HOSTILE, HOSTILE),))
    assert SECRET not in json.dumps(run_document(run, compare_runs(Run((make_result(),)), run)))


def test_a_stored_schema_1_run_opens_whole():
    written_again = dict(leaves(run_document(load_run(FROZEN))))
    frozen = dict(leaves(json.loads(FROZEN.read_text())))
    assert {key: written_again.get(key, "lost") for key in frozen} == frozen


def test_unknown_keys_are_passed_over(tmp_path):
    document = with_value(("results", 0, "environment", "kernel"), {"version": 7})
    assert load_run(stored(tmp_path, {**document, "colour": "blue"})) == load_run(FROZEN)


def test_a_file_that_powershell_redirected_opens(tmp_path):
    (tmp_path / "wide.json").write_text(FROZEN.read_text(), "utf-16")
    assert load_run(tmp_path / "wide.json") == load_run(FROZEN)


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        (("schema",), 2, "has schema 2, and this release reads up to schema 1"),
        (("schema",), True, "schema must be a version number"),
        (("results",), {}, "results must be a list"),
        (("results", 1), None, "results[1] must be an object"),
        (("results", 1), {"log": "a"}, "results[1].package is missing"),
        (("results", 0, "verdict"), "fine", "results[0].verdict must be one of identical"),
        (("results", 0, "expected"), [], "results[0].expected must be one of identical"),
        (("results", 0, "wheel", "size"), True, "results[0].wheel.size must be a whole number"),
        (("results", 0, "seconds"), float("nan"), "results[0].seconds is out of range"),
        (("results", 0, "environment", "tools", "pip"), 24, "results[0].environment.tools.pip must be text"),
        (("results", 3, "failure", "context", 0), [1], "results[3].failure.context[0] must have 2 items"),
    ],
)
def test_damage_is_named_by_file_and_key(tmp_path, key, value, complaint):
    path = stored(tmp_path, with_value(key, value))
    with pytest.raises(InputError) as raised:
        load_run(path)
    assert str(path) in raised.value.message
    assert complaint in raised.value.message


@pytest.mark.parametrize(
    "data",
    [b"", b"\xff\x00\x80", b"[]", b"[" * 100_000, b'{"schema": 1, "builds": []}', b'{"schema": 1, "results": [{"lo'],
    ids=["empty", "binary", "list", "deep", "parse-output", "cut"],
)
def test_what_is_no_run_is_refused(tmp_path, data):
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(InputError, match=r"bad\.json"):
        load_run(tmp_path / "bad.json")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        load_run(tmp_path)


def test_a_damaged_result_is_refused():
    with pytest.raises(InputError, match=r"result\.log is missing"):
        load_result({})


@given(data=st.data(), value=st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just([]))
def test_any_damage_is_refused_or_renders(tmp_path_factory, data, value):
    key = data.draw(st.sampled_from([key for key, _ in leaves(json.loads(FROZEN.read_text()))]))
    try:
        run = load_run(stored(tmp_path_factory.getbasetemp(), with_value(key, value)))
    except InputError as error:
        assert "results.json" in error.message
    else:
        assert all(map(show_result, run.results))
        assert all(report.render(run) for report in (html, junit, markdown))


def test_merge_lets_the_later_result_win_in_place():
    first, other, again = make_result("inconclusive"), make_result(package="other"), make_result()
    assert merge([Run((first, other)), Run((again,))]).results == (again, other)


def test_merge_keeps_two_builds_of_one_log_and_what_if_runs():
    failed, built = make_result("same-failure"), make_result()
    what_if = replace(built, changes=("setuptools==70",))
    assert merge([Run((failed, built)), Run((what_if,))]).results == (failed, built, what_if)


def test_merge_drops_a_rejection_once_the_log_was_read():
    result, notes = make_result(), Rejected("notes.txt", "no pip log")
    earlier = Run((), (Rejected(result.log, "empty"), notes))
    assert merge([earlier, Run((result,), (notes,))]) == Run((result,), (notes,))
