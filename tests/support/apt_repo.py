"""Signed package archives on loopback: a Debian mirror, Raspbian, the archives of old releases, and a dated archive.

with apt_server(tmp_path) as server:
    server.publish(MIRROR, "bookworm", [make_deb("hello", files={"usr/bin/hello": b"..."})])
    sources = Sources(server.settings(tmp_path / "cache"))
"""

import gzip
import hashlib
import io
import json
import lzma
import re
import tarfile
import threading
from compression import zstd
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from debian.debfile import DebFile
from pysequoia import SignatureMode, Tsk, sign

from wheel_replay.settings import Settings
from wheel_replay.sources import Sources

MIRROR, OLD_DEBIAN, RASPBIAN, OLD_RASPBIAN = "debian", "old/debian", "raspbian", "old/raspbian"
MTIME = 1_600_000_000
_DATED = "archive/debian"
_COMPRESSORS = {
    ".xz": lambda data: lzma.compress(data, preset=0),
    ".gz": lambda data: gzip.compress(data, mtime=0),
    ".zst": zstd.compress,
    "": bytes,
}


class Deb(NamedTuple):
    control: dict[str, str]
    data: bytes
    paths: tuple[str, ...] = ()  # for the Contents index

    @property
    def pool_path(self):
        name, version = self.control["Package"], self.control["Version"].rpartition(":")[2]
        return f"pool/main/{name[0]}/{name}/{name}_{version}_{self.control['Architecture']}.deb"


def make_deb(name, version="1.0-1", *, files=(), links=(), hard_links=(), folders=(), compression=".xz", **fields):
    """`files` maps paths to bytes, the two kinds of link map paths to targets, and `pre_depends=` is Pre-Depends."""
    control = {"Package": name, "Version": version, "Architecture": "armhf"}
    control |= {field.replace("_", "-").title(): value for field, value in fields.items()}
    files, links, hard_links = dict(files), dict(links), dict(hard_links)
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": _COMPRESSORS[".gz"](_tar({"control": _paragraph(control)})),
        f"data.tar{compression}": _COMPRESSORS[compression](_tar(files, links, hard_links, folders)),
    }
    archive = b"!<arch>\n" + b"".join(
        f"{member:16}{MTIME:<12}{0:<6}{0:<6}{100644:<8}{len(data):<10}`\n".encode() + data + b"\n" * (len(data) % 2)
        for member, data in members.items()
    )
    return Deb(control, archive, (*files, *links, *hard_links))


def read_deb(path):
    """A real package, such as `sources.fetch(artifact)` gives, to be published again."""
    with DebFile(str(path)) as deb:
        return Deb(dict(deb.debcontrol()), path.read_bytes())


def dated(day):
    """The top folder of the dated archive's state of that day, for `publish`."""
    return f"{_DATED}/{day:%Y%m%d}T000000Z"


def clear_sign(key, text):
    return sign(key.signer(), text, mode=SignatureMode.CLEAR)


def _paragraph(fields):
    return "".join(f"{name}: {value}\n" for name, value in fields.items()).encode()


def _tar(files, links=(), hard_links=(), folders=()):
    members = [
        *((path, tarfile.DIRTYPE, "", b"") for path in folders),
        *((path, tarfile.REGTYPE, "", data) for path, data in files.items()),
        *((path, tarfile.SYMTYPE, target, b"") for path, target in dict(links).items()),
        *((path, tarfile.LNKTYPE, f"./{target}", b"") for path, target in dict(hard_links).items()),
    ]
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for path, kind, target, data in members:
            info = tarfile.TarInfo(f"./{path}")
            info.type, info.linkname, info.size, info.mtime = kind, target, len(data), MTIME
            info.mode = 0o755 if "bin/" in path else 0o644
            tar.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def _indexes(debs, arch, top_contents):
    packages = b"\n".join(
        _paragraph(deb.control | {"Filename": deb.pool_path, "Size": len(deb.data), "SHA256": _sha256(deb.data)})
        for deb in debs
        if deb.control["Architecture"] in (arch, "all")
    )
    indexes = {f"main/binary-{arch}/Packages{ending}": _COMPRESSORS[ending](packages) for ending in (".xz", ".gz")}
    for kind in (arch, "all"):
        owners = {}
        for deb in (deb for deb in debs if deb.control["Architecture"] == kind):
            for path in deb.paths:
                owners.setdefault(path, []).append(f"devel/{deb.control['Package']}")
        if owners:
            lines = "".join(f"{path:55} {','.join(names)}\n" for path, names in sorted(owners.items()))
            indexes[f"{'' if top_contents else 'main/'}Contents-{kind}.gz"] = _COMPRESSORS[".gz"](lines.encode())
    return indexes


def _sha256(data):
    return hashlib.sha256(data).hexdigest()


class AptServer:
    def __init__(self, address, folder):
        self.address = address
        self.files = {}  # path to bytes, or to the status to answer with
        self.requests = []
        self.key = Tsk.generate("Local archive <archive@debian.example>")
        self.keyring = folder / "archive-key.asc"
        self.keyring.write_text(str(self.key.extract_certificate()))
        self._dated_debs = []

    def settings(self, cache, **changes):
        """Settings that trust this server's key, and point the mirror and every known package archive at it."""
        tops = {
            "debian-archive": OLD_DEBIAN,
            "debian-snapshot": _DATED,
            "raspbian": RASPBIAN,
            "raspbian-legacy": OLD_RASPBIAN,
        }
        pointed = {
            "debian_mirror": f"{self.address}/{MIRROR}",
            "debian_keyring": str(self.keyring),
            "known_sources": {name: f"{self.address}/{top}" for name, top in tops.items()},
        }
        return Settings(cache=cache, sources="configured", **pointed | changes)

    def debian(self, **changes):
        """A new client, as a new process would have it, on the one cache that goes with this server."""
        return Sources(self.settings(self.keyring.with_name("cache"), **changes)).debian

    def publish(self, top, suite, debs, *, key=None, codename=None, detached=False, by_hash=False, arches=("armhf",)):
        """Replaces all that is below `top`. With `detached`, there is a Release.gpg and no InRelease."""
        files = {deb.pool_path: deb.data for deb in debs}
        listing = ""
        for arch in arches:
            for path, data in _indexes(debs, arch, top_contents=top in (RASPBIAN, OLD_RASPBIAN)).items():
                listing += f"\n {_sha256(data)} {len(data)} {path}"
                place = re.sub(r"[^/]+$", f"by-hash/SHA256/{_sha256(data)}", path) if by_hash else path
                files[f"dists/{suite}/{place}"] = data
        fields = {"Suite": "stable", "Codename": codename or suite, "Architectures": " ".join(arches)}
        fields |= {"Components": "main", "Acquire-By-Hash": "yes" if by_hash else "no", "SHA256": listing}
        files[f"dists/{suite}/Release"] = release = _paragraph(fields).replace(b": \n", b":\n")
        if detached:
            signature = sign((key or self.key).signer(), release, mode=SignatureMode.DETACHED)
            files[f"dists/{suite}/Release.gpg"] = signature
        else:
            files[f"dists/{suite}/InRelease"] = clear_sign(key or self.key, release)
        self.files = {path: data for path, data in self.files.items() if not path.startswith(f"{top}/")}
        self.files |= {f"{top}/{path}": data for path, data in files.items()}
        if top.startswith(_DATED):
            self._dated_debs += debs

    def drop(self, top, name):
        """Takes a package's file off an archive, whose index still lists it."""
        (path,) = (path for path in self.files if path.startswith(f"{top}/pool/") and f"/{name}/" in path)
        del self.files[path]

    def answer(self, path):
        if match := re.fullmatch(rf"{_DATED}/(\d{{8}}T\d{{6}}Z)/(.+)", path):
            states = {known.split("/")[2] for known in self.files if known.startswith(_DATED)}
            state = max((state for state in states if state <= match[1]), default=None)
            return self.files.get(f"{_DATED}/{state}/{match[2]}", 404)
        if match := re.fullmatch(r"mr/binary/([^/]+)/([^/]+)/binfiles", path):
            found = [
                {"architecture": deb.control["Architecture"], "hash": hashlib.sha1(deb.data).hexdigest()}
                for deb in self._dated_debs
                if (deb.control["Package"], deb.control["Version"]) == match.groups()
            ]
            return json.dumps({"binary": match[1], "result": found}).encode() if found else self.files.get(path, 404)
        if path.startswith("file/"):
            return next((deb.data for deb in self._dated_debs if hashlib.sha1(deb.data).hexdigest() == path[5:]), 404)
        return self.files.get(path, 404)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.archive.requests.append(self.path)
        answer = self.server.archive.answer(unquote(urlsplit(self.path).path).lstrip("/"))
        status, body = (answer, b"") if isinstance(answer, int) else (200, answer)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def apt_server(folder):
    """It also answers as a proxy, for any host, from the same files."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.archive = AptServer(f"http://127.0.0.1:{server.server_port}", folder)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.archive
        finally:
            server.shutdown()
