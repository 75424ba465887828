"""What commands print: results on standard output, and progress and complaints on standard error."""

import json
import os
import sys
from types import TracebackType
from typing import Self

import click

from wheel_replay.cli import PROGRAM
from wheel_replay.errors import WheelReplayError
from wheel_replay.reports.text import printable

_ERASE_LINE = "\r\x1b[K"


def print_json(document: object) -> None:
    click.echo(json.dumps(document))


def complain(error: WheelReplayError) -> None:
    click.echo(f"{PROGRAM}: {printable(error.message)}", err=True)
    for line in (error.remedy or "").splitlines():
        click.echo(f"  {printable(line)}", err=True)


def on_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


class ProgressLine:
    """A Progress: one line that changes in place on a terminal, plain lines elsewhere. Use it in a `with`."""

    def __init__(self) -> None:
        self._in_place = on_terminal()
        self._last = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.clear()

    def __call__(self, message: str) -> None:
        if message == self._last:
            return
        self._last = message
        if self._in_place:
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            click.echo(f"{_ERASE_LINE}{printable(message)[: width - 1]}", err=True, nl=False)
        else:
            click.echo(printable(message), err=True)

    def clear(self) -> None:
        if self._in_place and self._last:
            click.echo(_ERASE_LINE, err=True, nl=False)
        self._last = ""
