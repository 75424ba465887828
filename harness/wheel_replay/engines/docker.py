"""The engine for macOS, Windows and machines that close user namespaces: Docker, or what serves its API."""

import os
import socket
import struct
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import docker
from docker.errors import APIError, DockerException
from requests import RequestException

from wheel_replay.artifacts import Layer
from wheel_replay.engines.base import HOST_NAME, SHARED_MEMORY, Channel, Container
from wheel_replay.engines.image_archive import PLATFORM
from wheel_replay.engines.images import Images, remove_forgotten
from wheel_replay.errors import EngineError
from wheel_replay.logs.secrets import redact
from wheel_replay.settings import MIB, Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.cache import Cache

LABEL = "wheel-replay.container"
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "armv7l": "armhf", "armv8l": "armhf"}
# These know a pulled layer by the digest of its contents, which is all that we can learn of it without a registry.
_CLASSIC_STORES = ("overlay2", "fuse-overlayfs", "btrfs", "zfs", "vfs")
_PATIENCE = 900  # seconds for one request: a daemon is silent while it unpacks an image
_TIME_TO_END = 20  # seconds
_ABANDONED_AFTER = 3600  # seconds
_STREAM_HEADER = struct.Struct(">BxxxI")
_STDOUT = 1
_KILLED = 128 + 9


@contextmanager
def _asking(what: str) -> Iterator[None]:
    try:
        yield
    except APIError as error:
        raise EngineError(f"{what}: {error.explanation}") from None
    except (DockerException, RequestException) as error:
        cause: BaseException = error
        while deeper := cause.__cause__ or cause.__context__:
            cause = deeper
        raise EngineError(redact(f"{what}: {getattr(cause, 'strerror', None) or cause}")) from None


def connect() -> docker.APIClient:
    """To the daemon of DOCKER_HOST, else of the active context. An ssh:// address goes through the user's own ssh."""
    with _asking("no Docker daemon answers"):
        api: docker.APIClient = docker.from_env(timeout=10, use_ssh_client=True).api
    api.timeout = _PATIENCE
    return api


def remove_forgotten_images(cache: Cache) -> int:
    with _asking("Docker did not list its images"), connect() as api:
        return remove_forgotten(api, cache)


class Docker:
    name = "docker"

    def __init__(self, sources: Sources, suite: str) -> None:
        self._api = connect()
        with _asking("no Docker daemon answers"):
            self._facts = self._api.info()
            self._remove_abandoned()
        if self._facts["OSType"] != "linux":
            raise EngineError("the daemon runs Windows containers")
        self.images = Images(self._api, sources, suite if self._facts["Driver"] in _CLASSIC_STORES else None)
        self.architecture: str = _ARCHITECTURES.get(self._facts["Architecture"], self._facts["Architecture"])
        self.identity = [self._facts[fact] for fact in ("Name", "KernelVersion", "ServerVersion", "DockerRootDir")]

    @property
    def caveats(self) -> tuple[str, ...]:
        limits = {"MemoryLimit": "memory", "PidsLimit": "processes"}
        return tuple(f"this daemon cannot limit {what}" for fact, what in limits.items() if not self._facts.get(fact))

    def _remove_abandoned(self) -> None:
        """A container removes itself once it has run. A kill between `create` and `start` leaves one that never did."""
        for container in self._api.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if time.time() - container["Created"] > _ABANDONED_AFTER:
                with suppress(APIError):
                    self._api.remove_container(container["Id"])

    def repair(self, layers: Iterable[Layer]) -> bool:
        return False  # the daemon keeps its own store

    @contextmanager
    def launch(self, container: Container, settings: Settings) -> Iterator[Channel]:
        # Named before it exists, so that it can be removed whenever Ctrl-C comes.
        channel = _AttachedChannel(self._api, f"wheel-replay-{os.urandom(6).hex()}", settings)
        try:
            with _asking("Docker did not start the container"):
                self._create(channel.name, container, settings)
                channel.start()
            yield channel
        finally:
            channel.remove()

    def _create(self, name: str, container: Container, settings: Settings) -> None:
        memory = settings.max_memory * MIB
        confinement = self._api.create_host_config(
            auto_remove=True,
            read_only=True,
            # /var/tmp leads to /tmp, and Podman would mount a tmpfs of its own there, with no size.
            tmpfs=dict.fromkeys(("/tmp", "/var/tmp"), f"exec,size={settings.max_disk}m"),
            shm_size=SHARED_MEMORY,
            network_mode="none",
            extra_hosts={HOST_NAME: "127.0.0.1"},
            # Else the container gets a copy of the host's resolv.conf.
            dns=["127.0.0.1"],
            dns_search=["."],
            dns_opt=["ndots:1"],
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=memory,
            memswap_limit=memory,
            pids_limit=settings.max_processes,
            log_config=docker.types.LogConfig(type="none"),
            init=False,  # as process 1, the agent cannot be stopped by the build, and ends when its stdin does
        )
        self._api.create_container(
            self.images.image(container.layers),
            list(container.command),
            name=name,
            platform=PLATFORM,
            hostname=HOST_NAME,
            user=f"{container.user_id}:{container.user_id}",
            working_dir="/tmp",
            environment=dict(container.environment),
            use_config_proxy=False,  # the client's proxies may hold a password
            stdin_open=True,
            labels={LABEL: ""},
            host_config=confinement,
        )


class _AttachedChannel:
    def __init__(self, api: docker.APIClient, name: str, settings: Settings) -> None:
        self._api, self.name, self._settings = api, name, settings
        self._socket: Any = None  # a socket, a named pipe or an ssh process, by the daemon's address
        self._output, self._errors = bytearray(), b""
        self._status: int | None = None
        self._over = self._stopped = False
        self._waiter = threading.Thread(target=self._wait, daemon=True)

    def start(self) -> None:
        self._attachment = self._api.attach_socket(self.name, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
        self._socket = getattr(self._attachment, "_sock", self._attachment)
        with suppress(AttributeError):
            self._socket.settimeout(None)
        self._waiter.start()
        self._api.start(self.name)

    def _wait(self) -> None:
        with suppress(DockerException, OSError):
            self._status = self._api.wait(self.name, condition="removed")["StatusCode"]

    def _receive(self, size: int) -> bytes:
        data = bytearray()
        with suppress(OSError, ValueError):
            while len(data) < size and (chunk := self._socket.recv(size - len(data))):
                data += chunk
        self._over = len(data) < size
        return bytes(data)

    def read(self, size: int) -> bytes:
        while len(self._output) < size and not self._over:
            header = self._receive(_STREAM_HEADER.size)
            if not self._over:
                stream, length = _STREAM_HEADER.unpack(header)
                if stream == _STDOUT:
                    self._output += self._receive(length)
                else:
                    self._errors = (self._errors + self._receive(length))[-2000:]
        data = bytes(self._output[:size])
        del self._output[:size]
        return data

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def stop(self) -> None:
        self._stopped = True
        with suppress(OSError, AttributeError, NotImplementedError):
            self._socket.shutdown(socket.SHUT_RDWR)
        with suppress(DockerException, OSError):  # it is gone, or going; or the daemon is
            self._api.remove_container(self.name, force=True)

    def exceeded(self) -> str | None:
        """The kernel keeps the limits, and the agent reports a hit: unless it was itself killed for memory."""
        if not self._over or self._stopped:
            return None
        self._waiter.join(_TIME_TO_END)
        return f"{self._settings.max_memory} MiB of memory" if self._status == _KILLED else None

    def errors(self) -> str:
        return self._errors.decode(errors="replace").strip()

    def remove(self) -> None:
        self.stop()
        if self._waiter.is_alive():
            self._waiter.join(_TIME_TO_END)
        if self._socket:
            # Left to the collector, the SDK's response finds its socket closed and prints a traceback.
            with suppress(AttributeError):
                self._attachment._response.close()
            self._attachment.close()
            self._socket.close()
