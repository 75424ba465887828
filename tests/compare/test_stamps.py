"""The search for a logged hash, on builds that are acted out: one script of steps gives both the log and the zip."""

import base64
import hashlib
import io
import random
import time
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.large import must_end
from support.shared import LOGS, needs_shared
from wheel_replay import logs
from wheel_replay.compare.stamps import Built, generator, predict_generator, restore, size_fits
from wheel_replay.compare.stamps.archive import Member, read_archive
from wheel_replay.compare.stamps.backends import Habits, habits
from wheel_replay.compare.stamps.clock import Window
from wheel_replay.compare.stamps.landmarks import Landmarks
from wheel_replay.compare.stamps.likeliest import pairs
from wheel_replay.compare.stamps.zones import OFFSETS
from wheel_replay.spec import BuildSpec, Event, LoggedSdist, LoggedWheel

RELEASED, LOGGED, TODAY = 1_500_000_001, 1_650_000_000, 1_800_000_000
BDIST = "build/bdist.linux-armv7l/wheel"
SOURCES = ("p/__init__.py", "p/a.py", "p/b.py", "p/x/__init__.py", "p/x/c.py", "p/y/__init__.py")


class Pipe(io.BytesIO):
    """zipfile writes data descriptors to a stream that it cannot go back in."""

    def seek(self, *_):
        raise OSError


def zipped(members, *, descriptors=False, zip64=False):
    stream = Pipe() if descriptors else io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data, stamp, mode in members:
            info = zipfile.ZipInfo(name, time.gmtime(stamp)[:6])
            info.external_attr, info.compress_type = mode << 16, zipfile.ZIP_DEFLATED
            with archive.open(info, "w", force_zip64=zip64) as member:
                member.write(data)
    return stream.getvalue()


def logged(wheel, events=(), **fields):
    stated = LoggedWheel("p-1-py3-none-any.whl", len(wheel), hashlib.sha256(wheel).hexdigest())
    return BuildSpec(log="p.log", package="p", wheel=stated, events=tuple(events), **fields)


class Build:
    """What pip, setuptools and wheel do, on a clock of our own."""

    def __init__(self, start=LOGGED, *, pace=1.0, seed=0, zone=0, skew=0.0, umask=0o022, wheel="0.37.1", **options):
        self.now, self.pace, self.random = start, pace, random.Random(seed)
        self.zone, self.skew, self.umask, self.version, self.options = zone, skew, umask, wheel, options
        self.events, self.files, self.phase = [], {}, "collect"
        self.unpack()
        self.build()
        self.describe()
        self.wheel = self.pack()
        self.wait(0.2)
        self.say("phase", "Building wheel for p (setup.py): finished with status 'done'")
        sdist = LoggedSdist("p-1.zip" if options.get("zip_sdist") else "p-1.tar.gz", None, {})
        self.spec = logged(self.wheel, self.events, sdist=sdist)
        mtimes = {name: mtime for name, (_, mtime, _) in self.files.items()}
        self.built = Built(self.wheel, self.spec, mtimes, start, self.now)

    def wait(self, seconds):
        self.now += seconds * self.pace * self.random.uniform(0.5, 1.5)

    def say(self, kind, text):
        if kind in ("phase", "chatter") or not self.options.get("quiet"):
            stamp = self.now + self.zone + 0.001
            stamp = stamp // 1 if self.options.get("whole_seconds") else stamp
            self.events.append(Event(kind, self.phase, text, len(self.events) + 1, stamp))
        self.wait(0.004)

    def write(self, name, data, mode=0o666, *, forced=0, mtime=None, copied=False):
        mtime = mtime or self.now - self.skew
        mtime = mtime // 1 if copied and not self.options.get("exact_copies") else mtime
        self.files[name] = (data, mtime, 0o100000 | mode & ~self.umask | forced)

    def unpack(self):
        self.say("chatter", "Downloading p-1")
        for name in self.options.get("sources", SOURCES):
            self.wait(0.03)
            released = None if self.options.get("zip_sdist") else self.options.get("released", RELEASED)
            self.write(name, name.encode() + self.options.get("extra", b""), mtime=released, copied=True)
        self.say("chatter", "Added p==1 to build tracker")
        self.phase = "metadata"
        self.say("phase", "Preparing metadata (setup.py): started")
        self.wait(2)
        self.phase = "wheel"
        self.say("phase", "Building wheel for p (setup.py): started")
        self.wait(2)
        self.say("running", "running bdist_wheel")

    def build(self):
        for module in self.options.get("extensions", ()):
            self.say("compile", f"gcc -c {module}.c -o build/temp/{module}.o")
            self.wait(9)
            self.say("compile", f"gcc -shared build/temp/{module}.o -o build/lib/p/{module}.so")
            self.wait(0.3)
            self.write(
                f"p/{module}.so", random.Random(module).randbytes(self.options.get("bulk", 9)), 0o777, copied=True
            )
        if self.options.get("script"):
            self.say("output", "copying and adjusting bin/tool -> build/scripts-3.5")
            self.write("p-1.data/scripts/tool", b"#!python", forced=0o555, copied=True)
            self.say("output", f"changing mode of build/scripts-3.5/tool from {0o666 & ~self.umask:o} to 755")
            self.write("p/run.sh", b"#!/bin/sh", 0o777, forced=0o111, mtime=RELEASED)
        for name in self.walk(self.options.get("listing", sorted)):
            if name.startswith("p/"):
                self.say("copy", f"copying build/lib/{name} -> {BDIST}/{name.rpartition('/')[0]}")

    def describe(self):
        self.say("output", "writing top-level names to p.egg-info/top_level.txt")
        self.write("p-1.dist-info/top_level.txt", b"p\n")
        self.wait(0.1)
        self.say("running", "running install_scripts")
        for name in ("METADATA", "LICENSE"):
            self.wait(0.1)
            self.write(f"p-1.dist-info/{name}", name.encode(), forced=self.options.get(name, 0))
        self.say("output", f"creating {BDIST}/p-1.dist-info/WHEEL")
        tool = "bdist_wheel" if self.version.startswith("0.") else "setuptools"
        self.write("p-1.dist-info/WHEEL", f"Wheel-Version: 1.0\nGenerator: {tool} ({self.version})\n".encode())

    def walk(self, listing, folder=""):
        entries = listing({name[len(folder) :].partition("/")[0] for name in self.files if name.startswith(folder)})
        yield from (folder + entry for entry in entries if folder + entry in self.files)
        for entry in entries:
            if folder + entry not in self.files and not entry.endswith(".dist-info"):
                yield from self.walk(listing, f"{folder}{entry}/")

    def pack(self):
        listing = self.options.get("walk", self.options.get("listing", sorted)) if self.version < "0.30" else sorted
        members = [(name, *self.files[name]) for name in (*self.walk(listing), *self.walk(sorted, "p-1.dist-info/"))]
        record = b"".join(
            b"%s,sha256=%s,%d\n"
            % (name.encode(), base64.urlsafe_b64encode(hashlib.sha256(data).digest())[:-1], len(data))
            for name, (data, *_) in sorted(self.files.items())
        )
        self.wait(0.2)
        zipper = self.options.get("zipper", self.version)  # the wheel whose code writes the zip
        members.append(("p-1.dist-info/RECORD", record, self.now, 0o100664 if zipper >= "0.40" else 0o664))
        self.say("add", "adding 'p-1.dist-info/RECORD'")
        return zipped(members, **self.options.get("layout", {}))


def replayed(start=TODAY + 0.3, **options):
    return Build(start, pace=0.03, seed="replay", **options).built


def restored_words(original, built, effort="full"):
    restored = restore(original.spec, built, effort=effort)
    assert restored is not None
    assert restored.wheel == original.wheel
    return restored.restored


def shuffled(entries):
    return sorted(entries, key=lambda entry: hashlib.sha256(entry.encode()).digest())


def test_a_wheel_that_matches_as_built_needs_nothing():
    build = Build()
    assert restored_words(build, build.built) == ()


def test_says_what_it_restored():
    original = Build(zone=7200, umask=0o002, wheel="0.29.0", listing=shuffled)
    assert restored_words(original, replayed(wheel="0.29.0"), "quick") == (
        "times of 5 generated members, zone UTC+02:00",
        "member order",
        "modes, for umask 002",
    )


@given(
    start=st.floats(0, 2),
    seed=st.integers(0, 999),
    zone=st.sampled_from([offset for _, offset in OFFSETS]),
    umask=st.sampled_from([0o022, 0o002, 0o027, 0o077, 0o007, 0]),
    extensions=st.sampled_from([(), ("m",), ("m", "z", "a", "k")]),
    script=st.booleans(),
)
def test_any_start_zone_and_umask(start, seed, zone, umask, extensions, script):
    original = Build(LOGGED + start, seed=seed, zone=zone, umask=umask, extensions=extensions, script=script)
    restored_words(original, replayed(extensions=extensions, script=script))


@pytest.mark.parametrize("start", [tenths / 10 for tenths in range(0, 20, 2)])
@pytest.mark.parametrize(
    "options",
    [
        {"quiet": True, "extensions": ("m",)},
        {"quiet": True, "extensions": ("m", "z", "a"), "exact_copies": True},
        {"whole_seconds": True, "extensions": ("m",)},
        {"zip_sdist": True},
        {"zip_sdist": True, "exact_copies": True, "sources": [f"p/m{number * 7 % 90}.py" for number in range(90)]},
    ],
    ids=["quiet", "quiet-three-extensions", "whole-seconds", "zip-sdist", "zip-sdist-across-steps"],
)
def test_logs_that_say_little(options, start):
    restored_words(Build(LOGGED + start, seed=start, **options), replayed(**options))


@pytest.mark.parametrize(("skew", "words"), [(4, "behind"), (2.7, "behind"), (-9.4, "ahead of"), (97, "behind")])
def test_files_stamped_by_another_clock_than_the_log(skew, words):
    (said,) = restored_words(Build(skew=skew, zone=3600), replayed())
    assert f"s {words} the log's clock, zone UTC+01:00" in said


def test_a_log_whose_whole_clock_is_off():
    original = Build()
    original.spec = replace(
        original.spec, events=tuple(event._replace(time=event.time + 31) for event in original.events)
    )
    assert "behind" in restored_words(original, replayed())[0]


def test_an_sdist_made_in_the_second_that_the_replay_starts():
    original = Build(TODAY + 0.1, pace=0.5, released=TODAY)
    restored_words(original, replayed(TODAY + 0.9, released=TODAY))


def test_an_sdist_and_a_log_made_seconds_before_the_replay():
    original = Build(TODAY - 7, released=TODAY - 8)
    assert restored_words(original, replayed(released=TODAY - 8)) == ("times of 5 generated members",)


@pytest.mark.parametrize("layout", [{"descriptors": True}, {"zip64": True}, {"descriptors": True, "zip64": True}])
def test_data_descriptors_and_zip64_fields_move_with_their_members(layout):
    original = Build(wheel="0.29.0", listing=shuffled, layout=layout)
    assert "member order" in restored_words(original, replayed(wheel="0.29.0", layout=layout))


@pytest.mark.parametrize(
    "options",
    [
        {"listing": shuffled, "walk": lambda entries: shuffled(entries)[::-1]},
        {"listing": shuffled, "script": True},
        {"listing": lambda entries: shuffled(entries)[::-1], "script": True},
        {"listing": shuffled, "quiet": True},
    ],
    ids=["tmpfs", "data-folder", "data-folder-elsewhere", "quiet"],
)
def test_orders_that_the_log_does_not_spell_out(options):
    shared = {name: options[name] for name in ("script", "quiet") if name in options}
    assert "member order" in restored_words(Build(wheel="0.29.0", **options), replayed(wheel="0.29.0", **shared))


def test_metadata_whose_mode_setuptools_sets():
    assert "modes, for umask 077" in restored_words(Build(umask=0o077, METADATA=0o644), replayed())


def plain_wheel(tool, members):
    return zipped([*members, ("p-1.dist-info/WHEEL", f"Generator: {tool}\n".encode(), 1451606400, 0o100644)])


def restored_without_a_clock(original, built):
    restored = restore(logged(original), Built(built, logged(built), {}, TODAY, TODAY + 1), effort="quick")
    assert restored is not None
    assert restored.wheel == original
    return restored.restored


@pytest.mark.parametrize(
    ("name", "built_mode", "mode"),
    [
        ("p/tool", 0o755, 0o751),
        ("p/tool", 0o755, 0o750),
        ("p/m.so", 0o755, 0o750),
        ("p/m.so", 0o755, 0o755),
        ("p/m.so", 0o755, 0o751),
        ("p/m.so", 0o644, 0o640),
        ("p/m.so", 0o644, 0o644),
        ("p-1.data/scripts/tool", 0o755, 0o755),
        ("p/fixed", 0o600, 0o600),
    ],
)
def test_modes_under_umask_027(name, built_mode, mode):
    def wheel(plain, other):
        return plain_wheel("other", [("p/a.py", b"", RELEASED, 0o100000 | plain), (name, b"", RELEASED, other)])

    assert restored_without_a_clock(wheel(0o640, mode), wheel(0o644, built_mode)) == ("modes, for umask 027",)


@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe"])
@pytest.mark.parametrize("tool", ["flit 3.9.0", "bdist_wheel (0.26.0)"])
def test_sources_in_local_time_with_the_daylight_saving_of_their_own_dates(tool, zone):
    def wheel(zone):
        times = [datetime(2021, month, 5, tzinfo=UTC).astimezone(ZoneInfo(zone)) for month in (1, 7)]
        members = [(f"p/{at:%b}.py", b"", at.replace(tzinfo=UTC).timestamp(), 0o100644) for at in times]
        return plain_wheel(tool, members)

    assert restored_without_a_clock(wheel(zone), wheel("UTC"))[0].startswith("times of the sdist's files, in zone")


@pytest.mark.parametrize(
    ("tool", "named", "expected"),
    [
        ("bdist_wheel (0.26.0)", ("wheel", "0.26.0"), Habits(walks=True)),
        ("bdist_wheel (0.29.0)", ("wheel", "0.29.0"), Habits(utc=True, walks=True)),
        ("bdist_wheel (0.30.0)", ("wheel", "0.30.0"), Habits(utc=True)),
        ("setuptools (80.9.0)", ("setuptools", "80.9.0"), Habits(utc=True)),
        ("flit 3.9.0", ("flit", "3.9.0"), Habits(normalises_modes=True)),
        ("meson", ("meson", ""), Habits()),
    ],
)
def test_generators_and_their_habits(tool, named, expected):
    assert generator(plain_wheel(tool, [])) == named
    assert habits(read_archive(plain_wheel(tool, []))) == expected


def test_a_backend_that_gives_no_mtimes_is_bracketed_by_the_phase():
    original = Build(quiet=True, zone=-18000, extensions=("m",))
    restored_words(original, replayed(quiet=True, extensions=("m",))._replace(mtimes={}))


def test_a_log_without_a_clock_cannot_give_times():
    original = Build().spec
    timeless = replace(original, events=tuple(event._replace(time=None) for event in original.events))
    assert restore(timeless, replayed(), effort="full") is None


def test_other_contents_of_the_same_size_never_pass():
    built = replayed(extra=b"1")
    others = (Build(extra=bytes([letter])).spec for letter in range(50, 250))
    original = next(spec for spec in others if size_fits(spec, built))
    assert restore(original, built, effort="quick") is None


@must_end
@pytest.mark.parametrize("effort", ["quick", "full"])
def test_a_wrong_hash_is_given_up_on(effort):
    original = Build(extensions=("m",)).spec
    wrong = replace(original, wheel=original.wheel._replace(sha256="0" * 64))
    assert restore(wrong, replayed(extensions=("m",)), effort=effort) is None


def test_a_big_wheel_in_another_zone():
    options = {"sources": [f"p/m{number}.py" for number in range(3000)], "extensions": ("a", "z"), "bulk": 10_000_000}
    restored_words(Build(zone=-18000, umask=0o002, **options), replayed(**options))


@settings(max_examples=20)
@given(cut=st.integers(1, 1500), junk=st.binary(min_size=1, max_size=4))
def test_a_damaged_wheel_is_a_miss_and_no_crash(cut, junk):
    built = replayed(wheel="0.29.0")
    damaged = built._replace(wheel=built.wheel[:-cut][: -len(junk)] + junk + built.wheel[-cut:])
    wrong = replace(logged(damaged.wheel), wheel=LoggedWheel("p.whl", len(damaged.wheel), "0" * 64))
    assert restore(wrong, damaged, effort="quick") is None
    assert predict_generator(wrong, damaged, ["0.28.0"], effort="quick") is None


@pytest.mark.parametrize("version", ["0.34.2", "0.37.1", "0.42.0"])
def test_predicts_the_generator_version(version):
    versions = [f"0.{minor}.{patch}" for minor in range(32, 46) for patch in range(4)]
    original = Build(wheel=version, zone=3600).spec
    assert predict_generator(original, replayed(), versions, effort="quick") == version
    versions.remove(version)
    assert predict_generator(original, replayed(), versions[:12], effort="quick") is None


@pytest.mark.parametrize(
    ("tool", "theirs", "ours"), [("wheel", "0.38.4", "70.3.0"), ("setuptools", "70.3.0", "0.38.4")]
)
def test_predicts_a_version_of_the_other_generator(tool, theirs, ours):
    versions = [theirs[:-1] + digit for digit in "543210"]
    original = Build(wheel=theirs).spec
    assert predict_generator(original, replayed(wheel=ours), versions, effort="quick", tool=tool) == theirs


@pytest.mark.parametrize("ours", ["0.38.4", "0.45.1"])
@pytest.mark.parametrize("theirs", ["0.38.4", "0.45.1"])
def test_setuptools_may_have_zipped_with_any_wheel(theirs, ours):
    words = restored_words(Build(wheel="75.8.0", zipper=theirs), replayed(wheel="75.8.0", zipper=ours), "quick")
    assert ("RECORD's file type" in words) == (theirs != ours)
    original, built = Build(wheel="75.8.0", zipper=theirs).spec, replayed(wheel="75.9.1", zipper=ours)
    assert predict_generator(original, built, ["75.9.0", "75.8.0"], effort="quick") == "75.8.0"


@given(st.lists(st.floats(0, 9)), st.lists(st.floats(0, 9)))
def test_pairs_come_once_each_and_cheapest_first(first, second):
    def stream(costs):
        return [(cost, index) for index, cost in enumerate(sorted(costs))]

    found = list(pairs(stream(first), stream(second)))
    assert [cost for cost, _ in found] == sorted(one + other for one in first for other in second)
    assert len({pair for _, pair in found}) == len(found)


@needs_shared
def test_the_lines_that_name_an_extension_bracket_its_real_stamp():
    checked = 0
    for table in LOGS.glob("recorded/*.members.tsv"):
        rows = [row.split("\t") for row in table.read_text().splitlines() if row.endswith(".so")]
        for stamp, *_, name in rows:
            (spec,) = logs.read_log_file(table.with_name(table.name.replace(".members.tsv", ".log")))
            if window := Landmarks(spec).named(Member(name, b"", b"", 0, 0), Window((0, 2e9), (0, 2e9))):
                step = datetime.fromisoformat(stamp + "Z").timestamp()
                assert window.likely[0] - 2 < step <= window.likely[1], name
                checked += 1
    assert checked >= 9
