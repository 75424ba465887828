"""Calls the command line, in this process or in one of its own."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from wheel_replay.cli.group import run

PROGRAM = [sys.executable, "-m", "wheel_replay"]


class Ended(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return [result["verdict"] for result in self.json["results"]]


def call(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    return Ended(code, out.getvalue(), err.getvalue())


def start(*arguments, env=(), **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*PROGRAM, *map(str, arguments)], env={**os.environ, **dict(env)}, **pipes | options)


def finish(process, stdin=b"", timeout=300):
    with process:
        try:
            out, err = process.communicate(stdin, timeout)
        finally:
            process.kill()
    return Ended(process.returncode, (out or b"").decode(), (err or b"").decode())
