import os

import click

from wheel_replay.cli.common import LOG, build_options, engine_settings, one_build, package_option
from wheel_replay.cli.output import ProgressLine
from wheel_replay.engines.terminal import Streams
from wheel_replay.options import Options
from wheel_replay.replay.shell import GREETING, run_shell
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources


@click.command("shell")
@click.argument("log", type=LOG)
@click.argument("words", nargs=-1, metavar="[-- COMMAND...]")
@package_option
@build_options
@engine_settings
def command(log: str, words: tuple[str, ...], package: str | None, options: Options, settings: Settings) -> int:
    """Open a shell in the container that replays LOG, in the unpacked source, with the log's tools.

    In it, `replay` runs the logged pip command on that folder. With a COMMAND, run that and exit with its status.
    """
    spec, options = one_build(log, package, options, settings)
    interactive = not words and os.isatty(0)
    with ProgressLine() as progress:

        def begin() -> None:
            progress.clear()
            if interactive:
                click.echo(GREETING, err=True)

        bash = ("bash", "--norc", "-i") if interactive else ("bash",)
        return run_shell(spec, options, Sources(settings, progress), words or bash, Streams(begin))
