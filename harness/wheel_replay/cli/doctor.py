import click

from wheel_replay.cli.common import engine_settings, json_option
from wheel_replay.cli.output import ProgressLine, print_json
from wheel_replay.compare.exit_codes import INCONCLUSIVE, PASSED
from wheel_replay.replay.doctor import Check, chosen_engine, examine, is_ready
from wheel_replay.reports.documents import SCHEMA
from wheel_replay.reports.text import printable
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources

_LIMITS = {
    "timeout": "s",
    "max_memory": "MiB of memory",
    "max_disk": "MiB of disk",
    "max_processes": "processes",
    "max_output": "MiB of output",
}


@click.command("doctor")
@json_option
@engine_settings
def command(as_json: bool, settings: Settings) -> int:
    """Try the cache, the sources and both engines, and say how to mend what fails. It changes no setting.

    Exits 0 if a replay can run here, and 3 if not.
    """
    with ProgressLine() as progress:
        checks = [_harmless(check) for check in examine(Sources(settings, progress))]
    engine, ready = chosen_engine(checks, settings.engine), is_ready(checks, settings.engine)
    limits = {name: getattr(settings, name) for name in _LIMITS}
    if as_json:
        found = [check._asdict() for check in checks]
        print_json({"schema": SCHEMA, "ready": ready, "engine": engine, "checks": found, "limits": limits})
    else:
        for check in checks:
            _show(check)
        click.echo(f"\nA build gets {', '.join(f'{limits[name]:g} {unit}' for name, unit in _LIMITS.items())}.")
        click.echo(f"Replays run in the {engine} engine." if ready else "Replays cannot run here yet.")
    return PASSED if ready else INCONCLUSIVE


def _harmless(check: Check) -> Check:
    return check._replace(detail=printable(check.detail), remedy=check.remedy and printable(check.remedy))


def _show(check: Check) -> None:
    status = click.style(f"{check.status:<8}", fg="green" if check.status == "ok" else "red")
    click.echo(f"{status}{check.name:<9}{check.detail}")
    for line in filter(None, [*check.caveats, check.remedy]):
        click.echo(f"{'':<17}{line}")
