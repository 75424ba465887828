"""Every real and recorded log in ../shared gets its verdict, from the log alone."""

import hashlib
import json
import re
from pathlib import Path

import pytest

import wheel_replay
from support.recording import with_other_hash
from support.shared import LOGS, needs_shared, shared_log
from wheel_replay.compare.elf import describe_extensions

pytestmark = [pytest.mark.replay, needs_shared]

EXPECTED = {
    f"{folder}/{name}": facts
    for folder in ("piwheels", "recorded")
    if LOGS.is_dir()
    for name, facts in json.loads((LOGS / folder / "expected.json").read_text()).items()
}
UNPROVABLE = ("chainermn", "torchgpipe", "mosaicml-streaming")
HASHED = [name for name, facts in EXPECTED.items() if facts["wheel"] and facts["package"] not in UNPROVABLE]
FAILED = [name for name, facts in EXPECTED.items() if facts["outcome"] == "failure"]

# One of each kind runs in CI; the rest take minutes together.
QUICK = (
    "orbax",
    "tomli",
    "blinker",
    "humanize",
    "pastel",
    "colorzero",
    "markupsafe",
    "crcmod",
    "pycups",
    "pathtools",
    "pyaudio",
)


def cases(names, quick=QUICK):
    return [pytest.param(name, marks=[] if any(map(name.__contains__, quick)) else pytest.mark.slow) for name in names]


@pytest.mark.parametrize("name", cases(HASHED))
def test_the_kept_wheel_has_the_logged_hash(name, tmp_path):
    result = wheel_replay.verify(LOGS / name, out=tmp_path)
    assert result.verdict == "identical", result.reason
    wheel = Path(result.wheel.path)
    assert hashlib.sha256(wheel.read_bytes()).hexdigest() == EXPECTED[name]["wheel"]["sha256"]
    assert wheel_replay.exit_code(result, "files") == 0
    machines = {extension.machine for extension in describe_extensions(wheel)}
    assert machines == (set() if wheel.name.endswith("-any.whl") else {"ARM"})


@pytest.mark.parametrize("name", cases(FAILED))
def test_a_failure_recurs_under_emulation(name, tmp_path):
    result = wheel_replay.verify(LOGS / name, out=tmp_path)
    assert result.verdict == "same-failure", result.reason
    assert {"kind": result.failure.kind, "subject": result.failure.subject} == EXPECTED[name]["failure"]
    assert result.environment.emulated
    assert result.environment.added_packages == ()


@pytest.mark.parametrize("package", ["chainermn", "torchgpipe"])
def test_a_log_without_a_hash_is_consistent_and_names_its_stand_in(package, tmp_path):
    result = wheel_replay.verify(shared_log(f"piwheels/{package}-*"), out=tmp_path)
    assert (result.verdict, result.rule, result.files_agree) == ("consistent", 7, True)
    assert "stand-in" in {deviation.kind for deviation in result.deviations}
    assert not result.environment.emulated


@pytest.mark.slow
def test_requirements_from_a_set_are_named(tmp_path):
    result = wheel_replay.verify(shared_log("piwheels/mosaicml-*"), out=tmp_path)
    assert result.verdict == "consistent"
    assert "METADATA (the order of Requires-Dist)" in result.reason


def unhurried():
    """So that a busy machine gives the same verdict."""
    return wheel_replay.load_settings(budget=3600)


@pytest.mark.slow
def test_a_size_that_the_varying_member_cannot_explain_does_not_pass(tmp_path):
    log = shared_log("piwheels/mosaicml-*").read_text()
    (tmp_path / "a.log").write_text(re.sub(r"size=(\d+)", lambda size: f"size={int(size[1]) + 5000}", log))
    assert wheel_replay.verify(tmp_path / "a.log", settings=unhurried(), out=tmp_path).verdict == "different"


@pytest.mark.parametrize("name", cases(HASHED, quick=["tomli"]))
def test_another_hash_never_passes(name, tmp_path):
    (tmp_path / "a.log").write_bytes(with_other_hash((LOGS / name).read_bytes()))
    result = wheel_replay.verify(tmp_path / "a.log", out=tmp_path, settings=unhurried())
    assert result.verdict in (("different",) if name.startswith("recorded") else ("different", "inconclusive"))
    assert "hash" in {difference.kind for difference in result.differences}
