"""Every file that a replay uses passes here under its role: a lock can dictate it, and a result lists it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from wheel_replay.artifacts import Artifact
from wheel_replay.sources import Sources


class Inputs:
    def __init__(
        self, sources: Sources, lock: Mapping[str, tuple[Artifact, ...]] | None = None, vendor: Path | None = None
    ) -> None:
        self.sources = sources
        self.lock = lock or {}
        self.vendor = vendor
        self.used: dict[str, tuple[Artifact, ...]] = {}

    def choose(self, role: str, resolve: Callable[[], Iterable[Artifact]]) -> tuple[Artifact, ...]:
        """Roles are stored in users' locks, so their wording stays. A role names all that its choice depends on."""
        if role not in self.used:
            self.used[role] = self.lock[role] if role in self.lock else tuple(resolve())
        return self.used[role]

    def fetch(self, artifact: Artifact) -> Path:
        return self.sources.fetch(artifact, self.vendor)
