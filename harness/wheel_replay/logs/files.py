"""The wheel's members, as far as the log lists them."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from wheel_replay.spec import Event, Evidence

_STAGED = re.compile(r"(?:.*/)?bdist\.[^/]+/wheel(?:/(.*))?")


class FileList(NamedTuple):
    names: tuple[str, ...] = ()
    complete: bool = False
    evidence: Evidence | None = None


def list_files(events: Sequence[Event]) -> FileList:
    added = [event for event in events if event.kind == "add" and event.phase == "wheel"]
    # setuptools' sdist and egg commands say "adding" too, before the wheel's own lines.
    opened = [index for index, event in enumerate(events) if event.text.endswith("' to it") and ".whl'" in event.text]
    if opened:
        added = [event for event in events[opened[-1] :] if event.kind == "add"]
    if added:
        names = tuple(event.text[len("adding '") : -1] for event in added)
        complete = any(name.endswith(".dist-info/RECORD") for name in names)
        return FileList(names, complete, Evidence("stated", added[0].line))
    copies = [event for event in events if event.kind == "copy" and event.phase == "wheel"]
    folders = {_member(event.text.removeprefix("creating ")) for event in events if event.text.startswith("creating ")}
    members = {member: event.line for event in copies if (member := _copied_member(event.text, folders))}
    if not members:
        return FileList()
    return FileList(tuple(members), False, Evidence("inferred", min(members.values()), "from the `copying` lines"))


def _member(path: str) -> str | None:
    """The path within the folder that becomes the wheel; "" for that folder."""
    match = _STAGED.fullmatch(posixpath.normpath(path.replace("\\", "/"))) if "bdist." in path else None
    return (match[1] or "") if match else None


def _copied_member(text: str, folders: set[str | None]) -> str | None:
    """distutils names the target folder, or the target file if that has another name."""
    source, _, target = text.removeprefix("copying ").partition(" -> ")
    place = _member(target)
    if place is None or ".egg-info" in place:
        return None
    name = posixpath.basename(source.replace("\\", "/"))
    is_file = place not in folders and bool(posixpath.splitext(name)[1]) and place.endswith(posixpath.splitext(name)[1])
    return place if is_file else posixpath.join(place, name)
