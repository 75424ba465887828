"""Getting an Artifact's bytes into the cache."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath
lazy from concurrent.futures import ThreadPoolExecutor
lazy from threading import Event

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import InputError, NotFoundError, UnavailableError
from wheel_replay.logs.limits import MAX_LOG_BYTES
from wheel_replay.sources.cache import file_chunks
lazy from wheel_replay.sources import Sources, rust

SIDE_BY_SIDE = 8


class DroppedError(NotFoundError):
    """The archive that listed a .deb has it no more, and no other has supplied it."""

    def __init__(self, deb: Artifact) -> None:
        super().__init__(f"No source that we may ask has {_file_name(deb)}")
        self.deb = deb


def _file_name(artifact: Artifact) -> str:
    return PurePosixPath(artifact.path).name


def fetch(
    sources: Sources, artifact: Artifact, vendor: Path | None, given_up: Callable[[], bool] = lambda: False
) -> Path:
    if artifact.kind == "index":
        artifact = sources.index.pin(artifact)
    cache = sources.cache
    if path := cache.blob(artifact.sha256):
        return path
    with cache.lock(artifact.sha256):
        at_hand = cache.blob(artifact.sha256) or _from_vendor(sources, artifact, vendor)
        return at_hand or _download(sources, artifact, given_up)


def fetch_all(sources: Sources, artifacts: Sequence[Artifact], vendor: Path | None) -> list[Path]:
    if len(artifacts) < 2:
        return [fetch(sources, artifact, vendor) for artifact in artifacts]
    pool, over = ThreadPoolExecutor(SIDE_BY_SIDE), Event()
    try:
        return list(pool.map(lambda artifact: fetch(sources, artifact, vendor, over.is_set), artifacts))
    finally:
        over.set()  # after an error or Ctrl-C, the process must not wait for the other downloads
        pool.shutdown(wait=False, cancel_futures=True)


def download_log(sources: Sources, url: str) -> bytes:
    if not url.lower().startswith(("http://", "https://")):
        raise InputError("The address of a log must start with http:// or https://")
    try:
        return sources.http.get(url, limit=MAX_LOG_BYTES)
    except NotFoundError as error:
        raise InputError(error.message, "Check the log's address.") from None


def vendored(vendor: Path | None, sha256: str) -> Path | None:
    """A vendor folder holds each file under its sha256."""
    return vendor / sha256 if vendor and (vendor / sha256).is_file() else None


def _from_vendor(sources: Sources, artifact: Artifact, vendor: Path | None) -> Path | None:
    if (path := vendored(vendor, artifact.sha256)) is None:
        return None
    return sources.cache.add_blob(file_chunks(path), artifact.sha256, f"The vendored copy of {_file_name(artifact)}")


def _download(sources: Sources, artifact: Artifact, given_up: Callable[[], bool]) -> Path:
    name = _file_name(artifact)
    faults: list[UnavailableError] = []
    try:
        for url in _urls(sources, artifact):
            sources.progress(f"Fetching {name}")
            try:
                chunks = takewhile(lambda _: not given_up(), sources.http.stream(url))
                return sources.cache.add_blob(chunks, artifact.sha256, name)
            except UnavailableError as error:
                faults.append(error)  # a later source may have it
    except UnavailableError as error:
        if not faults:
            raise
        faults.append(error)
    if artifact.kind == "deb" and faults and isinstance(faults[0], NotFoundError):
        raise DroppedError(artifact)
    unanswered = [fault for fault in faults if not isinstance(fault, NotFoundError)]
    raise unanswered[-1] if unanswered else NotFoundError(f"No source that we may ask has {name}")


def _urls(sources: Sources, artifact: Artifact) -> Iterable[str]:
    match artifact.kind:
        case "deb":
            return sources.debian.urls(artifact)
        case "index":
            return sources.index.urls(artifact)
        case "conda":
            return sources.conda.urls(artifact)
        case "crate" | "toolchain":
            return rust.urls(sources, artifact)
