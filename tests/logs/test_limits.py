import gzip
import random
import tracemalloc

import pytest

from support import large
from support.large import LINK, with_links
from support.piplogs import BUILD, COLLECT, GOOD, SUCCESS, facts, read, stamped
from wheel_replay.errors import InputError
from wheel_replay.logs import limits, read_log, read_log_file


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no pip log"),
        (b"Dear all,\nthe build is broken.\n", "no pip log"),
        (random.Random(1).randbytes(5000), "no pip log"),
        (gzip.compress(GOOD.encode())[:-20], "gzip data is cut off"),
        (b"\x1f\x8b" + b"x" * 100, "gzip data is damaged"),
        (b"Created temporary directory: /tmp/pip-wheel-x\n", "names no package"),
    ],
    ids=["empty", "prose", "binary", "cut gzip", "bad gzip", "no package"],
)
def test_what_is_no_log_is_refused(data, words):
    with pytest.raises(InputError, match=f"^demo.log: .*{words}"):
        read_log(data, "demo.log")


def test_a_file_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match=r"absent\.log: No such file"):
        read_log_file(tmp_path / "absent.log")


def test_gzip_members_that_follow_each_other():
    data = gzip.compress((COLLECT + BUILD).encode()) + gzip.compress(SUCCESS.encode())
    assert read_log(data, "demo.log") == (read(GOOD),)


@pytest.mark.parametrize(
    ("unit", "words"),
    [
        (b"a", "a line of over"),
        (b"a\n", "lines besides"),
        (b"a" * 999 + b"\n", "MB of text"),
        (LINK.encode(), "larger than"),
    ],
    ids=["one line", "short lines", "long lines", "links"],
)
def test_a_gzip_bomb_is_refused(unit, words):
    gigabyte = gzip.compress(unit * (10 * limits.MB // len(unit)), 1) * 100
    with pytest.raises(InputError, match=words):
        read_log(gigabyte, "demo.log")


@pytest.mark.parametrize(
    ("limit", "text"),
    [("MAX_RUNS", GOOD * 4), ("MAX_PACKAGES_IN_A_RUN", "Building wheels for collected packages: a, b, c, d\n")],
    ids=["runs", "packages"],
)
def test_too_many_builds_are_refused(monkeypatch, limit, text):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="over 3 "):
        read(text)


def test_link_lines_cost_no_memory_and_keep_line_numbers_true(tmp_path):
    path = tmp_path / "large.log"
    path.write_text(with_links(50_000))
    small = read(stamped(GOOD))
    tracemalloc.start()
    (spec,) = read_log_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4
    assert facts(spec) == facts(small)
    assert spec.events[-1].line == small.events[-1].line + 50_000


REMARK = """\
  In file included from a.c:2:
  a.h: In function 'run':
  a.h:7:5: warning: unused variable 'n' [-Wunused-variable]
      7 |     int n;
        |         ^
  a.h:3:1: note: declared here
"""


@pytest.mark.parametrize("stamp", ["", "2024-09-01T10:00:00,000 "])
def test_a_flood_of_warnings_loses_no_step_and_no_error(stamp, monkeypatch):
    monkeypatch.setattr(limits, "MAX_KEPT_WARNINGS", 100)
    middle = "  gcc -c b.c -o b.o\n  b.c: In function 'go':\n  b.c:1:2: error: no: warning: x\n      1 | go(\n"
    flood = REMARK * (limits.MAX_KEPT_WARNINGS + 3000)
    text = COLLECT + BUILD + flood + middle + REMARK * 5000 + SUCCESS
    spec = read("".join(stamp + line for line in text.splitlines(keepends=True)))
    kept = [(event.line, event.text) for event in spec.events if "b.c" in event.text or "go(" in event.text]
    assert kept == list(enumerate(map(str.strip, middle.splitlines()), (COLLECT + BUILD + flood).count("\n") + 1))
    assert spec.outcome == "success"
    assert len(spec.events) < 6 * (limits.MAX_KEPT_WARNINGS + 2000)


@large.must_end
@pytest.mark.parametrize("shape", large.LOGS)
def test_a_large_log_is_read_whole(shape):
    builds = {"runs of pip": 1000, "packages": 5000}.get(shape, 1)
    specs = read_log(large.LOGS[shape](100_000).encode(), "demo.log")
    assert [spec.outcome for spec in specs] == ["unknown" if shape == "packages" else "success"] * builds
