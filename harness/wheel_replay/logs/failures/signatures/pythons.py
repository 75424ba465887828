"""The package does not fit this Python. Missing standard modules are in `modules`, as any other module."""

from wheel_replay.logs.failures.signature import Rank, Signature
from wheel_replay.logs.failures.signatures.compilers import C_ERROR

_PYTHON_2 = "The package is written for Python 2. Use a later release of it, or a port."
_C_API = "The C code uses a part of Python's C API that this Python lacks. Use another release, or another Python."
_STRUCTS = r"(?:struct )?(?:_?Py[A-Z]\w+|_ts|_frame|_is|_typeobject|_longobject|_err_stackitem)"
_SYMBOL = r"(?-i:(_?Py(?!Array|UFunc|DataType|Init)[A-Z_]\w+))"
_STANDARD = (
    "collections|configparser|inspect|pkgutil|platform|time|os|sys|ast|importlib|typing|asyncio|ssl|locale|base64"
    "|fractions|gettext|string|threading|unittest|urllib|subprocess|sysconfig|functools|itertools|math|re|enum|cgi"
    "|shutil|types|contextlib|html|datetime|array|builtins|codecs|email|http|io|json|operator|random|socket"
    "|tarfile|xml|zipfile|zipimport|site|tokenize|imp|gc|signal|tempfile"
)

ROWS = (
    Signature(
        "requires-python",
        "python-incompatible",
        r"requires a different Python: |requires Python '<any>but the running Python",
        "python",
    ),
    Signature(
        "pyo3-python",
        "python-incompatible",
        r"configured Python interpreter version <any> is (?:newer|lower) than PyO3's",
        "python",
    ),
    Signature(
        "syntax",
        "python-incompatible",
        # Byte-compiling reports syntax errors too, and carries on; those have no traceback.
        r'^File "[^"\n]+", line \d+, in .*\n(?:(?!File ").*\n){0,8}File "([^"\n]+)", line \d+\n(?:.*\n){0,3}?'
        r"(?=(?:Syntax|Tab)Error: )",
        advice="This Python cannot parse that file: it is written for Python 2, or for a newer Python 3.",
    ),
    Signature(
        "syntax-loosely",
        "python-incompatible",
        r'^File "([^"\n]+)", line \d+\n(?:.*\n){0,3}?(?=(?:Syntax|Tab)Error: )',
        rank=Rank.HINT,
    ),
    Signature(
        "python-2-name",
        "python-incompatible",
        r"NameError: (?:global )?name '(execfile|file|unicode|basestring|long|xrange|raw_input|reload|reduce|unichr"
        r"|cmp)'"
        r"|AttributeError: '(?:dict|str|dict_\w+|function)' object has no attribute "
        r"'(iteritems|itervalues|iterkeys|has_key|decode|sort|func_\w+)'",
        advice=_PYTHON_2,
    ),
    Signature(
        "standard-name",
        "python-incompatible",
        rf"AttributeError: module '(?:{_STANDARD})(?:\.\w+)?' has no attribute '(\w+)'"
        rf"|cannot import name '(\w+)' from '(?:{_STANDARD})(?:\.\w+)?'"
        r"|AttributeError: '(?:(?:Raw)?ConfigParser|FileFinder|EntryPoints|HTMLParser|Thread|array\.array)"
        r"' object has no attribute '(\w+)'",
    ),
    Signature("universal-newlines", "python-incompatible", r"ValueError: invalid mode: '(r?Ub?)'"),
    Signature(
        "new-annotations",
        "python-incompatible",
        r"TypeError: (?:'type' object is not subscriptable"
        r"|unsupported operand type\(s\) for \|: '(?:type|_?\w*Alias)')",
        "python",
    ),
    Signature(
        "c-api-header",
        "python-incompatible",
        r"(?:error:|include file:) '?(longintrepr\.h|code\.h|node\.h|graminit\.h|eval\.h|pystrhex\.h|intobject\.h"
        r"|cStringIO\.h)"
        r"(?:'?: No such file|' file not found)",
        advice=_C_API,
    ),
    Signature(
        "c-api-member",
        "python-incompatible",
        rf"error: '(?:const )?{_STRUCTS}'<any> has no member named '(\w+)'"
        rf"|error: no member named '(\w+)' in '{_STRUCTS}'"
        rf"|error C2039: '(\w+)': is not a member of '{_STRUCTS}'"
        r"|error: (?:invalid use of|dereferencing pointer to|incomplete definition of) <any>'(PyFrameObject"
        r"|struct _frame)'",
        advice=_C_API,
    ),
    Signature(
        "c-api-function",
        "python-incompatible",
        rf"error: (?:(?:implicit declaration of|call to undeclared|too (?:few|many) arguments to) function"
        rf"|use of undeclared identifier|unknown type name) '(?:\w+ )?{_SYMBOL}"
        rf"|error: '{_SYMBOL}' (?:undeclared|was not declared)"
        r"|error: lvalue required as <any>\n(?:\d+ \| )?<any>(Py_TYPE|Py_SIZE|Py_REFCNT)\(",
        advice=_C_API,
    ),
    # The first error can be any; Python 2's names show further down, often only in a warning's quoted code.
    Signature(
        "python-2-c",
        "python-incompatible",
        C_ERROR,
        rank=Rank.SYMPTOM,
        given=r"\b(?-i:Py_InitModule\d?|Py_FindMethod|staticforward)\b",
        advice=_PYTHON_2,
    ),
    Signature(
        "refuses-python",
        "python-incompatible",
        r"Cannot install on Python version|(?:unsupported|incompatible|wrong) (?:version of )?Python\b"
        r"|(?:requires?|needs?|only (?:supports?|works? (?:on|with)|for)|supports? only) (?:at least )?Python"
        r"(?: version)?[\s>=<]{0,4}[23]\b|Python (?:version )?[\s>=<]{0,4}[23][\w.+]*(?: or \w+)?(?: is| are)?"
        r" (?:required|(?:not|no longer) (?:yet )?supported|only\b)"
        r"|(?:does not|doesn't) (?:yet )?(?:support|work (?:on|with)) Python"
        r"|not (?:compatible with|supported (?:on|by|for)) Python|Python version <any>(?:not supported|must be)",
        "python",
        Rank.HINT,
    ),
)
