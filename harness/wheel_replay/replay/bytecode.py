""".pyc files as layers. A read-only root never gets any by itself, and pip takes over three times as long without."""

import io
from collections.abc import Callable, Iterator
lazy import zipfile

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.engines.base import Container, Engine
from wheel_replay.errors import EngineError
from wheel_replay.replay.furnishings import AGENT_PACKAGE
from wheel_replay.replay.jobs import run_command
from wheel_replay.settings import Settings
from wheel_replay.sources.cache import key_of
lazy from wheel_replay.sources.installing import MTIME


def bytecode_layer(
    engine: Engine, python: str, source: Layer, folder: str, container: Callable[[], Container]
) -> Layer:
    """For the modules of `source` below `folder`. `container` has that Python and them; no sdist's code runs in it."""

    def entries() -> Iterator[Entry]:
        command = ["python3", "-m", f"{AGENT_PACKAGE}.compile_bytecode", f"/{folder}"]
        compiler = container()
        engine.repair(compiler.layers)  # or the damage would live on in the bytecode
        # The user's limits are for the build, not for our own preparations.
        ending, output = run_command(engine, compiler, Settings(), command)
        if ending.status:
            raise EngineError(f"Python {python} does not run in the container: {output[-500:]}")
        with zipfile.ZipFile(io.BytesIO(ending.files["bytecode.zip"])) as archive:
            # Not time 0: some pips zip themselves.
            yield from (Entry(name, "file", archive.read(name), mtime=MTIME) for name in archive.namelist())

    key = key_of("pyc", python, source.key, folder)
    return Layer(key, f"bytecode for {source.label}", entries, only_for_speed=True)
