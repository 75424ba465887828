"""Finds the members that vary between our own builds, and the likely cause."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from wheel_replay.compare.archive import Archive
from wheel_replay.compare.contents import changed_lines, is_text, reordered_items, text_diff
from wheel_replay.compare.orders import count_orders
from wheel_replay.compare.record import is_record
from wheel_replay.compare.wheels import MemberChange
from wheel_replay.compare.wording import named
from wheel_replay.result import Difference

NOTHING = "nothing"
HASH_SEED = "hash seed"

BEYOND_SEARCH = 1_000_000  # variants: days of builds, even at several a second
MIN_SAMPLES = 3  # two builds cannot tell two variants from countless ones
MIN_RANDOM_BYTES = 6  # as decimal digits, the poorest case, they make BEYOND_SEARCH variants
SIZE_SLACK = 16  # bytes by which a few new hashes in RECORD can deflate better or worse

SET_ORDER, DATE, PATH, RANDOMNESS = "set order", "a date", "a path", "randomness"
_CAUSE_OF_CONDITION = {NOTHING: RANDOMNESS, HASH_SEED: SET_ORDER, "clock": DATE, "time zone": DATE, "path": PATH}
ADVICE = {
    SET_ORDER: "Sort what passes through a set (or a dict, before Python 3.6) in the build: sorted(set(...)).",
    DATE: "Leave the date out, or take it from SOURCE_DATE_EPOCH and write it in UTC.",
    PATH: "Write relative paths; for compiled code, pass -ffile-prefix-map=$PWD=. to the compiler.",
    RANDOMNESS: "Derive the value from the sources, or give its generator a fixed seed.",
}
_TIME = rb"\d\d:\d\d:\d\d|\b20\d\d-?[01]\d-?[0-3]\d(?:T?\d{4,6})?\b|(?<![\w.-])1[3-9]\d{8}(?:\d{3}){0,3}(?![\w-])"
_RANDOM_UUID = rb"(?i)\b[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\b"  # version 4


class VaryingMember(NamedTuple):
    name: str
    conditions: tuple[str, ...]  # those under which it came out otherwise
    cause: str
    summary: str  # "the order of Requires-Dist"
    lines: frozenset[int] | None  # those that vary, in a text whose length in lines does not
    beyond_search: bool

    def covers(self, change: MemberChange) -> bool:
        """Whether another wheel's member differs from ours only as two of our own builds do."""
        if change.name != self.name or not self.beyond_search or (self.cause == SET_ORDER and not change.reordered):
            return False
        if not self.lines or change.lines is None:
            return self.lines is None and change.lines is None and not self.name.endswith(".py")
        # Within a set's lines, one can keep its place in a few samples by chance.
        lines = range(min(self.lines), max(self.lines) + 1) if self.cause == SET_ORDER else self.lines
        return all(line in lines for line in change.lines)


class Variation(NamedTuple):
    members: tuple[VaryingMember, ...]
    differences: tuple[Difference, ...]
    sizes: tuple[int, ...]  # of the wheels built with the same path, clock, tools and root
    distinct_seeds: int  # how many different wheels the base and the "hash seed" samples are, member times aside

    @property
    def beyond_search(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.members if member.beyond_search)

    @property
    def others_stable(self) -> bool:
        """With the same path, clock, tools and root, nothing varies but what is beyond search."""
        return all(member.beyond_search or not {NOTHING, HASH_SEED} & set(member.conditions) for member in self.members)

    def varies_with(self, condition: str) -> bool:
        return any(condition in member.conditions for member in self.members)

    def explains_change(self, change: MemberChange) -> bool:
        return any(member.covers(change) for member in self.members)

    def explains_size(self, size: int) -> bool:
        """A few samples understate the spread, so it is allowed once more on each side."""
        low, high = min(self.sizes), max(self.sizes)
        margin = high - low + SIZE_SLACK if self.varies_with(NOTHING) or self.varies_with(HASH_SEED) else 0
        return low - margin <= size <= high + margin


def diagnose(base: Path, varied: Mapping[str, Sequence[Path]]) -> Variation:
    """`varied` holds wheels that were built like `base` but for the one condition that their key names."""
    with ExitStack() as stack:
        first = stack.enter_context(Archive(base))
        samples = {
            condition: [stack.enter_context(Archive(path)) for path in paths if path != base]
            for condition, paths in {NOTHING: (), HASH_SEED: (), **varied}.items()
        }
        everything = [first, *(wheel for wheels in samples.values() for wheel in wheels)]
        names = [
            name for name in dict.fromkeys(n for wheel in everything for n in wheel.members) if not is_record(name)
        ]
        found = [finding for name in names if (finding := _examine(name, first, samples))]
        seeded = {tuple(_digest(wheel, name) for name in names) for wheel in (first, *samples[HASH_SEED])}
        sizes = tuple(wheel.path.stat().st_size for wheel in (first, *samples[NOTHING], *samples[HASH_SEED]))
    return Variation(tuple(pair[0] for pair in found), tuple(pair[1] for pair in found), sizes, len(seeded))


def _digest(wheel: Archive, name: str) -> bytes | None:
    return wheel.digest(name) if name in wheel.members else None


def _examine(name: str, base: Archive, samples: Mapping[str, list[Archive]]) -> tuple[VaryingMember, Difference] | None:
    digest = _digest(base, name)
    conditions = [key for key, wheels in samples.items() if any(_digest(wheel, name) != digest for wheel in wheels)]
    if not conditions:
        return None
    # What varies by itself varies under every condition, and says nothing about those.
    conditions = [NOTHING] if NOTHING in conditions else conditions
    wheels = [base, *samples[conditions[0]], *(samples[HASH_SEED] if conditions == [NOTHING] else ())]
    when = "from run to run" if conditions == [NOTHING] else f"with the {named(conditions, 9)}"
    if any(name not in wheel.members for wheel in wheels):
        member = VaryingMember(name, tuple(conditions), conditions[0], "whether it is there", None, False)
        return member, Difference("varies", name, f"{name} comes and goes {when}.", False)

    versions = [wheel.read(name) for wheel in wheels]
    other = next((version for version in versions if version != versions[0]), versions[0])
    items = reordered_items(versions)
    cause = _cause(conditions[0], items is not None, versions[0], other)
    changed = [changed_lines(versions[0], version) for version in versions[1:]]
    lines = None if None in changed else frozenset(number for numbers in changed for number in numbers or ())
    summary = _order_summary(name, versions[0], lines) if items else cause
    beyond = conditions[0] in (NOTHING, HASH_SEED) and _beyond_search(cause, versions, items)

    place = (
        f", lines {min(lines)} to {max(lines)}" if lines and len(lines) > 1 else f", line {min(lines)}" if lines else ""
    )
    message = f"{name} varies {when}{place}: " + (f"{summary}, likely from {cause}" if items else f"likely {cause}")
    message += ", in more ways than a search can try." if beyond else "."
    shown = text_diff(versions[0], other) if is_text(versions[0]) and is_text(other) else ()
    advice = ADVICE.get(cause, f"Make the build independent of the {conditions[0]}.")
    member = VaryingMember(name, tuple(conditions), cause, summary, lines, beyond)
    return member, Difference("varies", name, message, False, (f"Advice: {advice}", *shown))


def _cause(condition: str, reordered: bool, one: bytes, other: bytes) -> str:
    if condition in (NOTHING, HASH_SEED):
        if reordered:
            return SET_ORDER
        if condition == NOTHING and re.findall(_RANDOM_UUID, one) != re.findall(_RANDOM_UUID, other):
            return RANDOMNESS
        # A clock that runs on shows without being varied, and a search can find its value.
        if re.findall(_TIME, one) != re.findall(_TIME, other):
            return DATE
    return _CAUSE_OF_CONDITION.get(condition, f"the {condition}")


def _order_summary(name: str, contents: bytes, lines: frozenset[int] | None) -> str:
    if name.endswith(("/METADATA", "/PKG-INFO")) and lines:
        text = contents.split(b"\n")
        fields = Counter(
            match[1].decode() for number in sorted(lines) if (match := re.match(rb"([\w-]+):", text[number - 1]))
        )
        if fields:
            return f"the order of {named([field for field, _ in fields.most_common()])}"
    return "the order of its entries"


def _beyond_search(cause: str, versions: list[bytes], items: list[list[bytes]] | None) -> bool:
    if len(versions) < MIN_SAMPLES or len(set(versions)) < len(versions):
        return False
    if items:
        return count_orders(items, BEYOND_SEARCH) >= BEYOND_SEARCH
    return cause == RANDOMNESS and all(_novel_bytes(versions[0], other) >= MIN_RANDOM_BYTES for other in versions[1:])


def _novel_bytes(one: bytes, other: bytes) -> int:
    """How many bytes differ within the words that only one side has. A word that merely shifts adds none."""
    words, other_words = (dict.fromkeys(re.split(rb"[\s\0,'\"]+", side)) for side in (one, other))
    pairs = zip((w for w in words if w not in other_words), (w for w in other_words if w not in words), strict=False)
    return sum(a != b for word, other_word in pairs for a, b in zip(word, other_word, strict=False))
