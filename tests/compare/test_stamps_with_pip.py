"""The search for a logged hash, on what real pip and real backends write on this machine."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time

import pytest

from wheel_replay import logs
from wheel_replay.compare.stamps import Built, generator, predict_generator, restore

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a umask and TZ")

SETUP = """
import json, os, shutil, sys, time
from setuptools import Extension, setup

def rmtree(path, *arguments, remove=shutil.rmtree, **options):
    if str(path).endswith("/wheel"):
        files = [os.path.join(parent, name) for parent, _, names in os.walk(path) for name in names]
        with open(os.environ["MTIMES"], "w") as notes:
            json.dump({os.path.relpath(file, path): os.stat(file).st_mtime for file in files}, notes)
    remove(path, *arguments, **options)

shutil.rmtree = rmtree
with open("p/version.py", "w") as version:
    version.write("version = 1")
if "bdist_wheel" in sys.argv:
    time.sleep(float(os.environ["PAUSE"]))
flags = {"extra_compile_args": ["-g0"], "extra_link_args": ["-s", "-Wl,--build-id=none"]}
setup(name="p", version="1", packages=["p"], package_data={"p": ["run.sh"]}, scripts=["tool"],
      ext_modules=[Extension("p.m", ["m.c"], **flags)] if shutil.which("gcc") else [])
"""
FLIT = """
[build-system]
requires = []
build-backend = "flit_core.buildapi"
[project]
name = "p"
version = "1"
description = "A package"
"""
FILES = {"p/__init__.py": "", "p/run.sh": "#!/bin/sh\n", "tool": "#!/usr/bin/python\n", "m.c": "int m;", "LICENSE": "."}


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """A folder of build tools, and one with another release of wheel."""
    folder = tmp_path_factory.mktemp("tools")
    wanted = {"usual": ["setuptools==68.2.2", "wheel==0.41.2", "flit-core==3.9.0"], "other": ["wheel==0.41.0"]}
    for name, requirements in wanted.items():
        command = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--target", folder / name]
        subprocess.run([*command, *requirements], check=True, env=os.environ | {"PIP_CONSTRAINT": os.devnull})
    return folder


def make_sdist(folder, files):
    with tarfile.open(folder / "p-1.tar.gz", "w:gz") as sdist:
        for number, (name, text) in enumerate(files.items()):
            info = tarfile.TarInfo(f"p-1/{name}")
            info.size, info.mode = len(text), 0o755 if text.startswith("#!") else 0o644
            info.mtime = 1_610_000_000 + number * 180 * 86400  # winter and summer in turn
            sdist.addfile(info, io.BytesIO(text.encode()))


def build(folder, path, *, zone="UTC", umask=0o022, pause=0.0):
    out = folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": os.pathsep.join(map(str, path)),
        "PIP_CONFIG_FILE": os.devnull,
        "TZ": zone,
        "PAUSE": str(pause),
        "MTIMES": str(out / "mtimes.json"),
    }
    command = [sys.executable, "-m", "pip", "wheel", "p==1", "--no-index", "--find-links", folder, "--no-cache-dir"]
    command += ["--no-build-isolation", "--disable-pip-version-check", "--wheel-dir", out, "--log", out / "log"]
    started = time.time()
    subprocess.run(command, check=True, env=environment, umask=umask, capture_output=True)
    finished = time.time()
    mtimes = json.loads((out / "mtimes.json").read_text()) if (out / "mtimes.json").exists() else {}
    (spec,) = logs.read_log_file(out / "log")
    return Built(next(out.glob("*.whl")).read_bytes(), spec, mtimes, started, finished)


def test_setuptools_in_another_zone_under_another_umask(tools, tmp_path):
    make_sdist(tmp_path, FILES | {"setup.py": SETUP})
    original = build(tmp_path, [tools / "usual"], zone="XXX-5:30", umask=0o027, pause=2)

    other = build(tmp_path, [tools / "other", tools / "usual"])
    assert generator(other.wheel) == ("wheel", "0.41.0")
    assert restore(original.spec, other, effort="quick") is None
    assert predict_generator(original.spec, other, ["0.41.1", "0.41.3", "0.41.2"], effort="full") == "0.41.2"

    restored = restore(original.spec, build(tmp_path, [tools / "usual"]), effort="full")
    assert restored.wheel == original.wheel
    assert restored.restored[0].endswith("zone UTC+05:30")
    assert restored.restored[1:] == ("modes, for umask 027",)


def test_flit_in_a_zone_with_daylight_saving(tools, tmp_path):
    make_sdist(tmp_path, FILES | {"pyproject.toml": FLIT})
    original = build(tmp_path, [tools / "usual"], zone="EST5EDT,M3.2.0,M11.1.0", umask=0o077)
    restored = restore(original.spec, build(tmp_path, [tools / "usual"]), effort="quick")
    assert restored.wheel == original.wheel
    assert restored.restored[0].startswith("times of the sdist's files, in zone America/")
