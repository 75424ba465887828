"""Replay a pip build log in an ARMv7 container and compare the result.

This is the public API. Each name is imported on first use, so that `--help` and an idle pytest plugin cost nothing.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing typing would double the time of `--help`
if TYPE_CHECKING:
    from wheel_replay.api import Comparison as Comparison
    from wheel_replay.api import build as build
    from wheel_replay.api import diff as diff
    from wheel_replay.api import exit_code as exit_code
    from wheel_replay.api import explain as explain
    from wheel_replay.api import parse as parse
    from wheel_replay.api import verify as verify
    from wheel_replay.api import verify_all as verify_all
    from wheel_replay.configuration import load_settings as load_settings
    from wheel_replay.errors import InputError as InputError
    from wheel_replay.errors import ShortfallError as ShortfallError
    from wheel_replay.errors import WheelReplayError as WheelReplayError
    from wheel_replay.options import Options as Options
    from wheel_replay.options import Pins as Pins
    from wheel_replay.reports.run import Rejected as Rejected
    from wheel_replay.reports.run import Run as Run
    from wheel_replay.result import Result as Result
    from wheel_replay.settings import Settings as Settings
    from wheel_replay.spec import BuildSpec as BuildSpec
else:
    _HOMES = {
        "api": ("Comparison", "build", "diff", "exit_code", "explain", "parse", "verify", "verify_all"),
        "configuration": ("load_settings",),
        "errors": ("InputError", "ShortfallError", "WheelReplayError"),
        "options": ("Options", "Pins"),
        "reports.run": ("Rejected", "Run"),
        "result": ("Result",),
        "settings": ("Settings",),
        "spec": ("BuildSpec",),
    }
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name):
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
