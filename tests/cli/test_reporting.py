"""report, cache, and the report flags of verify."""

import json
import os
import stat
import threading
from xml.etree import ElementTree

import pytest

from support.command import call
from support.results import make_result
from wheel_replay.atomic import write_atomically
from wheel_replay.reports.documents import run_document
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.sources.cache import Cache


@pytest.fixture
def saved(here):
    def save(name, *verdicts, errors=()):
        results = tuple(make_result(verdict, f"p{number}") for number, verdict in enumerate(verdicts))
        (here / name).write_text(json.dumps(run_document(Run(results, errors))))
        return name

    return save


@pytest.mark.parametrize(
    ("verdicts", "rejected", "flags", "code"),
    [
        (["identical", "consistent", "same-failure"], False, [], 0),
        (["consistent"], False, ["--require", "identical"], 1),
        (["identical"], True, [], 2),
        (["identical", "inconclusive"], True, [], 3),
        (["different", "inconclusive"], True, [], 1),
        ([], False, [], 2),
    ],
)
def test_exit_codes(saved, verdicts, rejected, flags, code):
    assert call("report", saved("a.json", *verdicts, errors=(Rejected("x", "no log"),) * rejected), *flags).code == code


def test_results_merge_into_every_format(here, saved):
    files = saved("a.json", "different", "identical"), saved("b.json", "consistent")
    ended = call("report", *files, "--json", "--junit", "new/r.xml", "--html", "r.html", "--markdown", "r.md")
    assert (ended.code, ended.verdicts) == (0, ["consistent", "identical"])
    assert len(ElementTree.parse("new/r.xml").findall(".//testcase")) == 2
    assert (here / "r.html").read_text().lower().startswith("<!doctype html")
    assert "consistent" in (here / "r.md").read_text()


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [("different", "different", 0), ("identical", "consistent", 1), ("identical", "inconclusive", 3)],
)
def test_with_a_baseline_only_regressions_fail(saved, before, after, code):
    ended = call("report", saved("new.json", after), "--baseline", saved("old.json", before))
    assert (ended.code, "Against the baseline" in ended.out) == (code, True)


@pytest.mark.parametrize(
    "flags",
    [
        ["--baseline", "demo.log"],
        ["--baseline", "absent.json"],
        ["--junit", "demo.log/r.xml"],
        ["--junit", "."],
        ["--html", "demo.log"],
        ["--html", "r", "--markdown", "./r"],
    ],
    ids=" ".join,
)
def test_report_flags_are_checked_before_building(here, flags):
    log = (here / "demo.log").read_bytes()
    assert call("verify", "demo.log", "--out", "out", *flags)[:2] == (2, "")
    assert (os.listdir(), (here / "demo.log").read_bytes()) == (["demo.log"], log)  # noqa: PTH208


def test_a_report_goes_through_a_link_and_into_a_pipe(here):
    (here / "link").symlink_to("target")
    write_atomically(here / "link", b"report")
    assert (here / "target").read_bytes() == b"report"
    os.mkfifo("pipe")
    threading.Thread(target=write_atomically, args=(here / "pipe", b"report"), daemon=True).start()
    assert (here / "pipe").read_bytes() == b"report"
    assert stat.S_ISFIFO((here / "pipe").stat().st_mode)


def test_cache_size_prune_and_clear(here):
    cache = Cache(here / ".cache")
    old, _ = (cache.add_blob([b"x" * size], None, "blob") for size in (100, 20))
    os.utime(old, (0, 0))
    (cache.folder / "own.txt").write_text("not ours")
    sizes = [call("cache", *action, "--json").json for action in ([], ["prune"], ["clear"])]
    assert [(size["size"], size["freed"]) for size in sizes] == [(120, 0), (20, 100), (0, 20)]
    assert (cache.folder / "own.txt").exists()
    assert str(cache.folder) in call("cache").out
