"""Finds an engine that works on this machine, by running an ARM program in it."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
lazy from threading import Timer

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.engines import sandbox
from wheel_replay.engines.base import Channel, Container, Engine
from wheel_replay.errors import EngineError
from wheel_replay.settings import Settings
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.inputs import Inputs
lazy from wheel_replay.engines.docker import Docker
lazy from wheel_replay.engines.remedies import no_engine, remedy_for, this_machine

MACHINE = "armv7l"
_TRUSTED_FOR = 3600.0  # seconds for which a probe that passed is not repeated
_PROBE_SECONDS = 60


def choose_engine(inputs: Inputs, root: tuple[Layer, ...], suite: str) -> Engine:
    """`root` is the smallest ARM root that the replay needs anyway, of `suite`; the probe runs `uname -m` in it."""
    wanted, faults = inputs.sources.settings.engine, {}
    for name in ENGINES if wanted == "auto" else [wanted]:
        try:
            return ENGINES[name](inputs, root, suite, _TRUSTED_FOR)
        except EngineError as error:
            faults[name] = error.message
    raise no_engine(faults)


def _open_sandbox(inputs: Inputs, root: tuple[Layer, ...], suite: str, max_age: float) -> Engine:
    if sys.platform != "linux":
        raise EngineError("the sandbox needs Linux")
    cache = inputs.sources.cache
    key = key_of("sandbox probe", _this_boot_and_user(), [layer.key for layer in root])
    if (found := cache.recall(key, max_age)) is None:
        sandbox.check_host()
        cache.note(key, found := _probe_sandbox(inputs, root))
    return _Probed(sandbox.Sandbox(inputs, qemu=found["qemu"]), found["machine"])


def _this_boot_and_user() -> list[object]:
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()
        return [boot, os.getuid(), str(Path("/proc/self/ns/user").readlink())]
    except OSError as error:
        raise EngineError(f"the kernel has no user namespaces: {error}") from None


def _probe_sandbox(inputs: Inputs, root: tuple[Layer, ...]) -> dict[str, object]:
    native = sandbox.Sandbox(inputs, qemu=False)
    if native.architecture != "amd64":
        try:
            return {"qemu": False, "machine": _machine(native, root)}
        except EngineError:
            if native.architecture == "armhf":
                raise
    return {"qemu": True, "machine": _machine(sandbox.Sandbox(inputs, qemu=True), root)}


def _open_docker(inputs: Inputs, root: tuple[Layer, ...], suite: str, max_age: float) -> Engine:
    cache, engine = inputs.sources.cache, Docker(inputs.sources, suite)
    key = key_of("docker probe", engine.identity, [layer.key for layer in root])
    return _Probed(engine, cache.remember(key, lambda: _machine(engine, root), max_age))


# In the order of preference. Each raises EngineError, or returns an engine that has run an ARM program.
ENGINES: dict[str, Callable[[Inputs, tuple[Layer, ...], str, float], Engine]] = {
    "sandbox": _open_sandbox,
    "docker": _open_docker,
}


def _machine(engine: Engine, root: tuple[Layer, ...]) -> str:
    engine.repair(root)
    with engine.launch(Container(root, ("/usr/bin/uname", "-m"), {}), Settings()) as channel:
        timer = Timer(_PROBE_SECONDS, channel.stop)
        timer.start()
        try:
            machine = channel.read(100).decode(errors="replace").strip()
        finally:
            timer.cancel()
        if not machine.isidentifier():
            raise EngineError(f"an ARM program did not run: {channel.errors() or 'it ended without a word'}")
    return machine


def _uname_shim(machine: str) -> Layer:
    """An ARM kernel gives its own name for the machine, such as aarch64 or armv8l, even to a 32-bit program."""
    script = f'#!/bin/sh\nsaid=$(/usr/bin/uname "$@") && echo "$said" | sed s/{machine}/{MACHINE}/g\n'
    scripts = {"uname": script, "arch": f"#!/bin/sh\necho {MACHINE}\n"}
    entries = [Entry(f"usr/local/bin/{name}", "file", text.encode(), 0o755) for name, text in scripts.items()]
    return Layer(key_of("uname", scripts), "uname", lambda: iter(entries))


class _Probed:
    """An engine whose containers all say armv7l, and whose later faults come with a remedy too."""

    def __init__(self, engine: Engine, machine: str) -> None:
        self._engine = engine
        self._shims = () if machine == MACHINE else (_uname_shim(machine),)
        self.name, self.architecture, self.caveats = engine.name, engine.architecture, engine.caveats

    def repair(self, layers: Iterable[Layer]) -> bool:
        return self._engine.repair(layers)

    @contextmanager
    def launch(self, container: Container, settings: Settings) -> Iterator[Channel]:
        try:
            with self._engine.launch(container._replace(layers=container.layers + self._shims), settings) as channel:
                yield channel
        except EngineError as error:
            error.remedy = error.remedy or remedy_for(self.name, error.message, this_machine())
            raise
