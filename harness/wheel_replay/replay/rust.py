"""A Rust build's toolchain and crates, which it cannot fetch for itself. What cannot be had is said beforehand."""

from collections.abc import Iterator
from functools import cached_property

from wheel_replay.artifacts import Artifact, Layer
from wheel_replay.errors import UnavailableError
from wheel_replay.planning.plan import ANY_RUST, Plan
from wheel_replay.planning.system_packages import RUST_PACKAGES
from wheel_replay.planning.versions import upstream_version
from wheel_replay.replay.root import Root
from wheel_replay.result import Deviation
from wheel_replay.sources import rust


class Rust:
    def __init__(self, root: Root, plan: Plan, sdist: Artifact) -> None:
        self._root, self._plan, self._sdist = root, plan, sdist
        self._inputs, self._sources = root.inputs, root.inputs.sources
        self._wanted = None if plan.rust == ANY_RUST else plan.rust

    @cached_property
    def _toolchain(self) -> tuple[Artifact, ...]:
        """rustup's, as on piwheels; else Debian's."""
        return self._inputs.choose(
            f"rust {self._plan.rust} {self._plan.root}",
            lambda: (
                rust.toolchain_artifacts(self._sources, self._wanted, self._plan.index_date)
                or self._root.added_debs(RUST_PACKAGES)
            ),
        )

    @property
    def version(self) -> str:
        return upstream_version(next(each.version for each in self._toolchain if each.name == "rustc"))

    def deviations(self) -> Iterator[Deviation]:
        if self._wanted and not f"{self.version}.".startswith(f"{self._wanted}."):
            yield Deviation(
                "rust", f"Rust {self._wanted} could not be had, so Debian's {self.version} served.", "compiled"
            )
        elif self._wanted is None and self._toolchain[0].kind == "deb":
            # Another machine may well have had the distribution's; piwheels' builders have rustup's.
            message = f"No server of Rust toolchains could be asked, so Debian's Rust {self.version} served."
            yield Deviation("rust", message, "compiled" if self._plan.piwheels else "nothing")
        if self._plan.piwheels and self._crates:
            message = "The crates lay in another folder than on the builders, and its name goes into compiled code."
            yield Deviation("path", message, "compiled")

    def layers(self) -> Iterator[Layer]:
        yield rust.vendor_layer(self._sources, self._crates, self._inputs.vendor)
        for deviation in self.deviations():
            self._sources.progress(deviation.message)
        if self._toolchain[0].kind == "deb":
            yield self._root.layer("Rust", self._toolchain)
        else:
            yield rust.toolchain_layer(self._sources, self._toolchain, self._inputs.vendor)

    @property
    def _crates(self) -> tuple[Artifact, ...]:
        return self._inputs.choose("crates", self._locked_crates)

    def _locked_crates(self) -> tuple[Artifact, ...]:
        crates = rust.locked_crates(self._inputs.fetch(self._sdist))
        if crates is None:
            raise UnavailableError(
                f"{self._sdist.path} has Rust code but no Cargo.lock, so its crates are not known",
                "Put Cargo.lock in the sdist.",
            )
        return crates
