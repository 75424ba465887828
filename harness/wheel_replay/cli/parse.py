import click

from wheel_replay.cli.common import LOG, json_option, package_option, python_option
from wheel_replay.cli.reading import Reading, print_builds
from wheel_replay.configuration import load_settings
from wheel_replay.reports.terminal import show_spec


@click.command("parse")
@click.argument("logs", nargs=-1, required=True, type=LOG, metavar="LOG...")
@package_option
@python_option
@json_option
def command(logs: tuple[str, ...], package: str | None, python: str | None, as_json: bool) -> int:
    """Print what each LOG says about its builds, and on which line. No container is started."""
    reading = Reading(logs, package, python, load_settings())
    print_builds(iter(reading), show_spec, as_json)
    return reading.exit_code
