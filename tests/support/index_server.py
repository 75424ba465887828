"""Servers on loopback: plain files with switchable faults, a package index, and a site laid out as piwheels."""

import base64
import gzip
import hashlib
import io
import json
import re
import ssl
import sys
import tarfile
import threading
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

JSON_TYPE = "application/vnd.pypi.simple.v1+json"
FAULTS = ("slow", "trickle", "429", "503", "cut", "wrong")


class Reply(NamedTuple):
    body: bytes
    headers: dict[str, str] | None = None
    status: int = 200


class Request(NamedTuple):
    path: str
    headers: dict[str, str]


class FileServer:
    """A context manager that serves `files`, a dict from path to bytes or Reply, and records `requests`."""

    def __init__(self, *, login: tuple[str, str] | None = None, tls: ssl.SSLContext | None = None):
        self.files: dict[str, bytes | Reply] = {}
        self.requests: list[Request] = []
        self.login = login
        self.delay = 1.0  # seconds of silence in a "slow" answer
        self.retry_after = "0"
        self.stopped = threading.Event()
        self._faults: list[list] = []
        self._guard = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self._server.shutdown()
            self._server.server_close()

    def fail(self, fault: str, *, times: int | None = None, path: str = ""):
        """Spoils the next `times` answers, or all, to requests whose path holds `path`."""
        assert fault in FAULTS
        self._faults.append([fault, float("inf") if times is None else times, path])

    def mend(self):
        self._faults.clear()

    def hits(self, path: str = "") -> int:
        return sum(path in request.path for request in self.requests)

    def with_login(self, url: str) -> str:
        return url.replace("://", "://{}:{}@".format(*(quote(part, safe="") for part in self.login)))

    def reply(self, path: str, accept: str) -> bytes | Reply | None:
        return self.files.get(path)

    def take_fault(self, path: str) -> str | None:
        with self._guard:
            for fault in self._faults:
                if fault[1] > 0 and fault[2] in path:
                    fault[1] -= 1
                    return fault[0]
        return None


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # clients hang up on purpose
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server.site, unquote(urlsplit(self.path).path)
        site.requests.append(Request(self.path, dict(self.headers)))
        fault = site.take_fault(path)
        reply = self._reply(site, path, fault)
        body = reply.body[:-1] + bytes([reply.body[-1] ^ 1]) if fault == "wrong" and reply.body else reply.body
        if fault == "slow":
            site.stopped.wait(site.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(body)), **(reply.headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        while fault == "trickle" and body and not site.stopped.wait(0.02):
            self.wfile.write(body[:1])
            body = body[1:]
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def _reply(self, site, path, fault):
        if fault in ("429", "503"):
            return Reply(b"", {"Retry-After": site.retry_after}, int(fault))
        expected = site.login and "Basic " + base64.b64encode(":".join(site.login).encode()).decode()
        if expected and self.headers.get("Authorization") != expected:
            return Reply(b"", {"WWW-Authenticate": "Basic"}, 401)
        reply = site.reply(path, self.headers.get("Accept", ""))
        if reply is None:
            return Reply(b"", status=404)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def log_message(self, *_):
        pass


@dataclass
class Published:
    filename: str
    data: bytes = field(repr=False)
    url: str
    uploaded: datetime | None = None
    requires_python: str | None = None
    yanked: bool = False

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


class IndexServer(FileServer):
    """A simple index at `index_url`. Upload times exist only in JSON, and only for files that are given one."""

    def __init__(self, *, speaks_json: bool = True, hashes: tuple[str, ...] = ("sha256",), **options):
        super().__init__(**options)
        self.index_url = f"{self.url}/simple/"
        self.speaks_json = speaks_json
        self.hashes = hashes
        self.projects: dict[str, list[Published]] = defaultdict(list)

    def add(self, filename: str, data: bytes | None = None, **facts) -> Published:
        """Publishes a file. `facts` are Published's fields."""
        data = filename.encode() if data is None else data
        project = re.sub(r"[-_.]+", "-", re.split(r"-\d", filename)[0]).lower()
        path = self.path_for(project, filename, data)
        self.files[path] = data
        self.projects[project].append(file := Published(filename, data, **{"url": path, **facts}))
        return file

    def path_for(self, project: str, filename: str, data: bytes) -> str:
        digest = hashlib.blake2b(data, digest_size=32).hexdigest()
        return f"/packages/{digest[:2]}/{digest[2:4]}/{digest[4:]}/{filename}"

    def reply(self, path, accept):
        project = path.removeprefix("/simple/").removesuffix("/")
        if path in self.files or project not in self.projects:
            return super().reply(path, accept)
        files = self.projects[project]
        if self.speaks_json and JSON_TYPE in accept:
            page = {"meta": {"api-version": "1.0"}, "name": project, "files": [self._json(file) for file in files]}
            return Reply(json.dumps(page).encode(), {"Content-Type": JSON_TYPE})
        return _html("".join(map(self._link, files)))

    def _digests(self, file):
        return {name: hashlib.new(name, file.data).hexdigest() for name in self.hashes}

    def _json(self, file):
        entry = {"filename": file.filename, "url": file.url, "hashes": self._digests(file), "size": len(file.data)}
        entry |= {"requires-python": file.requires_python, "yanked": file.yanked}
        return entry | ({"upload-time": f"{file.uploaded.isoformat()}Z"} if file.uploaded else {})

    def _link(self, file):
        fragment = next((f"#{name}={digest}" for name, digest in self._digests(file).items()), "")
        requires = f' data-requires-python="{escape(file.requires_python)}"' if file.requires_python else ""
        yanked = ' data-yanked=""' if file.yanked else ""
        return f'<a href="{escape(file.url)}{fragment}"{requires}{yanked}>{escape(file.filename)}</a><br>\n'


class _Build(NamedTuple):
    log_path: str
    abi: str
    wheel: Published | None


class PiwheelsServer(IndexServer):
    """piwheels' index, project pages, JSON and logs. `url` is the address for the known source "piwheels"."""

    def __init__(self, **options):
        super().__init__(speaks_json=False, **options)
        # The site knows no name for a new ABI at first.
        self.columns = {"cp39": ("Bullseye", "Python 3.9"), "cp311": ("Bookworm", "Python 3.11")}
        self.columns |= {"cp313": ("Trixie", "Python 3.13"), "cp315": ("Unknown", "cp315")}
        self._builds = defaultdict(lambda: defaultdict(list))

    def path_for(self, project, filename, data):
        return f"/simple/{project}/{filename}"

    def add_build(self, project, version, abi, log: bytes, wheel: Published | None = None) -> str:
        """Records a build, failed if there is no `wheel` (from `add`), and returns its log's path."""
        log_path = f"/logs/0000/0012/{len(self.files):04}.txt.gz"
        self.files[log_path] = gzip.compress(log)
        self._builds[project][version].append(_Build(log_path, abi, wheel))
        return log_path

    def reply(self, path, accept):
        found = re.fullmatch(r"/project/([^/]+)/(json/?)?", path)
        if path in self.files or not (found and found[1] in self._builds):
            return super().reply(path, accept)
        releases = self._builds[found[1]]
        if not found[2]:
            return _html(self._table(releases))
        if not path.endswith("/"):  # the JSON is a folder's index file
            return Reply(b"", {"Location": f"{path}/"}, 301)
        files = {version: {"files": _files_json(builds)} for version, builds in releases.items()}
        return json.dumps({"package": found[1], "releases": files}).encode()

    def _table(self, releases):
        headings = "".join(f"<th><span>{os}<br/><small>{py}</small></span></th>" for os, py in self.columns.values())
        rows = "".join(
            f'<tr class="release-info"><td>\n {version}\n <span class="yanked">yanked</span></td><td>2024-01-01</td>'
            f"{''.join(self._cell(builds, abi) for abi in self.columns)}<td></td></tr>"
            '<tr class="files-info"><td colspan="7"></td></tr>'
            for version, builds in releases.items()
        )
        head = f"<thead><tr><th>Version</th><th>Released</th>{headings}<th>Files</th></tr></thead>"
        return f'<table id="releases-table">{head}<tbody>{rows}</tbody></table>'

    def _cell(self, builds, abi):
        order = list(self.columns).index
        for build in builds:
            pure = build.wheel and "-none-" in build.wheel.filename
            if build.abi == abi or (pure and order(build.abi) < order(abi)):
                return f'<td class="{"success" if build.wheel else "fail"}"><a href="{build.log_path}">&nbsp;</a></td>'
        return '<td class="pending"></td>'


def _files_json(builds):
    files = {}
    for _, abi, wheel in builds:
        if wheel:
            facts = {"filehash": wheel.sha256, "filesize": len(wheel.data), "builder_abi": abi, "file_url": wheel.url}
            files[wheel.filename.replace("armv7l", "armv6l")] = files[wheel.filename] = facts
    return files


def _html(body: str) -> Reply:
    return Reply(f"<!DOCTYPE html>\n<html><body>\n{body}</body></html>".encode(), {"Content-Type": "text/html"})


def make_zip(files: dict[str, str | bytes], executable: tuple[str, ...] = ()) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, data)
    return buffer.getvalue()


def make_tar(files: dict[str, str | bytes], executable: tuple[str, ...] = (), compress=None) -> bytes:
    """A .tar.gz whose bytes follow from its contents alone, unless `compress` says otherwise."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, text in files.items():
            data, member = text.encode() if isinstance(text, str) else text, tarfile.TarInfo(name)
            member.size, member.mtime, member.mode = len(data), 1_600_000_000, 0o755 if name in executable else 0o644
            archive.addfile(member, io.BytesIO(data))
    return compress(buffer.getvalue()) if compress else gzip.compress(buffer.getvalue(), mtime=0)


def make_wheel(name: str, version: str, files=None, *, tag="py3-none-any", executable=()) -> tuple[str, bytes]:
    """The file name and bytes of a wheel that pip will install: `server.add(*make_wheel("demo", "1.0"))`."""
    info = f"{name}-{version}.dist-info"
    members = {
        **(files or {f"{name}.py": f"VERSION = {version!r}\n"}),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    members[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*members, f"{info}/RECORD"])
    return f"{name}-{version}-{tag}.whl", make_zip(members, executable)
