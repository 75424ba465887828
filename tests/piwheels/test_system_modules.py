from uuid import uuid4

import pytest

from support.index_server import PiwheelsServer, make_wheel
from support.projects import ARM_TAG, MODULE_IN_C, point, verify, write_sdist
from support.sdists import PLAN
from wheel_replay.configuration import load_settings
from wheel_replay.options import Options
from wheel_replay.planning.system_modules import with_shown_modules
from wheel_replay.planning.wheels import installable_wheels
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.methods import Method
from wheel_replay.replay.preparation import store_sdist
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs
from wheel_replay.spec import BuildSpec, Event

UNISOLATED = PLAN._replace(
    isolated=False, piwheels=True, tools={"pip": "24.0", "setuptools": "75.8.0", "wheel": "0.38.4"}
)
STAND_INS = Method("stand-ins", host_python=True, host_compiler=True, shortcuts=True)
_SETUP = """\
from setuptools import Extension, setup
modules = [Extension("demo", ["demo.c"])]
{}
setup(name="demo", version="1.0", description="{}", ext_modules=modules)
"""
IF_CYTHON = """\
try:
    from Cython.Build import cythonize
    modules = cythonize("fast.pyx", force=True)
except ImportError:
    pass
"""
WITH_NUMPY = "import numpy\nmodules[0].include_dirs.append(numpy.get_include())"


@pytest.fixture
def piwheels(monkeypatch):
    """With made-up ARM wheels of numpy, each with a header of its own."""
    with PiwheelsServer() as server:
        for version in ("1.25.2", "1.26.4"):
            files = {
                "numpy/__init__.py": "def get_include():\n    return __path__[0] + '/core/include'\n",
                "numpy/core/include/version.h": f'const char numpy[] = "{version}";\n',
            }
            server.add(*make_wheel("numpy", version, files, tag=ARM_TAG))
        point(monkeypatch, piwheels=server.url)
        yield server


def record(folder, setup, files, tools):
    sdist = write_sdist(folder, {"setup.py": _SETUP.format(setup, uuid4()), **files})
    sources = Sources(load_settings())
    builder = Builder(
        Inputs(sources), Options(), "demo", store_sdist(sources, "demo", "1.0", sdist.name, sdist.read_bytes())
    )
    (folder / "build.log").write_bytes(builder.build(UNISOLATED.with_tools(tools), STAND_INS).log)
    return folder / "build.log"


@pytest.mark.replay
@pytest.mark.slow
def test_the_search_covers_a_system_wide_numpy(piwheels, tmp_path):
    log = record(tmp_path, WITH_NUMPY, {"demo.c": f'{MODULE_IN_C}#include "version.h"\n'}, {"numpy": "1.25.2"})
    _, result = verify(log, "--root", "bookworm", "--budget", 900)
    assert (result["verdict"], result["environment"]["tools"]["numpy"]) == ("identical", "1.25.2")


@pytest.mark.replay
@pytest.mark.slow
def test_the_search_covers_a_cython_that_the_build_could_do_without(piwheels, tmp_path):
    finals = (file.artifact.version for file in installable_wheels(Sources(load_settings()), UNISOLATED, "cython"))
    older = [version for version in finals if version.replace(".", "").isdigit()][-2]
    log = record(tmp_path, IF_CYTHON, {"demo.c": MODULE_IN_C, "fast.pyx": "ANSWER = 42\n"}, {"cython": older})
    _, result = verify(log, "--root", "bookworm", "--budget", 900)
    assert (result["verdict"], result["environment"]["tools"]["cython"]) == ("identical", older)


def shown(*lines, plan=UNISOLATED):
    spec = BuildSpec(log="", package="demo", events=tuple(Event("output", "wheel", text, 1, None) for text in lines))
    return with_shown_modules(plan, spec, Sources(load_settings()))


NUMPY_LINE = "gcc -I/usr/local/lib/python3.11/dist-packages/numpy/core/include -c demo.c"


@pytest.mark.parametrize(
    ("lines", "added"),
    [
        (["[ 1/12] Cythonizing demo.pyx"], ["cython"]),
        (["cythoning demo.pyx to demo.c"], ["cython"]),
        (["skipping 'demo.c' Cython extension (up-to-date)"], ["cython"]),
        (["Installed /tmp/demo/.eggs/Cython-0.29-py3.11.egg", "[1/1] Cythonizing demo.pyx"], []),
        (["Cython is absent, so not Cythonizing anything"], []),
        ([NUMPY_LINE], ["numpy"]),
        (["gcc -I/usr/lib/python3/dist-packages/numpy/core/include -c demo.c"], ["python3-numpy"]),
    ],
)
def test_a_log_shows_what_was_installed(lines, added, piwheels):
    plan = shown(*lines)
    assert [*(plan.tools.keys() - UNISOLATED.tools.keys()), *plan.apt] == added
    assert not plan.deviations
    assert shown(*lines, plan=PLAN) == PLAN  # an isolated build sees none of it


def test_without_piwheels_debians_numpy_serves_as_a_deviation():
    plan = shown(NUMPY_LINE)
    assert plan.apt == ("python3-numpy",)
    assert [(deviation.kind, deviation.reach) for deviation in plan.deviations] == [("substituted-file", "compiled")]
