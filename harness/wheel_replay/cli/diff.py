import click

from wheel_replay import api
from wheel_replay.cli.common import LOG, json_option, package_option
from wheel_replay.cli.output import print_json
from wheel_replay.compare.exit_codes import FAILED, PASSED
from wheel_replay.reports.documents import diff_document
from wheel_replay.reports.terminal import show_diff


@click.command("diff")
@click.argument("first", type=LOG, metavar="A")
@click.argument("second", type=LOG, metavar="B")
@package_option
@json_option
def command(first: str, second: str, package: str | None, as_json: bool) -> int:
    """Compare two logs, or two wheels, with the noise taken out. Exits 0 for the same and 1 for different."""
    comparison = api.diff(first, second, package=package)
    if as_json:
        print_json(diff_document(*comparison))
    else:
        click.echo(show_diff(*comparison))
    return PASSED if comparison.same else FAILED
