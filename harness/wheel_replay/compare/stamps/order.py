"""Guesses at the order of members where wheel, up to 0.29, zips them as `os.walk` meets them."""

import math
import posixpath
import re
from collections.abc import Iterator, Sequence

from wheel_replay.compare.stamps.archive import Member
from wheel_replay.compare.stamps.likeliest import Guesses
from wheel_replay.spec import BuildSpec

_MOST_ORDERS = 720
# install_lib and install_scripts copy a whole tree in the order of its listing; other copies follow setup.py.
_TREE_COPY = re.compile(r"copying build/(?:lib|scripts)\S*/(?:.*/)?([^/]+) -> \S*bdist\.[^/]+/wheel(/.*)?$")

type Order = tuple[int, ...]  # indexes of members
type _Listings = dict[tuple[str, bool], list[str]]  # by folder: its files (False) and its folders (True), as paths


def order_guesses(members: Sequence[Member], original: BuildSpec) -> Guesses[Order]:
    """Most file systems list a copy of a folder as they list the folder; tmpfs lists the newest entry first."""
    walked = {member.name: index for index, member in enumerate(members) if not member.in_dist_info}
    last = [index for index, member in enumerate(members) if member.in_dist_info]  # wheel sorts these itself
    copied = (_TREE_COPY.match(event.text) for event in original.events if event.kind == "copy")
    paths = (posixpath.normpath(f"/{copy[2] or ''}/{copy[1]}").lstrip("/") for copy in copied if copy)
    logged = _listings([path for path in paths if path in walked])
    everything = _listings(sorted(walked))
    # The .data folder is not part of the copied tree, so the log does not show its place.
    logged["", True] = [folder for folder in logged.get(("", True), []) if not folder.endswith(".data")]
    mirrored = {key: entries[::-1] for key, entries in logged.items()}
    seen = set()
    for rank in range(_MOST_ORDERS):
        for added, known in ((0.0, logged), (0.5, mirrored)):
            listings = _completed(known, everything, rank)
            if listings is None:
                return
            order = (*(walked[path] for path in _walk(listings)), *last)
            if order not in seen:
                seen.add(order)
                yield math.log1p(rank + added), order


def _listings(paths: Sequence[str]) -> _Listings:
    listings: _Listings = {}
    seen = set()
    for path in paths:
        is_folder = False
        while path and path not in seen:
            seen.add(path)
            parent = path.rpartition("/")[0]
            listings.setdefault((parent, is_folder), []).append(path)
            path, is_folder = parent, True
    return listings


def _completed(known: _Listings, everything: _Listings, rank: int) -> _Listings | None:
    """The `rank`th way to put the entries that the log does not place among those that it does."""
    listings = {}
    for key, entries in everything.items():
        listing = list(known.get(key, ()))
        placed = set(listing)
        for entry in entries:
            if entry not in placed:
                rank, from_end = divmod(rank, len(listing) + 1)
                listing.insert(len(listing) - from_end, entry)
        listings[key] = listing
    return None if rank else listings


def _walk(listings: _Listings) -> Iterator[str]:
    folders = [""]
    while folders:
        folder = folders.pop()
        yield from listings.get((folder, False), ())
        folders += reversed(listings.get((folder, True), ()))
