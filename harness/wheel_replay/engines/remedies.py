"""For each way in which an engine fails, the command that would mend this machine. We never run one ourselves."""

import mmap
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wheel_replay.errors import EngineError

_APPARMOR = "kernel.apparmor_restrict_unprivileged_userns"
_CLONE = "kernel.unprivileged_userns_clone"
_NAMESPACES = "user.max_user_namespaces"
# By package manager: how to get QEMU with its handler registered, and how to get Docker.
_INSTALL = {
    "apt-get": ("apt-get install qemu-user-static binfmt-support", "apt-get install docker.io"),
    "dnf": ("dnf install qemu-user-static-arm", "dnf install moby-engine"),
    "pacman": ("pacman -S qemu-user-static qemu-user-static-binfmt", "pacman -S docker"),
    "zypper": ("zypper install qemu-linux-user", "zypper install docker"),
    "apk": ("apk add qemu-arm qemu-openrc && sudo rc-service qemu-binfmt start", "apk add docker"),
}


class Machine(NamedTuple):
    system: str = "linux"  # as sys.platform
    processor: str = "x86_64"
    kernel: tuple[int, ...] = (6, 7)
    page_size: int = 4096
    sysctl: Mapping[str, str] = {}
    programs: frozenset[str] = frozenset()
    in_container: bool = False
    chose_daemon: bool = False  # by DOCKER_HOST or DOCKER_CONTEXT


def this_machine() -> Machine:
    sysctl = {}
    for name in _APPARMOR, _CLONE, _NAMESPACES:
        with suppress(OSError):
            sysctl[name] = Path("/proc/sys", *name.split(".")).read_text().strip()
    return Machine(
        sys.platform,
        platform.machine(),
        tuple(map(int, re.findall(r"\d+", platform.release())[:2])),
        mmap.PAGESIZE,
        sysctl,
        frozenset(filter(shutil.which, [*_INSTALL, "dockerd", "podman"])),
        any(Path(mark).exists() for mark in ("/.dockerenv", "/run/.containerenv")),
        bool(os.environ.get("DOCKER_HOST") or os.environ.get("DOCKER_CONTEXT")),
    )


class Remedy(NamedTuple):
    engines: str
    fault: str  # a pattern in the engine's error
    applies: Callable[[Machine], object]
    advice: str


def _always(machine: Machine) -> bool:
    return True


def _has_large_pages(machine: Machine) -> bool:
    return machine.system == "linux" and machine.processor.startswith(("arm", "aarch")) and machine.page_size > 4096


def _sysctl(name: str, closed: str, opened: str) -> Remedy:
    advice = f"Open user namespaces, until the next boot: sudo sysctl -w {name}={opened}"
    return Remedy("sandbox", "user namespace", lambda machine: machine.sysctl.get(name) == closed, advice)


def _installing(manager: str) -> tuple[Remedy, Remedy]:
    qemu, docker = _INSTALL[manager]
    handler = f"Before Linux 6.7 the host needs its own ARM handler: sudo {qemu}"
    daemon = f"Install Docker, then log in again: sudo {docker} && sudo usermod -aG docker $USER"
    return (
        Remedy("sandbox", _NO_HANDLER, lambda machine: manager in machine.programs, handler),
        Remedy("docker", _NO_DAEMON, lambda machine: manager in machine.programs, daemon),
    )


_NO_HANDLER = "(?i)exec format error|syntax error"  # execvp hands a program that the kernel refuses to the shell
_NO_DAEMON = "no Docker daemon answers"
_REGISTER = "docker run --privileged --rm tonistiigi/binfmt --install arm"

# The first row that fits is the remedy.
REMEDIES = (
    Remedy(
        "sandbox docker",
        "an ARM program did not run",
        _has_large_pages,
        "32-bit programs need 4K pages. On a Raspberry Pi 5: "
        "echo kernel=kernel8.img | sudo tee -a /boot/firmware/config.txt && sudo reboot",
    ),
    _sysctl(_NAMESPACES, "0", "15000"),
    _sysctl(_CLONE, "0", "1"),
    _sysctl(_APPARMOR, "1", "0"),
    Remedy(
        "sandbox",
        "user namespace|mount proc|mount overlay",
        lambda machine: machine.in_container,
        "Start the container that wheel-replay runs in with a volume for the cache: "
        "docker run --privileged -v wheel-replay:/cache -e WHEEL_REPLAY_CACHE=/cache ...",
    ),
    Remedy(
        "sandbox",
        "mount overlay",
        lambda machine: machine.kernel < (5, 11),
        "The sandbox needs Linux 5.11 or newer: use --engine docker",
    ),
    Remedy(
        "sandbox",
        "mount overlay|Permission denied: '[0-9a-f]{20}/",
        _always,
        "Keep the cache on a local disk that may hold programs: export WHEEL_REPLAY_CACHE=/var/tmp/wheel-replay-$USER",
    ),
    Remedy("docker", _NO_HANDLER, _always, f"Give the daemon an ARM handler: {_REGISTER}"),
    Remedy(
        "docker",
        "Windows containers",
        _always,
        "Switch to Linux containers: docker desktop engine use linux",
    ),
    Remedy(
        "docker",
        f"{_NO_DAEMON}: Permission denied",
        lambda machine: machine.system == "linux",
        "Join the docker group, then log in again: sudo usermod -aG docker $USER",
    ),
    Remedy(
        "docker",
        _NO_DAEMON,
        lambda machine: machine.chose_daemon,
        "Start the daemon that you chose, or take the usual one: unset DOCKER_HOST DOCKER_CONTEXT",
    ),
    Remedy(
        "docker",
        _NO_DAEMON,
        lambda machine: machine.system != "linux",
        "Install Docker Desktop if you lack it, and start it: docker desktop start",
    ),
    Remedy(
        "docker",
        _NO_DAEMON,
        lambda machine: "dockerd" in machine.programs,
        "Start Docker: sudo systemctl start docker",
    ),
    Remedy(
        "docker",
        _NO_DAEMON,
        lambda machine: "podman" in machine.programs,
        "Use Podman: systemctl --user start podman.socket && "
        "export DOCKER_HOST=unix://$XDG_RUNTIME_DIR/podman/podman.sock",
    ),
    *(remedy for manager in _INSTALL for remedy in _installing(manager)),
)


def remedy_for(engine: str, fault: str, machine: Machine) -> str | None:
    fitting = (
        row for row in REMEDIES if engine in row.engines and re.search(row.fault, fault) and row.applies(machine)
    )
    return next((row.advice for row in fitting), None)


def no_engine(faults: Mapping[str, str]) -> EngineError:
    """`faults` says why each engine that was tried did not work."""
    machine = this_machine()
    reasons = "; ".join(f"{engine}: {fault}" for engine, fault in faults.items())
    advice = dict.fromkeys(filter(None, (remedy_for(engine, fault, machine) for engine, fault in faults.items())))
    return EngineError(f"No engine works here ({reasons})", "\n".join(advice) or "Run `wheel-replay doctor`.")
