"""Installing a conda package in memory: its files, moved to our prefix. None of its scripts runs."""

import json
import re
import shlex
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from wheel_replay.artifacts import Artifact, Entry
from wheel_replay.errors import IntegrityError
from wheel_replay.sources.members import tar_entries

_FIRST_PLACEHOLDER = "/opt/anaconda1anaconda2anaconda3"  # what a bare path in info/has_prefix stands for
_INFO = re.compile(r"info/(paths\.json|has_prefix)")
_OF_LIBRARIES = re.compile(
    r"lib/(?!lib[a-z]*(san|quadmath|itm)\.)[^/]+\.so[^/]*|lib/ossl-modules/.*|ssl/.*|share/zoneinfo/.*"
)
_NOT_OF_PYTHON = re.compile(
    r"(info|share|man|compiler_compat)/.*|.*\.(a|pyo|opt-\d\.pyc)|lib/python[\d.]+/(test|idlelib|turtledemo|\w+/tests?)/.*"
)


def installed_entries(package: Path, artifact: Artifact, prefix: str) -> Iterator[Entry]:
    def wanted(path: str) -> bool:
        if _INFO.fullmatch(path):
            return True
        return not _NOT_OF_PYTHON.fullmatch(path) if artifact.name == "python" else bool(_OF_LIBRARIES.fullmatch(path))

    files = {entry.path: entry for tar in _tars(package, artifact) for entry in tar_entries(tar, artifact.path, wanted)}
    for path, placeholder, mode in _placeholders(files):
        if path in files:
            data = relocated(files[path].data, placeholder.encode(), f"/{prefix}".encode(), binary=mode == "binary")
            files[path] = files[path]._replace(data=data)
    return (entry._replace(path=f"{prefix}/{path}") for path, entry in files.items() if not _INFO.fullmatch(path))


def relocated(data: bytes, placeholder: bytes, prefix: bytes, *, binary: bool) -> bytes:
    """In a binary, each C string keeps its length: what it loses is made up with NULs at its end."""
    if not binary:
        return data.replace(placeholder, prefix)
    if len(prefix) > len(placeholder):
        raise IntegrityError(f"A conda package has no room for the prefix {prefix.decode()}")
    strings = re.escape(placeholder) + rb"[^\0]*"
    return re.sub(strings, lambda found: found[0].replace(placeholder, prefix).ljust(len(found[0]), b"\0"), data)


def _tars(package: Path, artifact: Artifact) -> Iterator[tarfile.TarFile]:
    if artifact.path.endswith(".tar.bz2"):
        with tarfile.open(package, "r:bz2") as tar:
            yield tar
        return
    with zipfile.ZipFile(package) as archive:
        for name in archive.namelist():
            if name.endswith(".tar.zst"):
                with archive.open(name) as packed, tarfile.open(fileobj=packed, mode="r|zst") as tar:
                    yield tar


def _placeholders(files: dict[str, Entry]) -> Iterator[tuple[str, str, str]]:
    """Each file that names the folder it was built in: its path, that folder, and "text" or "binary"."""
    if "info/paths.json" in files:
        for file in json.loads(files["info/paths.json"].data)["paths"]:
            if placeholder := file.get("prefix_placeholder"):
                yield file["_path"], placeholder, file.get("file_mode", "text")
    elif "info/has_prefix" in files:
        for *how, path in filter(None, map(shlex.split, files["info/has_prefix"].data.decode().splitlines())):
            placeholder, mode = how or (_FIRST_PLACEHOLDER, "text")
            yield path, placeholder, mode
