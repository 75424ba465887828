"""Recipes, dependencies, and the owners of paths."""

import pytest

from support.apt_repo import MIRROR, OLD_DEBIAN, RASPBIAN, apt_server, make_deb
from wheel_replay.errors import IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources.debian import Debian, load_recipes

RECIPES = load_recipes()
BOOKWORM = RECIPES["bookworm"]


@pytest.fixture
def server(tmp_path):
    with apt_server(tmp_path) as server:
        yield server


def resolved(server, packages, **options):
    return " ".join(deb.name for deb in server.debian().resolve(BOOKWORM, packages, **options))


@pytest.mark.parametrize(
    ("suite", "python", "gcc", "has_distutils_apart"),
    [
        ("jessie", "3.4", "4.9.2", False),
        ("stretch", "3.5", "6.3.0", False),
        ("buster", "3.7", "8.3.0", True),
        ("bullseye", "3.9", "10.2.1", True),
        ("bookworm", "3.11", "12.2.0", True),
        ("trixie", "3.13", "14.2.0", False),
    ],
)
def test_each_suite_has_both_recipes_and_is_known_by_its_compiler(suite, python, gcc, has_distutils_apart):
    for name, vendor in ((suite, "Debian"), (f"raspbian-{suite}", "Raspbian")):
        recipe = Debian.suite_of_compiler(f"GCC: ({vendor} {gcc}-6+rpi1) {gcc}")
        assert (recipe.name, recipe.suite, recipe.python) == (name, suite, python)
        assert ("python3-distutils" in recipe.groups["base"]) == has_distutils_apart


@pytest.mark.parametrize(
    ("comment", "name"),
    [
        ("GCC: (Raspbian 4.8.4-1) 4.8.4\0GCC: (Raspbian 4.9.2-10) 4.9.2", "raspbian-jessie"),
        ("GCC: (Raspbian 10.2.1-6+rpi1) 10.2.1\0GCC: (Raspbian 8.3.0-6+rpi1) 8.3.0", "raspbian-bullseye"),
        ("GCC: (Ubuntu 12.3.0-1ubuntu1) 12.3.0", None),
        ("GCC: (Debian 13.2.0-1) 13.2.0", None),
        ("Debian clang version 14.0.6", None),
    ],
)
def test_several_or_foreign_compilers(comment, name):
    assert Debian.suite_of_compiler(comment) == RECIPES.get(name)


@pytest.mark.parametrize(
    ("archive", "expected"),
    [
        pytest.param({"a": {"depends": "b:any", "pre_depends": "c"}, "b": {}, "c": {}}, "a b c", id="both fields"),
        pytest.param({"a": {"recommends": "b"}, "b": {}}, "a", id="no recommends"),
        pytest.param({"a": {"depends": "b"}, "b": {"depends": "a"}}, "a b", id="a circle"),
        pytest.param({"a": {"depends": "x | c | b"}, "b": {}, "c": {}}, "a c", id="the first that exists"),
        pytest.param({"a": {"depends": "b (>> 1.0-1) | c"}, "b": {}, "c": {}}, "a c", id="the first that fits"),
        pytest.param({"a": {"depends": "b (>= 1.0~rc1), b (<< 1:0)"}, "b": {}}, "a b", id="Debian's order"),
        pytest.param({"a": {"depends": "b | c, d"}, "b": {}, "c": {}, "d": {"depends": "c"}}, "a c d", id="settled"),
        pytest.param({"a": {"depends": "v"}, "b": {"provides": "v"}, "v": {}}, "a v", id="real before virtual"),
        pytest.param(
            {"a": {"depends": "v"}, "b": {"provides": "v"}, "c": {"provides": "u, v", "priority": "required"}},
            "a c",
            id="the most basic provider",
        ),
        pytest.param(
            {"a": {"depends": "v, c"}, "b": {"provides": "v"}, "c": {"provides": "v"}}, "a c", id="a provider at hand"
        ),
        pytest.param(
            {"a": {"depends": "v (>= 2)"}, "b": {"provides": "v"}, "c": {"provides": "v (= 2)"}},
            "a c",
            id="a provider with a version",
        ),
        pytest.param({"a": {"depends": "dpkg, debconf | x"}, "dpkg": {"depends": "b"}, "b": {}}, "a", id="skipped"),
        pytest.param({"b": {"provides": "a"}}, "b", id="asked by a virtual name"),
    ],
)
def test_dependencies(server, archive, expected):
    server.publish(MIRROR, "bookworm", [make_deb(name, **fields) for name, fields in archive.items()])
    assert resolved(server, ["a"]) == expected


def test_a_skipped_package_can_be_asked_for_by_name(server):
    server.publish(MIRROR, "bookworm", [make_deb("dpkg")])
    assert resolved(server, ["dpkg"]) == "dpkg"


def test_a_package_that_is_asked_for_is_not_replaced_by_one_that_provides_its_name(server):
    server.publish(MIRROR, "bookworm", [make_deb("a", provides="b"), make_deb("b")])
    assert resolved(server, ["a", "b"]) == "a b"


def test_the_newest_of_several_versions_is_taken(server):
    server.publish(MIRROR, "bookworm", [make_deb("a", version) for version in ("1.9", "1.10", "1.10~rc1")])
    assert [deb.version for deb in server.debian().resolve(BOOKWORM, ["a"])] == ["1.10"]


def test_what_is_present_is_left_out_unless_it_is_too_old(server):
    server.publish(MIRROR, "bookworm", [make_deb("libc", "1"), make_deb("gawk", provides="awk")])
    present = server.debian().resolve(BOOKWORM, ["libc", "gawk"])
    server.debian().forget(BOOKWORM)
    later = [make_deb("libc", "2"), make_deb("mawk", provides="awk"), make_deb("gawk", provides="awk")]
    later += [make_deb("tool", depends="libc, awk"), make_deb("libc-dev", depends="libc (= 2)")]
    server.publish(MIRROR, "bookworm", later)

    assert resolved(server, ["tool", "libc"], present=present) == "tool"
    assert resolved(server, ["libc-dev"], present=present) == "libc libc-dev"


def test_other_architectures_and_no_dependencies(server):
    debs = [
        make_deb("qemu"),
        make_deb("qemu", architecture="arm64", depends="data"),
        make_deb("data", architecture="all"),
    ]
    server.publish(MIRROR, "bookworm", debs, arches=("armhf", "arm64"))
    assert resolved(server, ["qemu"], arch="arm64") == "data qemu"
    (alone,) = server.debian().resolve(BOOKWORM, ["qemu"], arch="arm64", dependencies=False)
    assert alone.path.endswith("_arm64.deb")


@pytest.mark.parametrize(
    ("name", "complaint"), [("absent", r"bookworm \(armhf\) has no package absent"), ("a", r"a needs b \(>= 2\) or c")]
)
def test_what_is_missing_is_named(server, name, complaint):
    server.publish(MIRROR, "bookworm", [make_deb("a", depends="b (>= 2) | c"), make_deb("b")])
    with pytest.raises(UnavailableError, match=complaint):
        resolved(server, [name])


def test_the_full_group_is_what_the_suite_has_of_it(server):
    server.publish(MIRROR, "bookworm", [make_deb("cmake")])
    assert resolved(server, BOOKWORM.groups["full"]) == "cmake"
    with pytest.raises(UnavailableError, match="swig"):
        resolved(server, ["cmake", "swig"])
    with pytest.raises(UnavailableError, match="mistyped"):
        resolved(server, [*BOOKWORM.groups["full"], "mistyped"])


OWNERS = [
    make_deb("libz-armel-cross", files={"usr/include/zlib.h": b""}, architecture="all"),
    make_deb("golang-z-dev", files={"usr/include/zlib.h": b""}),
    make_deb("editor", files={"usr/include/zlib.h": b"", "usr/share/My Files/a b": b""}),
    make_deb("libbig-dev", files={"usr/include/big/vendor/zlib.h": b"", "usr/include/zlib.html": b""}),
    make_deb("libng-dev", files={"usr/include/zlib.h": b""}),
    make_deb("zlib1g-dev", files={"usr/include/arm-linux-gnueabihf/zlib.h": b""}),
    make_deb("meson", files={"usr/bin/meson": b""}, architecture="all"),
]


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ([r"usr/include/(.+/)?zlib\.h"], "zlib1g-dev libng-dev libbig-dev editor golang-z-dev libz-armel-cross"),
        (["usr/bin/absent", "usr/s?bin/meson", r".*\.h"], "meson"),
        (["zlib.h", "usr/bin/meso"], ""),
        (["usr/share/My Files/a b"], "editor"),
        (["usr/bin/(?i:MESON)"], "meson"),
        (["(?i)usr/share/my files/.*"], "editor"),
        (["usr/bin/ninja|usr/bin/meson"], "meson"),
        (["usr/bin/(absent)?mesonx?"], "meson"),
        (["(.*on|.*tml)"], "meson libbig-dev"),
        ([], ""),
    ],
)
def test_owners(server, patterns, expected):
    server.publish(MIRROR, "bookworm", OWNERS)
    assert server.debian().owners(BOOKWORM, patterns) == expected.split()
    assert server.debian(offline=True).owners(BOOKWORM, patterns) == expected.split()


def test_raspbian_has_its_own_contents_or_else_debians(server):
    recipe = RECIPES["raspbian-bookworm"]
    server.publish(RASPBIAN, "bookworm", [make_deb("meson")])
    with pytest.raises(NotFoundError):
        server.debian().owners(recipe, ["usr/bin/meson"])
    server.publish(MIRROR, "bookworm", OWNERS)
    assert server.debian().owners(recipe, ["usr/bin/meson"]) == ["meson"]

    server.debian().forget(recipe)
    server.publish(RASPBIAN, "bookworm", [make_deb("pi-meson", files={"usr/bin/meson": b""})])
    assert server.debian().owners(recipe, ["usr/bin/meson"]) == ["pi-meson"]


def test_a_stale_contents_index_is_never_read_and_the_previous_suites_serves(server):
    server.publish(MIRROR, "bookworm", [make_deb("stale", files={"usr/include/zlib.h": b""})])
    path = f"{MIRROR}/dists/bookworm/main/Contents-armhf.gz"
    stale = server.files[path]
    server.publish(MIRROR, "bookworm", [make_deb("zlib1g-dev", files={"usr/include/zlib.h": b""}), make_deb("stale")])
    server.files[path] = stale
    with pytest.raises(IntegrityError, match=r"Contents-armhf\.gz of bookworm"):
        server.debian().owners(BOOKWORM, [r".*/zlib\.h"])

    server.publish(OLD_DEBIAN, "bullseye", OWNERS)
    assert server.debian().owners(BOOKWORM, [r".*/zlib\.h"]) == ["zlib1g-dev"]  # the others have left the suite
