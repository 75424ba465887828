import re
import zipfile
from datetime import date, datetime
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest
from pysequoia import Tsk

from support.apt_repo import RASPBIAN, dated, make_deb
from support.projects import ARM_TAG, COMPILE, build, deviations, point, quick_sdist, verify
from wheel_replay import api
from wheel_replay.configuration import load_settings
from wheel_replay.options import Options, Pins
from wheel_replay.planning.plan import FULL_ROOT, Plan
from wheel_replay.planning.roots import choose_root, root_deviations
from wheel_replay.replay.builder import BuiltWheel
from wheel_replay.replay.compilers import compiler_deviations
from wheel_replay.replay.root import Root
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs
from wheel_replay.spec import BuildSpec

LONG_AGO = date(2023, 6, 20)  # bookworm's C library and Python have been updated since


def c_sdist(folder):
    """Its wheel is like no other test's, so no hint from an earlier search fits it."""
    return quick_sdist(folder, f"{COMPILE}members['mark'] = '{uuid4()}'", tag=ARM_TAG)


@pytest.fixture
def raspbian(archive, other_debs, monkeypatch):
    archive.publish(RASPBIAN, "bookworm", other_debs)
    point(monkeypatch, archive, raspbian=f"{archive.address}/{RASPBIAN}")
    return archive


@pytest.mark.replay
def test_a_root_is_made_through_the_raspbian_recipe_and_a_piwheels_log_takes_it(raspbian, tmp_path, monkeypatch):
    report = build(c_sdist(tmp_path), tmp_path / "out", "--json").json
    assert report["environment"]["root"] == "raspbian-bookworm"
    assert "distribution" not in deviations(report)

    _, result = verify(report["log"])
    assert (result["verdict"], result["environment"]["root"]) == ("identical", "raspbian-bookworm")

    point(monkeypatch)
    code, result = verify(report["log"], "--budget", 0)
    assert (code, result["verdict"], result["environment"]["root"]) == (3, "inconclusive", "bookworm")
    assert "Raspbian's makes ARMv6" in result["reason"]


def test_a_raspbian_archive_with_a_wrong_signature_is_refused(archive, tmp_path, monkeypatch):
    archive.publish(RASPBIAN, "bookworm", [make_deb("hello")], key=Tsk.generate("Another <another@debian.example>"))
    point(monkeypatch, archive, raspbian=f"{archive.address}/{RASPBIAN}")
    ended = build(c_sdist(tmp_path), tmp_path / "out")
    assert ended.code == 3
    assert "no good signature" in ended.err
    assert not any("Packages" in path for path in archive.requests)


@pytest.mark.parametrize(
    ("published", "root", "steps"),
    [
        ({"raspbian": "buster", "debian": "buster"}, "raspbian-buster", []),
        ({"old/raspbian": "buster", "debian": "bookworm"}, "raspbian-buster", []),
        ({"raspbian": "bookworm", "old/debian": "buster"}, "buster", ["distribution"]),
        ({"raspbian": "bookworm", "debian": "bookworm"}, "bookworm", ["distribution", "suite", "stand-in"]),
    ],
)
def test_each_step_down_is_a_deviation(published, root, steps, archive, tmp_path):
    for top, suite in published.items():
        archive.publish(top, suite, [make_deb("hello")])
    recipe = choose_root(Sources(archive.settings(tmp_path / "cache")), "3.7", raspbian=True)
    assert recipe.name == root
    assert [deviation.kind for deviation in root_deviations(recipe, "3.7", raspbian=True)] == steps


@pytest.mark.replay
@pytest.mark.slow
def test_the_original_wheels_comment_picks_the_compiler(raspbian, tmp_path, monkeypatch):
    report = build(c_sdist(tmp_path), tmp_path / "out", "--json").json
    log = Path(report["log"])
    log.write_text(log.read_text().replace("/piwheels/", "/another/"))
    _, result = verify(log, "--wheel", report["wheel"]["path"])
    assert (result["verdict"], result["environment"]["root"]) == ("identical", "raspbian-bookworm")

    _, result = verify(log, "--wheel", report["wheel"]["path"], "--root", "bookworm", "--budget", 0)
    assert (result["verdict"], result["environment"]["root"]) == ("inconclusive", "bookworm")
    assert "GCC: (Raspbian 12.2.0-14+rpi1)" in deviations(result)["compiler"]


def test_an_unknown_root_is_a_wrong_call(tmp_path):
    ended = build(c_sdist(tmp_path), tmp_path / "out", "--root", "sarge")
    assert ended.code == 2
    assert "raspbian-bookworm" in ended.err


@pytest.mark.replay
def test_the_full_root_is_resolved_afresh_when_a_package_has_left_the_mirror(raspbian, other_debs, tmp_path):
    def publish_swig(version):
        script = f"#!/bin/sh\necho {version} # {raspbian.address}\n".encode()
        raspbian.publish(RASPBIAN, "bookworm", [*other_debs, make_deb("swig", version, files={"usr/bin/swig": script})])

    publish_swig("1")
    root = Root(Inputs(Sources(load_settings())), Plan("demo", "1.0", "3.11", "raspbian-bookworm", True, {}))
    assert [deb.version for deb in root.added_debs([FULL_ROOT])] == ["1"]
    publish_swig("2")

    sdist = quick_sdist(tmp_path, "members['swig'] = subprocess.check_output(['swig'])")
    ended = build(sdist, tmp_path / "out", "--root", "full", "--json")
    assert ended.err.count("swig 1 has left the mirror") == 1
    with zipfile.ZipFile(ended.json["wheel"]["path"]) as wheel:
        assert wheel.read("swig") == b"2\n"


@pytest.mark.replay
def test_debian_of_the_logs_date_is_tried_when_todays_packages_miss(archive, other_debs, tmp_path, monkeypatch):
    archive.publish(dated(LONG_AGO), "bookworm", other_debs)
    snapshot = f"{archive.address}/archive/debian"
    point(monkeypatch, archive, debian_snapshot=snapshot)
    then = Options(pins=Pins(python="3.11", debian_date=LONG_AGO.isoformat()))
    report = api.build(c_sdist(tmp_path), options=then, out=tmp_path / "out")
    log = Path(report.log)
    log.write_text(re.sub(r"(?m)^\d{4}-\d\d-\d\d", LONG_AGO.isoformat(), log.read_text()))
    options = Options(pins=Pins(tools={"pip": report.environment.tools["pip"]}))

    result = api.verify(log, options=options, settings=load_settings(emulate=True))
    assert (result.verdict, result.found.debian_date) == ("identical", LONG_AGO.isoformat())

    point(monkeypatch)
    result = api.verify(log, options=options, settings=load_settings(emulate=True, budget=0))
    assert result.verdict == "inconclusive"
    assert re.search(r"newer than the log \(.*libc6-dev.*no dated archive", result.reason)


@pytest.mark.parametrize(
    ("logged", "tag", "expected"),
    [
        (datetime(2023, 6, 20), ARM_TAG, ["newer-packages"]),
        (datetime(2023, 6, 20), "py3-none-any", []),
        (datetime.now(), ARM_TAG, []),
    ],
    ids=["old", "pure", "today"],
)
def test_only_an_old_log_of_a_compiled_wheel_is_excused_by_newer_packages(logged, tag, expected):
    plan = Plan("demo", "1.0", "3.11", "bookworm", True, {})
    attempt = SimpleNamespace(plan=plan, wheel=BuiltWheel(f"demo-1.0-{tag}.whl", b""))
    spec = BuildSpec(log="", package="demo", date=logged)
    found = compiler_deviations(spec, attempt, Inputs(Sources(load_settings())), None)
    assert [deviation.kind for deviation in found] == expected
