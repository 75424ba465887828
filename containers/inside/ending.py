"""Ends a forked process as the interpreter would, less the time that it takes to tear down its modules."""

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def exit_after(work: "Callable[[], object]") -> None:
    """Never returns."""
    status = 1
    try:
        status = status_of(work)
        atexit._run_exitfuncs()
        flush()
    finally:
        os._exit(status)


def status_of(work: "Callable[[], object]") -> int:
    try:
        work()
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return request.code or 0
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
