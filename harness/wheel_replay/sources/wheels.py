"""Which wheels suit a replay, and a wheel as a layer."""

from collections.abc import Iterator, Sequence
from pathlib import Path

lazy from packaging.specifiers import InvalidSpecifier, SpecifierSet
lazy from packaging.tags import compatible_tags
lazy from packaging.utils import InvalidWheelFilename, parse_wheel_filename
lazy from packaging.version import InvalidVersion, Version

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.sources.cache import key_of
lazy from wheel_replay.sources import Sources
lazy from wheel_replay.sources.installing import installed_entries

# requires-python is judged against a late patch release: ">=3.6.2" is no reason to pass over Python 3.6.
_PATCH = 99


def fits_arm(filename: str) -> bool:
    """Whether this is a wheel that 32-bit ARM Linux with glibc can install, on some Python."""
    if not filename.endswith(".whl"):
        return False
    platforms = filename.removesuffix(".whl").rpartition("-")[2].split(".")
    return any(
        platform == "any" or (platform.startswith(("linux", "manylinux")) and platform.endswith(("armv6l", "armv7l")))
        for platform in platforms
    )


def installable_releases(wheels: Sequence[tuple[str, str | None]], python: str) -> list[int]:
    """Given file names and their requires-python, the position of the best pure wheel of each final release."""
    major, minor = Version(python).release[:2]
    tags = compatible_tags((major, minor), f"cp{major}{minor}", ["any"])
    ranks = {tag: -position for position, tag in enumerate(tags)}
    candidates = []
    for position, (filename, requires_python) in enumerate(wheels):
        try:
            _, version, build, own_tags = parse_wheel_filename(filename)
        except InvalidWheelFilename, InvalidVersion:
            continue
        fitting = [ranks[tag] for tag in own_tags if tag in ranks]
        if fitting and not version.is_prerelease and admits(requires_python, python):
            candidates.append((version, max(fitting), build, position))
    return list({version: position for version, *_, position in sorted(candidates)}.values())


def admits(requires_python: str | None, python: str) -> bool:
    """Whether `python` ("3.5" or "3.5.3") meets a requires-python. As in pip, an invalid one excludes nothing."""
    try:
        return (python if python.count(".") > 1 else f"{python}.{_PATCH}") in SpecifierSet(requires_python or "")
    except InvalidSpecifier:
        return True


def wheel_layer(
    sources: Sources, artifact: Artifact, site_dir: str, bin_dir: str | None, vendor: Path | None = None
) -> Layer:
    """The wheel, installed under `site_dir`. Its scripts go to `bin_dir`, or nowhere."""

    def entries() -> Iterator[Entry]:
        return installed_entries(sources.fetch(artifact, vendor), artifact, site_dir, bin_dir)

    key = key_of("wheel", 1, sources.index.pin(artifact).sha256, site_dir, bin_dir)
    return Layer(key, f"{artifact.name} {artifact.version}", entries)
