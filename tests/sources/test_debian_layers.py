import hashlib
import posixpath
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.apt_repo import MTIME, make_deb
from wheel_replay.artifacts import Artifact, Entry
from wheel_replay.errors import IntegrityError
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.debian import load_recipes
from wheel_replay.sources.debian.alternatives import ALTERNATIVES, alternatives
from wheel_replay.sources.debian.tree import lay_out, merged_usr

LIB = "usr/lib/arm-linux-gnueabihf"
INCLUDE = "usr/include/arm-linux-gnueabihf"


def pinned(deb):
    name, version = deb.control["Package"], deb.control["Version"]
    return Artifact("deb", "debian", name, version, deb.pool_path, hashlib.sha256(deb.data).hexdigest())


@pytest.fixture
def debian(tmp_path):
    return Sources(Settings(cache=tmp_path / "cache", offline=True, sources="configured")).debian


@pytest.fixture
def unpacked(debian, tmp_path):
    def entries(*debs, **options):
        for deb in debs:
            (tmp_path / pinned(deb).sha256).write_bytes(deb.data)
        layer = debian.layer("test", [pinned(deb) for deb in debs], vendor=tmp_path, **options)
        return {entry.path: entry for entry in layer.entries() if entry not in merged_usr()}

    return entries


@pytest.mark.parametrize("compression", [".xz", ".gz", ".zst", ""])
def test_files_keep_their_bytes_modes_and_times(unpacked, compression):
    files = {"bin/tool": b"program", "etc/é": b"text"}
    assert unpacked(make_deb("a", files=files, hard_links={"sbin/twin": "bin/tool"}, compression=compression)) == {
        "usr/bin/tool": Entry("usr/bin/tool", "file", b"program", 0o755, MTIME),
        "usr/sbin/twin": Entry("usr/sbin/twin", "file", b"program", 0o755, MTIME),
        "etc/é": Entry("etc/é", "file", b"text", 0o644, MTIME),
    }


@pytest.mark.parametrize(
    ("link", "target", "placed", "adjusted"),
    [
        ("lib/x/libz.so.1", "libz.so.1.2", "usr/lib/x/libz.so.1", "libz.so.1.2"),
        ("usr/lib/x/libz.so", "/lib/x/libz.so.1", "usr/lib/x/libz.so", "libz.so.1"),
        ("lib/x/conf", "../../etc/conf", "usr/lib/x/conf", "../../../etc/conf"),
        ("bin/vi", "../usr/bin/vim", "usr/bin/vi", "vim"),
        ("lib64/ld.so", "/lib/x/ld.so", "usr/lib64/ld.so", "../lib/x/ld.so"),
        ("usr/share/up", "/../../etc", "usr/share/up", "../../etc"),
    ],
)
def test_links_mean_the_same_after_the_merge(unpacked, link, target, placed, adjusted):
    entries = unpacked(make_deb("a", links={link: target}))
    assert {path: entry.data.decode() for path, entry in entries.items()} == {placed: adjusted}


@pytest.mark.parametrize(("file", "link"), [("bin/touch", "usr/bin/touch"), ("usr/bin/touch", "bin/touch")])
def test_a_link_between_bin_and_usr_bin_does_not_replace_its_own_target(unpacked, file, link):
    entries = unpacked(make_deb("a", files={file: b"program"}, links={link: f"/{file}"}))
    assert entries["usr/bin/touch"].data == b"program"


def test_folders_and_links_do_not_replace_each_other(unpacked):
    first = make_deb("a", folders=["bin", "opt/real", "opt/kept"], links={"opt/alias": "real", "lib": "elsewhere"})
    second = make_deb("b", folders=["opt/alias"], files={"opt/alias/file": b""}, links={"opt/kept": "real"})
    kinds = {path: entry.kind for path, entry in unpacked(second, first).items()}
    assert kinds == {"opt/real": "dir", "opt/kept": "dir", "opt/alias": "symlink", "opt/real/file": "file"}


def test_docs_are_dropped_and_the_c_locale_is_kept(unpacked):
    kept = ["usr/lib/locale/C.utf8/LC_CTYPE", "usr/share/docutils/x"]
    dropped = ["usr/share/doc/a/copyright", "usr/share/man/man1/a.1.gz", "usr/share/locale/de/a.mo"]
    assert list(unpacked(make_deb("a", files=dict.fromkeys(kept + dropped, b""), folders=["tmp"]))) == kept


def test_no_path_leaves_the_layer(unpacked):
    assert list(unpacked(make_deb("a", files={"../../outside": b""}))) == ["outside"]


def test_keep_sees_merged_paths_and_the_links_that_we_add(unpacked):
    deb = make_deb("a", files={"bin/dash": b"", "bin/other": b""})
    assert list(unpacked(deb, keep=lambda path: path.endswith("sh"))) == ["usr/bin/dash", "usr/bin/sh"]


def test_an_empty_layer_still_has_the_links_of_a_merged_usr(debian):
    links = {entry.path: entry.data for entry in debian.layer("", []).entries() if entry.kind == "symlink"}
    assert links == {"bin": b"usr/bin", "sbin": b"usr/sbin", "lib": b"usr/lib", "lib64": b"usr/lib64"}


def test_the_key_follows_the_packages_and_the_variant_and_needs_no_cache(debian, tmp_path):
    a, b = pinned(make_deb("a")), pinned(make_deb("b"))
    key = debian.layer("one", [a, b]).key
    assert key == debian.layer("two", [b, a, a]).key
    assert key not in (debian.layer("one", [a]).key, debian.layer("one", [a, b], variant="small").key)
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("length", [0, 8, 100, -40])
def test_a_file_that_is_no_whole_package_is_refused(unpacked, length):
    deb = make_deb("a", files={"bin/tool": b"program"})
    with pytest.raises(IntegrityError, match="no Debian package"):
        unpacked(deb._replace(data=deb.data[:length]))


_PATHS = st.lists(st.sampled_from(["usr", "bin", "lib", "a"]), min_size=1, max_size=3).map("/".join)
_TARGETS = st.lists(st.sampled_from(["", "..", "usr", "bin", "a"]), min_size=1, max_size=3).map("/".join)
_ENTRIES = st.builds(
    Entry, _PATHS, st.sampled_from(["dir", "symlink"]), _TARGETS.map(lambda text: f"{text}/a".encode())
)


@given(st.lists(_ENTRIES, max_size=30))
def test_no_parent_is_ever_a_link(packaged):
    entries = [*merged_usr(), *lay_out(packaged)]
    links = tuple(f"{entry.path}/" for entry in entries if entry.kind == "symlink")
    assert not [entry.path for entry in entries if entry.path.startswith(links)]


LINKS = [
    ("usr/bin/dash", "usr/bin/sh"),
    ("usr/bin/mawk", "usr/bin/awk"),
    ("usr/bin/gawk", "usr/bin/awk"),
    ("usr/bin/cpp", "usr/lib/cpp"),
    ("usr/bin/which.debianutils", "usr/bin/which"),
    ("usr/bin/gcc", "usr/bin/cc"),
    ("usr/bin/g++", "usr/bin/c++"),
    ("usr/bin/c99-gcc", "usr/bin/c99"),
    ("usr/bin/gfortran", "usr/bin/f77"),
    ("usr/bin/gfortran", "usr/bin/f95"),
    ("usr/bin/aclocal-1.16", "usr/bin/aclocal"),
    ("usr/bin/bison.yacc", "usr/bin/yacc"),
    ("usr/bin/fakeroot-sysv", "usr/bin/fakeroot"),
    ("usr/bin/lua5.3", "usr/bin/lua"),
    ("usr/bin/mpicc.mpich", "usr/bin/mpicc"),
    ("usr/bin/mpic++.openmpi", "usr/bin/mpic++"),
    (f"{LIB}/openmpi/lib/libmpi.so", f"{LIB}/libmpi.so"),
    (f"{LIB}/pkgconfig/ompi-c.pc", f"{LIB}/pkgconfig/mpi-c.pc"),
    ("usr/lib/jvm/java-17-openjdk-armhf/bin/javac", "usr/bin/javac"),
    ("usr/lib/libblas/libblas.so.3", "usr/lib/libblas.so.3"),
    (f"{LIB}/lapack/liblapack.so", f"{LIB}/liblapack.so"),
    (f"{LIB}/atlas/libblas.a", f"{LIB}/libblas.a"),
    (f"{LIB}/openblas-pthread/libopenblas.so.0", f"{LIB}/libopenblas.so.0"),
    (f"{LIB}/pkgconfig/blas-netlib.pc", f"{LIB}/pkgconfig/blas.pc"),
    (f"{LIB}/pkgconfig/lapack-atlas.pc", f"{LIB}/pkgconfig/lapack.pc"),
    (f"{LIB}/openblas-pthread/pkgconfig/blas-openblas.pc", f"{LIB}/pkgconfig/blas.pc"),
    (f"{LIB}/openblas-serial/cmake/openblas/OpenBLASConfig.cmake", f"{LIB}/cmake/openblas/OpenBLASConfig.cmake"),
    (f"{INCLUDE}/cblas-netlib.h", f"{INCLUDE}/cblas.h"),
    (f"{INCLUDE}/cblas-atlas.h", f"{INCLUDE}/cblas.h"),
    (f"{INCLUDE}/openblas-pthread/f77blas.h", f"{INCLUDE}/f77blas.h"),
    (f"{LIB}/pkgconfig/hdf5-serial.pc", f"{LIB}/pkgconfig/hdf5.pc"),
]


@pytest.mark.parametrize(("row", "example"), list(zip(ALTERNATIVES, LINKS, strict=True)))
def test_each_alternative(row, example):
    shipped, link = example
    targets = {entry.path: entry.data.decode() for entry in lay_out([Entry(shipped, "file")])}
    assert re.fullmatch(row[0], shipped)
    assert posixpath.normpath(f"{posixpath.dirname(link)}/{targets[link]}") == shipped


def test_the_better_alternative_wins_and_a_shipped_file_beats_both():
    libraries = [f"{LIB}/{folder}/libblas.so.3" for folder in ("openblas-pthread", "blas", "atlas")]
    assert alternatives(libraries) == {f"{LIB}/libblas.so.3": libraries[0]}
    assert alternatives(["usr/bin/dash", "usr/bin/sh"]) == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bullseye", "bookworm", "trixie"])
def test_a_real_root(tmp_path, name):
    debian, recipe = Sources(Settings(cache=tmp_path, sources="configured")).debian, load_recipes()[name]
    base = debian.resolve(recipe, recipe.groups["base"])
    tools = debian.resolve(recipe, recipe.groups["toolchain"], present=base)
    paths = {entry.path for debs in (base, tools) for entry in debian.layer(name, debs).entries()}

    programs = ["sh", "awk", "which", "cc", "c++", "make", "pkg-config", f"python{recipe.python}", f"gcc-{recipe.gcc}"]
    assert {f"usr/bin/{program}" for program in programs} <= paths
    assert "usr/bin/dpkg" not in paths
    assert len(debian.resolve(recipe, recipe.groups["full"], present=base + tools)) > 500
    assert debian.owners(recipe, [r".*/zlib\.h"])[0] == "zlib1g-dev"
