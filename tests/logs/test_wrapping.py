"""What is wrapped around a log never changes what is read from it."""

import gzip
import textwrap
from itertools import chain, zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.piplogs import BAD, CONSOLE, GOOD, OLD, collapsed, facts, prefixed, read, read_all, stamped
from wheel_replay.errors import InputError
from wheel_replay.logs import read_log

LOGS = {"good": stamped(GOOD), "bad": stamped(BAD), "unstamped": GOOD, "old": OLD, "console": CONSOLE}
PREFIXES = (
    "",
    "> ",
    "> > ",
    "    ",
    "#7 {number}.25 ",
    "{number}.25 ",
    "2025-02-03T{clock}.1234567Z ",
    "2025-02-03T{clock}.1234567Z #7 {number}.25 ",
    "build\tRun pip\t2025-02-03T{clock}.1234567Z ",
    "[2025-02-03T{clock}.123Z] ",
    "2025-02-03 {clock},123 > ",
    "web_1  | ",
    "remote: ",
    "Step #3: ",
    "{clock} AM: ",
    "\x1b[0m\x1b[91m",
)
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
each_log = pytest.mark.parametrize("text", LOGS.values(), ids=LOGS)


@each_log
@pytest.mark.parametrize("prefix", PREFIXES)
def test_prefixes(text, prefix):
    spec = read(prefixed(text, prefix))
    assert facts(spec) == facts(read(text))
    assert [event.line for event in spec.events] == [event.line for event in read(text).events]


@each_log
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings(text, encoding):
    (spec,) = read_log(text.encode(encoding, "replace"), "demo.log")
    assert facts(spec) == facts(read(text))


@each_log
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_other_line_ends_keep_the_line_numbers(text, ending):
    assert read(text.replace("\n", ending)) == read(text)


@each_log
def test_lost_line_breaks(text):
    spec = read(collapsed(text))
    assert facts(spec) == facts(read(text))
    assert {event.line for event in spec.events} == {1}


@given(
    text=st.sampled_from(list(LOGS.values())),
    prefix=st.sampled_from(PREFIXES),
    ending=st.sampled_from(["\n", "\r\n", "\x1b[0m\n", "  \n", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
    prose=st.lists(st.sampled_from(["It fails:", "```", "running late", "ERROR: help", "done", "Downloading x"])),
    packed=st.booleans(),
)
def test_noise_never_changes_the_spec(text, prefix, ending, encoding, prose, packed):
    around = "".join(f"{line}\n" for line in prose)
    data = (around + prefixed(text, prefix) + around).replace("\n", ending).encode(encoding)
    (spec,) = read_log(gzip.compress(data) if packed else data, "demo.log")
    assert facts(spec) == facts(read(text))


@pytest.mark.parametrize(
    ("text", "last_words", "last_bytes"),
    [
        (stamped(GOOD), "Successfully built demo-kit", 300),
        (collapsed(stamped(GOOD)), "Successfully built demo-kit", 300),
        (stamped(BAD), "Removed build tracker", 30),
        (OLD, "Successfully built demo", 300),
    ],
    ids=["good", "collapsed", "bad", "old"],
)
def test_a_log_cut_at_any_byte_never_looks_complete(text, last_words, last_bytes):
    end = text.rindex(last_words) + len(last_words)
    whole = read(text[:end])
    assert not whole.cut_off
    for length in chain(range(0, end, 41), range(end - last_bytes, end)):
        try:
            specs = read_all(text[:length])
        except InputError:
            continue
        assert all(spec.cut_off and spec.outcome != "success" for spec in specs), length
        assert all(spec.wheel in (None, whole.wheel) for spec in specs), length


@given(
    st.lists(
        st.one_of(st.sampled_from([*chain(*(text.splitlines() for text in LOGS.values()))]), st.text(max_size=30)),
        max_size=40,
    ),
    st.sampled_from(["\n", " ", "\r"]),
)
def test_any_mix_of_lines_gives_specs_or_a_clear_error(lines, separator):
    try:
        specs = read_all(separator.join(lines))
    except InputError as error:
        assert error.message.startswith("demo.log: ")
    else:
        assert specs
        assert all((spec.failure is None) == (spec.outcome != "failure") for spec in specs)


def test_buildkit_steps_that_run_side_by_side():
    streams = [prefixed(text, f"#{n} {{number}}.5 ").splitlines(True) for n, text in ((5, GOOD), (6, CONSOLE))]
    summary = "------\n > [2/2] RUN pip install demo:\n" + prefixed(CONSOLE, "{number}.5 ") + "------\n"
    text = "".join(chain(*zip_longest(*streams, fillvalue=""))) + summary
    assert [facts(spec) for spec in read_all(text)] == [facts(read(GOOD)), facts(read(CONSOLE))]


def test_spinners_and_progress_bars():
    text = CONSOLE.replace("... error", "... \x1b[?25l-\b \b\\\b \berror").replace(
        "(5 kB)\n", "(5 kB)\n\r\x1b[K   |##  | 2 kB\r\x1b[K   |####| 5 kB\n"
    )
    assert facts(read(text)) == facts(read(CONSOLE))


def test_a_spinner_that_output_cuts_in_two():
    text = OLD.replace("demo: started\n", "demo ... ").replace(
        "  Running setup.py bdist_wheel for demo: finished with status 'done'", "done"
    )
    spec = read(text)
    assert (spec.outcome, spec.files) == ("success", ("demo/__init__.py",))
    assert [event.kind for event in spec.events if event.text == "done"] == ["chatter"]


@pytest.mark.parametrize("width", [30, 79])
def test_powershell_wraps_standard_error(width):
    out, _, errors = CONSOLE.partition("  error: subprocess-exited-with-error\n")
    record = [
        "pip :   error: subprocess-exited-with-error",
        "At line:1 char:1",
        "+ pip install demo 2>&1",
        "    + CategoryInfo          : NotSpecified: (  error: subprocess-exited-with-error:String) [], Remote",
        "    + FullyQualifiedErrorId : NativeCommandError",
    ]
    lines = [*record, *errors.splitlines()]
    wrapped = [
        part for line in lines for part in textwrap.wrap(line, width, drop_whitespace=False, break_on_hyphens=False)
    ]
    assert facts(read(out + "\n".join(wrapped))) == facts(read(CONSOLE))


def test_a_stray_byte_spoils_only_itself():
    (spec,) = read_log(CONSOLE.encode().replace(b"\n\n", b"\n\xff\n"), "demo.log")
    assert facts(spec) == facts(read(CONSOLE))
