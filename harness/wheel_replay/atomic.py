"""Writes the user's files so that a kill or a full disk leaves the old contents or the new, never a part."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device must not be renamed over
        path.write_bytes(data)
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)
