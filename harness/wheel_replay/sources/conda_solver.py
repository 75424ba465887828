"""A program: `conda_solver.py CHANNEL VERSION SUBDIR.json...` prints the packages that make up a Python, as JSON.

It runs apart from us because rattler's threads can abort the interpreter as it exits.
"""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import rattler

# What these alone depend on is left out with them. Old Pythons ask for libstdcxx-ng, and link nothing to it.
_NEEDLESS = re.compile(
    r"pip|setuptools|wheel|tk|ld_impl_.*|_openmp_mutex|libgomp|_libgcc_mutex|libstdcxx-ng|xz-.*tools"
)
# The system that the packages must run on: old enough that any root of ours will do.
_SYSTEM = {"__glibc": "2.17", "__linux": "4.4", "__unix": "0"}


def solve(channel: str, version: str, repodata: list[Path]) -> list[rattler.RepoDataRecord]:
    lists = [rattler.SparseRepoData(rattler.Channel(channel), path.stem, path) for path in repodata]
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(least), rattler.BuildString("0"))
        for name, least in _SYSTEM.items()
    ]
    return asyncio.run(rattler.solve_with_sparse_repodata([f"python {version}.*"], lists, virtual_packages=system))


def needed(records: list[rattler.RepoDataRecord]) -> list[rattler.RepoDataRecord]:
    unused = {record.name.normalized: record for record in records}
    kept = [unused.pop("python")]
    for record in kept:  # grows as we go
        names = [re.split(r"[\s<>=!~\[]", dependency)[0] for dependency in record.depends]
        kept.extend(unused.pop(name) for name in names if name in unused and not _NEEDLESS.fullmatch(name))
    return kept


def row(record: rattler.RepoDataRecord) -> list[object]:
    if record.sha256 is None:
        raise ValueError(f"{record.file_name} has no sha256")
    path = f"{record.subdir}/{record.file_name}"
    return [record.name.normalized, str(record.version), path, record.sha256.hex(), record.size]


if __name__ == "__main__":
    try:
        solution = solve(sys.argv[1], sys.argv[2], [Path(name) for name in sys.argv[3:]])
        print(json.dumps([row(record) for record in needed(solution)]), flush=True)
    except Exception as error:
        print(" ".join(str(error).split())[:300], file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
