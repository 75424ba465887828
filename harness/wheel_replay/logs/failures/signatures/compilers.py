"""A compiler or linker rejects the code. The subject is the source file, or else the symbol."""

from wheel_replay.logs.failures.signature import Rank, Signature

C_ERROR = r"^<path>:\d+:(?:\d+:)?(?!\n) (?:fatal |internal compiler )?(?-i:[Ee]rror): "


def _row(name: str, pattern: str, rank: Rank = Rank.SYMPTOM, advice: str | None = None) -> Signature:
    return Signature(name, "compile-error", pattern, rank=rank, advice=advice)


ROWS = (
    Signature(
        "assembler", "compile-error", r"^(?:\{standard input\}|/\S+/cc\w{6}\.s):\d+: Error: ", "assembler", Rank.SYMPTOM
    ),
    _row("c", C_ERROR),
    _row("msvc-c", r"^([^\n(]{1,400})\(\d+(?:,\d+)?\)\s?: (?:fatal )?error C\d+"),
    _row("fortran-source", r"^(\S+\.f\w{0,2}):\d+[:.]\d+:\n(?:.*\n){0,6}?(?=(?:Fatal )?Error: )"),
    _row("rust-source", r"^error(?:\[E\d+\])?: .*\n--> <path>:\d+"),
    _row("cython-source", r"^(\S+\.(?:pyx|pxd|pxi|py)):\d+:\d+: (?!warning)(?=\S)")._replace(
        given=r"Error compiling Cython file"
    ),
    _row("go-source", r"^<path>(?<=\.go):\d+:\d+: "),
    _row(
        "compiler-option",
        r"error: (?:unrecognized (?:command.line option|argument in option)|unknown argument:|unsupported option)"
        r" <q>([\w=+.,-]+)|error: unrecognized (-\w+) target:"
        r"|(?:gcc|g\+\+)\S*: error: (/[^\s/.]+): (?:No such file|linker input file not found)",  # MSVC's options
        advice="The build passes an option that this compiler lacks, as a rule one for another processor or compiler. "
        "Make setup.py pass it only where it applies.",
    ),
    _row(
        "common-symbol",
        r"multiple definition of [`']([^'\n]+)'",
        advice="From gcc 10 on, two C files may not define one variable. Use a later release, or:"
        " export CFLAGS=-fcommon",
    ),
    _row(
        "linker-symbol",
        r"undefined reference to [`']([^'\n]+)'|unresolved external symbol (\S+)"
        r"|Undefined symbols for architecture \w+:\n\"(\w+)\"",
    ),
    _row(
        "linker-input",
        r"<path>: (?:error adding symbols|file not recognized|could not read symbols): "
        r"|ld: <path>: relocation <any>can ?not be",
    ),
    _row(
        "compiler-driver",
        r"^(?:cc1\w*|f951|lto1|\S*(?:gcc|g\+\+|clang)): (?:fatal )?error: (?:<any>['\"](-[\w=+.,-]+))?",
        Rank.HINT,
    ),
    _row("no-source-named", r"^error: '(\w+)' (?:undeclared|was not declared)", Rank.HINT),
    _row("crate", r"^error: could not compile `<name>`", Rank.HINT),
)
