"""The lock beside a scenario: every input of its replay, by version and sha256."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, get_args, get_type_hints

lazy import tomli_w

from wheel_replay import values
from wheel_replay.artifacts import Artifact
from wheel_replay.toml_tables import mapping, read_toml, schema, table

SCHEMA = 1


class Lock(NamedTuple):
    inputs: Mapping[str, tuple[Artifact, ...]]
    vendor: Path | None = None


def lock_path(scenario: Path) -> Path:
    return scenario.with_suffix(".lock")


def read_lock(path: Path) -> Lock:
    fields = {
        "kind": values.one_of(*get_args(get_type_hints(Artifact)["kind"])),
        "source": values.text,
        "name": values.text,
        "version": values.text,
        "path": _path_below_source,
        "sha256": values.sha256,
        "size": values.whole_number(0, 2**48),
    }
    row = table(fields, required=[name for name in fields if name != "size"])
    inputs = mapping(values.text, values.list_of(lambda value: Artifact(**row(value))))
    keys = read_toml(
        path, table({"schema": schema(SCHEMA), "vendor": values.text, "inputs": inputs}, ("schema", "inputs"))
    )
    # The vendor folder may lie anywhere, for scenarios to share it: only a file with a locked hash is taken from it.
    return Lock(keys["inputs"], path.parent / keys["vendor"] if "vendor" in keys else None)


def lock_text(lock: Lock, folder: Path) -> str:
    """`lock` as the text of a file in `folder`. An artifact's place in its role is kept, since order can matter."""
    document: dict[str, object] = {"schema": SCHEMA}
    if lock.vendor:
        document["vendor"] = Path(os.path.relpath(lock.vendor.resolve(), folder.resolve())).as_posix()
    document["inputs"] = {
        role: [{key: value for key, value in artifact._asdict().items() if value is not None} for artifact in artifacts]
        for role, artifacts in sorted(lock.inputs.items())
    }
    return "# Written by `wheel-replay lock`.\n" + tomli_w.dumps(document)


def _path_below_source(value: object) -> str:
    path = values.text(value)
    if re.search(r"^/|://|[\\\s?#]|(^|/)(\.|%2e){2}(/|$)", path, re.IGNORECASE):
        raise ValueError(f"{path!r} is not a path below its source's address")
    return path
