"""Runs real pip with the temporary names of a log. They reach debug info, build ids and `__FILE__`.

By itself: python3 logged_names.py FOLDER... -- PIP-ARGUMENT...
Only the standard library is patched, so that it works around every pip.
"""

import os
import re
import runpy
import sys
import tempfile
import uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RANDOM_LETTERS = 8
SOURCE_SUFFIX = re.compile(r"/pip-[^/]+/[^/]+_([0-9a-f]{32})$")


def use_folders(folders: "list[str]") -> None:
    """Each request for a temporary folder gets the next of `folders` with its prefix."""
    unused = list(folders)
    random_folder = tempfile.mkdtemp

    def mkdtemp(*arguments: "Any", **options: "Any") -> "Any":
        for folder in unused:
            if os.path.basename(folder)[:-RANDOM_LETTERS] == options.get("prefix"):
                unused.remove(folder)
                os.makedirs(folder, 0o700)
                return folder
        return random_folder(*arguments, **options)

    setattr(tempfile, "mkdtemp", mkdtemp)
    suffix = SOURCE_SUFFIX.search(folders[-1]) if folders else None
    if suffix:
        setattr(uuid, "uuid4", lambda: uuid.UUID(suffix.group(1)))


def run_pip(folders: "list[str]", arguments: "list[str]") -> None:
    use_folders(folders)
    sys.argv = ["pip"] + arguments
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    divider = sys.argv.index("--")
    run_pip(sys.argv[1:divider], sys.argv[divider + 1 :])
