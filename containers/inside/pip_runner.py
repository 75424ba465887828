"""Runs real pip in this process."""

import os

from .ending import exit_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(job: "dict[str, Any]") -> None:
    """Never returns."""
    os.chdir(os.environ["HOME"])  # pip logs a path below its own folder as a relative one, which no replay could use
    null = os.open(os.devnull, os.O_RDWR)  # as on piwheels' builders; stderr stays, for a pip that cannot start
    os.dup2(null, 0)
    os.dup2(null, 1)
    if job["shortcuts"]:
        from . import shortcuts

        shortcuts.install(job["shortcuts"])
    from .logged_names import run_pip

    exit_after(lambda: run_pip(job["folders"], job["arguments"]))
