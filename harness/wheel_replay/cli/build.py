from pathlib import Path

import click

from wheel_replay import api
from wheel_replay.cli.common import FOLDER, build_options, engine_settings, json_option
from wheel_replay.cli.output import ProgressLine, print_json
from wheel_replay.options import Options
from wheel_replay.reports.documents import SCHEMA, plain
from wheel_replay.reports.terminal_builds import show_build
from wheel_replay.settings import Settings


@click.command("build")
@click.argument("spec", type=click.Path(readable=False))
@click.option("--out", type=FOLDER, metavar="DIR", help="Keep build.log and the wheel here.")
@click.option("--check-reproducible", is_flag=True, help="Build again under varied conditions, and name what varies.")
@click.option("--smoke", is_flag=True, help="Import the wheel in a bare root.")
@json_option
@build_options
@engine_settings
def command(
    spec: str,
    out: Path | None,
    check_reproducible: bool,
    smoke: bool,
    as_json: bool,
    options: Options,
    settings: Settings,
) -> int:
    """Build SPEC, which is NAME==VERSION, an sdist or a project folder, as piwheels would. It needs --python.

    Exits 0 if a wheel was built, 1 if the package failed, and 3 if wheel-replay fell short.
    """
    with ProgressLine() as progress:
        report = api.build(
            spec,
            options=options,
            settings=settings,
            out=out,
            check_reproducible=check_reproducible,
            smoke=smoke,
            progress=progress,
        )
    if as_json:
        print_json({"schema": SCHEMA, **plain(report)})
    else:
        click.echo(show_build(report))
    return report.exit_code
