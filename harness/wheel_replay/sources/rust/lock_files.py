"""The crates that an sdist locks. Its Cargo.lock files are read as data; cargo never sees the sdist on the host."""

import posixpath
import re
import tarfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import LimitError, UnavailableError
from wheel_replay.settings import MIB
from wheel_replay.sources.addresses import shown
from wheel_replay.sources.cache import is_sha256
from wheel_replay.sources.members import DAMAGE, check_unpacked_size

DEFAULT_REGISTRY = "crates-io"  # cargo's own name for it
MAX_LOCKS = 16 * MIB
_LOCK, _MANIFEST, _VENDORED = "Cargo.lock", "Cargo.toml", ".cargo-checksum.json"
_BUILD_FILES = ("pyproject.toml", "setup.py")
_READ = (_LOCK, *_BUILD_FILES)
_NAMES = (*_READ, _MANIFEST, _VENDORED)
_RUST_BACKENDS = rb"maturin|setuptools[-_]rust|milksnake"


def builds_with_rust(sdist: Path) -> bool:
    """A Cargo.toml alone may belong to an example, or to test data."""
    files = _cargo_files(sdist)
    own = (data for path, data in files.items() if path.removeprefix("./").partition("/")[2] in _BUILD_FILES)
    return any(path.endswith(_MANIFEST) for path in files) and any(re.search(_RUST_BACKENDS, data) for data in own)


def locked_crates(sdist: Path) -> tuple[Artifact, ...] | None:
    """The registry crates of every Cargo.lock. None if there is a Cargo.toml but no lock; () if there is no Rust."""
    files = _cargo_files(sdist)
    # A crate that the sdist has vendored may bring its own lock, which cargo ignores.
    vendored = tuple(path.removesuffix(_VENDORED) for path in files if posixpath.basename(path) == _VENDORED)
    locks = {path: data for path, data in files.items() if path.endswith(_LOCK) and not path.startswith(vendored)}
    if not locks:
        return None if any(path.endswith(_MANIFEST) for path in files) else ()
    crates = sorted({crate for path, data in locks.items() for crate in _crates(path, data)})
    if from_git := [crate for crate in crates if crate.source.startswith("git+")]:
        names = ", ".join(f"{crate.name} ({shown(crate.source)})" for crate in from_git)
        raise UnavailableError(
            f"Cargo.lock takes crates from git: {names}", "Put them in the sdist with `cargo vendor`."
        )
    return tuple(crates)


def _cargo_files(sdist: Path) -> dict[str, bytes]:
    """Cargo's files and the build's, by path. Those whose presence says all are not read."""
    files: dict[str, bytes] = {}
    room = MAX_LOCKS
    try:
        for path, data in _members(sdist):
            files[path] = data
            if (room := room - len(data) - len(path)) < 0:
                raise LimitError(f"The sdist's Cargo.lock files are past the limit of {MAX_LOCKS // MIB} MiB")
    except DAMAGE as error:
        raise UnavailableError(f"The sdist cannot be unpacked: {type(error).__name__}") from None
    return files


def _members(sdist: Path) -> Iterator[tuple[str, bytes]]:
    # A tar is tried first: a zip is known only by its end, which a tar that holds one may share.
    if tarfile.is_tarfile(sdist):
        size = 0
        with tarfile.open(sdist) as tar:
            for member in tar:
                check_unpacked_size(size := size + member.size + tarfile.BLOCKSIZE, "The sdist")
                if member.isfile() and posixpath.basename(member.name) in _NAMES and (file := tar.extractfile(member)):
                    yield member.name, file.read(MAX_LOCKS if member.name.endswith(_READ) else 0)
        return
    with zipfile.ZipFile(sdist) as archive:
        for name in archive.namelist():
            if posixpath.basename(name) in _NAMES:
                with archive.open(name) as file:
                    yield name, file.read(MAX_LOCKS if name.endswith(_READ) else 0)


def _crates(path: str, data: bytes) -> list[Artifact]:
    try:
        lock = tomllib.loads(data.decode())
        old_sums = lock.get("metadata", {})  # where the first format keeps them
        return [_crate(package, old_sums) for package in lock.get("package", []) if "source" in package]
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise UnavailableError(f"{path[:200]!r} in the sdist is not a valid Cargo.lock") from None


def _crate(package: dict[str, str], old_sums: dict[str, str]) -> Artifact:
    name, version, source = package["name"], package["version"], package["source"]
    sha256 = package.get("checksum") or old_sums.get(f"checksum {name} {version} ({source})", "")
    named_well = re.fullmatch(r"[\w-]{1,100} \d[\w.+-]{0,100} [a-z]+\+[!-~]+", f"{name} {version} {source}", re.ASCII)
    if not named_well or not (is_sha256(sha256) or source.startswith("git+")):
        raise ValueError(name)
    # Every lock knows the default registry by the git repository that once held its index.
    if re.fullmatch(r"registry\+https://github\.com/rust-lang/crates[\w.]*-index", source):
        source = DEFAULT_REGISTRY
    return Artifact("crate", source, name, version, f"{name}-{version}.crate", sha256)
