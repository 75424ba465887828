"""Small projects of our own for `build` and its logs, and real Debian packages on a local archive."""

import textwrap

from support.apt_repo import read_deb
from support.command import call
from support.index_server import make_tar
from wheel_replay.configuration import load_settings
from wheel_replay.sources import Sources
from wheel_replay.sources.debian import load_recipes

ARM_TAG = "cp311-cp311-linux_armv7l"
EXTENSION = "demo.cpython-311-arm-linux-gnueabihf.so"
MODULE_IN_C = """\
#include <Python.h>
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "demo"};
PyMODINIT_FUNC PyInit_demo(void) { return PyModule_Create(&module); }
"""
# It needs no tool, so an emulated build takes a third of setuptools' time.
_BACKEND = """\
import os, subprocess, zipfile

INFO = {{"METADATA": "Metadata-Version: 2.1\\nName: demo\\nVersion: 1.0\\n{metadata}", "RECORD": ""}}
INFO["WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: false\\nTag: {tag}\\n"

def prepare_metadata_for_build_wheel(folder, config_settings=None):
    os.mkdir(folder + "/demo-1.0.dist-info")
    with open(folder + "/demo-1.0.dist-info/METADATA", "w") as file:
        file.write(INFO["METADATA"])
    return "demo-1.0.dist-info"

def build_wheel(folder, config_settings=None, metadata_directory=None):
    members = {{"demo-1.0.dist-info/" + name: text for name, text in INFO.items()}}
{code}
    with zipfile.ZipFile(folder + "/demo-1.0-{tag}.whl", "w") as wheel:
        for name, data in members.items():
            wheel.writestr(zipfile.ZipInfo(name), data)
    return "demo-1.0-{tag}.whl"
"""
COMPILE = f"""
subprocess.check_call(["gcc", "-shared", "-fPIC", "-I/usr/include/python3.11", "demo.c", "-o", "demo.so"])
members["{EXTENSION}"] = open("demo.so", "rb").read()
"""


def write_sdist(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    (sdist := folder / "demo-1.0.tar.gz").write_bytes(make_tar({f"demo-1.0/{n}": text for n, text in files.items()}))
    return sdist


def quick_sdist(folder, code, *, requires=(), tag="py3-none-any", files=(), depends=()):
    """demo 1.0, whose backend runs `code` to fill `members`, the wheel's files by name."""
    project = f'[build-system]\nrequires = {list(requires)}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    metadata = "".join(f"Requires-Dist: {name}\\n" for name in depends)
    backend = _BACKEND.format(tag=tag, metadata=metadata, code=textwrap.indent(textwrap.dedent(code), "    "))
    return write_sdist(folder, {"pyproject.toml": project, "backend.py": backend, "demo.c": MODULE_IN_C, **dict(files)})


def build(target, out, *flags):
    return call("build", target, "--python", "3.11", "--out", out, "--timeout", 600, *flags)


def verify(log, *flags):
    """The exit code, and the one result."""
    ended = call("verify", log, "--json", "--timeout", 600, *flags)
    (result,) = ended.json["results"]
    return ended.code, result


def deviations(report):
    return {deviation["kind"]: deviation["message"] for deviation in report["deviations"]}


def bookworm_debs(*groups, arch="armhf", packages=()):
    """The configured mirror's own packages, to be published again. Their layers are those that the cache has."""
    sources, recipe = Sources(load_settings()), load_recipes()["bookworm"]
    debs = ()
    for names in (*(recipe.groups[group] for group in groups), *([name] for name in packages)):
        debs += sources.debian.resolve(recipe, names, arch=arch, present=debs)
    return [read_deb(path) for path in sources.fetch_all(debs)]


def point(monkeypatch, server=None, **addresses):
    """Points known sources at local servers. The cache keeps what they say apart, by address and key."""
    pairs = (f"{name.replace('_', '-')}={address}" for name, address in addresses.items())
    monkeypatch.setenv("WHEEL_REPLAY_KNOWN_SOURCES", " ".join(pairs))
    if server:
        monkeypatch.setenv("WHEEL_REPLAY_DEBIAN_KEYRING", str(server.keyring))
