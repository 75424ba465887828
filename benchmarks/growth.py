"""How a command's CPU time and memory grow with its input, and how the page copes with many builds."""

import subprocess
import sys
import time

from replays import COMMAND

from support import large
from support.browser import chromium
from support.results import make_result
from wheel_replay.reports import html
from wheel_replay.reports.run import Run

SIZES = 40_000, 400_000
MB = 1_000_000
# A child starts with its parent's peak memory, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode in (0, 1)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss / 1000:.0f} MB")
"""


def _usage(command, *logs):
    usage = subprocess.check_output([sys.executable, "-c", MEASURE, *COMMAND, command, *logs], text=True)
    return f"{logs[0].stat().st_size / MB:.1f} MB: {usage.strip()}"


def _written(path, text):
    path.write_text(text)
    return path


def commands(folder):
    for shape, make in large.LOGS.items():
        yield f"`parse`: {shape}", *(_usage("parse", _written(folder / "a.log", make(size))) for size in SIZES)
    for shape, change in large.CHANGES.items():
        figures = []
        for lines in map(large.steps, SIZES):
            sides = {"a.log": lines, "b.log": change(lines)}
            logs = (_written(folder / name, large.with_output(side)) for name, side in sides.items())
            figures.append(_usage("diff", *logs))
        yield f"`diff`: lines {shape}", *figures


def page(folder):
    run = Run(tuple(make_result(package=f"package-{number}") for number in range(5000)))
    with chromium() as browser:
        tab = browser.new_page(offline=True)
        tab.goto(_written(folder / "report.html", html.render(run)).as_uri())
        opening = tab.evaluate("() => performance.getEntriesByType('navigation')[0].duration") / 1000
        started = time.perf_counter()
        tab.fill("#search", "package-4999")
        assert tab.locator(".build").count() == 1
        searching = time.perf_counter() - started
    yield "the HTML page of 5,000 builds", f"opens in {opening:.2f} s, searches in {searching:.2f} s"
