from pathlib import Path

import click

from wheel_replay import api, values
from wheel_replay.cli.common import FOLDER, LOG, Checked, engine_settings, package_option, replay_options
from wheel_replay.cli.display import Display
from wheel_replay.cli.output import complain
from wheel_replay.cli.reporting import Reporting, report_options
from wheel_replay.errors import InputError
from wheel_replay.options import Options
from wheel_replay.settings import Settings


@click.command("verify")
@click.argument("logs", nargs=-1, type=LOG, metavar="LOG...")
@click.option(
    "--piwheels",
    type=Checked("NAME==VERSION", values.release),
    multiple=True,
    help="Take this release's logs and wheels from piwheels. Repeatable.",
)
@package_option
@click.option("--out", type=FOLDER, metavar="DIR", help="Keep each build's log, wheel and diff in a new folder here.")
@click.option("--resume", is_flag=True, help="Carry on from the results in --out.")
@click.option("-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", default=1, help="Builds side by side.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the builds on this Dask cluster.")
@report_options
@replay_options
@engine_settings
def command(
    logs: tuple[str, ...],
    piwheels: tuple[tuple[str, str], ...],
    package: str | None,
    out: Path | None,
    resume: bool,
    jobs: int,
    scheduler: str | None,
    reporting: Reporting,
    options: Options,
    settings: Settings,
) -> int:
    """Replay the builds in each LOG in an ARMv7 container, and say whether the result is the same.

    LOG is a file, - for standard input, a URL, a scenario's .toml, or a folder of logs and scenarios.
    """
    if not logs and not piwheels:
        raise click.UsageError("Give a LOG, or --piwheels NAME==VERSION.")
    with Display(reporting.as_json) as display:
        run = api.verify_all(
            logs,
            piwheels=piwheels,
            package=package,
            options=options,
            settings=settings,
            out=out,
            resume=resume,
            jobs=jobs,
            scheduler=scheduler,
            progress=display.progress,
            listener=display.answered,
        )
    if not run.results and not run.errors:
        complain(InputError(f"no log holds a build of {package}"))
    return reporting.finish(run, summary=len(run.results) + len(run.errors) > 1)
