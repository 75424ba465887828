"""Installs the package as a stranger would, outside the checkout, and verifies a log with it."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import wheel_replay

pytestmark = [pytest.mark.replay, pytest.mark.xdist_group("install")]
CHECKOUT = Path(__file__).parents[2]
UV = (sys.executable, "-m", "uv")


def run(*command, **options):
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that a file which either leaves out is missed."""
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--out-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(tmp_path):
    repository = tmp_path / "repository"
    for name in "harness", "containers":
        shutil.copytree(CHECKOUT / name, repository / name)
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(CHECKOUT / name, repository)
    git = "git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@mail.example"
    for arguments in ["init"], ["add", "."], ["commit", "-m", "all"]:
        run(*git, *arguments)
    return f"git+{repository.as_uri()}"


def assert_works(program, log, folder):
    assert run(program, "--version", cwd=folder) == f"wheel-replay {wheel_replay.__version__}\n"
    results = json.loads(run(program, "verify", log, "--json", "--html", "page.html", cwd=folder))["results"]
    assert [result["verdict"] for result in results] == ["identical"]
    run(program, "export", log, "--small", "--out", "export", cwd=folder)
    assert (folder / "export/Dockerfile").is_file()


def test_the_wheel_holds_one_typed_package(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0] for name in names} == {
        "wheel_replay",
        f"wheel_replay-{wheel_replay.__version__}.dist-info",
    }
    assert {"wheel_replay/py.typed", "wheel_replay/containers/roots.toml"} <= set(names)
    assert not [name for name in names if name.endswith(".pyc")]


def test_pip_installs_the_wheel(wheel, demo_log, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(sys.executable, "-m", "pip", "--python", tmp_path / "venv", "install", "--no-compile", wheel)
    assert_works(tmp_path / "venv/bin/wheel-replay", demo_log, tmp_path)


def test_uv_installs_the_tool_from_a_git_url(git_url, demo_log, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
    monkeypatch.setenv("UV_TOOL_BIN_DIR", str(tmp_path / "bin"))
    run(*UV, "tool", "install", "--python", sys.executable, git_url)
    assert_works(tmp_path / "bin/wheel-replay", demo_log, tmp_path)
