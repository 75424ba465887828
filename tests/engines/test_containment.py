"""One suite for both engines: sdists that reach for what this test has planted, or that know no measure."""

import json
import os
import re
import signal
import time

import psutil
import pytest

from support.command import call, finish, start
from support.index_server import FileServer
from support.sdists import PLAN, QUICK, WHEEL, builder_of, record
from wheel_replay.configuration import load_settings
from wheel_replay.engines.session import open_session
from wheel_replay.errors import LimitError
from wheel_replay.replay.pip_job import pip_job

pytestmark = [pytest.mark.replay, pytest.mark.usefixtures("engine")]

TRYING = """
import json, socket, urllib.request
def tried(action):
    try:
        return str(action())
    except OSError:
        return None
print("SEEN", json.dumps({%s}))
"""


def build(code, plan=PLAN, **limits):
    return builder_of(load_settings(**limits), code).build(plan, QUICK)


def seen(plan=PLAN, **expressions):
    """What each expression gave inside a build, or None where the system refused it."""
    attempt = build(TRYING % ", ".join(f"{name!r}: tried(lambda: {code})" for name, code in expressions.items()), plan)
    assert attempt.wheel
    return json.loads(re.search(rb"SEEN (.*)", attempt.log)[1])


@pytest.mark.parametrize("as_root", [False, True])
def test_a_build_sees_and_changes_nothing_of_the_host(as_root, tmp_path, monkeypatch):
    (planted := tmp_path / "planted").write_text("a host file")
    monkeypatch.setenv("PLANTED", "a host variable")
    in_cache = load_settings().cache / "written-by-a-build"
    with FileServer() as server:
        server.files["/"] = b"a host server"
        port = int(server.url.rpartition(":")[2])
        found = seen(
            PLAN._replace(as_root=as_root),
            own_file="open('demo.py').read()",
            own_write="open('/tmp/new', 'w').write('x')",
            user="os.getuid()",
            variables="[os.environ, open('/proc/self/environ').read()]",
            privileges="open('/proc/self/status').read()",
            interfaces="[name for _, name in socket.if_nameindex()]",
            file=f"open({str(planted)!r}).read()",
            socket=f"socket.create_connection(('127.0.0.1', {port}), 2)",
            http=f"urllib.request.urlopen({server.url!r}, timeout=2).read()",
            cache=f"open({str(in_cache)!r}, 'w')",
            root="open('/written', 'w')",
            system="open('/usr/lib/python3.11/os.py', 'a')",
        )
    assert (found.pop("own_file"), found.pop("own_write")) == ("ANSWER = 42\n", "1")
    assert found.pop("user") == ("0" if as_root else "1000")
    assert found.pop("interfaces") == "['lo']"
    assert "GIT_ALLOW_PROTOCOL" in found["variables"] and "a host variable" not in found.pop("variables")
    assert re.search(r"CapBnd:\s+0+\n.*NoNewPrivs:\s+1", found.pop("privileges"), re.DOTALL)
    assert found == dict.fromkeys(["file", "socket", "http", "cache", "root", "system"])
    assert not server.requests and not in_cache.exists()


def test_the_roots_folders_can_go_into_a_zip():
    assert seen(zipped="zipfile.ZipInfo.from_file('/usr/local/lib').date_time[0] >= 1980") == {"zipped": "True"}


def test_the_proxy_does_not_lead_to_the_host():
    with FileServer() as server:
        code = f"""
            import http.client
            proxy = http.client.HTTPConnection(os.environ["http_proxy"].removeprefix("http://"))
            proxy.request("GET", "{server.url}/file")
            assert proxy.getresponse().status == 403
        """
        attempt = build(code)
    assert attempt.wheel and attempt.blocked == (f"{server.url}/file",) and not server.requests


def test_nothing_is_left_for_the_next_build():
    assert seen(wrote="open('/dev/shm/left', 'w').write('x') + open('/tmp/left', 'w').write('x')") == {"wrote": "2"}
    assert seen(left="os.path.exists('/dev/shm/left') or os.path.exists('/tmp/left')") == {"left": "False"}


SLEEP = "import time; time.sleep(60)"
MANY = f"""
import subprocess
try:
    children = [subprocess.Popen([sys.executable, "-S", "-c", "{SLEEP}"]) for _ in range(60)]
except OSError:
    {SLEEP}
"""
LIMITS = {
    "time": (SLEEP, {"timeout": 2}, "2 s"),
    "output": ("while True: print('x' * 10000)", {"max_output": 1}, "1 MiB of output"),
    "memory": (f"held = b'x' * (500 << 20); {SLEEP}", {"max_memory": 200}, "200 MiB of memory"),
    "processes": (MANY, {"max_processes": 30}, "30 processes"),
}


@pytest.mark.parametrize(("code", "limits", "words"), LIMITS.values(), ids=LIMITS)
def test_a_limit_ends_the_build(code, limits, words):
    builder = builder_of(load_settings(**limits), code)
    with pytest.raises(LimitError, match=f"limit of {words}"):
        builder.build(PLAN, QUICK)
    assert len(builder.last_log) < 3 << 20


def test_the_disk_has_a_size():
    attempt = build("open('/tmp/big', 'wb').write(bytes(40 << 20))", max_disk=20)
    assert attempt.wheel is None and attempt.spec.failure.kind == "resources"


def test_orphans_do_not_count_against_the_limit_on_processes():
    code = """
        import time
        for _ in range(60):
            if os.fork() == 0:
                os.fork()
                os._exit(0)
            os.wait()
            time.sleep(0.005)
    """
    assert build(code, max_processes=40).wheel


def test_links_in_place_of_the_wheel_and_the_log_bring_nothing_out(tmp_path):
    (planted := tmp_path / "planted").write_text("a host file")
    code = f"""
        os.remove(path)
        os.symlink({str(planted)!r}, path)
        os.symlink("/etc/passwd", "/tmp/.replay/out/{WHEEL}")
        os.mkfifo("/tmp/.replay/out/other-1.0-py3-none-any.whl")
        os.remove("/tmp/.replay/pip.log")
        os.symlink({str(planted)!r}, "/tmp/.replay/pip.log")
    """
    builder = builder_of(load_settings(), code)
    setup = builder.set_up(PLAN, QUICK)
    with open_session(builder.engine(PLAN), setup.container, builder.sources.settings) as session:
        session.start(pip_job(PLAN, QUICK, {}), builder.inbox)
        text = bytearray()
        ending = session.wait(lambda _, more: text.extend(more), builder.gateway(setup.offer, PLAN).serve)
    assert b"Building wheel for demo" in text and b"a host file" not in text
    assert ending.status and ending.files == {}
    assert planted.read_text() == "a host file"


def test_a_time_limit_is_inconclusive(tmp_path):
    log = record(tmp_path, load_settings(), "import time; time.sleep(1.5)")
    ended = call("verify", log, "--timeout", "1", "--json")
    assert (ended.code, ended.verdicts) == (3, ["inconclusive"])
    assert "limit of 1 s" in ended.json["results"][0]["reason"]


def running(mark):
    return [each for each in psutil.process_iter(["cmdline"]) if (each.info["cmdline"] or [""])[-1] == mark]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_nothing_outlives_the_command(number, demo_log, engine, request):
    mark = f"120.{os.getpid()}{number:d}"
    # A build that stops the agent must not keep the container alive by that.
    process = start("shell", demo_log, "--", "sh", "-c", f"kill -STOP $PPID; sleep {mark} & wait")
    wait_until(lambda: running(mark) or process.poll() is not None)
    process.send_signal(number)
    assert finish(process).code in (130, -signal.SIGKILL)
    wait_until(lambda: not running(mark))
    if engine == "docker" and number == signal.SIGKILL:  # after Ctrl-C it is gone at once, as the fixture checks
        wait_until(lambda: not request.getfixturevalue("daemon").containers())


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
