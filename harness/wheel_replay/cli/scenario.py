from pathlib import Path

import click

from wheel_replay import api
from wheel_replay.atomic import write_atomically
from wheel_replay.batch.inputs import SCENARIO_FILE, Input, Log
from wheel_replay.batch.runner import Request, verify_one
from wheel_replay.cli.common import FOLDER, LOG, engine_settings, json_option, package_option, replay_options
from wheel_replay.cli.output import ProgressLine
from wheel_replay.cli.reporting import print_outcome
from wheel_replay.errors import InputError, ShortfallError
from wheel_replay.options import Options
from wheel_replay.replay.preparation import sdist_beside
from wheel_replay.scenarios.lock import lock_path
from wheel_replay.scenarios.writing import refuse_to_overwrite, scenario_files, scenario_text
from wheel_replay.settings import Settings


@click.command("scenario")
@click.argument("log", type=LOG)
@click.option("--out", type=FOLDER, metavar="DIR", required=True, help="The scenario's folder.")
@click.option("--force", is_flag=True, help="Replace the scenario that is there, and drop its lock.")
@package_option
@json_option
@replay_options
@engine_settings
def command(
    log: str, out: Path, force: bool, package: str | None, as_json: bool, options: Options, settings: Settings
) -> None:
    """Verify LOG and keep it as a scenario, with its verdict expected and what the replay found pinned."""
    path, original = out / SCENARIO_FILE, api.open_log(log, settings)
    if original.scenario:
        raise InputError(f"{log} is a scenario already", f"Give its log, {original.name}.")
    masked = original.without_secrets()
    sdists = filter(None, map(sdist_beside, original.builds(package)))
    files = scenario_files(masked, options) | {sdist.name: sdist.read_bytes() for sdist in sdists}
    if not force:
        refuse_to_overwrite(out, {SCENARIO_FILE: None, lock_path(path).name: None, **files})
    with ProgressLine() as progress:
        request = Request(options=options, settings=settings, package=package)
        result = verify_one(Input.of(Log(original.name, masked)), request, progress)
    if result.verdict == "inconclusive":
        print_outcome(result, "scenario", None, as_json)
        raise ShortfallError("no scenario was written: one that expects `inconclusive` would pass with no engine")
    lock_path(path).unlink(missing_ok=True)
    for name, data in (files | {SCENARIO_FILE: scenario_text(result, options, package).encode()}).items():
        write_atomically(out / name, data)
    print_outcome(result, "scenario", path, as_json)
