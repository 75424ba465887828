"""Text to BuildSpec. Pure: no network, no subprocess."""

from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from wheel_replay.errors import InputError
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.logs.assemble import build_specs
lazy from wheel_replay.logs.decoding import decode
lazy from wheel_replay.logs.lines import read_lines
lazy from wheel_replay.logs.splitter import split_runs

__all__ = ["read_log", "read_log_file"]


def read_log(data: bytes, name: str) -> tuple[BuildSpec, ...]:
    """Every build in a log, at least one. Raises InputError for anything that is no pip log."""
    return _read(BytesIO(data), name)


def read_log_file(path: Path) -> tuple[BuildSpec, ...]:
    """Like `read_log`, without holding the file in memory."""
    try:
        with path.open("rb") as stream:
            return _read(stream, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _read(stream: BinaryIO, name: str) -> tuple[BuildSpec, ...]:
    try:
        return build_specs(split_runs(read_lines(decode(stream))), name)
    except InputError as error:
        raise InputError(f"{name}: {error.message}", error.remedy) from error
