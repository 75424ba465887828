"""Hands this process over to another program."""

import os
import signal
import sys


def become(command: "list[str]") -> None:
    """Never returns."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(command[0] + ": " + str(error), file=sys.stderr, flush=True)
        os._exit(127)
