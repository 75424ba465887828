"""A Plan's pip command as a shell script, for `shell` and `export`. Every value in it is quoted."""

import shlex
from collections.abc import Mapping, Sequence


def pip_script(
    setup: Sequence[Sequence[str]], environment: Mapping[str, str], runner: Sequence[str], arguments: Sequence[str]
) -> str:
    """Runs the `setup` commands, then pip with `arguments` and the script's own."""
    exports = [("export", f"{name}={value}") for name, value in environment.items()]
    pip = " \\\n    ".join(map(shlex.quote, [*runner, "--", *arguments]))
    return "\n".join(["#!/bin/sh", "set -e", *map(shlex.join, [*setup, *exports]), f'exec {pip} "$@"', ""])
