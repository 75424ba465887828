import click

from wheel_replay.cli.common import LOG, json_option, package_option, python_option, source_settings
from wheel_replay.cli.reading import Reading, print_builds
from wheel_replay.replay.explain import explain_build
from wheel_replay.reports.terminal import show_explanation
from wheel_replay.settings import Settings


@click.command("explain")
@click.argument("logs", nargs=-1, required=True, type=LOG, metavar="LOG...")
@package_option
@python_option
@source_settings
@json_option
def command(logs: tuple[str, ...], package: str | None, python: str | None, settings: Settings, as_json: bool) -> int:
    """Say why the builds in each LOG failed, at which line, and what to do. No container is started."""
    reading = Reading(logs, package, python, settings)
    print_builds((explain_build(spec, settings) for spec in reading), show_explanation, as_json)
    return reading.exit_code
