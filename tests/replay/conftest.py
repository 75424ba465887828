import pytest

from support.recording import Machine, project_sdist, record
from wheel_replay import load_settings

SETUP = """\
from setuptools import Extension, setup
{code}
setup(name="demo", version="1.0", py_modules=["demo"], {arguments})
"""


@pytest.fixture
def recorded(tmp_path):
    """Records plain pip on a project of our own, and gives the log's path. The sdist lies beside it."""

    def recorded(code="", arguments="", files=(), machine=None):
        sdist = project_sdist({"setup.py": SETUP.format(code=code, arguments=arguments), "demo.py": "", **dict(files)})
        recording = record("demo==1.0", machine or Machine(), load_settings(), sdist)
        (tmp_path / "demo-1.0.tar.gz").write_bytes(sdist)
        (tmp_path / "original.whl").write_bytes(recording.wheel or b"")
        (tmp_path / "build.log").write_bytes(recording.log)
        return tmp_path / "build.log"

    return recorded
