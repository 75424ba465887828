"""Replay a pip build log in an ARMv7 container and compare the result.

This is the public API. Its imports are lazy, so that `--help` and an idle pytest plugin cost nothing.
"""

lazy from wheel_replay.api import Comparison, build, diff, exit_code, explain, parse, verify, verify_all
lazy from wheel_replay.configuration import load_settings
lazy from wheel_replay.errors import InputError, ShortfallError, WheelReplayError
lazy from wheel_replay.options import Options, Pins
lazy from wheel_replay.reports.run import Rejected, Run
lazy from wheel_replay.result import Result
lazy from wheel_replay.settings import Settings
lazy from wheel_replay.spec import BuildSpec

__version__ = "0.1.0"
__all__ = [
    "BuildSpec",
    "Comparison",
    "InputError",
    "Options",
    "Pins",
    "Rejected",
    "Result",
    "Run",
    "Settings",
    "ShortfallError",
    "WheelReplayError",
    "build",
    "diff",
    "exit_code",
    "explain",
    "load_settings",
    "parse",
    "verify",
    "verify_all",
]
