"""The Debian side of a container: its packages as layers, by role."""

from collections.abc import Callable, Sequence
from functools import cached_property

from wheel_replay.artifacts import Artifact, Layer
from wheel_replay.planning.plan import FULL_ROOT, Plan
from wheel_replay.planning.roots import recipe_named
from wheel_replay.replay.furnishings import system_layer
from wheel_replay.sources.inputs import Inputs


class Root:
    def __init__(self, inputs: Inputs, plan: Plan) -> None:
        self.inputs = inputs
        self.recipe = recipe_named(plan.root)
        self._date = plan.debian_date

    def debs(
        self,
        role: str,
        packages: Sequence[str],
        *,
        present: Sequence[Artifact] = (),
        arch: str = "armhf",
        dependencies: bool = True,
    ) -> tuple[Artifact, ...]:
        # Raspbian is built for ARM alone; programs for the host come from Debian of the same suite.
        recipe = self.recipe if arch == "armhf" else recipe_named(self.recipe.suite)
        return self.inputs.choose(
            " ".join(filter(None, [recipe.name, str(self._date or ""), arch, role])),
            lambda: self.inputs.sources.debian.resolve(
                recipe, packages, arch=arch, present=present, dependencies=dependencies, date=self._date
            ),
        )

    def layer(
        self, label: str, debs: Sequence[Artifact], keep: Callable[[str], bool] | None = None, variant: str = ""
    ) -> Layer:
        label = f"{label} ({self.recipe.name})"
        return self.inputs.sources.debian.layer(label, debs, vendor=self.inputs.vendor, keep=keep, variant=variant)

    @cached_property
    def base_debs(self) -> tuple[Artifact, ...]:
        return self.debs("base", self.recipe.groups["base"])

    @cached_property
    def toolchain_debs(self) -> tuple[Artifact, ...]:
        return self.debs("toolchain", self.recipe.groups["toolchain"], present=self.base_debs)

    def added_debs(self, packages: Sequence[str]) -> tuple[Artifact, ...]:
        names = [name for each in packages for name in (self.recipe.groups["full"] if each == FULL_ROOT else [each])]
        return self.debs(f"added {' '.join(sorted(packages))}", names, present=self.base_debs + self.toolchain_debs)

    def base(self) -> tuple[Layer, ...]:
        return self.layer("the ARM root", self.base_debs), system_layer()

    def toolchain(self) -> Layer:
        return self.layer("the ARM compiler", self.toolchain_debs)

    def compiler_version(self) -> str | None:
        return next((deb.version for deb in self.toolchain_debs if deb.name == f"gcc-{self.recipe.gcc}"), None)
