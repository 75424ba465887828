"""Which Python and which platform a log shows."""

from collections.abc import Iterable

from wheel_replay.logs.transcript import Transcript
from wheel_replay.spec import Basis, Evidence

type Found = tuple[str, Evidence]
type Sign = tuple[str, str, Basis, str]  # words, pattern, basis, and what the sign is

_ARCH = r"(x86_64|i[36]86|aarch64|armv\dl|ppc64le|s390x|riscv64)"
_CHOSEN = r"\n(?:Created wheel for|Downloading|Using cached|Processing|Found link|Successfully built|Saved) .{0,600}?"

# Best first.
PYTHON_SIGNS: tuple[Sign, ...] = (
    ("(python ", r"\nUsing pip .{1,500} \(python (\d)\.(\d\d?)\)", "stated", "pip's own line"),
    ("different Python", r"requires a different Python(?: \(|: )(\d)\.(\d\d?)", "stated", "a Requires-Python check"),
    ("running Python is", r"running Python is (\d)\.(\d\d?)", "stated", "a Requires-Python check"),
    ("DEPRECATION: Python", r"DEPRECATION: Python (\d)\.(\d\d?) ", "stated", "pip's notice of its end of life"),
    ("filename=", r"filename=\S{1,300}-cp(\d)(\d\d?)-cp\d", "inferred", "the wheel's tag"),
    (".egg-info\n", r"-py(\d)\.(\d\d?)\.egg-info\n", "inferred", "the egg-info's name"),
    ("-cpython-", r"build[/\\](?:lib|temp)\.[\w.-]{1,60}-cpython-(\d)(\d\d?)", "inferred", "the build folder"),
    (
        "build",
        r"build[/\\](?:(?:lib|temp)\.[\w.-]{1,60}|scripts)-([23])\.(\d\d?)(?![\w.-])",
        "inferred",
        "the build folder",
    ),
    ("-packages", r"/python([23])\.(\d\d?)/(?:site|dist)-packages", "inferred", "a library's path"),
    ("-cp", rf"{_CHOSEN}-cp(\d)(\d\d?)-cp\d", "inferred", "the tag of a wheel that pip chose"),
    ("/python", r"/(?:lib|lib64|include|bin)/python([23])\.(\d\d?)(?![\d.])", "inferred", "a path"),
    ("ython", r"\\[Pp]ython([23])(\d\d?)(?:-32)?\\", "inferred", "a path"),
    ("Found CPython", r"Found CPython (\d)\.(\d\d?)", "stated", "maturin's line"),
)
PLATFORM_SIGNS: tuple[Sign, ...] = (
    ("filename=", r"filename=\S{1,300}-((?:linux|macosx|win)\w+)\.whl", "stated", "the wheel's tag"),
    (
        "build",
        r"build[/\\](?:bdist|lib|temp)\.(linux-\w+|macosx-[\d.]+-\w+|win-\w+|win32|(?:freebsd|cygwin)-[\w.]+)",
        "inferred",
        "the build folder",
    ),
    ("linux", rf"{_CHOSEN}(linux)(?:\d+|_\d+_\d+)?_{_ARCH}\.", "inferred", "the tag of a wheel that pip chose"),
    ("-win", rf"{_CHOSEN}-(win_amd64|win_arm64|win32)\.whl", "inferred", "the tag of a wheel that pip chose"),
)


def find_python(transcripts: Iterable[Transcript]) -> Found | None:
    return _find(PYTHON_SIGNS, ".", transcripts)


def find_platform(transcripts: Iterable[Transcript]) -> Found | None:
    found = _find(PLATFORM_SIGNS, "_", transcripts)
    return found and (found[0].replace("-", "_").replace(".", "_"), found[1])


def _find(signs: Iterable[Sign], separator: str, transcripts: Iterable[Transcript]) -> Found | None:
    for transcript in transcripts:
        for words, pattern, basis, note in signs:
            if hit := transcript.search(words, pattern):
                return separator.join(hit.match.groups()), Evidence(basis, hit.line, note)
    return None
