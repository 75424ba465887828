"""What `parse` and `explain` share: they print each build as it is read, so that memory stays small."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import click

from wheel_replay.batch.inputs import find_inputs
from wheel_replay.cli.output import complain
from wheel_replay.compare.exit_codes import PASSED, combine
from wheel_replay.errors import InputError
from wheel_replay.faults import describe, in_one_line
from wheel_replay.reports.documents import parse_document, plain
from wheel_replay.settings import Settings
from wheel_replay.spec import BuildSpec, Evidence


class Reading:
    """The builds in some logs. A log that cannot be read gets its line on standard error, and stops no other."""

    def __init__(self, logs: Sequence[str], package: str | None, python: str | None, settings: Settings) -> None:
        self._inputs, self._package, self._python = find_inputs(logs, settings), package, python
        self._codes: set[int] = set()

    def __iter__(self) -> Iterator[BuildSpec]:
        for source in self._inputs:
            try:
                specs = source.open().builds(self._package, required=len(self._inputs) == 1)
            except Exception as fault:
                error = describe(fault)
                complain(InputError(in_one_line(error)))
                self._codes.add(error.exit_code)
                continue
            for spec in specs:
                self._codes.add(PASSED)
                yield self._with_python(spec)
        if not self._codes:
            complain(InputError(f"no log holds a build of {self._package}"))

    def _with_python(self, spec: BuildSpec) -> BuildSpec:
        if spec.python or not self._python:
            return spec
        evidence = {**spec.evidence, "python": Evidence("assumed", None, "given by --python")}
        return replace(spec, python=self._python, evidence=evidence)

    @property
    def exit_code(self) -> int:
        return combine(self._codes)


def print_builds(specs: Iterator[BuildSpec], show: Callable[[BuildSpec], str], as_json: bool) -> None:
    if not as_json:
        for index, spec in enumerate(specs):
            click.echo("\n" * bool(index) + show(spec))
        return
    head, tail = json.dumps(parse_document([])).split("[]")
    click.echo(f"{head}[", nl=False)
    for index, spec in enumerate(specs):
        click.echo("," * bool(index) + "\n" + json.dumps(plain(spec)), nl=False)
    click.echo(f"\n]{tail}")
