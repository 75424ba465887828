"""How this machine runs replays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

lazy from platformdirs import user_cache_path

MIB = 1024 * 1024


def _default_cache() -> Path:
    return user_cache_path("wheel-replay")


@dataclass(frozen=True, kw_only=True)
class Settings:
    cache: Path = field(default_factory=_default_cache)
    engine: Literal["auto", "sandbox", "docker"] = "auto"
    emulate: bool = False
    budget: float = 300.0  # seconds of searching after the first build misses the hash

    sources: Literal["all", "configured"] = "all"
    offline: bool = False
    allow_index: tuple[str, ...] = ()
    debian_mirror: str | None = None  # in place of the one in apt's sources
    debian_keyring: str | None = None  # a file of more keys to trust, for the archives whose address the user gave
    known_sources: Mapping[str, str] = field(default_factory=dict)  # name to address, over the built-in table

    timeout: float = 3 * 3600.0  # seconds for one build
    max_memory: int = 4096  # MiB
    max_disk: int = 4096  # MiB, for the container's /tmp
    max_processes: int = 512
    max_output: int = 200  # MiB of log
