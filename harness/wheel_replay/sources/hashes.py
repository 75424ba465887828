"""Checking a file against the hashes that a log or an index states."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from wheel_replay.errors import IntegrityError
from wheel_replay.sources.cache import file_chunks, is_sha256


def check_hashes(path: Path, expected: Mapping[str, str], name: str, stated_by: str) -> None:
    for kind, wanted in expected.items():
        if (actual := _digest(path, kind)) != wanted.lower():
            raise IntegrityError(f"{name} has {kind} {actual}, but {stated_by} says {wanted}")


def sha256_for(expected: Mapping[str, str], vendor: Path | None) -> str | None:
    """The sha256 among these hashes, or else that of the vendored file which has them."""
    if "sha256" in expected:
        return expected["sha256"].lower()
    for path in vendor.glob("*") if vendor and expected else ():
        if is_sha256(path.name) and all(_digest(path, kind) == wanted.lower() for kind, wanted in expected.items()):
            return path.name
    return None


def _digest(path: Path, kind: str) -> str:
    digest = hashlib.blake2b(digest_size=32) if kind == "blake2b_256" else hashlib.new(kind, usedforsecurity=False)
    for chunk in file_chunks(path):
        digest.update(chunk)
    return digest.hexdigest()
