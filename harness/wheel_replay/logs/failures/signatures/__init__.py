"""The table of failures."""

from wheel_replay.logs.failures.signature import Signature

SIGNATURES = (
    Signature("header", "missing-header", r"fatal error: <path>: No such file"),
    Signature("executable", "missing-tool", r"<name> executable not found"),
    Signature("rust", "missing-tool", r"can't find Rust compiler", "rustc"),
    Signature("use-2to3", "build-tool-incompatible", r"use_2to3 is invalid", "setuptools"),
    Signature("distribution", "missing-module", r"The '<name>' distribution was not found"),
    Signature("module", "missing-module", r"No module named <q><name>"),
    Signature("no-version", "no-distribution", r"satisfies the requirement <name>"),
    Signature("permission", "permission", r"'<path>': Permission denied"),
)
