import shutil
from datetime import datetime
from pathlib import Path

import pytest

from support.results import make_result
from wheel_replay.artifacts import Artifact
from wheel_replay.errors import InputError
from wheel_replay.options import Options, Pins
from wheel_replay.scenarios.lock import Lock, lock_text, read_lock
from wheel_replay.scenarios.scenario import read_scenario
from wheel_replay.scenarios.writing import fill_vendor, scenario_files, scenario_text
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources

FROZEN = Path(__file__).parent / "schema-1"
MINIMAL = 'schema = 1\nlog = "build.txt"\nexpect = "identical"\n'
PINS = Pins(
    python="3.11",
    root="bookworm",
    tools={"pip": "24.0", "setuptools": "69.5.1"},
    apt=("libpq-dev",),
    hash_seed=0,
    clock="2022-05-19T21:42:11",
    debian_date="2022-05-19",
)
GCC = Artifact("deb", "debian", "gcc-12", "12.2.0-14", "pool/main/g/gcc-12/gcc-12_12.2.0-14_armhf.deb", "a" * 64, 1234)
PIP = Artifact("index", "index", "pip", "24.0", "pip-24.0-py3-none-any.whl", "b" * 64)


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(FROZEN, tmp_path / "demo"))


def complaint(folder, text, name="scenario.toml"):
    (folder / name).write_text(text)
    with pytest.raises(InputError) as raised:
        read_scenario(folder / "scenario.toml")
    assert raised.value.message.startswith(f"{folder / name}: ")
    return raised.value.message


def test_schema_1_is_still_read():
    scenario = read_scenario(FROZEN / "scenario.toml")
    assert scenario[1:5] == (FROZEN / "build.txt", "same-failure", "demo", 600)
    assert scenario.options == Options(
        pins=PINS,
        original_wheel=FROZEN / "provided/stand-in",
        rust="1.75.0",
        provide={"https://downloads.example/lib.tar.gz?v=1": FROZEN / "provided/stand-in"},
        lock={"root": (GCC,), "tools: pip": (PIP,)},
        vendor=FROZEN / "../vendor",
        with_requirements=("setuptools==70.*",),
        apt=("libffi-dev",),
        date=datetime(2024, 6, 30, 12),
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (MINIMAL.replace("expect", "expct"), "expct: unknown key; did you mean expect?"),
        (MINIMAL.replace("identical", "same"), "expect: 'same' is not one of identical"),
        (MINIMAL.replace("schema = 1", "schema = 2\nnovelty = 1"), "schema: this wheel-replay reads schema 1, not 2"),
        (MINIMAL.replace("schema = 1", "schema = true"), "schema: "),
        (MINIMAL.replace("schema = 1", ""), "schema: this key is missing"),
        (MINIMAL.replace("build.txt", "gone.log"), "log: there is no file 'gone.log'"),
        (MINIMAL + "timeout = '10'", "timeout: '10' is not a number"),
        (MINIMAL + "timeout = nan", "timeout: nan is not a number"),
        (MINIMAL + "apt = 'gcc'", "apt: must be a list"),
        (MINIMAL + "apt = ['gcc; reboot']", "apt: 'gcc; reboot' is not a Debian package"),
        (MINIMAL + "with = ['pip @ https://files.example/pip.whl']", "with: "),
        (MINIMAL + "pins = 3", "pins: must be a table"),
        (MINIMAL + "[pins]\npython = 3.10", "pins.python: 3.1 is not a string: put it in quotes"),
        (MINIMAL + "[pins]\nroot = '../etc'", "pins.root: "),
        (MINIMAL + "[pins.tools]\npip = '>=20'", "pins.tools.pip: '>=20' is not a version"),
        (MINIMAL + "[pins", "(at end of document)"),
    ],
)
def test_a_typing_error_is_named_with_file_and_key(folder, text, said):
    assert said in complaint(folder, text)


@pytest.mark.parametrize("key", ['wheel = "{}"', '[provide]\n"https://downloads.example/x" = "{}"', 'log = "{}"'])
@pytest.mark.parametrize("way", ["{outside}", "../private.txt", "link", "linked/private.txt"])
def test_a_scenario_can_name_no_file_outside_its_folder(folder, key, way):
    outside = folder.parent / "private.txt"
    outside.write_text("private")
    (folder / "link").symlink_to(outside)
    (folder / "linked").symlink_to(folder.parent)
    start = MINIMAL.replace('log = "build.txt"', "") if key.startswith("log") else MINIMAL
    assert "inside the scenario's folder" in complaint(folder, start + key.format(way.format(outside=outside)))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("a" * 64, "../../private", "inputs.root.sha256: "),
        ("pool/main", "../main", "inputs.root.path: "),
        ("pool/main", "pool/%2E%2e/main", "inputs.root.path: "),
        ("pool/main", "https://elsewhere.example/main", "inputs.root.path: "),
        ("pool/main", "//elsewhere.example/main", "inputs.root.path: "),
        ('"deb"', '"rpm"', "inputs.root.kind: "),
        ("schema = 1", "schema = 2", "reads schema 1"),
    ],
)
def test_a_damaged_lock_is_refused(folder, old, new, said):
    assert said in complaint(folder, (FROZEN / "scenario.lock").read_text().replace(old, new), "scenario.lock")
    assert read_scenario(folder / "scenario.toml", locked=False).options.lock == {}


def test_a_lock_moves_with_its_vendor_folder(folder, tmp_path):
    inputs = {"root": (GCC, PIP), "nothing": ()}
    (folder / "scenario.lock").write_text(lock_text(Lock(inputs, folder / "files"), folder))
    moved = folder.rename(tmp_path / "moved")
    assert read_lock(moved / "scenario.lock") == Lock(inputs, moved / "files")


def test_a_written_scenario_reads_back_with_what_was_found(tmp_path):
    options = read_scenario(FROZEN / "scenario.toml", locked=False).options
    found = Pins(tools={"wheel": "0.43.0", "setuptools": "distribution"}, hash_seed=7)
    text = scenario_text(make_result("consistent", found=found), options, "demo")
    for name, data in (scenario_files(b"log", options) | {"scenario.toml": text.encode()}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    scenario = read_scenario(tmp_path / "scenario.toml")
    again = scenario.options
    assert (scenario.expect, scenario.package, scenario.log.read_bytes()) == ("consistent", "demo", b"log")
    assert (again.pins.tools, again.pins.hash_seed, again.pins.root) == (found.tools, 7, "bookworm")
    assert (again.with_requirements, again.apt, again.date) == (options.with_requirements, options.apt, options.date)
    contents = {path.read_bytes() for path in (again.original_wheel, *again.provide.values())}
    assert (contents, again.provide.keys()) == ({options.original_wheel.read_bytes()}, options.provide.keys())


def test_vendored_files_serve_an_empty_cache_offline(tmp_path):
    warm, cold = (Sources(Settings(cache=tmp_path / name, offline=True)) for name in ("warm", "cold"))
    artifact = GCC._replace(sha256=warm.cache.add_blob([b"compiler"], None, "gcc").name)
    fill_vendor(tmp_path / "vendor", [artifact, artifact], warm, None)
    assert cold.fetch(artifact, tmp_path / "vendor").read_bytes() == b"compiler"
