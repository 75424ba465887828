"""Small sdists of our own, whose backend is in the sdist and needs no tool, and quick builds of them."""

import textwrap

from support.index_server import make_tar
from wheel_replay.options import Options
from wheel_replay.planning.plan import Plan
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.methods import Method
from wheel_replay.replay.preparation import store_sdist
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs

QUICK = Method("stand-ins", host_python=True, shortcuts=True, toolchain=False)
SOURCE = f"/tmp/pip-wheel-abcdefgh/demo_{'0123456789abcdef' * 2}"
PLAN = Plan("demo", "1.0", "3.11", "bookworm", True, {"pip": "24.0"}, folders=(SOURCE.rpartition("/")[0], SOURCE))
SDIST, WHEEL = "demo-1.0.tar.gz", "demo-1.0-py3-none-any.whl"

_PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
_BACKEND = """\
import os, sys, zipfile

METADATA = "Metadata-Version: 2.1\\nName: demo\\nVersion: 1.0\\n"

def prepare_metadata_for_build_wheel(folder, config_settings=None):
    os.mkdir(folder + "/demo-1.0.dist-info")
    with open(folder + "/demo-1.0.dist-info/METADATA", "w") as file:
        file.write(METADATA)
    return "demo-1.0.dist-info"

def build_wheel(folder, config_settings=None, metadata_directory=None):
    path = folder + "/{wheel}"
    members = {{
        "demo.py": open("demo.py").read(),
        "demo-1.0.dist-info/METADATA": METADATA,
        "demo-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
        "demo-1.0.dist-info/RECORD": "",
    }}
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in members.items():
            wheel.writestr(zipfile.ZipInfo(name), text)
{code}
    return "{wheel}"
"""


def make_sdist(code=""):
    """demo 1.0, whose build runs `code` once it has written its wheel to `path`."""
    backend = _BACKEND.format(wheel=WHEEL, code=textwrap.indent(textwrap.dedent(code), "    "))
    files = {"pyproject.toml": _PROJECT, "backend.py": backend, "demo.py": "ANSWER = 42\n", "run.sh": "echo ran\n"}
    return make_tar({f"demo-1.0/{name}": text for name, text in files.items()}, executable=("demo-1.0/run.sh",))


def builder_of(settings, code=""):
    sources = Sources(settings)
    return Builder(Inputs(sources), Options(), "demo", store_sdist(sources, "demo", "1.0", SDIST, make_sdist(code)))


def record(folder, settings, code=""):
    """The log of a real build, with its sdist beside it, where a replay looks first."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SDIST).write_bytes(make_sdist(code))
    (folder / "build.log").write_bytes(builder_of(settings, code).build(PLAN, QUICK).log)
    return folder / "build.log"
