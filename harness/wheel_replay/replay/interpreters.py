"""The Python that runs pip: the root's own, Debian's build of it for the host, or one from conda-forge."""

from collections.abc import Iterator
from typing import NamedTuple

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.planning.roots import recipe_named
from wheel_replay.replay.root import Root
from wheel_replay.sources.cache import key_of

HOST_TRIPLETS = {"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}
DEBIAN_SITE = "usr/lib/python3/dist-packages"
_CONDA_PREFIX = "opt/wheel-replay/python"

# Appended to a 64-bit pyconfig.h, so that extensions compile for 32-bit ARM.
_ARM_SIZES = {"LONG": 4, "VOID_P": 4, "SIZE_T": 4, "UINTPTR_T": 4, "PTHREAD_T": 4, "TIME_T": 4, "LONG_DOUBLE": 8}
_ARM_DEFINES = {**{f"SIZEOF_{name}": size for name, size in _ARM_SIZES.items()}, "ALIGNOF_LONG": 4, "ALIGNOF_SIZE_T": 4}
_NOT_ON_ARM = ("HAVE_GCC_ASM_FOR_X64", "HAVE_GCC_ASM_FOR_X87", "HAVE_GCC_UINT128_T", "VA_LIST_IS_ARRAY")


class Interpreter(NamedTuple):
    layers: tuple[Layer, ...]  # over the root's base
    stdlib: str
    site: str  # where pip would install system-wide
    pth_site: str


def own_python(root: Root) -> Interpreter:
    python = f"python{root.recipe.python}"
    return Interpreter((), f"usr/lib/{python}", f"usr/local/lib/{python}/dist-packages", DEBIAN_SITE)


def has_host_programs(root: Root, architecture: str) -> bool:
    if architecture not in HOST_TRIPLETS:
        return False
    return root.recipe.distribution == "debian" or root.inputs.sources.debian.available(recipe_named(root.recipe.suite))


def is_host_library(path: str, architecture: str) -> bool:
    """Multiarch gives the host's libraries paths of their own, so they displace nothing in an ARM root."""
    wanted = (f"usr/lib/{HOST_TRIPLETS[architecture]}/", "usr/lib64/", "usr/lib/ld-linux-aarch64")
    return path.startswith(wanted) and "/gconv/" not in path


def host_python(root: Root, architecture: str) -> Interpreter:
    """It has the ARM one's patches, and runs on the ARM root's own standard library and sysconfig data."""
    own, python = own_python(root), f"python{root.recipe.python}"

    wanted = (f"usr/bin/{python}", f"{own.stdlib}/lib-dynload/", f"{own.stdlib}/_sysconfigdata_")

    def keep(path: str) -> bool:
        return is_host_library(path, architecture) or path.startswith(wanted)

    debs = root.debs("stand-in python", [python], arch=architecture)
    return own._replace(layers=(root.layer("the host's Python", debs, keep, str(wanted)),))


def foreign_python(root: Root, python: str, architecture: str) -> Interpreter:
    """For a version that the root lacks. The only compiler in the root makes ARM code, so extensions are ARM ones."""
    sources = root.inputs.sources
    packages = root.inputs.choose(f"python {python} {architecture}", lambda: sources.conda.python(python, architecture))
    unpacked = sources.conda.layer(packages, _CONDA_PREFIX, root.inputs.vendor)

    def entries() -> Iterator[Entry]:
        yield from filter(None, map(_fit_header, unpacked.entries()))
        yield Entry(f"{_CONDA_PREFIX}/include", "symlink", b"/usr/include")
        for name in ("python3", f"python{python}"):
            yield Entry(f"usr/bin/{name}", "symlink", f"/{_CONDA_PREFIX}/bin/python{python}".encode())

    # It links against the host architecture's C library, which conda does not carry.
    libc = root.debs("C library", ["libc6", "libcrypt1"], arch=architecture)
    layers = (
        root.layer("the host's C library", libc, lambda path: is_host_library(path, architecture), "libraries"),
        Layer(key_of("stand-in python", unpacked.key, _ARM_DEFINES, _NOT_ON_ARM), f"Python {python}", entries),
    )
    stdlib = f"{_CONDA_PREFIX}/lib/python{python}"
    return Interpreter(layers, stdlib, f"usr/local/lib/python{python}/dist-packages", f"{stdlib}/site-packages")


def _fit_header(entry: Entry) -> Entry | None:
    """Python's headers go where Debian has them. Those of its libraries describe the wrong architecture."""
    if not entry.path.startswith(f"{_CONDA_PREFIX}/include/python"):
        return None if entry.path.startswith(f"{_CONDA_PREFIX}/include") else entry
    if entry.path.endswith("/pyconfig.h"):
        undefined = "".join(f"#undef {name}\n" for name in (*_NOT_ON_ARM, *_ARM_DEFINES))
        defined = "".join(f"#define {name} {value}\n" for name, value in _ARM_DEFINES.items())
        entry = entry._replace(data=entry.data + f"\n{undefined}{defined}".encode())
    return entry._replace(path="usr" + entry.path.removeprefix(_CONDA_PREFIX))
