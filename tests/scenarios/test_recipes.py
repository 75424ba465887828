"""The pytest plugin, and each recipe in the manual as it stands there."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.compared import log_text
from support.quick import quick_log, write_scenario

CHECKOUT = Path(__file__).parents[2]


def recipe(language, word):
    blocks = re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / "docs/scenarios.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if word in block)
    return block


def run(folder, *command):
    ended = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return ended.returncode, ended.stdout


def run_pytest(folder, *arguments):
    return run(folder, sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments)


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "pyproject.toml").write_text(recipe("toml", "pytest.ini_options"))
    return folder


@pytest.mark.replay
def test_scenarios_and_the_fixture_run_under_pytest_with_xdist(project):
    write_scenario(project / "scenarios/demo")
    lines = quick_log().read_text().splitlines(keepends=True)
    at = next(
        number for number, line in enumerate(lines) if re.search("Running command.*( wheel for|bdist_wheel)", line)
    )
    lines.insert(at + 1, f"{lines[at].split()[0]}   running a_step_of_its_own\n")
    write_scenario(project / "scenarios/altered", expect="same-failure", log="".join(lines))
    (project / "test_own.py").write_text(recipe("python", "def test_"))
    code, said = run_pytest(project, "-n", "2")
    assert (code, "1 failed, 2 passed" in said, "expected same-failure, got identical" in said) == (1, True, True), said
    assert "| -running a_step_of_its_own" in said


def test_k_selects_a_scenario_and_a_typing_error_is_its_failure(project):
    with (project / "pyproject.toml").open("a") as configuration:
        configuration.write('testpaths = ["tests"]\n')
    (project / "tests").mkdir()
    for name in "scenarios/first", "scenarios/second", "tests/unrelated":
        write_scenario(project / name, expect="identicl", log=log_text())
    code, said = run_pytest(project, "-k", "second")
    assert (code, "1 failed, 1 deselected" in said, "expect: 'identicl' is not" in said) == (1, True, True), said


def test_a_missing_folder_is_no_pass(project):
    (project / "test_other.py").write_text("def test_other():\n    assert True\n")
    code, said = run_pytest(project)
    assert (code, "there is no folder" in said) == (4, True)


def test_the_plugin_is_idle_in_a_project_that_does_not_use_it(tmp_path):
    write_scenario(tmp_path / "scenarios/unrelated", log=log_text())
    (tmp_path / "test_idle.py").write_text(
        "import sys\ndef test_idle():\n"
        "    assert [name for name in sys.modules if 'wheel_replay.' in name] == ['wheel_replay.pytest_plugin']\n"
    )
    code, said = run_pytest(tmp_path)
    assert (code, " 1 passed in" in said) == (0, True), said


@pytest.mark.replay
def test_the_nox_session_installs_us_and_verifies(project):
    write_scenario(project / "scenarios/demo")
    (project / "noxfile.py").write_text(recipe("python", "nox.session"))
    (project.parent / "wheel-replay").symlink_to(CHECKOUT)
    code, said = run(project, sys.executable, "-m", "nox", "--default-venv-backend", "uv|virtualenv")
    assert code == 0, said
    assert "<testcase" in (project / "replay.xml").read_text()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_github_job_passes_actionlint(tmp_path):
    (tmp_path / "replay.yml").write_text(recipe("yaml", "runs-on"))
    assert run(tmp_path, "actionlint", "replay.yml") == (0, "")
