"""What changes from run to run of the same build, and what changes with the platform."""

import re
from functools import cache
from typing import NamedTuple

STAND_IN_PREFIX = "/opt/wheel-replay/python"


class Rewrite(NamedTuple):
    hint: str  # a line without it cannot match, which spares nearly all lines the regex
    pattern: str
    replacement: str


# A path starts at the start of a word, or after an option such as -I. Starting nowhere else keeps a long word linear.
_START = r"(?<![^\s'\"=(,:])(-[A-Za-z]|-isystem)?"
_FOLDERS = r"(?:/[^\s'\"=(,:/]+){0,20}?"
_RANDOM = r"[a-z0-9_]{6,8}"

NOISE = (
    Rewrite(
        "://",
        r"https?://(?:(?:127\.0\.0\.1|localhost)[^\s/]{0,9}|[^\s/]{1,200}/(?:simple|packages)\b)[^\s'\",)]*",
        "<index>",
    ),
    Rewrite(STAND_IN_PREFIX, STAND_IN_PREFIX, "/usr"),
    Rewrite("-packages", rf"{_START}{_FOLDERS}/(?:site|dist)-packages\b", r"\1<site-packages>"),
    Rewrite(
        "/pip-",
        rf"{_START}{_FOLDERS}/pip-(?:req-build-{_RANDOM}|(?:wheel|install|build|download)-{_RANDOM}"
        rf"(?:/(?!\.tmp-|tmp{_RANDOM}\b)[\w.-]+(?<!\.whl)(?![\w.-]))?)(?![\w-])",
        r"\1<build>",
    ),
    Rewrite("/pip-", rf"{_START}{_FOLDERS}/(pip-[a-z-]{{1,30}})-{_RANDOM}(?![\w-])", r"\1<\2>"),
    # A source file may be called tmpl_alpha1.py, so the name must be a folder's or lie in a temporary one.
    Rewrite("tmp", rf"(?:(?<=tmp/)|(?<=>/))(?:\.tmp-|tmp){_RANDOM}(?![a-z0-9_])|(?<=/)tmp{_RANDOM}(?=/)", "<tmp>"),
    Rewrite("<build>/<tmp>", "<build>/<tmp>", "<build>"),
    Rewrite("/tmp/", rf"/tmp/(?:cc\w{{6}}(?=\.)|(?:easy_install|build-env|build-via-sdist)-{_RANDOM}\b)", "/tmp/<tmp>"),
    Rewrite(".mesonpy-", rf"\.mesonpy-{_RANDOM}", ".mesonpy-<tmp>"),
    Rewrite("cmTC_", r"cmTC_[0-9a-f]{5}", "cmTC_<tmp>"),
    Rewrite("/.", r"/\.(?=/|$|\s)", ""),
    Rewrite("-cpython-3", r"(build/(?:lib|temp)\.[\w.-]{1,40}?)-cpython-3(\d+)", r"\1-3.\2"),
    Rewrite(" at 0x", r" at 0x[0-9a-fA-F]+", " at <address>"),
)

# Only for what a build prints besides its steps: in a file's name or a compiler flag, a time is a real change.
OUTPUT_NOISE = (
    Rewrite(":", r"\b(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?", "<time>"),
    Rewrite("s", r"(?<![\w.])(?:\d{1,4}m )?\d{1,9}(?:\.\d{1,9})? ?(?:m?s|secs?|seconds?)\b", "<duration>"),
    Rewrite("[", r"^\[ *\d+(?:%|/\d+)\]", "[<progress>]"),
)

PLATFORM = (
    Rewrite("build/", r"\b(build/(?:lib|temp|bdist|scripts))[.-][^/\s']+", r"\1"),
    Rewrite(".", r"(?:\.(?:cpython-|cp|pypy)\d[\w-]{0,60}|\.abi3)?\.(?:so|pyd|dylib)\b", ".so"),
    Rewrite("-py3.", r"-py3\.\d+", "-py3"),
    Rewrite(".whl", r"-(?:cp|pp|py)\d[^-\s]{0,30}-[^-\s]{1,30}-(?!any\.)[^-\s]{1,200}\.whl", ".whl"),
)

_compiled = cache(re.compile)


def _rewritten(text: str, rewrites: tuple[Rewrite, ...]) -> str:
    for hint, pattern, replacement in rewrites:
        if hint in text:
            text = _compiled(pattern).sub(replacement, text)
    return text


def plain_step(text: str) -> str:
    return _rewritten(" ".join(text.split()), NOISE)


def plain_output(text: str) -> str:
    return _rewritten(plain_step(text), OUTPUT_NOISE)


def without_platform(text: str) -> str:
    """The step or file name as it would be on any platform."""
    return _rewritten(re.sub(r"\\+", "/", text), PLATFORM)
