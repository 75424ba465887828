"""A Packages index. It has 60,000 paragraphs and a root needs 100, so each is parsed only when it is asked for."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from debian.deb822 import Deb822, PkgRelation
from debian.debian_support import Version, version_compare

_PRIORITIES = {"required": 0, "important": 1, "standard": 2, "optional": 3}
_SIGNS_ALLOWED = {"<<": (-1,), "<=": (-1, 0), "<": (-1, 0), "=": (0,), ">=": (0, 1), ">": (0, 1), ">>": (1,)}


class Relation(NamedTuple):
    name: str
    bound: tuple[str, str] | None = None  # (">=", "2.36")

    def allows(self, version: str | None) -> bool:
        """A virtual package that is provided without a version meets only a relation without one."""
        if self.bound is None or version is None:
            return self.bound is None
        order = version_compare(version, self.bound[1])
        return (order > 0) - (order < 0) in _SIGNS_ALLOWED[self.bound[0]]

    def __str__(self) -> str:
        return f"{self.name} ({' '.join(self.bound)})" if self.bound else self.name


class Package(NamedTuple):
    name: str
    version: str
    path: str
    sha256: str
    size: int
    priority: int  # the lower, the more basic
    depends: list[tuple[Relation, ...]]  # each is met by any one of its alternatives
    provides: dict[str, str | None]  # every name that it answers to, its own too, with the version


class PackageIndex:
    def __init__(self, text: bytes) -> None:
        self._text = b"\n" + text + b"\n\n"
        self._starts: dict[bytes, list[int]] = defaultdict(list)
        for match in re.finditer(rb"\nPackage: (\S+)", self._text):
            self._starts[match[1]].append(match.start())

    def __contains__(self, name: str) -> bool:
        return name.encode() in self._starts

    def get(self, name: str) -> Package | None:
        """The newest version of a real package."""
        versions = map(self._parse, self._starts.get(name.encode(), ()))
        return max(versions, key=lambda package: Version(package.version), default=None)

    def candidates(self, relation: Relation) -> list[Package]:
        """What would meet a relation: the real package, or else its providers, the most basic first."""
        if (real := self.get(relation.name)) and relation.allows(real.version):
            return [real]
        providers = map(self._parse, self._providers.get(relation.name.encode(), ()))
        fitting = [package for package in providers if relation.allows(package.provides[relation.name])]
        return sorted(fitting, key=lambda package: package.priority)

    @cached_property
    def _providers(self) -> dict[bytes, list[int]]:
        providers = defaultdict(list)
        for match in re.finditer(rb"\nProvides: (.+)", self._text):
            for relation in match[1].split(b","):
                providers[relation.split()[0]].append(match.start())
        return providers

    def _parse(self, position: int) -> Package:
        start = self._text.rfind(b"\n\n", 0, position + 1) + 1
        fields = Deb822(self._text[start : self._text.find(b"\n\n", position + 1)])
        provided = {name: bound and bound[1] for ((name, bound),) in _relations(fields.get("Provides"))}
        return Package(
            name=fields["Package"],
            version=fields["Version"],
            path=fields["Filename"],
            sha256=fields["SHA256"],
            size=int(fields["Size"]),
            priority=_PRIORITIES.get(fields.get("Priority", ""), len(_PRIORITIES)),
            depends=_relations(fields.get("Pre-Depends")) + _relations(fields.get("Depends")),
            provides=provided | {fields["Package"]: fields["Version"]},
        )


def _relations(field: str | None) -> list[tuple[Relation, ...]]:
    groups = PkgRelation.parse_relations(field) if field else []
    return [tuple(Relation(choice["name"], choice["version"]) for choice in group) for group in groups]
