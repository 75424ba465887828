import click

from wheel_replay.cli.common import LOG, build_options, engine_settings, json_option, one_build, package_option
from wheel_replay.cli.output import ProgressLine, print_json
from wheel_replay.options import Options
from wheel_replay.replay.bisect import bisect_build
from wheel_replay.reports.documents import SCHEMA, plain
from wheel_replay.reports.terminal_builds import show_bisection
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources


@click.command("bisect")
@click.argument("log", type=LOG)
@package_option
@json_option
@build_options
@engine_settings
def command(log: str, package: str | None, as_json: bool, options: Options, settings: Settings) -> int:
    """Find the build-tool release that broke LOG's build or, for a good log, the first later one that breaks it.

    Exits 0 with a culprit, and 1 without.
    """
    spec, options = one_build(log, package, options, settings)
    with ProgressLine() as progress:
        bisection = bisect_build(spec, options, Sources(settings, progress))
    if as_json:
        print_json({"schema": SCHEMA, **plain(bisection), "pin": bisection.culprit and bisection.culprit.pin})
    else:
        click.echo(show_bisection(bisection))
    return 0 if bisection.culprit else 1
