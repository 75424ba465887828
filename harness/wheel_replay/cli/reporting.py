"""What `verify` and `report` share: the report files, the baseline, and the exit code that follows."""

import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import click

from wheel_replay import api
from wheel_replay.atomic import write_atomically
from wheel_replay.cli.common import FILE, bundle, json_option
from wheel_replay.cli.output import print_json
from wheel_replay.errors import InputError
from wheel_replay.reports.documents import load_run, run_document
from wheel_replay.reports.run import Run
from wheel_replay.reports.terminal import show_regressions, show_result, show_summary
from wheel_replay.result import Requirement, Result
lazy from wheel_replay.reports.baseline import compare_runs

# Each is a flag, and a module of `reports` with a `render`.
_FORMATS = {"junit": "JUnit XML", "html": "one self-contained HTML page", "markdown": "Markdown, for a job summary"}
_INPUT_SUFFIXES = {".log", ".gz", ".toml", ".lock", ".whl", ".json"}


class Reporting(NamedTuple):
    as_json: bool
    require: Requirement | None
    baseline: Run | None
    files: Mapping[str, Path]  # by format

    def finish(self, run: Run, *, summary: bool) -> int:
        """Prints first, so that a report file that cannot be written loses no result."""
        regressions = None
        if self.baseline is not None:
            regressions = compare_runs(self.baseline, run, self.require)
        if self.as_json:
            print_json(run_document(run, regressions))
        else:
            if summary:
                click.echo(f"\n{show_summary(run)}")
            if regressions is not None:
                click.echo(f"\n{show_regressions(regressions)}")
        for name, path in self.files.items():
            text = import_module(f"wheel_replay.reports.{name}").render(run, regressions, self.require)
            write_atomically(path, text.encode())
        return api.exit_code(run, self.require) if regressions is None else regressions.exit_code


def print_outcome(result: Result, what: str, written: Path | None, as_json: bool) -> None:
    """For a command that verifies one build in order to write a file."""
    if as_json:
        print_json(run_document(Run((result,))) | {what: written and str(written)})
    else:
        click.echo(show_result(result) + (f"\n\nWrote the {what} {written}" if written else ""))


def _prepare(as_json: bool, require: Requirement | None, baseline: Path | None, **paths: Path | None) -> Reporting:
    """All that can be wrong with these flags shows now, not after hours of building."""
    files = {name: path for name, path in paths.items() if path}
    if len({path.resolve() for path in files.values()}) < len(files):
        raise InputError("two reports would be written to the same file")
    for name, path in files.items():
        _check_target(f"--{name}", path)
    return Reporting(as_json, require, load_run(baseline) if baseline else None, files)


def _check_target(flag: str, path: Path) -> None:
    if path.is_file() and path.suffix in _INPUT_SUFFIXES:
        raise InputError(f"{flag} would overwrite {path}, which is no report", f"Give the report's name after {flag}.")
    if path.exists() and not path.is_file():
        return
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{flag} cannot write {path}: {folder} is not a folder that you can write to")


report_options = bundle(
    "reporting",
    _prepare,
    click.option(
        "--require",
        type=click.Choice(["identical", "files"]),
        help="identical: nothing less passes. files: the steps and the file list must agree, the hash need not.",
    ),
    click.option("--baseline", type=FILE, help="An earlier --json. Only regressions against it fail."),
    *(
        click.option(f"--{name}", type=click.Path(dir_okay=False, writable=True, path_type=Path), help=f"Write {what}.")
        for name, what in _FORMATS.items()
    ),
    json_option,
)
