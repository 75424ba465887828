"""Unpacks an sdist as pip does, and becomes a command in its folder: enter.py SDIST FOLDER COMMAND..."""

import os
import sys
import tarfile
import tempfile
import zipfile

from . import WORK
from .programs import become


def _unpack(sdist: str, folder: str) -> None:
    if not zipfile.is_zipfile(sdist):
        with tarfile.open(sdist) as archive:
            setattr(archive, "extraction_filter", _as_ours)
            archive.extractall(folder, [_as_ours(member, folder) for member in archive])
        return
    with zipfile.ZipFile(sdist) as zipped:
        for member in zipped.infolist():
            path = zipped.extract(member, folder)
            if member.external_attr >> 16 & 0o111:
                os.chmod(path, 0o755)


def _as_ours(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = os.getuid(), os.getgid(), "", ""
    member.mode = 0o755 if member.isdir() or member.mode & 0o111 else 0o644
    return member


def main(sdist: str, folder: str, *command: str) -> None:
    top = tempfile.mkdtemp(dir=WORK)
    _unpack(sdist, top)
    children = [os.path.join(top, name) for name in os.listdir(top)]
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    os.rename(children[0] if len(children) == 1 and os.path.isdir(children[0]) else top, folder)
    os.chdir(folder)
    become(list(command))


if __name__ == "__main__":
    main(*sys.argv[1:])
