"""Chooses the packages that some others need, as `apt-get install --no-install-recommends` would."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping

from wheel_replay.errors import UnavailableError
from wheel_replay.sources.debian.packages import Package, PackageIndex, Relation


class Closure:
    def __init__(self, index: PackageIndex, where: str, present: Mapping[str, str], skip: Collection[str]) -> None:
        """`present` maps the packages that the root already has to their versions; `where` names the index."""
        self._index, self._where, self._skip = index, where, skip
        self._chosen: dict[str, Package] = {}
        self._real = set(present)  # and those chosen
        self._offered: dict[str, list[str | None]] = defaultdict(list)
        # A choice between alternatives waits for all that is certain, since one of those often settles it.
        self._certain: deque[tuple[str, tuple[Relation, ...]]] = deque()
        self._open: deque[tuple[str, tuple[Relation, ...]]] = deque()
        for name, version in present.items():
            package = index.get(name)
            self._offer((package.provides if package else {}) | {name: version})

    def add(self, names: Iterable[str]) -> None:
        """A real package is installed even where another provides its name."""
        for name in names:
            if not (name in self._real if name in self._index else self._is_met(Relation(name))):
                self._choose((Relation(name),), f"{self._where} has no package {name}")

    def add_dependencies(self) -> None:
        while queue := self._certain or self._open:
            needer, choices = queue.popleft()
            if not any(choice.name in self._skip or self._is_met(choice) for choice in choices):
                self._choose(choices, f"{needer} needs {' or '.join(map(str, choices))}, which {self._where} lacks")

    def packages(self) -> list[Package]:
        return [self._chosen[name] for name in sorted(self._chosen)]

    def _is_met(self, relation: Relation) -> bool:
        return any(map(relation.allows, self._offered[relation.name]))

    def _offer(self, provides: Mapping[str, str | None]) -> None:
        for name, version in provides.items():
            self._offered[name].append(version)

    def _choose(self, choices: tuple[Relation, ...], complaint: str) -> None:
        package = next((package for choice in choices for package in self._index.candidates(choice)), None)
        if package is None:
            raise UnavailableError(complaint)
        self._chosen[package.name] = package
        self._real.add(package.name)
        self._offer(package.provides)
        for needed in package.depends:
            is_certain = len(needed) == 1 and needed[0].name in self._index
            (self._certain if is_certain else self._open).append((package.name, needed))
