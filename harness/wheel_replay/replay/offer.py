"""What the index inside the container offers: the logged files, and otherwise what existed on the plan's date."""

from collections.abc import Iterator
from functools import cached_property

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import UnavailableError
from wheel_replay.planning import piwheels
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.wheels import newest_wheel
from wheel_replay.result import Deviation
from wheel_replay.settings import MIB
from wheel_replay.sources.index import IndexFile
from wheel_replay.sources.inputs import Inputs
from wheel_replay.sources.wheels import fits_arm
from wheel_replay.spec import BuildRequirement

LONG_BUILD = 2 * MIB  # of sdist: numpy, scipy and Cython are above it; cffi, PyYAML and MarkupSafe below


def _undated(artifact: Artifact) -> IndexFile:
    return IndexFile(artifact, None, None, False, "", artifact.path.endswith(".whl"))


class Offer:
    def __init__(self, inputs: Inputs, plan: Plan, project: str, sdist: Artifact | None) -> None:
        """`project` is the canonical name of the package under build."""
        self._inputs, self._plan, self._project, self._sdist = inputs, plan, project, sdist

    @cached_property
    def logged(self) -> dict[BuildRequirement, Artifact]:
        """The file for each logged build requirement. Raises before the build if one cannot be had."""
        return {each: self._choose(each) for each in self._plan.requirements}

    def deviations(self) -> Iterator[Deviation]:
        for each, file in self.logged.items():
            if each.filename not in (None, file.path) or (piwheels.serves(each.url) and file.source != "piwheels"):
                message = f"The index's own {file.path} served for {each.name} {each.version}, not the logged file."
                yield Deviation(
                    "substituted-file", message, "nothing" if file.path.endswith("-any.whl") else "compiled"
                )

    def files(self, project: str) -> list[IndexFile]:
        plan = self._plan
        if project == self._project and self._sdist:
            return [_undated(self._sdist)]
        if logged := [file for each, file in self.logged.items() if each.name == project]:
            return list(map(_undated, logged))
        if locked := self._inputs.lock.get(self._role(project)):
            return list(map(_undated, locked))
        wanted = plan.tools.get(project) if project in plan.held or project not in plan.system_tools else None
        files = self._inputs.sources.index.files(
            project, before=None if wanted else plan.index_date, piwheels=plan.piwheels
        )
        return [file for file in files if self._suits(file) and wanted in (None, file.artifact.version)]

    def take(self, file: IndexFile) -> bytes:
        artifact = self._inputs.sources.index.pin(file.artifact)
        if artifact != self._sdist and artifact not in self.logged.values():
            if not file.is_wheel and self._takes_long_to_compile(artifact):
                raise _no_arm_wheel(artifact.name, f"{artifact.name} {artifact.version}, which takes long to compile,")
            role = self._role(artifact.name)
            self._inputs.used[role] = tuple(dict.fromkeys((*self._inputs.used.get(role, ()), artifact)))
        return self._inputs.fetch(artifact).read_bytes()

    def _takes_long_to_compile(self, sdist: Artifact) -> bool:
        """A big sdist whose wheels are all for other machines. A log that shows it being built does ask for that."""
        if sdist.name == self._plan.failed_dependency or self._role(sdist.name) in self._inputs.lock:
            return False
        files = self._inputs.sources.index.files(sdist.name, before=self._plan.index_date)
        wheels = [file.artifact.path for file in files if file.is_wheel and file.artifact.version == sdist.version]
        compiled = bool(wheels) and not any(wheel.endswith("-any.whl") for wheel in wheels)
        return compiled and (sdist.size or self._inputs.fetch(sdist).stat().st_size) > LONG_BUILD

    def _role(self, project: str) -> str:
        return " ".join(filter(None, ["index", project, self._plan.tools.get(project)]))

    def _suits(self, file: IndexFile) -> bool:
        if not file.is_wheel:
            return True
        if file.artifact.name == self._plan.failed_dependency and file.artifact.name not in self._plan.held:
            return False  # the original found no wheel of it
        # A build that could download the published wheel could pass it off as its own.
        published = file.artifact.name == self._project and file.artifact.version == self._plan.version
        return fits_arm(file.artifact.path) and not published

    def _choose(self, logged: BuildRequirement) -> Artifact:
        role = f"requirement {logged.name} {logged.version} python {self._plan.python}"
        return self._inputs.choose(role, lambda: [self._find(logged)])[0]

    def _find(self, logged: BuildRequirement) -> Artifact:
        sources, name = self._inputs.sources, logged.name
        file = None
        if logged.filename and (fits_arm(logged.filename) or not logged.filename.endswith(".whl")):
            file = sources.index.find(name, logged.filename, piwheels=piwheels.serves(logged.url))
        file = file or newest_wheel(sources, self._plan, f"{name}=={logged.version}")
        if file:
            return sources.index.pin(file.artifact)
        # To build a pure package takes seconds; numpy would take hours.
        if logged.filename is None or logged.filename.endswith("-any.whl"):
            return sources.index.fetch_sdist(name, logged.version, None)[0]
        raise _no_arm_wheel(name, logged.filename)


def _no_arm_wheel(name: str, wanted: str) -> UnavailableError:
    return UnavailableError(
        f"The build requirement {wanted} has no ARM wheel on any index that we could ask",
        "Let wheel-replay reach piwheels, name an index that has one with --allow-index URL "
        f"(`wheel-replay build {name}==VERSION` makes one), or take another release with --with '{name}==VERSION'.",
    )
