"""Installs programs from conda-forge: conda_programs.py FOLDER SPEC..."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(folder, specs):
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, cache_dir=folder.with_name("conda-cache"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
