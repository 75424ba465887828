"""Spares pip's subprocesses the work that is the same in every build. Only the logged hash lets such a build count.

pip goes through all its steps and starts its subprocesses as ever, and two kinds of them are served here.
"""

import gc
import os
import re
import sys

from . import lazy_patterns
from .import_hooks import after_import
from .zygote import Zygote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def install(config: "dict[str, Any]") -> None:
    gc.disable()  # pip's imports make many objects and no garbage
    lazy_patterns.start()
    requirements = config["requirements"]
    sites = [wheel["site"] for wheel in requirements.get("overlay", [])]
    zygote = None if config["preload"] is None else Zygote(config["preload"], sites)

    # Its only index is plain http on loopback, which needs no certificates and reads no user agent.
    after_import("ssl", lambda ssl: setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None))
    after_import("pip._internal.network.session", lambda session: setattr(session, "user_agent", lambda: "pip"))

    import subprocess

    real_popen = subprocess.Popen

    class Popen(real_popen):  # type: ignore[misc, valid-type]
        def __new__(cls, command: "Any" = None, *arguments: "Any", **options: "Any") -> "Any":
            served = None
            if (
                isinstance(command, list)
                and command[0] == sys.executable
                and options.get("stderr") == subprocess.STDOUT
            ):
                served = _serve(command, options, requirements, zygote)
            return served or real_popen(command, *arguments, **options)

    setattr(subprocess, "Popen", Popen)


def _serve(
    command: "list[str]", options: "dict[str, Any]", requirements: "dict[str, Any]", zygote: "Zygote | None"
) -> "Any":
    as_text = any(options.get(name) for name in ("errors", "encoding", "universal_newlines", "text"))
    output, writer = os.pipe()
    try:
        if "install" in command and "--prefix" in command:
            prefix = command[command.index("--prefix") + 1]
            wheels = requirements.get(os.path.basename(prefix))
            if wheels and _link_wheels(wheels, prefix):
                os.write(writer, "Successfully installed {}\n".format(" ".join(w["label"] for w in wheels)).encode())
                return _Process(output, as_text, lambda: 0)
        elif zygote and zygote.can_run(command):
            zygote.start(command, options.get("cwd") or ".", options.get("env") or dict(os.environ), writer)
            return _Process(output, as_text, zygote.wait)
        os.close(output)
        return None
    finally:
        os.close(writer)


def _link_wheels(wheels: "list[dict[str, str]]", prefix: str) -> bool:
    """Installs build requirements by linking to their unpacked wheels, in the folder that this pip will look in."""
    try:
        with open(os.path.join(os.path.dirname(prefix), "site", "sitecustomize.py")) as file:
            site = re.findall("'(" + re.escape(prefix) + "/[^']+)'", file.read())[0]
    except (OSError, IndexError):
        return False
    _link_all([wheel["site"] for wheel in wheels], site)
    _link_all([wheel["bin"] for wheel in wheels if os.path.isdir(wheel["bin"])], site.rpartition("/lib/")[0] + "/bin")
    return True


def _link_all(folders: "list[str]", target: str) -> None:
    os.makedirs(target, exist_ok=True)
    for name in {name for folder in folders for name in os.listdir(folder)}:
        holders = [os.path.join(folder, name) for folder in folders if os.path.lexists(os.path.join(folder, name))]
        if len(holders) > 1 and all(map(os.path.isdir, holders)):  # a namespace package
            _link_all(holders, os.path.join(target, name))
        else:
            os.symlink(holders[-1], os.path.join(target, name))


class _Process:
    """As much of Popen as pip uses."""

    def __init__(self, output: int, as_text: bool, wait: "Callable[[], int]") -> None:
        self.stdin = open(os.devnull, "wb")
        self.stdout = open(output, errors="backslashreplace") if as_text else open(output, "rb")
        self.returncode = None  # type: int | None
        self._wait = wait

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = self._wait()
        return self.returncode
