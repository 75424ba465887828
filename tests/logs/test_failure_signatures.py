import json

import pytest

from support.failure_examples import EXAMPLES, events
from support.shared import LOGS, needs_shared, shared_log
from wheel_replay.logs import read_log_file
from wheel_replay.logs.failures import find_failure
from wheel_replay.logs.failures.signatures import SIGNATURES


def test_every_row_has_its_own_name_and_an_example():
    assert sorted(row.name for row in SIGNATURES) == sorted(EXAMPLES)


@pytest.mark.parametrize("name", EXAMPLES)
def test_row(name):
    kind, subject, output = EXAMPLES[name]
    failure = find_failure(events(output), "demo", None)
    assert (failure.signature, failure.kind, failure.subject) == (name, kind, subject)


@needs_shared
def test_recorded_failures():
    expected = json.loads((LOGS / "recorded" / "expected.json").read_text())
    wanted = {name: entry["failure"] for name, entry in expected.items() if entry.get("failure")}
    found = {name: read_log_file(LOGS / "recorded" / name)[0].failure for name in wanted}
    assert len(wanted) == 7
    assert {name: {"kind": each.kind, "subject": each.subject} for name, each in found.items()} == wanted
    assert not any(each.dependency for each in found.values())


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("termux-*", ("missing-tool", "rustc", "maturin")),
        ("console-pyaudio-*", ("missing-header", "portaudio.h", None)),
        ("powershell-*", ("missing-tool", "pg_config", None)),
        ("piplog-*", ("permission", "/usr/local/lib/python2.7/dist-packages/serial", None)),
        ("vvv-pydantic-*", ("build-tool-incompatible", "rustc", None)),
    ],
)
def test_wild_failures(log, cause):
    (failure,) = [spec.failure for spec in read_log_file(shared_log(f"wild/{log}")) if spec.failure]
    assert (failure.kind, failure.subject, failure.dependency) == cause
