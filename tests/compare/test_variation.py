import json
import random
import uuid

import pytest

from support.compared import EXTENSION, INFO, PURE, arm_library, write_wheel
from wheel_replay.compare.orders import count_orders
from wheel_replay.compare.variation import diagnose

METADATA = f"{INFO}/METADATA"


def shuffled(items, seed):
    return random.Random(seed).sample(list(items), len(items))


def requirements(names):
    return "".join(
        ["Name: demo\n", *(f"Requires-Dist: lib{name} (>=1.{name},<2)\n" for name in names), "\nText\n"]
    ).encode()


def varying(folder, name, versions, condition="hash seed"):
    base, *others = (write_wheel(folder, {**PURE, name: version}) for version in versions)
    return diagnose(base, {condition: others})


def distinct(make, count):
    return list(dict.fromkeys(make(seed) for seed in range(200)))[:count]


def test_member_times_do_not_count(tmp_path):
    base = write_wheel(tmp_path)
    variation = diagnose(base, {"clock": [write_wheel(tmp_path, year=2030)], "hash seed": [write_wheel(tmp_path)]})
    assert (variation.differences, variation.beyond_search, variation.distinct_seeds) == ((), (), 1)
    assert variation.explains_size(base.stat().st_size)
    assert not variation.explains_size(base.stat().st_size + 1)


def test_many_requirements_through_a_set_are_beyond_search(tmp_path):
    variation = varying(tmp_path, METADATA, [requirements(shuffled(range(23), seed)) for seed in range(5)])
    (found,) = variation.differences  # RECORD only follows
    assert (variation.beyond_search, variation.distinct_seeds, variation.others_stable) == ((METADATA,), 5, True)
    assert (found.kind, found.subject, found.decisive) == ("varies", METADATA, False)
    assert "lines 2 to 24: the order of Requires-Dist, likely from set order" in found.message
    assert "sorted(" in found.detail[0]
    assert variation.varies_with("hash seed")
    assert not variation.varies_with("nothing")


def test_the_size_of_any_other_order_is_explained_and_a_far_one_is_not(tmp_path):
    versions = [requirements(shuffled(range(23), seed)) for seed in range(100)]
    variation = varying(tmp_path, METADATA, versions[:4])
    sizes = [write_wheel(tmp_path, {**PURE, METADATA: version}).stat().st_size for version in versions]
    assert all(map(variation.explains_size, sizes))
    assert not any(variation.explains_size(sizes[0] + more) for more in (-100, 100, 5000))


def extras_as_lines(seed):
    return requirements([f"{extra}{n}" for extra in shuffled(range(4), seed) for n in range(8)])


def extras_as_json(seed):
    extras = [
        {"extra": f"x{extra}", "requires": [f"lib{extra}{n}" for n in range(8)]} for extra in shuffled(range(4), seed)
    ]
    return json.dumps({"name": "demo", "run_requires": extras}).encode()


def sets_within_extras(seed):
    return requirements(
        [f"{extra}{n}" for extra in shuffled(range(4), seed) for n in shuffled(range(3), seed * 9 + extra)]
    )


def one_small_set_used_five_times(seed):
    return requirements([f"{use}{n}" for use in range(5) for n in shuffled(range(5), seed)])


@pytest.mark.parametrize("make", [extras_as_lines, extras_as_json, sets_within_extras, one_small_set_used_five_times])
def test_a_few_moving_blocks_are_within_search_though_all_samples_differ(tmp_path, make):
    variation = varying(tmp_path, METADATA, distinct(make, 12))
    assert (variation.distinct_seeds, variation.beyond_search, variation.others_stable) == (12, (), False)


def test_a_set_written_on_one_line_is_beyond_search(tmp_path):
    versions = [f"NAMES = {shuffled([f'name{n}' for n in range(20)], seed)}\n".encode() for seed in range(5)]
    assert varying(tmp_path, "demo/names.py", versions).beyond_search == ("demo/names.py",)


@pytest.mark.parametrize("seeds", [(0, 1), (0, 1, 2, 3, 1)])
def test_too_few_samples_or_a_repeat_show_nothing(tmp_path, seeds):
    assert varying(tmp_path, METADATA, [requirements(shuffled(range(23), seed)) for seed in seeds]).beyond_search == ()


@pytest.mark.parametrize(("items", "orders"), [(1, 1), (3, 6), (5, 120), (9, 362_880), (10, 10**6), (3000, 10**6)])
def test_orders_of_one_set(items, orders):
    samples = [[b"head", *shuffled([b"%d" % n for n in range(items)], seed), b"tail"] for seed in range(12)]
    assert count_orders(samples, 10**6) == orders


RANDOM = [uuid.UUID(int=random.Random(seed).getrandbits(128)) for seed in range(4)]


@pytest.mark.parametrize(
    ("condition", "versions", "cause", "beyond"),
    [
        ("nothing", [f"ID = '{value}'\n" for value in RANDOM], "randomness", True),
        ("nothing", [f"PID = {value}\n" for value in (17, 203, 4, 88)], "randomness", False),
        (
            "nothing",
            [f"AT = '2024-01-01 10:00:0{n}.{value.int % 10**6}'\n" for n, value in enumerate(RANDOM)],
            "a date",
            False,
        ),
        ("nothing", [f"AT = 170000000{n}.{value.int % 10**7}\n" for n, value in enumerate(RANDOM)], "a date", False),
        (
            "nothing",
            [f"10:00:0{n} {uuid.UUID(int=value.int, version=4)}\n" for n, value in enumerate(RANDOM)],
            "randomness",
            True,
        ),
        (
            "nothing",
            [f"10:00:0{n} {uuid.UUID(int=value.int, version=1)}\n" for n, value in enumerate(RANDOM)],
            "a date",
            False,
        ),
        ("clock", [f"AT = '{value}'\n" for value in RANDOM], "a date", False),
        ("hash seed", ["AT = '10:00:01'\n", "AT = '10:00:02'\n"], "a date", False),
        ("time zone", ["AT = 10\n", "AT = 11\n"], "a date", False),
        ("path", [f"SOURCE = '/tmp/{value}'\n" for value in RANDOM], "a path", False),
        ("umask", ["MODE = 644\n", "MODE = 664\n"], "the umask", False),
    ],
)
def test_causes(tmp_path, condition, versions, cause, beyond):
    variation = varying(tmp_path, "demo/built.py", [version.encode() for version in versions], condition)
    assert [(member.cause, member.lines, member.beyond_search) for member in variation.members] == [
        (cause, {1}, beyond)
    ]
    assert f"line 1: likely {cause}" in variation.differences[0].message


def test_a_compiled_time_is_a_date_though_the_build_id_looks_random(tmp_path):
    versions = [arm_library(code=value.bytes + b"\0built 10:00:0%d\0" % n) for n, value in enumerate(RANDOM)]
    variation = varying(tmp_path, EXTENSION, versions, "nothing")
    assert (variation.members[0].cause, variation.beyond_search) == ("a date", ())


def test_what_varies_by_itself_says_nothing_of_other_conditions(tmp_path):
    base, again, later, _ = (write_wheel(tmp_path, {**PURE, "id": value.bytes}) for value in RANDOM)
    variation = diagnose(base, {"clock": [later], "nothing": [again]})
    assert (variation.varies_with("nothing"), variation.varies_with("clock")) == (True, False)


def test_a_member_that_comes_and_goes(tmp_path):
    variation = diagnose(write_wheel(tmp_path), {"hash seed": [write_wheel(tmp_path, {**PURE, "extra": b""})]})
    assert variation.differences[0].message == "extra comes and goes with the hash seed."
    assert (variation.beyond_search, variation.others_stable) == ((), False)
