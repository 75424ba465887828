import shlex
from pathlib import Path

import click

from wheel_replay.cli.common import FOLDER, LOG, engine_settings, json_option, one_build, package_option, replay_options
from wheel_replay.cli.output import ProgressLine, print_json
from wheel_replay.options import Options
from wheel_replay.replay.export import export_build
from wheel_replay.reports.documents import SCHEMA
from wheel_replay.reports.text import printable
from wheel_replay.settings import MIB, Settings
from wheel_replay.sources import Sources


@click.command("export")
@click.argument("log", type=LOG)
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="A new or empty folder.")
@click.option(
    "--self-contained/--small",
    default=None,
    help="Pack the whole ARM root, or let the Dockerfile download it. [default: small, unless sources are configured]",
)
@package_option
@json_option
@replay_options
@engine_settings
def command(
    log: str,
    out: Path,
    self_contained: bool | None,
    package: str | None,
    as_json: bool,
    options: Options,
    settings: Settings,
) -> None:
    """Replay LOG, then write a Dockerfile, pinned inputs and a script that repeat the build without wheel-replay."""
    spec, options = one_build(log, package, options, settings)
    with ProgressLine() as progress:
        exported = export_build(spec, options, Sources(settings, progress), out, self_contained)
    if as_json:
        print_json({"schema": SCHEMA, "folder": str(out), **exported._asdict()})
        return
    click.echo(f"Wrote {out} ({exported.size / MIB:.1f} MiB). The replay that it repeats came out {exported.verdict}.")
    for note in exported.notes:
        click.echo(f"  {printable(note)}")
    click.echo(f"Run it with: sh {shlex.quote(str(out / 'run.sh'))}")
