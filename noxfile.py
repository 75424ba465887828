"""`nox` runs what CI runs. `nox -l` lists the rest."""

import os
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.default_venv_backend = "uv|virtualenv"

PYPROJECT = nox.project.load_toml("pyproject.toml")
PROGRAMS = Path(".nox/programs").absolute()
ENVIRONMENT = {
    "WHEEL_REPLAY_SOURCES": "configured",
    "WHEEL_REPLAY_CACHE": os.environ.get("WHEEL_REPLAY_CACHE") or str(Path(".nox/cache").absolute()),
    "PYTHONPATH": str(Path("tests").absolute()),
    "PYTHONDONTWRITEBYTECODE": None,
}


def install(session, group=None, *, editable=True):
    groups = nox.project.dependency_groups(PYPROJECT, group) if group else ()
    session.install(*["-e"] * editable, ".[cluster]", *groups, env={"UV_COMPILE_BYTECODE": "1"})


def conda_programs(session):
    """actionlint, which no wheel of its makers holds."""
    if not (PROGRAMS / "bin/actionlint").exists():
        session.run_install("python", "tests/support/conda_programs.py", PROGRAMS, "actionlint")
    return PROGRAMS / "bin"


def pytest(session, *arguments):
    install(session, "test")
    path = os.pathsep.join([session.bin, os.environ["PATH"], str(conda_programs(session))])
    session.run("pytest", *arguments, *session.posargs, env={**ENVIRONMENT, "PATH": path})


@nox.session
def lint(session):
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports")


@nox.session
def types(session):
    install(session, "types")
    session.run("mypy")


@nox.session
def tests(session):
    """Every test but the slow ones, real replays among them. Add `-- --cov` for coverage."""
    pytest(session, "-m", "not slow", "-n", "auto", "--dist", "loadgroup")


@nox.session
def slow(session):
    """The tests that CI has no time for."""
    pytest(session, "-m", "slow")


@nox.session
def scenarios(session):
    """Verifies scenarios/."""
    install(session)
    session.run("wheel-replay", "verify", "scenarios", "--jobs", "2", *session.posargs, env=ENVIRONMENT)


@nox.session
def report(session):
    """Writes every kind of report on scenarios/, or on the logs given, to build/."""
    install(session)
    reports = "--html", "build/report.html", "--junit", "build/report.xml", "--markdown", "build/report.md"
    session.run("wheel-replay", "verify", *session.posargs or ["scenarios"], "--jobs", "2", *reports, env=ENVIRONMENT)


@nox.session
def record(session):
    """Records scenarios/, or the named ones, anew: for when the mirror has dropped a locked package."""
    install(session, "test")
    session.run("python", "scenarios/record.py", *session.posargs, env=ENVIRONMENT)


@nox.session
def bench(session):
    """Prints the tables of docs/speed.md. `-- replays NAME`, `-- commands` or `-- growth` gives a part."""
    install(session, "test", editable=False)
    session.run("python", "benchmarks/run.py", *session.posargs, env=ENVIRONMENT)
