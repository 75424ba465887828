"""Which of a log's temporary folders the replay's pip is made to use."""

import re

from wheel_replay.spec import BuildSpec

# Only /tmp is writable in the container. No part may start with a dot, so none leads out of it, or to our own files.
_BELOW_TMP = re.compile(r"/tmp(/\w[\w.+-]{0,200}){1,8}", re.ASCII)


def replay_folders(spec: BuildSpec) -> tuple[str, ...]:
    """In the order that pip made them, then the source folder."""
    source = spec.source_dir
    # A console log names the source folder only, in a compiler's or a traceback's line.
    parent = [source.rpartition("/")[0]] if source and "/pip-" in source else []
    folders = dict.fromkeys((*spec.temporary_dirs, *parent, *([source] if parent and source else ())))
    return tuple(folder for folder in folders if _BELOW_TMP.fullmatch(folder))
