"""Inputs of any size, in the shapes that tempt quadratic work. Tests check the answers; the benchmark, the growth."""

import random

import pytest

from support.piplogs import BUILD, COLLECT, GOOD, SUCCESS, collapsed, stamped

# Such a test takes seconds, and with quadratic work it would take hours.
must_end = pytest.mark.timeout(180)

LINK = f"2024-09-01T10:00:00,000   Skipping link: unsupported archive format: https://files.example/{'a' * 200}\n"


def with_links(count):
    head, found, tail = stamped(GOOD).partition("* https://pypi.example/simple/demo-kit/\n")
    return head + found + LINK * count + tail


def with_output(lines):
    return COLLECT + BUILD + "".join(f"  {line}\n" for line in lines) + SUCCESS


def steps(count):
    return [f"gcc -O2 -c {n}.c -o {n}.o" if n % 2 else f"note {n % 7}" for n in range(count)]


LOGS = {
    "link lines": with_links,
    "link lines that lost their breaks": lambda n: collapsed(with_links(n // 4)),
    "copied files": lambda n: with_output(f"copying m{each}.py -> build/lib" for each in range(n)),
    "compiler warnings": lambda n: with_output(f"a.c:{each}:5: warning: unused variable 'n'" for each in range(n)),
    "runs of pip": lambda n: GOOD * (n // 100),
    "packages": lambda n: f"Building wheels for collected packages: {', '.join(f'p{i}' for i in range(n // 20))}\n",
    "one word": lambda n: with_output([f"@ -{'://a:/b.?=' * n * 5}"]),
}
CHANGES = {
    "shuffled": lambda lines: random.Random(0).sample(lines, len(lines)),
    "changed": lambda lines: [line.replace("2", "3") for line in lines],
}
