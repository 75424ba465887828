"""The known sources: asked only for what the user's configured sources do not have."""

from wheel_replay.settings import Settings

KNOWN_SOURCES: dict[str, str | None] = {
    "piwheels": "https://www.piwheels.org",
    "raspbian": "http://archive.raspbian.org/raspbian",
    "raspbian-legacy": "http://legacy.raspbian.org/raspbian",
    "debian-snapshot": "https://snapshot.debian.org/archive/debian",
    "debian-archive": "http://archive.debian.org/debian",
    "base-images": "arm32v7",  # the official ARMv7 images, on the Docker daemon's own default registry
    "rust": None,  # a rustup dist server, if the user names one
}


def known_address(settings: Settings, name: str) -> str | None:
    """The user's own address counts even under `sources = "configured"`; an empty one turns the source off."""
    default = KNOWN_SOURCES[name] if settings.sources == "all" else None
    address = settings.known_sources.get(name, default)
    return address.rstrip("/") if address else None
