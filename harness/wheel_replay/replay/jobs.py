"""The container that runs our agent, and plain commands in it."""

from collections.abc import Mapping, Sequence

from wheel_replay.artifacts import Layer
from wheel_replay.engines.base import Container, Engine
from wheel_replay.engines.session import Ending, Server, open_session
from wheel_replay.replay.furnishings import AGENT_COMMAND, HOME
from wheel_replay.settings import Settings

PORT = 8480  # on the container's own loopback
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def agent_container(layers: Sequence[Layer], environment: Mapping[str, str] | None = None) -> Container:
    return Container(
        tuple(layers), AGENT_COMMAND, {"PATH": PATH, "HOME": HOME, "LANG": "C.UTF-8", **(environment or {})}
    )


def run_command(
    engine: Engine,
    container: Container,
    settings: Settings,
    command: Sequence[str],
    files: Mapping[str, bytes] | None = None,
    server: Server | None = None,
) -> tuple[Ending, str]:
    """How the command ended, and what it printed."""
    output = bytearray()
    with open_session(engine, container, settings) as session:
        session.start({"port": PORT, "command": command}, files or {})
        session.end_input()
        ending = session.wait(lambda _, text: output.extend(text), server)
    return ending, output.decode(errors="replace")
