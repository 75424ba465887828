import time

import pytest

from support.command import call, finish, start
from support.quick import copies


@pytest.mark.replay
def test_a_killed_run_carries_on_side_by_side(tmp_path):
    logs, out = copies(tmp_path / "logs", 4), tmp_path / "out"
    (logs / "1-diary.txt").write_text("Dear diary")
    process = start("verify", logs, "--out", out)
    while not (done := list(out.glob("*/.resume-key"))):
        assert process.poll() is None, finish(process)
        time.sleep(0.01)
    process.kill()
    finish(process)
    (done[0].parent / "notes.txt").write_text("the user's own")
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in out.rglob("*") if path.is_file()}
    assert len(list(out.glob("*/result.json"))) < 4

    ended = call("verify", logs, "--out", out, "--resume", "--jobs", 2, "--json")
    assert (ended.code, ended.verdicts, len(ended.json["errors"])) == (2, ["identical"] * 4, 1)
    assert [result["log"] for result in ended.json["results"]] == [str(logs / f"{n}.log") for n in range(4)]
    assert len(list(out.glob("*/.resume-key"))) == 4
    assert {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in before} == before

    with (logs / "3.log").open("a") as changed:
        changed.write("\n")
    assert call("verify", logs, "--out", out, "--resume", "--json").verdicts == ["identical"] * 4
    assert len(list(out.glob("*/.resume-key"))) == 5
