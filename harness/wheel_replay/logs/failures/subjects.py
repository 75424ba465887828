"""Turns what a pattern caught into a kind and a subject that a replay repeats."""

import sys

from wheel_replay.logs.failures import debian_packages as known
from wheel_replay.logs.failures.paths import in_source_tree, without_temporary_paths
from wheel_replay.logs.failures.signature import Rank, Signature, compiled
from wheel_replay.logs.failures.signatures import own_words
from wheel_replay.logs.names import canonical
from wheel_replay.spec import FailureKind

type Cause = tuple[FailureKind, str | None]

# Standard in some Python, but perhaps not in the one that runs this code.
_PYTHON_2_MODULES = """
    BaseHTTPServer CGIHTTPServer ConfigParser Cookie HTMLParser Queue SimpleHTTPServer SimpleXMLRPCServer SocketServer
    StringIO Tkinter UserDict UserList UserString __builtin__ _winreg anydbm cPickle cStringIO commands compiler
    cookielib copy_reg dummy_thread exceptions htmlentitydefs htmllib httplib md5 mimetools new popen2 rfc822 sets
    sgmllib sha thread urllib2 urlparse xmlrpclib
"""
_PYTHON_3_MODULES = """
    aifc annotationlib asynchat asyncore audioop binhex cgi cgitb chunk compression crypt distutils dummy_threading
    formatter imghdr imp lib2to3 macpath mailcap msilib nis nntplib ossaudiodev parser pipes smtpd sndhdr spwd sunau
    symbol telnetlib uu xdrlib
"""
_STANDARD_MODULES = sys.stdlib_module_names.union(_PYTHON_2_MODULES.split(), _PYTHON_3_MODULES.split())
_BUILD_MODULES = {
    name.lower(): name
    for name in (*known.MODULES, "PyQt4", "PyQt5", "pbr", "pythran", "sip", "tensorflow", "torch")
    if name not in ("apt", "distutils", "pip", "wheel", "yaml")  # in prose these mean something else
} | {"pytorch": "torch"}
_TOOL_ALIASES = {"rust": "rustc", "pkgconfig": "pkg-config", "unix makefiles": "make", "cc": "gcc", "c++": "g++"}
_EVERYDAY_WORDS = """
    a an any ar c cap development dynamic file following go is it ld linux mac macos necessary node one or os osx patch
    python python2 python3 raspberry required runtime shared some standard static system that the this usb version was
    windows z
"""


def cause_of(row: Signature, caught: str | None, package: str) -> Cause | None:
    """None where the match says nothing after all."""
    if not caught:
        return row.kind, row.subject
    is_prose = row in own_words.ROWS or row.rank == Rank.GUESS
    if is_prose and caught.rstrip(".").lower() in _EVERYDAY_WORDS.split():
        return None
    if row.rank == Rank.GUESS and canonical(caught) == canonical(package):
        return None  # its own directions for installing it
    if row.kind == "unknown":
        return _known_thing(caught.rstrip("."))
    if row.kind == "permission":
        return row.kind, without_temporary_paths(caught)
    if row.kind.startswith("missing-"):
        return _missing(row, caught, package)
    if row.kind == "no-distribution":
        return row.kind, caught.rstrip(".")
    if caught == "<string>":  # how the build backend runs setup.py
        return row.kind, "setup.py"
    return row.kind, in_source_tree(caught, package)


def _missing(row: Signature, name: str, package: str) -> Cause:
    kind = row.kind
    if kind == "missing-module":
        top = name.partition(".")[0]
        return ("python-incompatible" if top in _STANDARD_MODULES else kind), top or name
    if kind == "missing-tool":
        return kind, _tool(name)
    if kind == "missing-library":
        name = name.rstrip(".")
        thing = None if row.name == "linker-library" else _known_thing(name)
        return thing or (kind, name)
    if kind == "missing-file" and _is_program(name):
        return "missing-tool", _tool(name)
    return kind, in_source_tree(name, package) if kind == "missing-file" or name.startswith("/") else name


def _tool(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2]
    lower = _TOOL_ALIASES.get(name.lower(), name.lower())
    return lower if lower in known.TOOLS else name


def _is_program(name: str) -> bool:
    return name in known.TOOLS or bool(compiled(r"(?:.*/s?bin/[\w.+-]+|(?-i:[a-z][\w.-]*[-_]config))$").match(name))


def _known_thing(name: str) -> Cause | None:
    if name.endswith((".h", ".hpp")):
        return "missing-header", name
    if name.lower() in _BUILD_MODULES:
        return "missing-module", _BUILD_MODULES[name.lower()]
    if _is_program(_tool(name)):
        return "missing-tool", _tool(name)
    if known.library_package(name) or compiled(r"(?-i:lib)(?!rar)[\w.+-]{2,}$").match(name):
        return "missing-library", name
    return None
