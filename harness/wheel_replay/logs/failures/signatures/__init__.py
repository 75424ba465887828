"""The table of failures. Where two rows of one rank match the same line, the earlier row wins."""

from wheel_replay.logs.failures.signature import Signature
from wheel_replay.logs.failures.signatures import (
    build_tools,
    compilers,
    files,
    libraries,
    machine,
    modules,
    own_words,
    programs,
    pythons,
    shapes,
)

_TABLES = (machine, build_tools, pythons, libraries, programs, modules, files, own_words, compilers, shapes)
SIGNATURES: tuple[Signature, ...] = tuple(row for table in _TABLES for row in table.ROWS)
BY_NAME = {row.name: row for row in SIGNATURES}
