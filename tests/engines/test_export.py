"""An exported build runs with the docker command alone."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from support.command import call
from support.index_server import FileServer
from support.sdists import PLAN, WHEEL
from support.shared import shared_log
from wheel_replay.configuration import load_settings
from wheel_replay.engines.docker import Docker
from wheel_replay.replay.furnishings import system_layer
from wheel_replay.replay.root import Root
from wheel_replay.replay.scripts import pip_script
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs

pytestmark = pytest.mark.replay


def members(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replayed_members(log):
    (result,) = call("verify", log, "--json", "--engine", "sandbox").json["results"]
    assert result["verdict"] == "identical"
    return members(result["wheel"]["path"])


def run(folder, *build_arguments):
    ran = subprocess.run(["sh", folder / "run.sh", *build_arguments], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Successfully built" in (folder / "out/build.log").read_text()


def test_a_self_contained_export_gives_the_same_members(daemon, tmp_path):
    log = shared_log("recorded/markupsafe-*.log")
    exported = call("export", log, "--out", tmp_path / "a folder", "--json", "--engine", "sandbox").json
    assert exported["self_contained"] and exported["verdict"] == "identical"
    run(tmp_path / "a folder")
    (wheel,) = (tmp_path / "a folder/out").glob("*.whl")
    assert members(wheel) == replayed_members(log)


@pytest.fixture(scope="module")
def small(demo_log, tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    assert call("export", demo_log, "--out", folder, "--small", "--engine", "sandbox").code == 0
    return folder


def test_a_small_export_fits_a_bug_report_and_tells_nothing_of_this_machine(small, demo_log):
    sources, files = Sources(load_settings()), [file for file in small.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 5 << 20
    mirror = next(sources.debian.urls(Root(Inputs(sources), PLAN).base_debs[0])).partition("/pool/")[0]
    text = b"".join(file.read_bytes() for file in files).decode(errors="replace")
    assert not [each for each in (demo_log.parent, small, sources.cache.folder, mirror) if str(each) in text]
    inputs = (small / "inputs.txt").read_text()
    for wanted in "demo-1.0.tar.gz", "pip-", "pool/main/g/gcc-12/":
        assert re.search(rf"(?m)^[0-9a-f]{{64}}  \w+  {wanted}", inputs)


@pytest.mark.slow
def test_a_small_export_downloads_its_packages_and_checks_them(small, demo_log, daemon, tmp_path):
    """On a base of our own, with apt and no archive but a server on loopback."""
    sources, folder = Sources(load_settings()), shutil.copytree(small, tmp_path / "copy")
    (folder / "archives.txt").write_text("")
    root, engine = Root(Inputs(sources), PLAN), Docker(sources, "bookworm")
    needed = ["apt", "dash", "coreutils", "findutils", "tar"]
    debs = root.debs("apt", needed, arch=engine.architecture)
    dpkg = root.debs("dpkg", ["dpkg", "libmd0", "libbz2-1.0"], arch=engine.architecture, dependencies=False)
    base = engine.images.image([root.layer("apt", debs + dpkg), system_layer()])
    with FileServer() as mirror:
        mirror.files = {f"/{deb.path}": sources.fetch(deb).read_bytes() for deb in root.base_debs + root.toolchain_debs}
        arguments = ["--network=host", "--force-rm", f"--build-arg=BASE={base}", f"--build-arg=MIRROR={mirror.url}"]
        mirror.fail("wrong")
        with pytest.raises(AssertionError, match="No archive has"):
            run(folder, *arguments)
        mirror.mend()
        run(folder, *arguments)
    assert members(folder / "out" / WHEEL) == replayed_members(demo_log)


def test_nothing_is_overwritten(demo_log, tmp_path):
    (tmp_path / "Dockerfile").write_text("mine")
    ended = call("export", demo_log, "--out", tmp_path)
    assert ended.code == 2 and "not empty" in ended.err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("Dockerfile", "mine")]


def test_a_scripts_values_stay_text(tmp_path):
    awkward = "a b'\"; $(touch made) `touch made`\n$HOME"
    show = [sys.executable, "-c", "import os, sys; print(ascii([os.environ['VALUE'], *sys.argv[2:]]))"]
    script = pip_script([], {"VALUE": awkward}, show, [awkward])
    shown = subprocess.run(["sh", "-c", script, "script", "-v"], cwd=tmp_path, capture_output=True, check=True)
    assert shown.stdout.decode().strip() == ascii([awkward, awkward, "-v"])
    assert not list(tmp_path.iterdir())
