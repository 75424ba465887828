"""A Python module is not there. `subjects` tells the standard ones from the rest."""

from wheel_replay.logs.failures.signature import Rank, Signature

ROWS = (
    Signature("bdist-wheel", "missing-module", r"invalid command 'bdist_wheel'", "wheel"),
    Signature(
        "no-setuptools", "missing-module", r"^ERROR: Can not execute `setup.py` since", "setuptools", Rank.SYMPTOM
    ),
    Signature("module", "missing-module", r"(?:Error|Exception): No module named <q>([\w.]+)"),
    Signature("run-module", "missing-module", r"python[\d.]*(?:\.exe)?: No module named ([\w.]+)", rank=Rank.HINT),
    Signature(
        "distribution",
        "missing-module",
        r"The '<name><any>' distribution was not found|No package metadata was found for <name>",
    ),
    Signature("backend", "missing-module", r"BackendUnavailable: Cannot import '([\w.]+)", rank=Rank.SYMPTOM),
    Signature("egg-info", "missing-module", r"invalid command 'egg_info'", "setuptools"),
    Signature("cython", "missing-module", r"unknown file type '\.pyx?'|name 'cythonize' is not defined", "Cython"),
)
