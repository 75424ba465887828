"""Compiles the modules below a folder. The root is read-only, so their .pyc files go to the outbox, in one zip."""

import importlib.util
import multiprocessing
import os
import py_compile
import sys
import zipfile

from . import OUTBOX, WORK

NEVER_IMPORTED = {"test", "tests", "idlelib", "tkinter", "turtledemo", "pydoc_data", "site-packages"}


def _compile(source: str) -> "tuple[str, bytes]":
    scratch = "{}/{}.pyc".format(WORK, os.getpid())
    try:
        py_compile.compile(source, scratch, doraise=True)
    except (py_compile.PyCompileError, OSError):
        return "", b""  # a template, code for another Python, a link that leads nowhere
    with open(scratch, "rb") as file:
        return importlib.util.cache_from_source(source), file.read()


def main(top: str) -> None:
    sources = []
    for parent, folders, names in os.walk(top):
        folders[:] = set(folders) - NEVER_IMPORTED
        sources += [os.path.join(parent, name) for name in names if name.endswith(".py")]
    pool = multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0)))
    with zipfile.ZipFile(OUTBOX + "/bytecode.zip", "w") as archive:
        for path, code in pool.imap_unordered(_compile, sources, 16):
            if path:
                archive.writestr(path.lstrip("/"), code)
    pool.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
