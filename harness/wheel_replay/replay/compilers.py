"""What is known of the original's compiler, and where the replay's is known to be another."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from wheel_replay.compare.elf import describe_extensions
from wheel_replay.errors import InputError, UnavailableError
from wheel_replay.planning.roots import has_dated_state
from wheel_replay.replay.builder import Attempt
from wheel_replay.replay.root import Root
from wheel_replay.result import Deviation
from wheel_replay.sources.inputs import Inputs
from wheel_replay.spec import BuildSpec

_EXTENSION = r".+\.(cpython-[\w-]+|abi3)\.so"  # any other ELF file may have come with the sdist
# The packages whose code or headers go into every extension.
_TOOLCHAIN = r"gcc-[\d.]+|binutils(-arm-linux-gnueabihf)?|libc6-dev|libpython3\.\d+-dev"
_ANY_ZONE = timedelta(days=1)  # a log's clock has none


def compilers_of(wheel: Path) -> list[str]:
    """A compiler leaves its name in the `.comment` of each extension."""
    extensions = (each for each in describe_extensions(wheel) if re.fullmatch(_EXTENSION, each.member))
    return sorted({comment for each in extensions for comment in each.comment})


def compiler_deviations(
    spec: BuildSpec, attempt: Attempt, inputs: Inputs, original_wheel: Path | None
) -> Iterator[Deviation]:
    """For a build that has missed the hash."""
    if attempt.wheel is None or attempt.wheel.filename.endswith("-any.whl"):
        return
    if original_wheel:
        with suppress(InputError):  # the verdict names a damaged wheel
            yield from _other_compiler(compilers_of(original_wheel), attempt.wheel.data)
    with suppress(UnavailableError):
        yield from _newer_packages(spec, attempt, inputs)


def _other_compiler(theirs: list[str], wheel: bytes) -> Iterator[Deviation]:
    with tempfile.TemporaryDirectory(prefix="wheel-replay-") as folder:
        (path := Path(folder, "ours.whl")).write_bytes(wheel)
        ours = compilers_of(path)
    if theirs and ours and theirs != ours:
        message = f"The original was compiled by {'; '.join(theirs)[:200]}, and ours by {'; '.join(ours)[:200]}."
        yield Deviation("compiler", message, "compiled")


def _newer_packages(spec: BuildSpec, attempt: Attempt, inputs: Inputs) -> Iterator[Deviation]:
    if spec.date is None or attempt.plan.debian_date:
        return
    day, root, sources = spec.date.date(), Root(inputs, attempt.plan), inputs.sources
    debs = (deb for deb in root.toolchain_debs if re.fullmatch(_TOOLCHAIN, deb.name))
    newer = [
        f"{deb.name} {deb.version}" for deb in debs if sources.debian.made_on(deb, inputs.vendor) > day + _ANY_ZONE
    ]
    if newer and not has_dated_state(sources, root.recipe, day):
        message = f"The root has packages newer than the log ({', '.join(newer)}), and no dated archive could be asked."
        yield Deviation("newer-packages", message, "compiled")
