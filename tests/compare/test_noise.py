import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.large import must_end
from wheel_replay.compare.align import align
from wheel_replay.compare.noise import NOISE, OUTPUT_NOISE, PLATFORM, plain_output, plain_step, without_platform

SAME_STEPS = [
    ("from https://pypi.example/simple/a/ now", "from http://127.0.0.1:8123/0/simple/a/ now"),
    ("gcc -I/usr/include/python3.7m", "gcc -I/opt/wheel-replay/python/include/python3.7m"),
    (
        "gcc -I/usr/lib/python3/dist-packages/numpy",
        "gcc -I/tmp/pip-build-env-a_1b2c3d/overlay/lib/python3.9/site-packages/numpy",
    ),
    ("gcc -I/tmp/pip-build-x1y2z3/demo/src", f"gcc -I/var/tmp/pip-install-abcdefgh/demo_{'0f' * 16}/src"),
    ("in '/tmp/pip-req-build-abcdefgh/src'", "in '/tmp/pip-wheel-12345678/demo/src'"),
    ("/tmp/pip-pip-egg-info-mh8zw9a5/a.egg-info", "/home/pi/t/pip-pip-egg-info-________/a.egg-info"),
    (
        "gcc -c /tmp/tmpab12cd_4/probe.c -o tmp/tmpab12cd_4/probe.o",
        "gcc -c /tmp/tmpzzzzzzzz/probe.c -o tmp/tmpzzzzzzzz/probe.o",
    ),
    ("'/tmp/pip-wheel-abcdefgh/.tmp-12345678/a.whl'", "'/tmp/pip-wheel-zzzzzzzz/a.whl'"),
    ("as /tmp/ccAb12Cd.s", "as /tmp/ccZZZZZZ.s"),
    ("ninja -C .mesonpy-abcdefgh", "ninja -C .mesonpy-12345678"),
    ("cc -o cmTC_1a2b3", "cc -o cmTC_fffff"),
    ("copying a -> wheel/./pkg", "copying  a   -> wheel/pkg"),
    ("copying a -> wheel/.", "copying a -> wheel"),
    ("build/lib.linux-armv7l-3.9/a", "build/lib.linux-armv7l-cpython-39/a"),
    ("<Thing at 0x76f0>", "<Thing at 0x7fffdeadbeef>"),
]
SAME_OUTPUT = [
    ("started 2024-01-01 10:00:00", "started 2025-02-02 23:59:59"),
    ("Finished in 3.25s", "Finished in 2m 10s"),
    ("[ 5%] Building a.o", "[3/40] Building a.o"),
]
SAME_ANYWHERE = [
    ("build/lib.linux-armv7l-3.9/a", "build\\lib.win-amd64-cpython-312\\a"),
    ("a.cpython-311-arm-linux-gnueabihf.so", "a.cp312-win_amd64.pyd"),
    ("a-1.0-py3.9.egg-info", "a-1.0-py3.12.egg-info"),
    ("a-1.0-cp39-cp39-linux_armv7l.whl", "a-1.0-cp312-abi3-macosx_11_0_arm64.whl"),
]
TABLES = [
    (plain_step, SAME_STEPS, NOISE),
    (plain_output, SAME_OUTPUT, OUTPUT_NOISE),
    (without_platform, SAME_ANYWHERE, PLATFORM),
]


@pytest.mark.parametrize(("plain", "one", "other"), [(plain, *pair) for plain, pairs, _ in TABLES for pair in pairs])
def test_noise_goes(plain, one, other):
    assert plain(one) == plain(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("gcc -O2 -c a.c", "gcc -O3 -c a.c"),
        ("gcc -I/tmp/pip-wheel-abcdefgh/demo/a", "gcc -L/tmp/pip-wheel-abcdefgh/demo/a"),
        ("gcc -I/tmp/pip-wheel-abcdefgh/demo/a", "gcc -I/tmp/pip-wheel-abcdefgh/demo/b"),
        ("gcc -I/usr/lib/python3/dist-packages/numpy", "gcc -I/usr/lib/python3/dist-packages/scipy"),
        ("gcc -I/usr/include/python3.9", "gcc -I/usr/include/python3.11"),
        ("gcc -DTIMEOUT=5s", "gcc -DTIMEOUT=6s"),
        ("gcc -DURL=https://a.example/x", "gcc -DURL=https://b.example/x"),
        ("copying demo/tmpl_one.py -> lib", "copying demo/tmpl_two.py -> lib"),
        ("copying demo/tmpl_alpha1.py -> lib", "copying demo/tmpl_alpha2.py -> lib"),
        ("copying demo/.hidden -> lib", "copying demo/hidden -> lib"),
    ],
)
def test_real_changes_stay(one, other):
    assert plain_step(one) != plain_step(other)


def test_a_pure_wheel_is_not_a_platform_wheel():
    assert without_platform("a-1-py3-none-any.whl") != without_platform("a-1-cp39-cp39-linux_armv7l.whl")


@must_end
@pytest.mark.parametrize("piece", ["/a", " /a", "-I/", "1", "1.", "http://", "build/lib.", ".cp3", "-py3", "/pip-"])
def test_no_rewrite_backtracks_over_a_long_line(piece):
    hints = " ".join(rewrite.hint for _, _, table in TABLES for rewrite in table)
    assert " end " in without_platform(plain_output(piece * 500_000 + " end " + hints))


@given(st.lists(st.integers(0, 6)), st.lists(st.integers(0, 6)))
def test_an_alignment_pairs_equal_items_in_order(left, right):
    pairs = align(left, right)
    assert all(left[old] == right[new] for old, new in pairs)
    assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))
    assert bool(pairs) == bool(set(left) & set(right))
