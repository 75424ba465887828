"""Installing a wheel by unpacking it. Nothing of it runs."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from wheel_replay.artifacts import Artifact, Entry
from wheel_replay.errors import IntegrityError
from wheel_replay.sources.members import DAMAGE, check_unpacked_size, member_path

MTIME = 1_577_836_800  # 2020-01-01: a build may copy these files into a zip, which cannot hold a time before 1980
_SHEBANG = b"#!/usr/bin/python3"
_SCRIPT = """
import sys
from {module} import {first}
if __name__ == "__main__":
    sys.exit({function}())
"""
_SCRIPT_SECTIONS = ("[console_scripts]", "[gui_scripts]")
_ENTRY_POINT = re.compile(
    r"(?P<name>[^#;=\s]+)\s*=\s*(?P<module>[\w.]+)\s*:\s*(?P<function>(?P<first>\w+)[\w.]*)\s*(\[.*\])?"
)


def installed_entries(wheel: Path, artifact: Artifact, site_dir: str, bin_dir: str | None) -> Iterator[Entry]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            check_unpacked_size(sum(member.file_size for member in members), artifact.path)
            folders = _data_folders(artifact.name, site_dir, bin_dir)
            for member in members:
                path = member_path(member.filename, artifact.path)
                mode = 0o755 if member.external_attr >> 16 & 0o111 else 0o644
                yield from _installed(Entry(path, "file", archive.read(member), mode, MTIME), folders, artifact.path)
    except DAMAGE as error:
        raise IntegrityError(f"{artifact.path} is not a valid wheel: {type(error).__name__}") from None


def _data_folders(name: str, site_dir: str, bin_dir: str | None) -> dict[str, str]:
    """Where each folder of NAME.data goes. The prefix is what stands before lib/ in `site_dir`."""
    prefix, python = site_dir, ""
    if found := re.fullmatch(r"(.*?)/?\blib/(python[\d.]*)/[^/]+", site_dir):
        prefix, python = found.groups()
    folders = {"purelib": site_dir, "platlib": site_dir, "data": prefix}
    folders["headers"] = posixpath.join(prefix, "include", python, name)
    return folders if bin_dir is None else folders | {"scripts": bin_dir}


def _installed(member: Entry, folders: dict[str, str], wheel: str) -> Iterator[Entry]:
    top, _, rest = member.path.partition("/")
    scheme, _, path = rest.partition("/")
    if not (top.endswith(".data") and path):
        scheme, path = "purelib", member.path
    if scheme == "scripts":
        member = member._replace(data=re.sub(rb"\A#!pythonw?\b", _SHEBANG, member.data), mode=0o755)
    if scheme in folders:
        yield member._replace(path=posixpath.join(folders[scheme], path))
    if top.endswith(".dist-info") and rest == "WHEEL":
        yield Entry(f"{folders['purelib']}/{top}/INSTALLER", "file", b"pip\n", mtime=MTIME)
    if top.endswith(".dist-info") and rest == "entry_points.txt" and "scripts" in folders:
        for name, text in _scripts(member.data.decode()):
            yield Entry(f"{folders['scripts']}/{member_path(name, wheel)}", "file", text, 0o755, MTIME)


def _scripts(entry_points: str) -> Iterator[tuple[str, bytes]]:
    section = ""
    for line in map(str.strip, entry_points.splitlines()):
        if line.startswith("["):
            section = line
        elif section in _SCRIPT_SECTIONS and (found := _ENTRY_POINT.fullmatch(line)):
            yield found["name"], _SHEBANG + _SCRIPT.format_map(found.groupdict()).encode()
