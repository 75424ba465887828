from itertools import chain
from pathlib import Path

import click

from wheel_replay import api
from wheel_replay.atomic import write_atomically
from wheel_replay.batch.inputs import SCENARIO_FILE, Input, scenario_log
from wheel_replay.batch.runner import Request, verify_one
from wheel_replay.cli.common import FOLDER, engine_settings, json_option
from wheel_replay.cli.output import ProgressLine, complain
from wheel_replay.cli.reporting import print_outcome
from wheel_replay.compare.exit_codes import INCONCLUSIVE, PASSED
from wheel_replay.errors import WheelReplayError
from wheel_replay.options import Options
from wheel_replay.scenarios.lock import Lock, lock_path, lock_text
from wheel_replay.scenarios.scenario import read_scenario
from wheel_replay.scenarios.writing import fill_vendor
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources


@click.command("lock")
@click.argument("path", type=click.Path(exists=True, path_type=Path), metavar="SCENARIO")
@click.option("--vendor", type=FOLDER, metavar="DIR", help="Keep the files themselves here, for --offline.")
@click.option("--update", is_flag=True, help="Choose every input afresh, not as the present lock has it.")
@json_option
@engine_settings
def command(path: Path, vendor: Path | None, update: bool, as_json: bool, settings: Settings) -> int:
    """Verify SCENARIO, a .toml or its folder, and pin every input by version and sha256 in a .lock beside it."""
    scenario = read_scenario(path / SCENARIO_FILE if path.is_dir() else path, locked=not update)
    target, earlier_vendor = lock_path(scenario.path), scenario.options.vendor
    with ProgressLine() as progress:
        result = verify_one(Input.of(scenario_log(scenario)), Request(options=Options(), settings=settings), progress)
        code = INCONCLUSIVE if result.verdict == "inconclusive" else api.exit_code(result)
        if code == PASSED:
            if vendor:
                fill_vendor(vendor, chain(*result.inputs.values()), Sources(settings, progress), earlier_vendor)
            write_atomically(target, lock_text(Lock(result.inputs, vendor or earlier_vendor), target.parent).encode())
    print_outcome(result, "lock", target if code == PASSED else None, as_json)
    if code != PASSED:
        complain(WheelReplayError(f"no lock was written, since the scenario is {result.verdict}"))
    return code
