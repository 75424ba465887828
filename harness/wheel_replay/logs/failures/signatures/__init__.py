"""The table of failures. Where two rows of one rank match the same line, the earlier row wins."""

from wheel_replay.logs.failures.signatures import build_tools, compilers, machine, missing, pythons

SIGNATURES = (*machine.ROWS, *build_tools.ROWS, *pythons.ROWS, *missing.ROWS, *compilers.ROWS)
BY_NAME = {row.name: row for row in SIGNATURES}
