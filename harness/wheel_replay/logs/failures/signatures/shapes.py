"""Guesses from the shape of a build's last words: the exception's type, where it was raised, the turn of phrase."""

from wheel_replay.logs.failures.signature import Rank, Signature
from wheel_replay.logs.failures.signatures.own_words import CANNOT_FIND, FILLER, IS_ABSENT
from wheel_replay.spec import FailureKind


def _row(name: str, kind: FailureKind, pattern: str, subject: str | None = None) -> Signature:
    return Signature(name, kind, pattern, subject, Rank.GUESS)


_FILE = (
    r"(?<![\w./-])([\w./-]{0,200}\w\.(?:txt|md|rst|cfg|toml|ini|json|ya?ml|in|pyx?|c|cpp)|(?-i:README|LICEN[CS]E))\b"
)
# In prose, only capitals and digits tell a name from a word.
_PROPER = r"(?<![\w.+-])(?-i:([A-Za-z][a-z]{0,20}[A-Z\d][\w+-]{0,40}))"
_IS_NEEDED = rf"(?:{IS_ABSENT}|(?:is|are) (?:required|needed)|(?:must|needs to) be installed)"

ROWS = (
    _row(
        "raised-in-tool",
        "build-tool-incompatible",
        r'^File "[^"\n]*-packages/(setuptools|setuptools_scm|Cython|wheel|pbr|numpy|pip)/[^"\n]*", line \d+, in .*\n'
        r'(?:(?!File ").*\n){0,6}?(?:Attribute|Type|Import|Assertion|NotImplemented)Error\b',
    ),
    _row(
        "setup-keyword",
        "build-tool-incompatible",
        r"^error in \S+ setup command: |^error: error in setup\.cfg: |^error: invalid command '"
        r"|^(?:setuptools|distutils)\.[\w.]*(?:SetupError|Warning): ",
        "setuptools",
    ),
    _row(
        "python-2-types",
        "python-incompatible",
        r"^TypeError: .*(?:bytes-like object|not \"?bytes\b|must be bytes|can't concat str to bytes"
        r"|'(?:dict_\w+|map|filter|zip)'|not supported between instances)"
        r"|^AttributeError: '(?:bytes|map|filter|range|dict_\w+)' object has no|can't have unbuffered text I/O",
        "python",
    ),
    _row("exec-locals", "python-incompatible", r"^KeyError: '\w*version\w*'", "python")._replace(
        given=r"python3\.(?:1[3-9]|[2-9]\d)/",
        advice="From Python 3.13 on, exec() in a function no longer changes locals(), which is the usual way for "
        "setup.py to lose its version. Use a later release, or Python 3.12.",
    ),
    _row(
        "absent-file",
        "missing-file",
        rf"(?:{CANNOT_FIND}|(?:cannot|could not|can't|unable to) (?:open|read)|missing|not found|no such file)"
        rf"[\w :('\"`]{{1,40}}?{_FILE}|{_FILE}<q>:? (?:file )?(?:{IS_ABSENT}|does(?: not|n't) exist|<no-file>)",
    ),
    _row("absent-makefile", "missing-file", r"No targets specified and no makefile found", "Makefile"),
    _row(
        "asks-for-module",
        "missing-module",
        r"\bpip3? install (?:-\S+ )*<q><name>"
        rf"|^(?:Import|ModuleNotFound)Error: (?:<any>(?:install|requires?|needs?) {FILLER}<q><name>"
        rf"|<q><name><q> {_IS_NEEDED})",
    ),
    _row(
        "asks-for-library",
        "missing-library",
        rf"\b(?:install|missing|need) {FILLER}<q><name>(?<!python)(?<!python3)-dev(?:el)?\b"
        rf"|(?:{CANNOT_FIND}|please install|must install|need to install|requires) {FILLER}<q>"
        r"(?=(?-i:[a-z]{0,20}[A-Z]))<name>"
        rf"|{_PROPER}<q>(?: [\d.]+)?(?: (?:development )?(?:headers?|librar(?:y|ies)|files|SDK))? {_IS_NEEDED}",
    ),
    _row(
        "asks-for-location",
        "missing-library",
        r"(?:\bset|\bdefine|\bspecify|KeyError:) (?:the )?(?:environment variable )?<q>\$?"
        r"(?-i:([A-Z][A-Z\d]+)_(?:HOME|ROOT|DIR|PREFIX))\b"
        r"|\b(?-i:([A-Z][A-Z\d]+?)_?(?:HOME|ROOT|DIR|PREFIX))<q> (?:environment variable )?"
        r"(?:is not|not|must be) (?:set|def)",
    ),
)
