"""Checking a file against the hashes that a log or an index states."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from wheel_replay.errors import IntegrityError
from wheel_replay.sources.cache import file_chunks


def check_hashes(path: Path, expected: Mapping[str, str], name: str, stated_by: str) -> None:
    for kind, wanted in expected.items():
        digest = hashlib.blake2b(digest_size=32) if kind == "blake2b_256" else hashlib.new(kind, usedforsecurity=False)
        for chunk in file_chunks(path):
            digest.update(chunk)
        if digest.hexdigest() != wanted.lower():
            raise IntegrityError(f"{name} has {kind} {digest.hexdigest()}, but {stated_by} says {wanted}")
