"""Which archive is asked, and what it must prove."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from support.apt_repo import MIRROR, OLD_DEBIAN, OLD_RASPBIAN, RASPBIAN, apt_server, dated, make_deb
from wheel_replay.artifacts import Artifact
from wheel_replay.errors import IntegrityError, NotFoundError, UnavailableError
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.debian import load_recipes
from wheel_replay.sources.known import KNOWN_SOURCES

RECIPES = load_recipes()
BOOKWORM = RECIPES["bookworm"]
OLD = make_deb("gcc", "4:12.1-1+b1", files={"usr/bin/gcc": b"old"})
NEW = make_deb("gcc", "4:12.2-1", files={"usr/bin/gcc": b"new"})


@pytest.fixture
def server(tmp_path):
    with apt_server(tmp_path) as server:
        yield server


def compiler(debian, debs, **options):
    return next(entry.data for entry in debian.layer("gcc", debs, **options).entries() if entry.path == "usr/bin/gcc")


@pytest.mark.parametrize(
    ("name", "top", "layout"),
    [
        ("bookworm", MIRROR, {"by_hash": True}),
        ("jessie", OLD_DEBIAN, {"detached": True}),
        ("buster", dated(date(2022, 1, 1)), {}),
        ("raspbian-bookworm", RASPBIAN, {}),
        ("raspbian-stretch", OLD_RASPBIAN, {}),
    ],
)
def test_a_root_comes_from_the_first_archive_that_has_its_suite(server, name, top, layout):
    recipe, debian = RECIPES[name], server.debian()
    base = [make_deb(package, files={f"bin/{package}": top.encode()}) for package in recipe.groups["base"]]
    server.publish(top, recipe.suite, base, **layout)

    assert debian.available(recipe)
    debs = debian.resolve(recipe, recipe.groups["base"])
    root = {entry.path: entry.data for entry in debian.layer("root", debs).entries()}

    assert {deb.source for deb in debs} == {recipe.distribution}
    assert (root["usr/bin/python3"], root["usr/bin/sh"]) == (top.encode(), b"dash")


def test_a_known_source_is_not_asked_for_what_the_mirror_has(server):
    server.publish(MIRROR, "bookworm", [NEW])
    server.publish(OLD_DEBIAN, "bookworm", [OLD])
    debian = server.debian()
    assert compiler(debian, debian.resolve(BOOKWORM, ["gcc"])) == b"new"
    assert all(path.startswith(f"/{MIRROR}/") for path in server.requests)


def test_raspbian_is_off_when_only_configured_sources_are_allowed(tmp_path):
    debian = Sources(Settings(cache=tmp_path, sources="configured")).debian
    assert not debian.available(RECIPES["raspbian-bookworm"])
    with pytest.raises(UnavailableError, match="No source that we may ask has raspbian-bookworm"):
        debian.resolve(RECIPES["raspbian-bookworm"], ["gcc"])


def test_a_mirror_without_the_architecture_is_passed_over(server):
    server.publish(MIRROR, "bookworm", [], arches=("amd64",))
    server.publish(OLD_DEBIAN, "bookworm", [OLD])
    assert [deb.version for deb in server.debian().resolve(BOOKWORM, ["gcc"])] == ["4:12.1-1+b1"]


def test_the_release_of_another_suite_is_refused(server):
    server.publish(MIRROR, "bookworm", [NEW], codename="bullseye")
    with pytest.raises(IntegrityError, match="bullseye"):
        server.debian().resolve(BOOKWORM, ["gcc"])


@pytest.mark.parametrize("path", ["dists/bookworm/main/binary-armhf/Packages.xz", NEW.pool_path])
def test_a_changed_file_is_refused_and_the_next_run_works(server, path):
    server.publish(MIRROR, "bookworm", [NEW])
    server.files[f"{MIRROR}/{path}"] += b"\0\0\0\0"
    with pytest.raises(IntegrityError, match="sha256"):
        compiler(server.debian(), server.debian().resolve(BOOKWORM, ["gcc"]))
    server.publish(MIRROR, "bookworm", [NEW])
    assert compiler(server.debian(), server.debian().resolve(BOOKWORM, ["gcc"])) == b"new"


def test_a_date_takes_the_last_state_before_it(server):
    server.publish(MIRROR, "bookworm", [NEW])
    server.publish(dated(date(2023, 7, 1)), "bookworm", [OLD])
    server.publish(dated(date(2024, 7, 1)), "bookworm", [NEW])
    debian = server.debian()
    assert compiler(debian, debian.resolve(BOOKWORM, ["gcc"], date=date(2024, 6, 30))) == b"old"
    assert compiler(debian, debian.resolve(BOOKWORM, ["gcc"], date=date(2024, 7, 2))) == b"new"
    with pytest.raises(NotFoundError, match="of 2020-01-01"):
        debian.resolve(BOOKWORM, ["gcc"], date=date(2020, 1, 1))


def test_raspbian_has_no_dated_archive(server):
    server.publish(RASPBIAN, "bookworm", [NEW])
    with pytest.raises(NotFoundError, match="of 2024-01-01"):
        server.debian().resolve(RECIPES["raspbian-bookworm"], ["gcc"], date=date(2024, 1, 1))


def test_a_package_that_left_the_mirror_comes_from_the_dated_archive(server):
    other_arch = make_deb("gcc", OLD.control["Version"], architecture="amd64")
    server.publish(MIRROR, "bookworm", [OLD])
    locked = server.debian().resolve(BOOKWORM, ["gcc"])
    server.publish(MIRROR, "bookworm", [NEW])
    with pytest.raises(NotFoundError, match=r"gcc_12\.1-1\+b1_armhf\.deb"):
        compiler(server.debian(), locked)

    server.publish(dated(date(2023, 7, 1)), "bookworm", [other_arch, OLD])
    server.publish(dated(date(2024, 7, 1)), "bookworm", [NEW])
    assert compiler(server.debian(), locked) == b"old"


def test_a_dated_archive_that_answers_nonsense_is_unavailable(server):
    server.files["mr/binary/gcc/1/binfiles"] = b"<html>"
    with pytest.raises(UnavailableError, match="cannot be read"):
        list(server.debian().urls(Artifact("deb", "debian", "gcc", "1", "pool/gcc_1_armhf.deb", "0" * 64)))


def test_a_lock_cannot_name_another_distribution(server):
    with pytest.raises(UnavailableError, match="no distribution that we know"):
        list(server.debian().urls(Artifact("deb", "elsewhere", "gcc", "1", "pool/gcc_1_armhf.deb", "0" * 64)))


def test_a_vendored_package_needs_no_network(server, tmp_path):
    server.publish(MIRROR, "bookworm", [OLD])
    (deb,) = server.debian().resolve(BOOKWORM, ["gcc"])
    (tmp_path / deb.sha256).write_bytes(OLD.data)
    assert compiler(server.debian(offline=True), [deb], vendor=tmp_path) == b"old"


def test_answers_are_noted_until_they_are_forgotten(server):
    server.publish(MIRROR, "bookworm", [OLD])
    first = server.debian().resolve(BOOKWORM, ["gcc"])
    assert not server.debian().available(RECIPES["trixie"])
    server.publish(MIRROR, "bookworm", [NEW])
    server.requests.clear()

    assert server.debian().resolve(BOOKWORM, ["gcc"]) == first
    assert server.debian(offline=True).resolve(BOOKWORM, ["gcc"]) == first
    assert server.debian().available(BOOKWORM)
    assert not server.debian().available(RECIPES["trixie"])
    assert server.requests == []

    server.debian().forget(BOOKWORM)
    assert [deb.version for deb in server.debian().resolve(BOOKWORM, ["gcc"])] == ["4:12.2-1"]


def test_a_noted_release_is_renewed_when_its_index_is_gone(server):
    server.publish(MIRROR, "bookworm", [OLD])
    assert server.debian().available(BOOKWORM)
    server.publish(MIRROR, "bookworm", [NEW])
    assert [deb.version for deb in server.debian().resolve(BOOKWORM, ["gcc"])] == ["4:12.2-1"]


def test_a_mirror_that_is_down_gets_a_new_try_in_the_next_run(server):
    server.files[f"{MIRROR}/dists/bookworm/InRelease"] = 403
    assert not server.debian().available(BOOKWORM)
    with pytest.raises(UnavailableError, match="403"):
        server.debian().resolve(BOOKWORM, ["gcc"])
    server.publish(MIRROR, "bookworm", [NEW])
    assert server.debian().available(BOOKWORM)


def test_a_known_source_that_does_not_answer_is_left_alone_for_a_while(server, tmp_path, monkeypatch):
    for name in ("raspbian", "raspbian-legacy"):
        monkeypatch.setitem(KNOWN_SOURCES, name, f"{server.address}/{RASPBIAN}")
    server.files[f"{RASPBIAN}/dists/buster/InRelease"] = 403

    def asks():
        server.requests.clear()
        assert not Sources(Settings(cache=tmp_path)).debian.available(RECIPES["raspbian-buster"])
        return bool(server.requests)

    assert [asks(), asks()] == [True, False]
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert asks()


def test_a_mirrors_password_is_in_no_error_and_no_note(server, tmp_path):
    mirror = f"{server.address}/{MIRROR}".replace("://", "://user:hunter2@")
    server.publish(MIRROR, "bookworm", [NEW])
    with pytest.raises(IntegrityError) as refusal:
        server.debian(debian_mirror=mirror, debian_keyring=None).resolve(BOOKWORM, ["gcc"])
    assert "hunter2" not in refusal.value.message
    server.debian(debian_mirror=mirror).resolve(BOOKWORM, ["gcc"])
    notes = [note.read_bytes() for note in (tmp_path / "cache/notes").iterdir()]
    assert notes
    assert not any(b"hunter2" in note for note in notes)


_IN_A_PROCESS = """
import sys
from pathlib import Path
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.debian import load_recipes

_, cache, mirror, keyring = sys.argv
settings = Settings(cache=Path(cache), sources="configured", debian_mirror=mirror, debian_keyring=keyring)
debian, recipe = Sources(settings).debian, load_recipes()["bookworm"]
layer = debian.layer("gcc", debian.available(recipe) and debian.resolve(recipe, ["gcc"]))
print(*sorted({"requests", "pysequoia", "debian", "filelock", "tarfile"} & set(sys.modules)), sep=",")
print(*(entry.data for entry in layer.entries() if entry.kind == "file"))
"""


def test_eight_processes_share_one_empty_cache_and_the_next_imports_nothing_heavy(server, tmp_path):
    def run(_=None):
        arguments = [tmp_path / "cache", f"{server.address}/{MIRROR}", server.keyring]
        return subprocess.check_output([sys.executable, "-c", _IN_A_PROCESS, *arguments], text=True).split("\n")

    server.publish(MIRROR, "bookworm", [NEW])
    with ThreadPoolExecutor(8) as pool:
        assert [output[1] for output in pool.map(run, range(8))] == ["b'new'"] * 8
    assert len(server.requests) == 3  # the Release, the index and the package
    assert run()[:2] == ["", "b'new'"]


def test_threads_share_one_client(server):
    names = [f"lib{number}" for number in range(8)]
    server.publish(MIRROR, "bookworm", [make_deb(name) for name in names])
    debian = server.debian()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda name: debian.resolve(BOOKWORM, [name])[0].name, names)) == names
    assert len(server.requests) == 2
