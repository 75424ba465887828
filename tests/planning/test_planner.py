from dataclasses import replace
from datetime import datetime

import pytest

from support.shared import shared_log
from wheel_replay import Options, Pins, load_settings, parse
from wheel_replay.planning import hints
from wheel_replay.planning.alternatives import Openings
from wheel_replay.planning.changes import apply_changes
from wheel_replay.planning.folders import replay_folders
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.planner import make_plan
from wheel_replay.planning.roots import recipe_named
from wheel_replay.planning.versions import upstream_version
from wheel_replay.sources import Sources
from wheel_replay.sources.cache import Cache
from wheel_replay.spec import BuildSpec, LoggedWheel

SPEC = BuildSpec(log="a.log", package="six", version="1.16.0", python="3.9", date=datetime(2022, 3, 1), isolated=False)


@pytest.fixture
def sources():
    return Sources(load_settings())


@pytest.mark.replay
@pytest.mark.parametrize(
    ("log", "python", "root", "tools"),
    [
        ("piwheels/orbax-*", "3.5", "bullseye", {"pip": "20.3.4", "setuptools": "50.3.2", "wheel": "0.29.0"}),
        ("piwheels/torchgpipe-*", "3.5", "bullseye", {"pip": "19.1.1", "setuptools": "41.0.1", "wheel": "0.29.0"}),
        ("piwheels/mosaicml-*", "3.7", "bullseye", {"pip": "22.1.2"}),
        ("recorded/pathtools-*", "3.13", "trixie", dict.fromkeys(("pip", "setuptools", "wheel"), "distribution")),
    ],
)
def test_the_first_guess_fits_the_traits_and_the_date(sources, log, python, root, tools):
    plan = make_plan(*parse(shared_log(log)), Options(), sources, Pins())
    assert (plan.python, plan.root, plan.tools) == (python, root, tools)


@pytest.mark.replay
@pytest.mark.parametrize(
    ("tools", "shown", "pythons"),
    [
        ({"setuptools": ">=77"}, {"setuptools"}, ["3.13", "3.11", "3.9"]),
        ({"setuptools": "<58"}, {"setuptools", "wheel"}, ["3.9", "3.7", "3.5"]),
        ({"pip": ">=22.3,<23.1"}, {"pip"}, ["3.11", "3.13", "3.9"]),
        ({"setuptools": ">=83"}, set(), ["3.11", "3.13"]),
    ],
)
def test_a_python_that_the_log_does_not_give_follows_from_its_tools(sources, tools, shown, pythons):
    spec = replace(SPEC, python=None, date=datetime(2027, 1, 1), tools=tools, distribution_tools=frozenset(shown))
    plan = make_plan(spec, Options(), sources, Pins())
    others = Openings(spec, Options(), sources).other_pythons(plan)
    assert [each.python for each in (plan, *others)][:3] == pythons


@pytest.mark.replay
@pytest.mark.parametrize("suite", ["bullseye", "bookworm", "trixie"])
def test_a_recipe_names_the_tools_that_its_suite_ships(sources, suite):
    recipe = recipe_named(suite)
    debs = sources.debian.resolve(recipe, recipe.groups["pip"], dependencies=False)
    assert {deb.name.removeprefix("python3-"): upstream_version(deb.version) for deb in debs} == recipe.tools


@pytest.mark.replay
def test_a_pin_outranks_a_hint_which_outranks_the_date(sources):
    hinted = Pins(tools={"pip": "21.0", "wheel": "0.36.0"})
    plan = make_plan(SPEC, Options(pins=Pins(tools={"pip": "20.3"})), sources, hinted)
    assert plan.tools == {"pip": "20.3", "setuptools": "52.0.0", "wheel": "0.36.0"}  # of that pip's days
    assert Openings(SPEC, Options(pins=Pins(tools={"pip": "20.3"})), sources).versions(plan, "pip") == []


@pytest.mark.replay
def test_the_search_tries_one_release_of_each_era_that_existed(sources):
    spec = replace(SPEC, tools={"setuptools": ">=57"})
    plan = make_plan(spec, Options(), sources, Pins())
    tried = [other.tools["setuptools"] for other in Openings(spec, Options(), sources).eras(plan, "setuptools")]
    assert (plan.tools["setuptools"], tried) == ("60.9.3", ["59.8.0", "59.1.1", "58.5.3", "58.0.1", "57.5.0"])


@pytest.mark.replay
def test_another_date_brings_that_days_tools(sources):
    options = Options(date=datetime(2021, 9, 1), with_requirements=("wheel<0.36",))
    plan = apply_changes(make_plan(SPEC, options, sources, Pins()), options, sources)
    assert plan.tools == {"pip": "21.2.4", "setuptools": "57.4.0", "wheel": "0.35.1"}


@pytest.mark.parametrize(
    "folder",
    ["/etc/pip-wheel-abc", "/tmp/../etc/pip-wheel-abc", "/tmp/.replay/pip-x", "/tmp/pip-a b", "/tmp/pip-$(id)"],
)
def test_a_logged_folder_is_used_only_below_tmp(folder):
    assert replay_folders(replace(SPEC, temporary_dirs=(folder, "/tmp/pip-b"), source_dir=f"{folder}/a")) == (
        "/tmp/pip-b",
    )


def test_a_hint_is_for_its_build_and_its_tools_for_like_logs(tmp_path):
    cache, spec = Cache(tmp_path), replace(SPEC, wheel=LoggedWheel("a.whl", 1, "0" * 64))
    plan = Plan("six", "1.16.0", "3.9", "bullseye", False, {"pip": "21.0", "numpy": "1.0"}, apt=("a",), hash_seed=7)
    hints.keep(cache, spec, plan, ("stand-ins",))
    assert hints.recall(cache, spec) == (plan.pins, ("stand-ins",))
    assert hints.recall(cache, replace(spec, package="other")) == (Pins(tools={"pip": "21.0"}), ())
    assert hints.recall(cache, replace(spec, tools={"pip": "<20"})) == (Pins(), ())


@pytest.mark.parametrize(("debian", "upstream"), [("25.1.1+dfsg-1", "25.1.1"), ("1:0.46.1-2", "0.46.1")])
def test_a_debian_version_loses_what_debian_added(debian, upstream):
    assert upstream_version(debian) == upstream
