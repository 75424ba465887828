"""An image as `docker save` writes it: an OCI layout for containerd's store, with a manifest for the classic one.

`docker import` would be shorter, but some daemons give its image their own platform.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wheel_replay.artifacts import Entry
from wheel_replay.engines import tars

PLATFORM = "linux/arm/v7"
_MEDIA = "application/vnd.oci.image"


class Blob(NamedTuple):
    digest: str  # "sha256:..."
    size: int

    @classmethod
    def of(cls, file: Path) -> Blob:
        """`file` is named by its sha256, as in the cache."""
        return cls(f"sha256:{file.name}", file.stat().st_size)

    @property
    def path(self) -> str:
        return f"blobs/{self.digest.replace(':', '/')}"

    def described(self, kind: str) -> dict[str, object]:
        return {"mediaType": f"{_MEDIA}.{kind}", **self._asdict()}


def image_archive(
    name: str, layers: Sequence[Blob], labels: Mapping[str, str], files: Sequence[Path]
) -> Iterator[bytes]:
    """`files` are those of the `layers` that the daemon lacks."""
    documents: dict[str, bytes] = {}

    def add(document: object, path: str | None = None) -> Blob:
        text = json.dumps(document).encode()
        blob = Blob(f"sha256:{hashlib.sha256(text).hexdigest()}", len(text))
        documents[path or blob.path] = text
        return blob

    platform = dict(zip(("os", "architecture", "variant"), PLATFORM.split("/"), strict=True))
    rootfs = {"type": "layers", "diff_ids": [layer.digest for layer in layers]}
    config = add({**platform, "config": {"Labels": labels}, "rootfs": rootfs})
    contents = {
        "config": config.described("config.v1+json"),
        "layers": [layer.described("layer.v1.tar") for layer in layers],
    }
    manifest = add({"schemaVersion": 2, "mediaType": f"{_MEDIA}.manifest.v1+json", **contents})
    named = {**manifest.described("manifest.v1+json"), "annotations": {"io.containerd.image.name": name}}
    add({"schemaVersion": 2, "manifests": [named]}, "index.json")
    add({"imageLayoutVersion": "1.0.0"}, "oci-layout")
    add([{"Config": config.path, "RepoTags": [name], "Layers": [layer.path for layer in layers]}], "manifest.json")

    yield from (tars.member(Entry(path, "file", text)) for path, text in documents.items())
    for file in dict.fromkeys(files):
        yield from filter(None, tars.file_member(Blob.of(file).path, file))  # an empty chunk would end the request
    yield tars.END
