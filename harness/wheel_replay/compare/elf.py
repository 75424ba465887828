"""What a compiled member says about itself: its CPU, its libraries and its compiler."""

import hashlib
import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

lazy from elftools.elf.descriptions import describe_attr_tag_arm
lazy from elftools.elf.elffile import ELFFile

from wheel_replay.compare.archive import ELF_MAGIC, Archive
from wheel_replay.compare.wording import named
from wheel_replay.errors import InputError


class ElfFacts(NamedTuple):
    member: str
    machine: str  # "ARM", "x64", "AArch64"
    cpu: Mapping[str, str]  # as readelf -A names them: {"CPU_arch": "v7", "FP_arch": "VFPv3-D16"}
    needed: tuple[str, ...]
    symbol_versions: tuple[str, ...]  # "GLIBC_2.34"
    comment: tuple[str, ...]  # "GCC: (Debian 12.2.0-14) 12.2.0"
    sections: Mapping[str, tuple[int, str]]  # name to size and sha256


def describe_extensions(wheel: Path) -> tuple[ElfFacts, ...]:
    with Archive(wheel) as archive:
        names = [name for name in archive.members if archive.read(name, len(ELF_MAGIC)) == ELF_MAGIC]
        return tuple(describe_elf(name, archive.read(name)) for name in names)


def describe_elf(member: str, data: bytes) -> ElfFacts:
    try:
        return _facts(member, ELFFile(io.BytesIO(data)), memoryview(data))
    except Exception as error:  # pyelftools lets errors of many kinds out of a damaged file
        raise InputError(f"{member} is a damaged ELF file: {error}") from error


def _facts(member: str, elf: Any, data: memoryview) -> ElfFacts:
    def stored(section: Any) -> memoryview:
        # Not section.data(): that would unpack or fill as many bytes as the header asks for.
        size = 0 if section["sh_type"] == "SHT_NOBITS" else section["sh_size"]
        return data[section["sh_offset"] : section["sh_offset"] + size]

    sections = {section.name: section for section in elf.iter_sections() if section.name}
    comment = bytes(stored(sections[".comment"])).decode(errors="replace") if ".comment" in sections else ""
    needed = (tag.needed for section in elf.iter_sections("SHT_DYNAMIC") for tag in section.iter_tags("DT_NEEDED"))
    versions = {
        version.name
        for section in elf.iter_sections("SHT_GNU_verneed")
        for _, library_versions in section.iter_versions()
        for version in library_versions
    }
    return ElfFacts(
        member,
        elf.get_machine_arch(),
        dict(_cpu_attributes(elf)),
        tuple(needed),
        tuple(sorted(versions)),
        tuple(filter(None, comment.split("\0"))),
        {name: (each["sh_size"], hashlib.sha256(stored(each)).hexdigest()) for name, each in sections.items()},
    )


def _cpu_attributes(elf: Any) -> Iterator[tuple[str, str]]:
    for section in elf.iter_sections("SHT_ARM_ATTRIBUTES"):
        for vendor in section.iter_subsections("aeabi"):
            for scope in vendor.iter_subsubsections():
                for attribute in scope.iter_attributes():
                    text = describe_attr_tag_arm(attribute.tag, attribute.value, attribute.extra)
                    name, _, value = text.partition(": ")
                    yield name.removeprefix("Tag_"), value.strip('"')


def elf_changes(old: ElfFacts, new: ElfFacts) -> list[str]:
    """A line for each fact that differs, the most telling first."""
    facts = [("machine", old.machine, new.machine)]
    attributes = sorted({*old.cpu, *new.cpu}, key=lambda name: (name != "CPU_arch", name))
    facts += [(name, old.cpu.get(name, ""), new.cpu.get(name, "")) for name in attributes]
    facts += [
        ("needed libraries", ", ".join(old.needed), ", ".join(new.needed)),
        ("symbol versions", ", ".join(old.symbol_versions), ", ".join(new.symbol_versions)),
        (".comment", "; ".join(old.comment), "; ".join(new.comment)),
    ]
    lines = [f"{what}: {a or 'none'} in the original, {b or 'none'} in the replay" for what, a, b in facts if a != b]
    changed = [name for name in {**old.sections, **new.sections} if old.sections.get(name) != new.sections.get(name)]
    if changed:
        lines.append(f"sections that differ: {named(changed, 12)}")
    return lines + [
        f"section {name}: {_size(old, name)} in the original, {_size(new, name)} in the replay"
        for name in changed
        if _size(old, name) != _size(new, name)
    ]


def _size(facts: ElfFacts, section: str) -> str:
    return f"{facts.sections[section][0]:,} bytes" if section in facts.sections else "absent"
