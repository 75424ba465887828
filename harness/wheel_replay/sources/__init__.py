"""Where the inputs of a replay come from. `Sources` is the way in; each of its parts is made on first use."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from wheel_replay.artifacts import Artifact
from wheel_replay.progress import Progress, silent
from wheel_replay.settings import Settings
from wheel_replay.sources import fetching
from wheel_replay.sources.cache import Cache
from wheel_replay.sources.known import known_address
lazy from wheel_replay.sources.conda import Conda
lazy from wheel_replay.sources.debian import Debian
lazy from wheel_replay.sources.http import Http
lazy from wheel_replay.sources.index import Index


class Sources:
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self.settings = settings
        self.progress = progress
        self.cache = Cache(settings.cache)

    @cached_property
    def http(self) -> Http:
        # Threads that get here together must share one session, since it holds the logins.
        http: Http = vars(self).setdefault("http", Http(offline=self.settings.offline))
        return http

    @cached_property
    def index(self) -> Index:
        return Index(self)

    @cached_property
    def conda(self) -> Conda:
        return Conda(self)

    @cached_property
    def debian(self) -> Debian:
        return Debian(self)

    def known(self, name: str) -> str | None:
        """The address of a known source, with no final slash, or None if we may not ask it."""
        return known_address(self.settings, name)

    def fetch(self, artifact: Artifact, vendor: Path | None = None) -> Path:
        """The artifact's bytes, checked against its hash: from the cache, the vendor folder, or its source."""
        return fetching.fetch(self, artifact, vendor)

    def fetch_all(self, artifacts: Iterable[Artifact], vendor: Path | None = None) -> list[Path]:
        """As `fetch`, side by side. The paths are in the order of the artifacts."""
        return fetching.fetch_all(self, list(artifacts), vendor)

    def download_log(self, url: str) -> bytes:
        """A log at an address that the user gave."""
        return fetching.download_log(self, url)
