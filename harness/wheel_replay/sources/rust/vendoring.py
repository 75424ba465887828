"""Locked crates as a vendored source, which cargo builds from with no network."""

import json
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path

lazy import tomli_w

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.errors import IntegrityError
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.members import DAMAGE, tar_entries
from wheel_replay.sources.rust.lock_files import DEFAULT_REGISTRY
from wheel_replay.sources.rust.registries import CargoSettings
lazy from wheel_replay.sources import Sources

CRATES_DIR = "opt/wheel-replay/crates"
_OURS = "wheel-replay"


def vendor_layer(sources: Sources, crates: Sequence[Artifact], vendor: Path | None = None) -> Layer:
    """The crates, and a /.cargo/config.toml: cargo looks for one in every folder above the build."""
    config = _config(sorted({crate.source for crate in crates} - {DEFAULT_REGISTRY}))

    def entries() -> Iterator[Entry]:
        yield Entry(".cargo/config.toml", "file", tomli_w.dumps(config).encode())
        yield Entry(CRATES_DIR, "dir", mode=0o755)
        for crate, path in zip(crates, sources.fetch_all(crates, vendor), strict=True):
            yield from _unpacked(crate, path)

    return Layer(
        key_of("crates", 1, sorted(crate.sha256 for crate in crates), config), f"{len(crates)} crates", entries
    )


def _config(other_registries: list[str]) -> dict[str, object]:
    replaced = {DEFAULT_REGISTRY: {"replace-with": _OURS}, _OURS: {"directory": f"/{CRATES_DIR}"}}
    registries: dict[str, object] = {}
    for source in other_registries:
        index = source.removeprefix("registry+")
        replaced[source] = {"registry": index, "replace-with": _OURS}
        registries |= {name: {"index": index} for name in CargoSettings().names_of(source)}  # a manifest uses the name
    return {"net": {"offline": True}, "source": replaced, "registries": registries}


def _unpacked(crate: Artifact, path: Path) -> Iterator[Entry]:
    folder = f"{crate.name}-{crate.version}/"
    try:
        with tarfile.open(path) as tar:
            for entry in tar_entries(tar, crate.path, lambda name: name.startswith(folder)):
                if entry.kind == "file":  # `cargo package` writes no links
                    yield entry._replace(path=f"{CRATES_DIR}/{entry.path}")
    except DAMAGE as error:
        raise IntegrityError(f"{crate.path} is not a valid crate: {type(error).__name__}") from None
    checksum = json.dumps({"files": {}, "package": crate.sha256})
    yield Entry(f"{CRATES_DIR}/{folder}.cargo-checksum.json", "file", checksum.encode())
