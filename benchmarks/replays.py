"""Times a warm `verify` against plain pip in the same ARM container."""

import json
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from support.recording import Machine, record
from support.shared import LOGS

COMMAND = (sys.executable, "-m", "wheel_replay")
ROUNDS = 3
LONG = 15  # seconds; a baseline that takes longer runs once

# Recorded anew in every run. The product was tuned to none of them.
OTHERS = {
    "toolz==0.12.1": Machine("3.9"),
    "itsdangerous==2.2.0": Machine("3.11"),
    "platformdirs==4.2.2": Machine("3.13"),
    "sortedcontainers==2.4.0": Machine("3.13"),
    "botocore==1.34.100": Machine("3.11"),  # an sdist of thousands of files
    "lru-dict==1.3.0": Machine("3.13"),
    "regex==2024.5.15": Machine("3.11"),  # a C file of 26,000 lines
}


class Row(NamedTuple):
    name: str
    python: str
    compiled: bool
    tuned: bool
    verdict: str
    baseline: float
    verify: float
    emulate: float


def timed(*arguments, **options):
    started = time.perf_counter()
    finished = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, check=False, **options)
    return time.perf_counter() - started, finished.stdout


def verify(log, *flags, **options):
    seconds, output = timed("verify", "--json", *flags, log, **options)
    return seconds, json.loads(output)["results"][0]


def rows(folder, settings, only):
    recorded = [log for log in sorted(LOGS.glob("recorded/*.log")) if "-failed" not in log.name]
    for log in recorded:
        if only in log.name:
            yield _measure(log, settings, tuned=True)
    for release, machine in OTHERS.items():
        if only in release:
            record("six==1.16.0", machine, settings)  # so that the root and its tools are ready
            recording = record(release, machine, settings)
            log = folder / f"{release}.log"
            log.write_bytes(recording.log)
            yield _measure(log, settings, tuned=False, baselines=[recording.seconds])


def _measure(log, settings, *, tuned, baselines=()):
    _, warm = verify(log)
    found, baselines, ours, emulated = warm["found"], list(baselines), [], []
    machine = Machine(found["python"], found["tools"], apt=tuple(found["apt"]))
    verdicts = {warm["verdict"]}
    for _ in range(ROUNDS):
        is_long = bool(baselines) and baselines[0] > LONG
        if len(baselines) < ROUNDS and not is_long:
            baselines.append(record(f"{warm['package']}=={warm['version']}", machine, settings).seconds)
        for times, flags in [(ours, ()), *([] if emulated and is_long else [(emulated, ("--emulate",))])]:
            seconds, result = verify(log, *flags)
            times.append(seconds)
            verdicts.add(result["verdict"])
    compiled = not warm["logged_wheel"]["filename"].endswith("-any.whl")
    medians = map(statistics.median, (baselines, ours, emulated))
    return Row(
        f"{warm['package']} {warm['version']}", found["python"], compiled, tuned, "/".join(sorted(verdicts)), *medians
    )
