"""Finds the command, runs it, and turns every way that it can end into a clear line and an exit code."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType

import click
lazy from click.shell_completion import CompletionItem

from wheel_replay import __version__
from wheel_replay.cli import COMMANDS, PROGRAM, overview
lazy from wheel_replay.cli.output import complain
lazy from wheel_replay.faults import describe
lazy from wheel_replay.logs.secrets import redact

COMPLETION_VARIABLE = "_WHEEL_REPLAY_COMPLETE"
_KILLED_BY = 128  # plus the signal's number, as shells report it
_SIGPIPE = 13


class _Stop(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"wheel_replay.cli.{cmd_name}").command
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """From the table, so that a tab does not import every command."""
        names = [CompletionItem(name, help=text) for name, text in COMMANDS.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def get_help(self, ctx: click.Context) -> str:
        return overview()

    def invoke(self, ctx: click.Context) -> object:
        # Caught here, since click would make these exit 1, which means `different`.
        try:
            return super().invoke(ctx)
        except click.ClickException, click.exceptions.Exit:
            raise
        except (Exception, KeyboardInterrupt) as error:
            ctx.exit(_ending(error))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name=PROGRAM, message="%(prog)s %(version)s")
def group() -> None:
    pass


def set_up_process() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a log may hold what the terminal cannot show
    for name in "SIGINT", "SIGTERM", "SIGHUP":
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)


def run(arguments: Sequence[str]) -> int:
    try:
        code = group.main(list(arguments), PROGRAM, COMPLETION_VARIABLE, standalone_mode=False)
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        click.echo(redact(shown.getvalue()), err=True, nl=False)
        return 2
    except click.Abort:
        return _KILLED_BY + signal.SIGINT
    return code if isinstance(code, int) else 0


def _stop(number: int, frame: FrameType | None) -> None:
    raise _Stop(number)


def _ending(error: Exception | KeyboardInterrupt) -> int:
    if isinstance(error, KeyboardInterrupt):
        click.echo(f"{PROGRAM}: stopped", err=True)
        return _KILLED_BY + getattr(error, "number", signal.SIGINT)
    _give_up_on_stuck_output()
    if isinstance(error, BrokenPipeError):  # as in `| head`: the reader has what it wanted
        return _KILLED_BY + _SIGPIPE
    described = describe(error)
    complain(described)
    return described.exit_code


def _give_up_on_stuck_output() -> None:
    """Else Python tries again as it exits, prints a traceback and changes the exit code."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
