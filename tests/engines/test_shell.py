import hashlib
import os
import pty
import select
import signal
import termios

import pytest

from support.command import finish, start
from support.sdists import SOURCE, WHEEL
from support.shared import shared_log
from wheel_replay import parse

pytestmark = pytest.mark.replay


def test_a_command_gets_stdin_and_gives_its_output_and_status(demo_log, engine):
    data = b"".join(b"%d\n" % number for number in range(200_000))
    script = "uname -m; pwd; ./run.sh; yes | head -1; sha256sum; echo complaint >&2; exit 7"
    ended = finish(start("shell", demo_log, "--", "bash", "-c", script), data)
    assert ended.out.split() == ["armv7l", SOURCE, "ran", "y", hashlib.sha256(data).hexdigest(), "-"]
    assert ended.code == 7 and ended.err.endswith("complaint\n") and "Broken pipe" not in ended.err


def test_a_missing_command_is_said_so(demo_log):
    ended = finish(start("shell", demo_log, "--", "no-such-program"))
    assert ended.code == 127 and "no-such-program: " in ended.err


def test_replay_builds_the_folder_as_it_has_been_edited(demo_log):
    script = f"""
        echo 'ANSWER = 43' > demo.py
        replay >&2 && python3 -m zipfile -e /tmp/wheels/{WHEEL} /tmp/built
        cat /tmp/built/demo.py demo.py; grep -c 'Successfully built demo' /tmp/build.log
    """
    ended = finish(start("shell", demo_log), script.encode())
    assert (ended.code, ended.out) == (0, "ANSWER = 43\nANSWER = 43\n1\n")


def test_an_isolated_builds_requirements_are_at_hand():
    log = shared_log("recorded/tomli-*.log")
    (logged,) = parse(log)[0].build_requirements
    ended = finish(start("shell", log, "--", "python3", "-c", "import flit_core; print(flit_core.__version__)"))
    assert ended.out.strip() == logged.version


def test_a_terminal_gets_keys_and_sizes_and_is_put_back(demo_log, engine):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (31, 101))
    modes = termios.tcgetattr(theirs)

    def answer(keys, expected):
        os.write(ours, keys)
        shown = b""
        while expected not in shown:
            assert select.select([ours], [], [], 45)[0], shown
            shown += os.read(ours, 4096)

    with start("shell", demo_log, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            answer(b"", b"replay:demo_")
            answer(b"stty size\r", b"31 101")
            termios.tcsetwinsize(ours, (40, 120))
            process.send_signal(signal.SIGWINCH)
            answer(b"until stty size | grep 40; do :; done\r", b"40 120")
            answer(b"sh -c 'echo $((6*7))z; read _'\r", b"42z")  # a program, still starting, could miss the ^C
            answer(b"\x03", b"replay:demo_")
            answer(b"exec sh -c 'seq 3000; exit 5'\r", b"\n3000\r")
            assert process.wait(30) == 5
            assert termios.tcgetattr(theirs) == modes
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
