"""Runs at the start of every Python process in the container, from a .pth file. It must stay cheap."""

import os

from . import OUTBOX
from .import_hooks import after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _note_member_times(shutil: "Any") -> None:
    """A zip keeps times to 2 s only. Which step wrote a member shows in its file's exact time, read before it goes."""
    remove = shutil.rmtree

    def rmtree(path: "Any", *arguments: "Any", **options: "Any") -> "Any":
        folder = str(path)
        if folder.endswith("/wheel") and "bdist." in folder and os.path.isdir(OUTBOX):
            import json

            files = [os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names]
            with open(OUTBOX + "/mtimes.json", "w") as notes:
                json.dump({file[len(folder) + 1 :]: os.lstat(file).st_mtime for file in files}, notes)
        return remove(path, *arguments, **options)

    vars(rmtree).update(vars(remove))
    shutil.rmtree = rmtree


def _compile_side_by_side(module: "Any") -> None:
    from . import side_by_side

    side_by_side.patch(module)


after_import("shutil", _note_member_times)

if os.uname().machine != "armv7l":
    from . import disguise

    disguise.as_armv7()

if os.environ.get("REPLAY_SIDE_BY_SIDE"):
    for name in ("distutils.ccompiler", "distutils.command.build_ext"):
        after_import(name, _compile_side_by_side)
