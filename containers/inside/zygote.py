"""A process that imports the build backend once, while pip starts, and forks for each step that pip asks for."""

import array
import gc
import io
import json
import os
import site
import socket
import sys

from . import lazy_patterns
from .ending import exit_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_REQUEST = 1 << 17


class Zygote:
    def __init__(self, modules: "list[str]", isolated_sites: "list[str]") -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        if os.fork() == 0:
            self._socket.close()
            exit_after(lambda: _serve(theirs, _preload(modules, isolated_sites)))
        theirs.close()

    @staticmethod
    def can_run(command: "list[str]") -> bool:
        first = command[2] if command[1] == "-u" else command[1]
        return first == "-c" or first.endswith("_in_process.py")

    def start(self, command: "list[str]", folder: str, environment: "dict[str, str]", output: int) -> None:
        request = json.dumps([command, folder, environment]).encode()
        self._socket.sendmsg([request], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [output]))])

    def wait(self) -> int:
        return int(self._socket.recv(16) or 1)


def _preload(modules: "list[str]", isolated_sites: "list[str]") -> "list[str]":
    """Returns what the imports added to sys.path, as setuptools does for the libraries that it carries."""
    os.dup2(1, 2)
    usual = list(sys.path)
    if isolated_sites:
        system = set(site.getsitepackages())
        sys.path[:] = [path for path in usual if path not in system] + isolated_sites
    before = set(sys.path)
    for module in modules:
        try:
            __import__(module)
        except Exception:
            continue  # not in this version; or the step will meet the error itself
    added = [path for path in sys.path if path not in before]
    sys.path[:] = usual
    return added


def _serve(connection: socket.socket, added_paths: "list[str]") -> None:
    lazy_patterns.stop()
    getattr(gc, "freeze", gc.disable)()
    while True:
        request, rights, _, _ = connection.recvmsg(MAX_REQUEST, socket.CMSG_SPACE(4))
        if not request:
            return
        output = array.array("i", rights[0][2])[0]
        pid = os.fork()
        if pid == 0:
            connection.close()
            exit_after(lambda: _run_step(output, added_paths, *json.loads(request.decode())))  # noqa: B023
        os.close(output)
        connection.send(b"1" if os.waitpid(pid, 0)[1] else b"0")


def _run_step(output: int, added_paths: "list[str]", command: "list[str]", folder: str, environment: "Any") -> None:
    """Does what a new interpreter would do with `command`."""
    gc.set_threshold(50000)
    gc.enable()
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.close(output)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    arguments = command[1:]
    if arguments[0] == "-u" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer, sys.stdout.encoding, sys.stdout.errors, line_buffering=True)
        del arguments[0]
    isolation = environment.get("PYTHONPATH")
    if isolation:
        sys.path[:0] = isolation.split(os.pathsep)
        sys.modules.pop("sitecustomize", None)
        getattr(site, "execsitecustomize")()
    sys.path.extend(added_paths)

    main = sys.modules["__main__"] = type(sys)("__main__")
    if arguments[0] == "-c":
        source, name, sys.argv = arguments[1], "<string>", ["-c"] + arguments[2:]
        sys.path.insert(0, "")
    else:
        with open(arguments[0], encoding="utf-8") as script:
            source, name, sys.argv = script.read(), arguments[0], arguments
        main.__file__ = name
        sys.path.insert(0, os.path.dirname(name))
    exec(compile(source, name, "exec"), vars(main))
