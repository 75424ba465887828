"""Debian's cross compiler, assembler and linker in place of the ARM ones. They are built from the same sources.

Headers, start files and libraries stay the ARM root's own, under the same paths, since those reach the debug info.
"""

import re
from collections.abc import Iterator

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.replay.interpreters import is_host_library
from wheel_replay.replay.root import Root
from wheel_replay.sources.cache import key_of

TRIPLET = "arm-linux-gnueabihf"
_OWN = "opt/wheel-replay/host"
_ASSEMBLER = f"usr/bin/{TRIPLET}-as"
_PROGRAMS = (
    rf"usr/bin/{TRIPLET}-(as|ar|ld\.bfd|nm|objcopy|ranlib|strip|(gcc|g\+\+|cpp)-[\d.]+)"
    rf"|usr/lib(exec)?/gcc-cross/{TRIPLET}/[\d.]+/(cc1|cc1plus|collect2|lto1|lto-wrapper|liblto_plugin\.so[.\d]*)"
)
# The compiler signs its output with its Debian revision, and the cross compiler's can lag behind the ARM one's.
_SIGNING_ASSEMBLER = """\
#!/{own}/dash
for source; do :; done
case $source in
  /tmp/cc*.s) /{own}/sed -i '/^\t.ident\t"GCC: (Debian /s/Debian [^)]*/Debian {revision}/' "$source";;
esac
exec /{own}/as "$@"
"""
# Before binutils 2.36, the paths of the start files go into the symbol table, as the ARM driver spells them.
_DRIVER = """\
#!/{own}/dash
exec /{driver}.host -B/usr/lib/gcc/{triplet}/{gcc}/../../../{triplet}/ "$@"
"""


def compiler_environment(root: Root) -> dict[str, str]:
    """The ARM compiler's own search path for headers."""
    gcc = root.recipe.gcc
    c = (f"/usr/lib/gcc/{TRIPLET}/{gcc}/include", "/usr/local/include", f"/usr/include/{TRIPLET}", "/usr/include")
    cpp = (f"/usr/include/c++/{gcc}", f"/usr/include/{TRIPLET}/c++/{gcc}", f"/usr/include/c++/{gcc}/backward")
    return {"C_INCLUDE_PATH": ":".join(c), "CPLUS_INCLUDE_PATH": ":".join(cpp + c)}


def cross_compiler_layer(root: Root, architecture: str) -> Layer:
    packages = [f"g++-{root.recipe.gcc}-{TRIPLET}", "dash", "sed"]
    debs = [
        deb for deb in root.debs("stand-in compiler", packages, arch=architecture) if not deb.name.endswith("-cross")
    ]
    revision = root.compiler_version() or ""
    moved = {"usr/bin/dash": f"{_OWN}/dash", "usr/bin/sed": f"{_OWN}/sed", _ASSEMBLER: f"{_OWN}/as"}
    drivers = [f"usr/bin/{TRIPLET}-{name}-{root.recipe.gcc}" for name in ("gcc", "g++")]
    moved |= {driver: f"{driver}.host" for driver in drivers}
    lags = _revision(debs) != revision and re.fullmatch(r"[\w.+~-]+", revision)

    def keep(path: str) -> bool:
        return is_host_library(path, architecture) or path in moved or bool(re.fullmatch(_PROGRAMS, path))

    unpacked = root.layer("the cross compiler", debs, keep, key_of(revision, _PROGRAMS, _DRIVER, _SIGNING_ASSEMBLER))

    def entries() -> Iterator[Entry]:
        for entry in unpacked.entries():
            yield entry._replace(path=moved.get(entry.path, entry.path.replace("/gcc-cross/", "/gcc/")))
        yield from (Entry(f"usr/{folder}/gcc-cross", "symlink", b"gcc") for folder in ("lib", "libexec"))
        for driver in drivers:
            script = _DRIVER.format(own=_OWN, driver=driver, triplet=TRIPLET, gcc=root.recipe.gcc)
            yield Entry(driver, "file", script.encode(), 0o755)
        if lags:
            yield Entry(_ASSEMBLER, "file", _SIGNING_ASSEMBLER.format(own=_OWN, revision=revision).encode(), 0o755)
        else:
            yield Entry(_ASSEMBLER, "symlink", f"/{_OWN}/as".encode())
        # Where the cross compiler looks for them.
        yield from (Entry(f"usr/{TRIPLET}/bin/{name}", "symlink", f"/usr/bin/{name}".encode()) for name in ("as", "ld"))

    return unpacked._replace(entries=entries)


def _revision(debs: list[Artifact]) -> str:
    return next(deb.version for deb in debs if deb.name.startswith("g++")).partition("cross")[0]
