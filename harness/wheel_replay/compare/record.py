"""Checks a wheel's RECORD against its members."""

import base64
import csv
import io
import re
from pathlib import Path

from wheel_replay.compare.archive import Archive

_ALGORITHMS = ("sha256", "sha384", "sha512")


def is_record(name: str) -> bool:
    return bool(re.fullmatch(r"[^/]+\.dist-info/RECORD", name))


def check_record(path: Path) -> tuple[str, ...]:
    """What is wrong with the wheel's RECORD; nothing for a sound wheel."""
    with Archive(path) as wheel:
        wheel.refuse_duplicates()
        return record_faults(wheel)


def record_faults(wheel: Archive) -> tuple[str, ...]:
    records = [name for name in wheel.members if is_record(name)]
    if len(records) != 1:
        return (f"the wheel has {len(records) or 'no'} RECORD files",)
    record = records[0]
    try:
        rows = [row for row in csv.reader(io.StringIO(wheel.read(record).decode(errors="replace"), "")) if row]
    except csv.Error as error:
        return (f"RECORD is no CSV file: {error}",)
    faults = [fault for row in rows if row[0] != record and (fault := _row_fault(wheel, row))]
    listed = {row[0] for row in rows} | {record, f"{record}.jws", f"{record}.p7s"}
    return (*faults, *(f"{name} is not listed" for name in wheel.members if name not in listed))


def _row_fault(wheel: Archive, row: list[str]) -> str | None:
    if len(row) != 3:
        return f"the line for {row[0]} does not have three fields"
    name, hashed, size = row
    if name not in wheel.members:
        return f"{name} is listed, but not in the wheel"
    algorithm, _, digest = hashed.partition("=")
    if algorithm not in _ALGORITHMS:
        return f"{name} has no strong hash"
    if digest.rstrip("=") != base64.urlsafe_b64encode(wheel.digest(name, algorithm)).decode().rstrip("="):
        return f"{name} does not have the listed hash"
    if size not in ("", str(wheel.members[name].file_size)):
        return f"{name} does not have the listed size"
    return None
