"""All the network that a build has: its index, and a proxy that serves provided files and notes every other URL."""

import re
import socket
from collections.abc import Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from wheel_replay.errors import InputError, ShortfallError, WheelReplayError
from wheel_replay.replay.authority import Authority
from wheel_replay.replay.offer import Offer
from wheel_replay.sources.index import IndexFile
from wheel_replay.sources.pages import render_page

MAX_PROJECTS = 200  # each one costs a request to the user's index
MAX_BLOCKED = 20
_INDEX_PATH = re.compile(r"(/piwheels)?/simple/([\w.-]+)(?:/([^/]*))?", re.ASCII)


class Gateway:
    def __init__(self, offer: Offer, provided: Mapping[str, Path], authority: Authority, *, today: bool) -> None:
        self._offer, self._provided, self._today = offer, provided, today
        self.authority = authority
        self._projects: set[str] = set()
        self.blocked: list[str] = []
        self.fault: WheelReplayError | None = None  # the build saw an error where it should have got a file

    def serve(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            _Handler(connection, ("container", 0), self)  # type: ignore[arg-type]

    def answer(self, target: str) -> tuple[int, str, bytes]:
        try:
            return self._from_index(target) if target.startswith("/") else self._from_outside(target)
        except InputError:
            return 404, "text/plain", b""
        except (WheelReplayError, OSError) as error:
            self.fault = error if isinstance(error, WheelReplayError) else ShortfallError(str(error))
            return 502, "text/plain", b""

    def _from_outside(self, url: str) -> tuple[int, str, bytes]:
        if url in self._provided:
            return 200, "application/octet-stream", self._provided[url].read_bytes()
        self.block(url)
        return 403, "text/plain", b"A replay has no network.\n"

    def block(self, url: str) -> None:
        if url not in self.blocked and len(self.blocked) < MAX_BLOCKED:
            self.blocked.append(url[:500])

    def _from_index(self, path: str) -> tuple[int, str, bytes]:
        if not (match := _INDEX_PATH.fullmatch(path)):
            return 404, "text/plain", b""
        second_index, project, filename = bool(match[1]), re.sub(r"[-_.]+", "-", match[2]).lower(), match[3]
        self._projects.add(project)
        if len(self._projects) > MAX_PROJECTS:
            raise ShortfallError(f"The build asked the index for more than {MAX_PROJECTS} projects")
        files = [file for file in self._offer.files(project) if (file.artifact.source == "piwheels") == second_index]
        if files and not filename:
            return 200, "text/html", render_page(project, files, _href, mark_yanked=self._today)
        for file in files:
            if file.artifact.path == unquote(filename):
                return 200, "application/octet-stream", self._offer.take(file)
        return 404, "text/plain", b""


def _href(file: IndexFile) -> str:
    return f"../{file.artifact.name}/{quote(file.artifact.path)}"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Any  # the Gateway
    origin = ""  # of the tunnel that this connection has become

    def do_GET(self) -> None:
        status, kind, body = self.server.answer(self.origin + self.path)
        self.send_response_only(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)
        self.close_connection |= self.command == "POST"  # its body is still unread

    do_HEAD = do_POST = do_GET

    def do_CONNECT(self) -> None:
        """Only inside the tunnel does an https request name its URL, so we are its other end."""
        self.origin = f"https://{self.path.removesuffix(':443')}"
        self.send_response_only(200)
        self.end_headers()
        try:
            self.request = self.server.authority.accept(self.connection, self.path.rpartition(":")[0])
        except OSError, ValueError:
            self.server.block(f"{self.origin}/")  # the client trusts its own list of authorities only
            self.close_connection = True
        else:
            self.setup()
            self.close_connection = False

    def finish(self) -> None:
        super().finish()
        self.connection.close()

    def log_message(self, format: str, *args: Any) -> None:
        """The build's own log shows its requests."""
