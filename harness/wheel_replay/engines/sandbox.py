"""The default engine: bubblewrap and QEMU in a user namespace, with no root, no daemon and no change to the host."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, cast

lazy import psutil

from wheel_replay.artifacts import Layer
from wheel_replay.engines.base import HOST_NAME, SHARED_MEMORY, Channel, Container
from wheel_replay.engines.layer_store import LayerStore
from wheel_replay.errors import EngineError
from wheel_replay.settings import MIB, Settings
from wheel_replay.sources.debian.recipes import load_recipes
from wheel_replay.sources.inputs import Inputs

_LAUNCHER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py")))
_TOOLS_SUITE = "trixie"
_QEMU = "usr/bin/qemu-arm"
# By the kernel's name for the machine: Debian's name, and the loader below usr/lib.
_HOSTS = {
    "x86_64": ("amd64", "x86_64-linux-gnu/ld-linux-x86-64.so.2"),
    "aarch64": ("arm64", "aarch64-linux-gnu/ld-linux-aarch64.so.1"),
    "armv7l": ("armhf", "arm-linux-gnueabihf/ld-linux-armhf.so.3"),
    "armv8l": ("armhf", "arm-linux-gnueabihf/ld-linux-armhf.so.3"),
}


def check_host() -> None:
    """Raises where no sandbox can work, before anything is fetched for one."""
    if os.uname().machine not in _HOSTS:
        raise EngineError(f"the sandbox does not run on {os.uname().machine}")
    trial = subprocess.run(_LAUNCHER, capture_output=True, text=True, check=False)
    if trial.returncode:
        raise EngineError(trial.stderr.strip())


class Sandbox:
    name = "sandbox"
    caveats = ("memory is measured four times a second, not capped, and shared memory is not counted",)

    def __init__(self, inputs: Inputs, *, qemu: bool) -> None:
        self._inputs = inputs
        self._with_qemu = qemu
        self._store = LayerStore(inputs.sources.cache, inputs.sources.progress)
        self.architecture, self._loader = _HOSTS[os.uname().machine]

    @cached_property
    def _bubblewrap(self) -> Layer:
        return self._tool("bubblewrap", ("usr/bin/bwrap", "usr/lib/"), dependencies=True)

    @cached_property
    def _qemu(self) -> tuple[Layer, ...]:
        return (self._tool("qemu-user", (_QEMU,), dependencies=False),) if self._with_qemu else ()

    def _tool(self, package: str, wanted: tuple[str, ...], *, dependencies: bool) -> Layer:
        debian, recipe = self._inputs.sources.debian, load_recipes()[_TOOLS_SUITE]
        debs = self._inputs.choose(
            f"sandbox {package} {self.architecture}",
            lambda: debian.resolve(recipe, [package], arch=self.architecture, dependencies=dependencies),
        )
        return debian.layer(
            package, debs, vendor=self._inputs.vendor, keep=lambda path: path.startswith(wanted), variant=str(wanted)
        )

    def repair(self, layers: Iterable[Layer]) -> bool:
        return self._store.repair((self._bubblewrap, *self._qemu, *layers))

    @contextmanager
    def launch(self, container: Container, settings: Settings) -> Iterator[Channel]:
        self._store.store((self._bubblewrap, *self._qemu, *container.layers))
        loader = f"{self._bubblewrap.key}/usr/lib/{self._loader}"
        command = [
            *_LAUNCHER,
            str(settings.max_processes),
            "".join(f"{layer.key}/{_QEMU}" for layer in self._qemu),
            ":".join(dict.fromkeys(layer.key for layer in reversed(container.layers))),
            # bubblewrap runs on its own libraries, so the host's may be of any age or kind.
            *(loader, "--library-path", loader.rpartition("/")[0], f"{self._bubblewrap.key}/usr/bin/bwrap"),
            *_bubblewrap_options(container, settings),
            "--",
            *container.command,
        ]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=self._store.folder, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        ) as process:
            try:
                yield _ProcessChannel(process, settings)
            finally:
                process.kill()
                with suppress(OSError):
                    cast(BinaryIO, process.stdin).close()


def _bubblewrap_options(container: Container, settings: Settings) -> list[str]:
    options = (
        "--unshare-all --unshare-user --disable-userns --die-with-parent --new-session --cap-drop ALL "
        f"--uid {container.user_id} --gid {container.user_id} --hostname {HOST_NAME} --ro-bind /tmp/root / "
        f"--proc /proc --dev /dev --size {SHARED_MEMORY} --tmpfs /dev/shm --remount-ro /dev "
        f"--perms 1777 --size {settings.max_disk * MIB} --tmpfs /tmp --chdir /tmp"
    ).split()
    for name, value in container.environment.items():
        options += ["--setenv", name, value]
    return options


class _ProcessChannel:
    def __init__(self, process: subprocess.Popen[bytes], settings: Settings) -> None:
        self._process = process
        self._settings = settings
        self._stdin, self._stdout, self._stderr = (
            cast(BinaryIO, pipe) for pipe in (process.stdin, process.stdout, process.stderr)
        )

    def read(self, size: int) -> bytes:
        return self._stdout.read(size)

    def write(self, data: bytes) -> None:
        self._stdin.write(data)
        self._stdin.flush()

    def stop(self) -> None:
        self._process.kill()

    def exceeded(self) -> str | None:
        """An ordinary user gets no control group, so the total is measured."""
        memory = tasks = 0
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    usage = child.memory_info()
                    memory += usage.rss - usage.shared
                    tasks += child.num_threads()
        if memory > self._settings.max_memory * MIB:
            return f"{self._settings.max_memory} MiB of memory"
        # The kernel refuses the next process at the limit, and counts bubblewrap's own among them.
        if tasks >= self._settings.max_processes - 2:
            return f"{self._settings.max_processes} processes"
        return None

    def errors(self) -> str:
        self.stop()
        return self._stderr.read()[-2000:].decode(errors="replace").strip()
