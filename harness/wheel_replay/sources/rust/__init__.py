"""What a Rust build needs and cannot fetch for itself: its crates, and a toolchain."""

from wheel_replay.artifacts import Artifact
from wheel_replay.sources.rust.lock_files import builds_with_rust, locked_crates
from wheel_replay.sources.rust.registries import crate_url
from wheel_replay.sources.rust.toolchains import component_url, toolchain_artifacts, toolchain_layer
from wheel_replay.sources.rust.vendoring import vendor_layer
lazy from wheel_replay.sources import Sources

__all__ = [
    "builds_with_rust",
    "locked_crates",
    "toolchain_artifacts",
    "toolchain_layer",
    "urls",
    "vendor_layer",
]


def urls(sources: Sources, artifact: Artifact) -> list[str]:
    return [crate_url(sources, artifact) if artifact.kind == "crate" else component_url(sources, artifact)]
