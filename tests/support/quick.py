"""The recorded log that is quickest to replay, for tests of what surrounds a replay."""

from functools import cache
from pathlib import Path

from wheel_replay import parse

SCENARIOS = Path(__file__).parents[2] / "scenarios"
SCENARIO = 'schema = 1\nlog = "build.log"\nexpect = "{}"\n'


@cache
def quick_log():
    """Of the pure wheels with a logged hash, the one that pip says least about."""
    specs = [spec for path in sorted(SCENARIOS.glob("*/build.log")) for spec in parse(path)]
    pure = [spec for spec in specs if spec.wheel and spec.wheel.filename.endswith("-none-any.whl")]
    return Path(min(pure, key=lambda spec: len(spec.events)).log)


def copies(folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{number}.log").write_bytes(quick_log().read_bytes())
    return folder


def write_scenario(folder, expect="identical", log=None):
    folder.mkdir(parents=True)
    (folder / "build.log").write_text(log or quick_log().read_text())
    (folder / "scenario.toml").write_text(SCENARIO.format(expect))
    return folder
