"""Reading the members of an archive that a stranger made."""

import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator

from wheel_replay.artifacts import Entry
from wheel_replay.errors import IntegrityError, LimitError
from wheel_replay.settings import MIB

MAX_UNPACKED = 2048 * MIB
# What reading a damaged archive can raise. RuntimeError is zipfile's for an encrypted member or an unknown method.
DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def member_path(name: str, archive: str) -> str:
    """The member's relative, normalised path."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or name.startswith("/") or ".." in parts or "\\" in name or "\0" in name:
        raise IntegrityError(f"{archive} has a member that would land outside its folder: {name[:200]!r}")
    return "/".join(parts)


def check_unpacked_size(size: int, archive: str) -> None:
    if size > MAX_UNPACKED:
        raise LimitError(f"{archive} unpacks to more than the limit of {MAX_UNPACKED // MIB} MiB")


def tar_entries(tar: tarfile.TarFile, archive: str, wanted: Callable[[str], bool]) -> Iterator[Entry]:
    """The wanted files and links, in one pass. A hard link becomes a symbolic one."""
    size = 0
    for member in tar:
        check_unpacked_size(size := size + member.size, archive)
        if member.isdir() or not wanted(path := member_path(member.name, archive)):
            continue
        if member.issym():
            yield Entry(path, "symlink", member.linkname.encode())
        elif member.islnk():
            target = posixpath.relpath(f"/{member_path(member.linkname, archive)}", f"/{posixpath.dirname(path)}")
            yield Entry(path, "symlink", target.encode())
        elif file := tar.extractfile(member):
            yield Entry(path, "file", file.read(), 0o755 if member.mode & 0o111 else 0o644, int(member.mtime))
