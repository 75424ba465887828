"""Hashes an archive under many guesses, taking up the hash of any beginning that it has seen before."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from wheel_replay.compare.stamps.archive import CENTRAL_TIME, LOCAL_TIME, Archive, Member, directory, dos_time

_LONG_PIECE = 1 << 14  # from this length on, a piece is worth the look-up that may save hashing it
# Work is counted in bytes hashed, so that a search ends at the same guess on every machine. These are the bytes
# that take as long as handling one guess, and as handling one member.
GUESS_WORK, MEMBER_WORK = 6000, 400


class _Piece(NamedTuple):
    key: int  # the same for equal pieces of different layouts
    data: bytearray
    columns: tuple[int, ...]  # of the times that go into it
    places: tuple[int, ...]


class Hashes:
    """The work done so far, and the states of sha256 that all layouts share."""

    def __init__(self) -> None:
        self.work = 0
        self.root = hashlib.sha256()
        self.states: dict[tuple[int, ...], hashlib._Hash] = {}
        self.pieces: dict[tuple[bytes, ...], _Piece] = {}


class Layout:
    """An archive's members in one order, with the times of some of them left open."""

    def __init__(self, archive: Archive, order: Sequence[int], open_members: Sequence[int], hashes: Hashes) -> None:
        self._archive, self._order, self._hashes = archive, order, hashes
        column_of = {index: column for column, index in enumerate(open_members)}
        self._entries = [(archive.members[index], column_of.get(index)) for index in order]
        self._pieces = [self._piece(run) for run in _runs(self._entries)]
        self._directories: dict[tuple[int, ...], _Piece] = {}
        hashes.work += MEMBER_WORK * len(order)

    def sha256(self, times: Sequence[int], modes: tuple[int, ...]) -> str:
        hashes = self._hashes
        state = hashes.root
        for piece in self._pieces:
            key = (id(state), piece.key, *[times[column] for column in piece.columns])
            if (following := hashes.states.get(key)) is None:
                following = hashes.states[key] = state.copy()
                following.update(_stamped(piece, times))
                hashes.work += len(piece.data)
            state = following
        ending = _stamped(self._directory(modes), times)
        state = state.copy()
        state.update(ending)
        hashes.work += GUESS_WORK + MEMBER_WORK * (len(times) + len(self._pieces)) + len(ending)
        return state.hexdigest()

    def wheel(self, times: Sequence[int], modes: tuple[int, ...]) -> bytes:
        return b"".join(_stamped(piece, times) for piece in (*self._pieces, self._directory(modes)))

    def _piece(self, run: Sequence[tuple[Member, int | None]]) -> _Piece:
        pieces = self._hashes.pieces
        key = tuple(member.central for member, _ in run)
        if key not in pieces:
            records = [member.local for member, _ in run]
            pieces[key] = _Piece(len(pieces), bytearray().join(records), *_openings(run, records, LOCAL_TIME))
        return pieces[key]

    def _directory(self, modes: tuple[int, ...]) -> _Piece:
        if (piece := self._directories.get(modes)) is None:
            members = [member for member, _ in self._entries]
            whole = [member.mode & ~0o777 | modes[index] for member, index in zip(members, self._order, strict=True)]
            data = directory(members, whole) + self._archive.end
            openings = _openings(self._entries, [member.central for member in members], CENTRAL_TIME)
            piece = self._directories[modes] = _Piece(-1, data, *openings)
            self._hashes.work += 3 * MEMBER_WORK * len(members)
        return piece


def _runs(entries: Sequence[tuple[Member, int | None]]) -> list[list[tuple[Member, int | None]]]:
    """Cuts the members into runs, before those that can change."""
    runs: list[list[tuple[Member, int | None]]] = []
    length = 0
    for member, column in entries:
        if not runs or (length >= _LONG_PIECE and (column is not None or member.in_dist_info)):
            runs.append([])
            length = 0
        runs[-1].append((member, column))
        length += len(member.local)
    return runs


def _openings(
    entries: Sequence[tuple[Member, int | None]], records: Sequence[bytes], field: int
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    columns, places = [], []
    for (_, column), record in zip(entries, records, strict=True):
        if column is not None:
            columns.append(column)
            places.append(field)
        field += len(record)
    return tuple(columns), tuple(places)


def _stamped(piece: _Piece, times: Sequence[int]) -> bytearray:
    data = piece.data
    for column, place in zip(piece.columns, piece.places, strict=True):
        data[place : place + 4] = dos_time(times[column])
    return data
