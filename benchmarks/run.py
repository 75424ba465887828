"""Prints the tables of docs/speed.md: run.py [replays [NAME] | commands | growth]. Run nothing beside it."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import commands
import growth
import replays

from support.docker_daemon import running_daemon
from wheel_replay import load_settings


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def time_replays(folder, only=""):
    print_head("package", "Python", "kind", "plain pip", "`verify`", "ratio", "`--emulate` ratio", "verdict")
    rows = []
    for row in replays.rows(folder, load_settings(), only):
        rows.append(row)
        name, kind = row.name + ("" if row.tuned else " *"), "C" if row.compiled else "pure"
        ratios = f"{row.baseline / row.verify:.1f}x", f"{row.baseline / row.emulate:.1f}x"
        print_row(name, row.python, kind, f"{row.baseline:.1f} s", f"{row.verify:.2f} s", *ratios, row.verdict)
    print_head("measure", "figure")
    groups = {
        "pure Python packages, median ratio": [row for row in rows if not row.compiled],
        "C extensions, median ratio": [row for row in rows if row.compiled],
        "the packages marked *, median ratio": [row for row in rows if not row.tuned],
    }
    for name, group in groups.items():
        if group:
            print_row(name, f"{statistics.median(row.baseline / row.verify for row in group):.1f}x")
    print_row("the slowest case", f"{min(row.baseline / row.verify for row in rows):.1f}x")
    print_row("`--emulate`, median ratio", f"{statistics.median(row.baseline / row.emulate for row in rows):.1f}x")


def time_commands(folder):
    print_head("measure", "figure")
    parts = commands.start_up(), commands.reading(folder), commands.cold_start(folder), commands.interfaces(folder)
    for part in (*parts, commands.side_by_side(folder), growth.page(folder)):
        for measure in part:
            print_row(*measure)
    with running_daemon() as daemon:
        for measure in commands.docker({**os.environ, "DOCKER_HOST": daemon.address}):
            print_row(*measure)


def time_growth(folder):
    print_head("input", "its size: CPU time, memory", "ten times as much")
    for row in growth.commands(folder):
        print_row(*row)


if __name__ == "__main__":
    parts = {"replays": time_replays, "commands": time_commands, "growth": time_growth}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:2] or parts:
            parts[part](Path(scratch), *sys.argv[2:])
