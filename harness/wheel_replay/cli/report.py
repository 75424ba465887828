from pathlib import Path

import click

from wheel_replay.cli.common import FILE
from wheel_replay.cli.reporting import Reporting, report_options
from wheel_replay.reports.documents import load_run
from wheel_replay.reports.run import merge
from wheel_replay.reports.terminal import show_result


@click.command("report")
@click.argument("results", nargs=-1, required=True, type=FILE, metavar="RESULTS...")
@report_options
def command(results: tuple[Path, ...], reporting: Reporting) -> int:
    """Merge and render saved results without building, and exit as `verify` would for them.

    RESULTS are files from `verify --json`, or the result.json files under its --out.
    """
    run = merge(map(load_run, results))
    if not reporting.as_json:
        click.echo("\n\n".join(map(show_result, run.results)))
    return reporting.finish(run, summary=True)
