"""The command line. Each command is the module of its name, and is imported only when it is called."""

import sys
lazy import atexit
lazy import gc

lazy from wheel_replay.cli.group import run, set_up_process

PROGRAM = "wheel-replay"
COMMANDS = {
    "verify": "Replay logs and say whether each result is the same.",
    "parse": "Print what logs say about their builds.",
    "explain": "Say why a build failed, and what to do.",
    "diff": "Compare two logs, or two wheels, without the noise.",
    "bisect": "Find the build-tool release that broke a build.",
    "build": "Build a release, sdist or project as piwheels would.",
    "shell": "Open a shell in a replay's container.",
    "export": "Write a Dockerfile and inputs that repeat a build.",
    "scenario": "Turn a log into a scenario.",
    "lock": "Pin every input of a scenario.",
    "report": "Render and merge saved results.",
    "doctor": "Check this machine and say how to mend it.",
    "cache": "Show, prune or clear the cache.",
    "completion": "Print the script for a shell's tab completion.",
}


def overview() -> str:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    return f"""\
Usage: {PROGRAM} COMMAND [OPTIONS] [ARGS]...

  Replay a pip build log in an ARMv7 container and compare the result.

Commands:
{commands}

Options:
  --version   Show the version and exit.
  -h, --help  Show this message, or a command's, and exit.

Exit codes: 0 passed, 1 different, 2 wrong call or input, 3 inconclusive."""


def main() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):  # importing click alone takes three times as long as starting Python
        print(overview())
        return
    _spare_the_collector()
    set_up_process()
    sys.exit(run(sys.argv[1:]))


def _spare_the_collector() -> None:
    """Searching for cycles during the imports, and again at exit, is a seventh of our share of a warm `verify`."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
