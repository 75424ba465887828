"""Stacks of layers as Docker images, which we assemble ourselves and load. A layer is sent only where it is new."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from docker import APIClient
from docker.errors import APIError, NotFound

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.engines import tars
from wheel_replay.engines.base import USED_DOCKER
from wheel_replay.engines.image_archive import PLATFORM, Blob, image_archive
from wheel_replay.errors import EngineError
from wheel_replay.sources import Sources
from wheel_replay.sources.cache import Cache, key_of

_REPOSITORY = "localhost/wheel-replay"  # every store keeps this name as it is, and no public registry has it
_CACHE_LABEL, _LAYERS_LABEL = "wheel-replay.cache", "wheel-replay.layers"
_REVISION = 1  # raise it when the same entries would make another tar
_SILENT_FOR = 86400.0  # seconds for which we believe that no registry has a base image

# A base image moves with its tag, and a replay must see its pinned packages only. These whiteouts hide the rest.
_TOP_FOLDERS = "bin boot etc home lib media mnt opt root run sbin srv usr var"
_COVER = Layer(
    key_of("cover", _TOP_FOLDERS), "the cover", lambda: (Entry(f".wh.{name}", "file") for name in _TOP_FOLDERS.split())
)


class _Part(NamedTuple):
    blob: Blob
    layer: Layer | None  # None for one of a base image, which only the daemon has


def _base_image(sources: Sources, suite: str) -> str | None:
    """The official ARMv7 image of a Debian suite, or None if we may not ask a registry."""
    address = sources.known("base-images")
    return address and f"{address.rpartition('://')[2]}/debian:{suite}-slim"


class Images:
    def __init__(self, api: APIClient, sources: Sources, suite: str | None) -> None:
        """With no `suite`, the images have no base."""
        self._api: Any = api  # its stubs leave the calls on images untyped
        self._sources, self._cache = sources, sources.cache
        self._cache.note(USED_DOCKER, True)
        self._base_name = _base_image(sources, suite) if suite else None

    def image(self, layers: Sequence[Layer]) -> str:
        """The name of the image of these layers, which is loaded unless the daemon has it."""
        stack = list({layer.key: layer for layer in reversed(layers)}.values())[::-1]
        key = key_of("image", _REVISION, str(self._cache.folder), self._base_name, [layer.key for layer in stack])
        name = f"{_REPOSITORY}:{key}"
        self._cache.note(key, name)  # `cache prune` goes by this note's age
        if not self._layers_of(name):
            with self._cache.lock(key):
                if not self._layers_of(name):
                    parts = [self._part(layer) for layer in stack]
                    self._sources.progress("Loading the image into Docker")
                    self._load(name, parts)
        return name

    def _layers_of(self, name: str) -> list[str]:
        try:
            return list(self._api.inspect_image(name)["RootFS"]["Layers"])
        except NotFound:
            return []

    @cached_property
    def _base(self) -> list[_Part]:
        if (name := self._base_name) is None:
            return []
        silent = key_of("no base image", name)
        if not (self._layers_of(name) or self._sources.settings.offline or self._cache.recall(silent, _SILENT_FOR)):
            self._sources.progress(f"Pulling {name}")
            with suppress(APIError):
                self._api.pull(name, platform=PLATFORM)
            self._cache.note(silent, not self._layers_of(name))
        parts = [_Part(Blob(digest, 0), None) for digest in self._layers_of(name)]
        return parts and [*parts, self._part(_COVER)]

    def _part(self, layer: Layer) -> _Part:
        noted = self._cache.recall(_tar_key(layer))
        return _Part(Blob(*noted) if noted else Blob.of(self._tar(layer)), layer)

    def _tar(self, layer: Layer) -> Path:
        key = _tar_key(layer)
        with self._cache.lock(key):
            if (noted := self._cache.recall(key)) and (stored := self._cache.blob(noted[0].removeprefix("sha256:"))):
                return stored
            self._sources.progress(f"preparing {layer.label}")
            stored = self._cache.add_blob(tars.tar_of(layer.entries(), self._cache), None, layer.label)
            self._cache.note(key, Blob.of(stored))
            return stored

    def _load(self, name: str, parts: list[_Part]) -> None:
        """Docker asks for no file of a layer that it has. Podman wants the whole image."""
        based = [*self._base, *parts]
        if held := max(self._held(based), len(self._base) - 1):
            with suppress(APIError, EngineError):
                return self._send(name, based, held)
        return self._send(name, parts, 0)

    def _held(self, parts: list[_Part]) -> int:
        """How many of the lowest layers the daemon has, in this order."""
        stacks = [image["Labels"][_LAYERS_LABEL] for image in self._api.images(filters={"label": _LAYERS_LABEL})]
        return sum(any(s.startswith(_label(parts[: top + 1])) for s in stacks) for top in range(len(parts)))

    def _send(self, name: str, parts: list[_Part], held: int) -> None:
        # A tar that was pruned is made again, and may then have another digest.
        files = [self._tar(part.layer) for part in parts[held:] if part.layer]
        parts = [*parts[:held], *(_Part(Blob.of(file), None) for file in files)]
        labels = {_CACHE_LABEL: _cache_label(self._cache), _LAYERS_LABEL: _label(parts)}
        for reply in self._api.load_image(image_archive(name, [part.blob for part in parts], labels, files)) or ():
            if "error" in reply:
                raise EngineError(f"Docker did not load the image: {reply['error']}")


def _tar_key(layer: Layer) -> str:
    return key_of("tar", _REVISION, layer.key)


def _label(parts: list[_Part]) -> str:
    return " ".join(part.blob.digest[-16:] for part in parts)


def _cache_label(cache: Cache) -> str:
    return key_of(str(cache.folder))


def remove_forgotten(api: APIClient, cache: Cache) -> int:
    """Removes this cache's images whose notes have been pruned or cleared, and counts them. One in use stays."""
    removed = 0
    for image in api.images(filters={"label": f"{_CACHE_LABEL}={_cache_label(cache)}"}):
        for name in image["RepoTags"] or ():
            repository, _, key = name.rpartition(":")
            if repository == _REPOSITORY and not (cache.folder / "notes" / key).exists():
                with suppress(APIError):
                    api.remove_image(name)
                    removed += 1
    return removed
