import os
import zipfile
from datetime import datetime

import pytest

from support.index_server import IndexServer, PiwheelsServer, make_tar, make_wheel
from support.projects import ARM_TAG, build, deviations, point, quick_sdist, verify
from wheel_replay.errors import UnavailableError
from wheel_replay.planning.plan import Plan
from wheel_replay.replay.offer import LONG_BUILD, Offer
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.http import Patience
from wheel_replay.sources.inputs import Inputs
from wheel_replay.sources.known import KNOWN_SOURCES
from wheel_replay.spec import BuildRequirement

NAME = "wheel_replay_test_helper"
PROJECT = NAME.replace("_", "-")
PLAN = Plan("demo", "1.0", "3.11", "bookworm", True, {"pip": "24.0"}, piwheels=True)
UNBUILDABLE = make_tar({f"{NAME}-2.0/setup.py": "raise SystemExit('it was rebuilt')"})


@pytest.fixture
def piwheels():
    with PiwheelsServer() as server:
        yield server


@pytest.fixture
def index(monkeypatch):
    with IndexServer() as server:
        monkeypatch.setenv("PIP_INDEX_URL", server.index_url)
        yield server


def offer_of(cache, piwheels=None, plan=PLAN):
    sources = Sources(Settings(cache=cache, sources="configured", known_sources={"piwheels": piwheels or ""}))
    sources.http.patience = Patience(first_pause=0.001)
    return Offer(Inputs(sources), plan, "demo", None)


def served_by_piwheels(filename):
    url = f"{KNOWN_SOURCES['piwheels']}/simple/{PROJECT}/{filename}"
    return PLAN._replace(requirements=(BuildRequirement(PROJECT, "1.0", filename, url, "overlay"),))


@pytest.mark.replay
def test_a_requirement_that_is_only_an_arm_wheel_on_piwheels_is_used_and_not_rebuilt(piwheels, tmp_path, monkeypatch):
    wheel = piwheels.add(*make_wheel(NAME, "1.0", {f"{NAME}.py": f"MARK = {piwheels.url!r}"}, tag=ARM_TAG))
    sdist = quick_sdist(tmp_path, f"import {NAME}\nmembers['mark'] = {NAME}.MARK", requires=[PROJECT])
    with IndexServer() as newer:
        newer.add(f"{NAME}-2.0.tar.gz", UNBUILDABLE)  # without --prefer-binary, pip would take this
        monkeypatch.setenv("WHEEL_REPLAY_ALLOW_INDEX", newer.index_url)
        point(monkeypatch, piwheels=piwheels.url)
        report = build(sdist, tmp_path / "out", "--json").json
        with zipfile.ZipFile(report["wheel"]["path"]) as built:
            assert built.read("mark").decode() == piwheels.url
        assert "index" not in deviations(report)

        code, result = verify(report["log"])
        assert (code, result["verdict"], result["environment"]["tools"][PROJECT]) == (0, "identical", "1.0")
        assert (piwheels.hits(wheel.filename), newer.hits(".tar.gz")) == (1, 0)

        point(monkeypatch)
        code, result = verify(report["log"])
        assert (code, result["verdict"], result["replay_log"]) == (3, "inconclusive", None)
        assert wheel.filename in result["reason"]


def test_the_logged_file_comes_from_piwheels_though_the_index_has_one_of_that_name(index, piwheels, tmp_path):
    filename = f"{NAME}-1.0-py3-none-any.whl"
    index.add(filename, b"the author's")
    theirs = piwheels.add(filename, b"piwheels' own")
    offer = offer_of(tmp_path, piwheels.url, served_by_piwheels(filename))
    assert [file.sha256 for file in offer.logged.values()] == [theirs.sha256]
    assert not list(offer.deviations())


@pytest.mark.parametrize("state", ["off", "down"])
def test_without_piwheels_the_indexs_own_pure_wheel_serves_as_a_deviation(state, index, piwheels, tmp_path):
    own = index.add(f"{NAME}-1.0-py3-none-any.whl")
    piwheels.fail("503")
    offer = offer_of(tmp_path, piwheels.url if state == "down" else None, served_by_piwheels(own.filename))
    assert [file.sha256 for file in offer.logged.values()] == [own.sha256]
    assert [deviation.kind for deviation in offer.deviations()] == ["substituted-file"]
    asked = piwheels.hits()
    assert offer.files("another") == []
    assert piwheels.hits() == asked


@pytest.mark.parametrize(
    ("size", "tag", "failed", "refused"),
    [
        (LONG_BUILD + 1, "cp311-cp311-win_amd64", None, True),
        (LONG_BUILD + 1, "cp311-cp311-win_amd64", PROJECT, False),
        (LONG_BUILD + 1, "py3-none-any", None, False),
        (1000, "cp311-cp311-win_amd64", None, False),
    ],
)
def test_hours_of_compiling_are_refused_unless_the_log_shows_them(size, tag, failed, refused, index, tmp_path):
    sdist = index.add(f"{NAME}-1.0.tar.gz", os.urandom(size), uploaded=datetime(2020, 1, 1))
    index.add(f"{NAME}-1.0-{tag}.whl")
    offer = offer_of(tmp_path, plan=PLAN._replace(failed_dependency=failed))
    (file,) = (file for file in offer.files(PROJECT) if not file.is_wheel)
    if refused:
        with pytest.raises(UnavailableError, match="takes long to compile"):
            offer.take(file)
    else:
        assert offer.take(file) == sdist.data


@pytest.mark.parametrize(("held", "wheels"), [((), 0), ((PROJECT,), 1)])
def test_a_dependency_that_the_original_had_to_build_has_no_wheel_unless_the_user_asks(held, wheels, index, tmp_path):
    for filename in (f"{NAME}-1.0.tar.gz", f"{NAME}-1.0-py3-none-any.whl"):
        index.add(filename, uploaded=datetime(2020, 1, 1))
    offer = offer_of(tmp_path, plan=PLAN._replace(failed_dependency=PROJECT, held=held))
    assert sorted(file.is_wheel for file in offer.files(PROJECT)) == [False, *[True] * wheels]
