"""Our own files in a root: the users, mount points and links that an installer would have made, and the agent."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.engines import frames
from wheel_replay.engines.base import BUILDER_ID
from wheel_replay.shipped import CONTAINERS
from wheel_replay.sources.cache import key_of

HOME = "/tmp/.home"
INBOX = "/tmp/.replay/in"
OUTBOX = "/tmp/.replay/out"
LOG = "/tmp/.replay/pip.log"
CERTIFICATE = "ca.pem"  # in the inbox
AGENT_PACKAGE = "_wheel_replay"
AGENT_COMMAND = ("/usr/bin/python3", "-c", f"import {AGENT_PACKAGE}.agent as agent; agent.main()")
_MTIME = 1_700_000_000

_USERS = f"root:x:0:0::{HOME}:/bin/bash\npiwheels:x:{BUILDER_ID}:{BUILDER_ID}::{HOME}:/bin/bash\n"
_SYSTEM = (
    *(Entry(folder, "dir", mode=0o755) for folder in ("tmp", "proc", "dev", "usr/local/bin", "usr/local/include")),
    Entry("var/tmp", "symlink", b"../tmp"),
    Entry("etc/passwd", "file", _USERS.encode()),
    Entry("etc/group", "file", f"root:x:0:\npiwheels:x:{BUILDER_ID}:\n".encode()),
    Entry("etc/hosts", "file", b"127.0.0.1 localhost builder\n"),
    Entry("etc/ssl/certs/ca-certificates.crt", "symlink", f"{INBOX}/{CERTIFICATE}".encode()),
)


def files_layer(label: str, entries: tuple[Entry, ...]) -> Layer:
    digest = hashlib.sha256(repr(entries).encode()).hexdigest()
    return Layer(key_of("files", digest), label, lambda: iter(entries))


def system_layer() -> Layer:
    return files_layer("users and mount points", _SYSTEM)


@cache
def agent_layer(site: str) -> Layer:
    """`site` is a folder in which the interpreter reads .pth files."""
    return files_layer("the agent", tuple(_agent_entries(site)))


def _agent_entries(site: str) -> Iterator[Entry]:
    yield Entry(f"{site}/{AGENT_PACKAGE}.pth", "file", f"import {AGENT_PACKAGE}.startup\n".encode())
    for source in (*sorted((CONTAINERS / "inside").glob("*.py")), Path(frames.__file__)):
        code = source.read_bytes()
        # A fixed time cannot make a .pyc file stale: the key of its layer follows this one's.
        yield Entry(f"{site}/{AGENT_PACKAGE}/{source.name}", "file", code, mtime=_MTIME)
