"""Compares two wheels, member by member."""

import stat
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipInfo

from wheel_replay.compare.archive import ELF_MAGIC, Archive, WheelFacts, describe_wheel
from wheel_replay.compare.contents import changed_lines, is_text, reordered_items, text_diff
from wheel_replay.compare.elf import describe_elf, elf_changes
from wheel_replay.compare.files import FileComparison, FileList, compare_files
from wheel_replay.compare.record import check_record, is_record, record_faults
from wheel_replay.compare.wording import counted, detail, named
from wheel_replay.errors import InputError
from wheel_replay.result import Difference

__all__ = ["HARMLESS_RULES", "MemberChange", "WheelComparison", "check_record", "compare_wheels", "describe_wheel"]

# The only ways in which two wheels may differ and be `equivalent`. None changes what pip installs.
HARMLESS_RULES = {
    "member-times": "The members' times differ",
    "member-order": "The members are in another order",
    "member-modes": "The members' read and write permissions differ",
    "compression": "The same contents are compressed differently",
    "zip-headers": "The zip headers name another archiver or owner, or list other folders",
    "record-order": "RECORD is sound in both, and lists the same in another order or layout",
}

# What each rule lets differ in a member's header.
_STAMPS: dict[str, Callable[[ZipInfo], object]] = {
    "member-times": lambda info: info.date_time,
    "member-modes": lambda info: info.external_attr,
    "compression": lambda info: (info.compress_type, info.compress_size),
}
_PLAIN_EXTRA_FIELDS = {0x0001, 0x000A, 0x5455, 0x5855, 0x7855, 0x7875}  # zip64 sizes, times, owners


class MemberChange(NamedTuple):
    """A member that both wheels have, with other contents."""

    name: str
    compiled: bool
    reordered: bool  # it holds the same lines or items
    lines: frozenset[int] | None  # those that differ, where both are texts with as many lines


class WheelComparison(NamedTuple):
    differences: tuple[Difference, ...]
    original: WheelFacts
    replay: WheelFacts
    files: FileComparison
    changed: tuple[MemberChange, ...]  # without RECORD, which follows from the others
    faults: tuple[Difference, ...]  # what else no rule covers: an execute bit, stray bytes, a wrong RECORD

    @property
    def identical(self) -> bool:
        return self.original.sha256 == self.replay.sha256

    @property
    def same(self) -> bool:
        """Every difference falls under a harmless rule."""
        return not any(found.decisive for found in self.differences)


def compare_wheels(original: Path, replay: Path) -> WheelComparison:
    with Archive(original) as old, Archive(replay) as new:
        old.refuse_duplicates()
        new.refuse_duplicates()
        files = compare_files(*(FileList(tuple(side.members), True, None) for side in (old, new)))
        shared = [name for name in old.members if name in new.members]
        unequal = [name for name in shared if old.digest(name) != new.digest(name)]
        changes = [_member_change(old, new, name) for name in unequal if not is_record(name)]
        records = list(_record_differences(old, new, any(map(is_record, unequal))))
        faults = (*_header_faults(old, new, shared), *(found for found in records if found.decisive))
        equal = set(shared).difference(unequal)
        harmless = list(_harmless_differences(old, new, shared, equal))
        if unequal and not (changes or faults or files.differences):
            harmless.append(_harmless("record-order", unequal))
        differences = (
            *files.differences,
            *(difference for _, difference in changes),
            *faults,
            *(found for found in records if not found.decisive),
            *harmless,
        )
        before, after = old.facts(), new.facts()
        if not differences and before.sha256 != after.sha256:  # all that is left are the deflate streams
            differences = (_harmless("compression", []),)
        return WheelComparison(differences, before, after, files, tuple(change for change, _ in changes), faults)


def _member_change(old: Archive, new: Archive, name: str) -> tuple[MemberChange, Difference]:
    before, after = old.read(name), new.read(name)
    reordered = reordered_items([before, after]) is not None
    if is_text(before) and is_text(after):
        how, lines = " in order only" if reordered else "", text_diff(before, after)
    else:
        sizes = f"{old.members[name].file_size:,} bytes in the original, {new.members[name].file_size:,} in the replay"
        lines = detail([*_binary_changes(name, before, after), sizes])
        how = f": {lines[0]}"
    change = MemberChange(
        name, old.is_compiled(name) and new.is_compiled(name), reordered, changed_lines(before, after)
    )
    return change, Difference("member", name, f"{name} differs{how}.", True, lines)


def _binary_changes(name: str, before: bytes, after: bytes) -> list[str]:
    if not (before.startswith(ELF_MAGIC) and after.startswith(ELF_MAGIC)):
        return []
    try:
        return elf_changes(describe_elf(name, before), describe_elf(name, after))
    except InputError as error:  # the member differs all the same
        return [error.message]


def _record_differences(old: Archive, new: Archive, records_differ: bool) -> Iterator[Difference]:
    before, after = record_faults(old), record_faults(new)
    if before and before == after and not records_differ:
        yield Difference(
            "record", None, f"Both wheels have the same wrong RECORD: {named(before)}.", False, detail(before)
        )
        return
    for side, faults in (("original", before), ("replay", after)):
        if faults:
            yield Difference("record", side, f"The {side}'s RECORD is wrong: {named(faults)}.", True, detail(faults))


def _effective_mode(info: ZipInfo) -> tuple[int, int, bool]:
    """What an installer or unzip makes of a mode, beyond who may read and write."""
    mode = info.external_attr >> 16
    return stat.S_IFMT(mode) or stat.S_IFREG, mode & 0o7000, bool(mode & 0o111) and stat.S_ISREG(mode)


def _unusual_extra_fields(info: ZipInfo) -> list[bytes]:
    """These can, for one, give the member another name."""
    fields, extra = [], info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind not in _PLAIN_EXTRA_FIELDS:
            fields.append(extra[: 4 + length])
        extra = extra[4 + length :]
    return fields


def _header_faults(old: Archive, new: Archive, shared: list[str]) -> Iterator[Difference]:
    for name in shared:
        before, after = old.members[name], new.members[name]
        if _effective_mode(before) != _effective_mode(after):
            modes = f"{before.external_attr >> 16:o} in the original and {after.external_attr >> 16:o} in the replay"
            yield Difference("mode", name, f"{name} has mode {modes}.", True)
        if _unusual_extra_fields(before) != _unusual_extra_fields(after):
            yield Difference("zip", name, f"{name} has other extra fields in its zip header.", True)
    stray = [side.stray_bytes() + sum(info.file_size for info in side.infos if info.is_dir()) for side in (old, new)]
    if any(stray) and old.facts().sha256 != new.facts().sha256:
        message = f"The original has {counted(stray[0], 'byte')} outside its members, the replay {stray[1]:,}."
        yield Difference("zip", None, message, True)


def _harmless_differences(old: Archive, new: Archive, shared: list[str], equal: set[str]) -> Iterator[Difference]:
    for rule, stamp in _STAMPS.items():
        pairs = ((old.members[name], new.members[name]) for name in shared if name in equal or rule != "compression")
        if names := [a.filename for a, b in pairs if stamp(a) != stamp(b) and _effective_mode(a) == _effective_mode(b)]:
            yield _harmless(rule, names)
    if shared != [name for name in new.members if name in old.members]:
        yield _harmless("member-order", [])
    if _headers(old, shared) != _headers(new, shared):
        yield _harmless("zip-headers", [])


def _headers(wheel: Archive, names: list[str]) -> object:
    infos = (wheel.members[name] for name in names)
    folders = sorted((info.filename, info.date_time, info.external_attr) for info in wheel.infos if info.is_dir())
    return folders, [(info.create_system, info.create_version, info.flag_bits, info.extra) for info in infos]


def _harmless(rule: str, names: list[str]) -> Difference:
    scope = f" ({counted(len(names), 'member')})" if len(names) > 1 else f" ({names[0]})" if names else ""
    kind = "order" if rule.endswith("-order") else "stamp"
    return Difference(kind, None, f"{HARMLESS_RULES[rule]}{scope}.", False, detail(names), rule)
