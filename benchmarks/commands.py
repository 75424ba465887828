"""Times the other commands and interfaces. Each function yields a measure's name and its figure."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from replays import COMMAND, timed, verify

import wheel_replay
from support.shared import LOGS

SCENARIOS = Path(__file__).parents[1] / "scenarios"
PURE, COMPILED = SCENARIOS / "idna-flit", SCENARIOS / "wrapt-c"
MB = 1_000_000


def _median(work, rounds=5):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(rounds))


def _run(*command, **options):
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True, **options)


def start_up():
    script = Path(sys.executable).with_name("wheel-replay")
    ours, python = _median(lambda: _run(script, "--help"), 21), _median(lambda: _run(sys.executable, "-c", "pass"), 21)
    yield "`--help`, against `python -c pass`", f"{ours / python:.1f}x ({ours * 1000:.0f} ms)"


def cold_start(folder):
    for kind, scenario in (("pure", PURE), ("C", COMPILED)):
        environment = {**os.environ, "WHEEL_REPLAY_CACHE": str(folder / f"empty-{kind}")}
        seconds, result = verify(scenario / "build.log", env=environment)
        yield f"first verdict on a {kind} package, empty cache", f"{seconds:.0f} s ({result['verdict']})"


def reading(folder):
    logs = sorted(LOGS.glob("recorded/*.log")) or sorted(SCENARIOS.glob("*/build.log"))
    size = sum(log.stat().st_size for log in logs)
    copies = 100 * MB // size + 1
    started = time.perf_counter()
    process = subprocess.Popen([*COMMAND, "parse", "--json", *logs * copies], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    speed = size * copies / MB / (time.perf_counter() - started)
    yield (
        f"`parse` of {size * copies / MB:.0f} MB of logs",
        f"{speed:.0f} MB/s, {usage.ru_maxrss / 1000:.0f} MB of memory",
    )
    largest = max(logs, key=lambda log: log.stat().st_size)
    yield (
        f"`diff` of two {largest.stat().st_size / MB:.1f} MB logs",
        f"{_median(lambda: timed('diff', largest, largest)):.2f} s",
    )


def interfaces(folder):
    verify(PURE)
    yield "one pure scenario: the command", f"{_median(lambda: verify(PURE)):.2f} s"
    yield "one pure scenario: the Python API", f"{_median(lambda: wheel_replay.verify(PURE)):.2f} s"
    (folder / "pytest.ini").write_text(f"[pytest]\nwheel_replay_scenarios = {PURE}\n")
    pytest = _median(lambda: _run(sys.executable, "-m", "pytest", "-c", folder / "pytest.ini", PURE, cwd=folder))
    yield "one pure scenario: pytest", f"{pytest:.2f} s"
    command = [*COMMAND, "verify", str(PURE)]
    session = f"import nox\n@nox.session(python=False)\ndef arm(session):\n    session.run(*{command})\n"
    (folder / "noxfile.py").write_text(session)
    yield "one pure scenario: nox", f"{_median(lambda: _run(sys.executable, '-m', 'nox', cwd=folder)):.2f} s"


def side_by_side(folder):
    scenarios = [PURE, SCENARIOS / "six-setuptools"] * 10
    logs = [shutil.copy(scenario / "build.log", folder / f"copy{n}.log") for n, scenario in enumerate(scenarios)]
    results = json.loads(timed("verify", "--json", *logs)[1])["results"]
    assert [result["verdict"] for result in results] == ["identical"] * len(logs)
    pairs = [[timed("verify", "--jobs", jobs, *logs)[0] for jobs in (1, 2)] for _ in range(5)]
    one, two = map(statistics.median, zip(*pairs, strict=True))
    yield f"{len(logs)} pure logs, `--jobs 2` against `--jobs 1`", f"{one / two:.2f}x ({one:.1f} s, {two:.1f} s)"


def docker(daemon_environment):
    for kind, scenario in (("pure", PURE), ("C", COMPILED)):
        first, *warm = (verify(scenario, "--engine", "docker", env=daemon_environment) for _ in range(4))
        seconds = statistics.median(seconds for seconds, _ in warm)
        sandbox = _median(lambda: verify(scenario), 3)  # noqa: B023
        figure = f"{seconds:.2f} s ({warm[-1][1]['verdict']}; sandbox {sandbox:.2f} s; first run {first[0]:.0f} s)"
        yield f"Docker engine, a {kind} scenario", figure
