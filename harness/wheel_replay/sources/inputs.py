"""Every file that a replay uses passes here under its role: a lock can dictate it, and a result lists it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import NotFoundError
from wheel_replay.sources import Sources
from wheel_replay.sources.fetching import DroppedError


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

    def renewing[T](self, work: Callable[[], T]) -> T:
        """Runs `work`. If a .deb has left the mirror since we noted its list, once more with today's lists."""
        try:
            return work()
        except DroppedError as dropped:
            deb = dropped.deb
        if any(deb in locked for locked in self.lock.values()):
            raise NotFoundError(
                f"The mirror has dropped a locked package, {deb.name} {deb.version}, and no dated archive supplied it",
                "Let wheel-replay reach Debian's dated archive, or lock afresh: `wheel-replay lock --update SCENARIO`.",
            )
        self.sources.progress(f"{deb.name} {deb.version} has left the mirror: reading its lists afresh")
        for recipe in self.sources.debian.resolved.values():
            self.sources.debian.forget(recipe)
        self.used = {role: files for role, files in self.used.items() if all(file.kind != "deb" for file in files)}
        return work()
