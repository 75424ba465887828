"""Input past the limits, cut short, or made to steer a shell or a path: a clear line, and never a pass."""

import gzip
import os
import re
import resource
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.command import call, finish, start
from support.quick import SCENARIOS
from support.sdists import WHEEL
from wheel_replay import InputError
from wheel_replay.logs import read_log

SIX = (SCENARIOS / "six-setuptools" / "build.log").read_bytes()
MEMORY_CAP = 400 << 20
HOSTILE = ["../../{}", "/tmp/{}", "$(touch {})", "`touch {}`", "a;touch${{IFS}}{}", "--log={}", "a'\"\n{}", "..\\{}"]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


@pytest.mark.parametrize("command", ["parse", "verify"])
@pytest.mark.parametrize("kind", ["gzip bomb", "one line", "endless pipe"])
def test_a_gigabyte_is_refused_under_a_cap_on_memory(tmp_path, command, kind):
    path = tmp_path / "a.log"
    if kind == "gzip bomb":
        path.write_bytes(gzip.compress(b"Collecting a\n" * 800_000) * 100)
    else:
        path.write_bytes(b"Collecting a " * 100)
        os.truncate(path, 1 << 30)
    with path.open("rb") as file:
        source = {"stdin": file} if kind == "endless pipe" else {}
        ended = finish(start(command, "-" if source else path, preexec_fn=capped, **source), stdin=None, timeout=60)
    assert (ended.code, "over" in ended.err or "larger" in ended.err, "Traceback" in ended.err) == (2, True, False)


@pytest.mark.parametrize("log", sorted(SCENARIOS.glob("*/build.log")), ids=lambda log: log.parent.name)
@settings(max_examples=40)
@given(data=st.data())
def test_a_log_cut_at_any_byte_says_the_same_or_nothing(log, data):
    text = log.read_bytes()
    (whole,) = read_log(text, "a.log")
    kept = len(text) - data.draw(st.integers(1, min(len(text), 6000)))
    try:
        (cut,) = read_log(text[:kept], "a.log")
    except InputError:
        return
    facts = [(spec.outcome, spec.wheel, spec.files, spec.failure and spec.failure.subject) for spec in (cut, whole)]
    assert cut.cut_off or facts[0] == facts[1]


@pytest.mark.replay
@pytest.mark.parametrize("hostile", HOSTILE)
@pytest.mark.parametrize(
    "place", [rb"(?<=Collecting )six", rb"1\.16\.0", rb"(?<=pip-wheel-)\w+", rb"(?<=filename=)six"]
)
def test_a_name_in_a_log_steers_no_shell_and_no_path(tmp_path, monkeypatch, place, hostile):
    (work := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(work)
    log, count = re.subn(place, lambda _: hostile.format("planted").encode(), SIX)
    assert count
    (work / "a.log").write_bytes(log)
    ended = call("verify", "a.log", "--out", "out", "--json", "--budget", 1)
    assert "crashed" not in ended.out + ended.err
    assert not list(tmp_path.rglob("planted*"))
    assert {path.name for path in work.iterdir()} <= {"a.log", "out"}
    assert ended.code != 0 or ended.verdicts == ["identical"]  # which the hash still proves


@pytest.mark.replay
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-30], lambda data: data[:40] + b"X" + data[41:]]
)
def test_a_damaged_original_wheel_never_passes(demo_log, tmp_path, damage):
    kept = call("verify", demo_log, "--json", "--out", tmp_path).json["results"][0]["wheel"]["path"]

    (tmp_path / WHEEL).write_bytes(damage(Path(kept).read_bytes()))
    for arguments in ("verify", demo_log, "--wheel", tmp_path / WHEEL), ("diff", kept, tmp_path / WHEEL):
        ended = call(*arguments)
        assert (ended.code, WHEEL in ended.out + ended.err, "crashed" in ended.err) == (2, True, False)
