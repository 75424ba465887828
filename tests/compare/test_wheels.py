import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.compared import EXTENSION, INFO, PURE, arm_library, record_of, write_wheel
from wheel_replay.compare import archive
from wheel_replay.compare.elf import describe_extensions
from wheel_replay.compare.wheels import HARMLESS_RULES, check_record, compare_wheels, describe_wheel
from wheel_replay.errors import InputError

RECORD = f"{INFO}/RECORD"


def with_folder_entry(folder):
    path = write_wheel(folder)
    with zipfile.ZipFile(path, "a") as wheel:
        wheel.mkdir("demo")
    return path


HARMLESS = {
    "member-times": lambda folder: write_wheel(folder, year=2024),
    "member-order": lambda folder: write_wheel(folder, dict(reversed(PURE.items()))),
    "member-modes": lambda folder: write_wheel(folder, modes={"demo/util.py": 0o664}),
    "compression": lambda folder: write_wheel(folder, method=zipfile.ZIP_STORED),
    "zip-headers": with_folder_entry,
    "record-order": lambda folder: write_wheel(folder, {**PURE, RECORD: b"\r\n".join(record_of(PURE).split()[::-1])}),
}


def kinds(comparison):
    return [(found.kind, found.subject) for found in comparison.differences if found.decisive]


def test_equal_bytes_have_no_difference(tmp_path):
    comparison = compare_wheels(write_wheel(tmp_path), write_wheel(tmp_path))
    assert (comparison.identical, comparison.same, comparison.differences) == (True, True, ())


@pytest.mark.parametrize("rule", HARMLESS_RULES)
def test_each_harmless_rule_is_named_and_documented(tmp_path, rule):
    comparison = compare_wheels(write_wheel(tmp_path), HARMLESS[rule](tmp_path))
    assert (comparison.identical, comparison.same) == (False, True)
    assert [found.rule for found in comparison.differences] == [rule]
    assert f"| `{rule}` |" in (Path(__file__).parents[2] / "docs" / "verdicts.md").read_text()


@pytest.mark.parametrize("mode", [0o100755, 0o104644, 0o120644])
def test_a_mode_that_changes_what_is_installed_is_not_harmless(tmp_path, mode):
    comparison = compare_wheels(write_wheel(tmp_path), write_wheel(tmp_path, modes={"demo/util.py": mode}))
    assert kinds(comparison) == [("mode", "demo/util.py")]


def test_a_changed_text_gets_a_diff_and_record_only_follows(tmp_path):
    changed = write_wheel(tmp_path, {**PURE, "demo/util.py": b"def util():\n    return 2\n"})
    (found,) = compare_wheels(write_wheel(tmp_path), changed).differences
    assert (found.subject, found.decisive) == ("demo/util.py", True)
    assert found.detail == ("@@ -2,1 +2,1 @@", "-    pass", "+    return 2")


def test_reordered_lines_are_named_as_such_and_still_differ(tmp_path):
    one, other = (write_wheel(tmp_path, {**PURE, "demo/util.py": text}) for text in (b"a()\nb()\n", b"b()\na()\n"))
    comparison = compare_wheels(one, other)
    assert not comparison.same
    assert comparison.differences[0].message == "demo/util.py differs in order only."


def test_added_and_missing_members(tmp_path):
    one, other = (write_wheel(tmp_path, {**PURE, name: b""}) for name in ("demo/a.py", "demo/b.py"))
    assert kinds(compare_wheels(one, other)) == [("file", "demo/a.py"), ("file", "demo/b.py")]


def test_an_empty_zip_lacks_every_member(tmp_path):
    zipfile.ZipFile(tmp_path / "empty.whl", "w").close()
    comparison = compare_wheels(write_wheel(tmp_path), tmp_path / "empty.whl")
    assert [subject for kind, subject in kinds(comparison) if kind == "file"] == sorted([*PURE, RECORD])


@pytest.mark.parametrize("wrap", [lambda data: b"#!/bin/sh\n" + data, lambda data: data + b"payload"])
def test_bytes_outside_the_members_are_not_harmless(tmp_path, wrap):
    wrapped = write_wheel(tmp_path)
    wrapped.write_bytes(wrap(wrapped.read_bytes()))
    assert kinds(compare_wheels(wrapped, write_wheel(tmp_path))) == [("zip", None)]


def test_a_wheel_written_as_a_stream_has_no_stray_bytes(tmp_path):
    class Pipe:
        data = b""

        def write(self, data):
            self.data += data
            return len(data)

        def flush(self):
            pass

    with zipfile.ZipFile(pipe := Pipe(), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in {**PURE, RECORD: record_of(PURE)}.items():
            wheel.writestr(name, data)
    (tmp_path / "streamed.whl").write_bytes(pipe.data)
    assert compare_wheels(tmp_path / "streamed.whl", write_wheel(tmp_path)).same


def test_an_unknown_extra_field_is_not_harmless(tmp_path):
    path = write_wheel(tmp_path)
    with zipfile.ZipFile(path, "a") as wheel:
        wheel.getinfo("demo/util.py").extra = b"\x34\x12\x02\x00hi"
        wheel.comment = b""  # has the index written again
    assert kinds(compare_wheels(path, write_wheel(tmp_path))) == [("zip", "demo/util.py")]


@pytest.mark.parametrize(
    ("record", "fault"),
    [
        (record_of({**PURE, "demo/util.py": b"other"}), "demo/util.py does not have the listed hash"),
        (record_of(PURE).replace(b",10\n", b",11\n"), "demo/__init__.py does not have the listed size"),
        (record_of({**PURE, "ghost.py": b""}), "ghost.py is listed, but not in the wheel"),
        (record_of(dict(list(PURE.items())[1:])), "demo/__init__.py is not listed"),
        (record_of(PURE).replace(b"util.py,sha256", b"util.py,md5"), "demo/util.py has no strong hash"),
        (record_of(PURE) + b"stray\n", "the line for stray does not have three fields"),
    ],
)
def test_record_is_checked_on_both_sides(tmp_path, record, fault):
    wrong, right = write_wheel(tmp_path, {**PURE, RECORD: record}), write_wheel(tmp_path)
    assert (check_record(wrong), check_record(right)) == ((fault,), ())
    assert kinds(compare_wheels(wrong, right)) == [("record", "original")]
    assert kinds(compare_wheels(right, wrong)) == [("record", "replay")]
    assert [(found.kind, found.decisive) for found in compare_wheels(wrong, wrong).differences] == [("record", False)]


def test_elf_facts(tmp_path):
    (facts,) = describe_extensions(write_wheel(tmp_path, {**PURE, EXTENSION: arm_library(needed="libpq.so.5")}))
    assert facts[:6] == (EXTENSION, "ARM", {"CPU_arch": "v7"}, ("libpq.so.5",), ("GLIBC_2.4",), ("GCC: 12.2.0",))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"arch": 6}, "CPU_arch: v6 in the original, v7 in the replay"),
        ({"needed": "libm.so.6"}, "needed libraries: libm.so.6 in the original, libc.so.6 in the replay"),
        ({"version": "GLIBC_2.34"}, "symbol versions: GLIBC_2.34 in the original, GLIBC_2.4 in the replay"),
        ({"compiler": "GCC: 8.3.0"}, ".comment: GCC: 8.3.0 in the original, GCC: 12.2.0 in the replay"),
        ({"code": b"\0\0\0\0"}, "sections that differ: .text"),
    ],
)
def test_elf_differences(tmp_path, change, said):
    one, other = (write_wheel(tmp_path, {**PURE, EXTENSION: data}) for data in (arm_library(**change), arm_library()))
    (found,) = compare_wheels(one, other).differences
    assert found.message == f"{EXTENSION} differs: {said}."


def test_a_damaged_elf_file_differs_all_the_same(tmp_path):
    cut, whole = (write_wheel(tmp_path, {**PURE, EXTENSION: data}) for data in (arm_library()[:99], arm_library()))
    assert "damaged ELF" in compare_wheels(cut, whole).differences[0].message
    with pytest.raises(InputError, match="damaged ELF"):
        describe_extensions(cut)


@pytest.mark.parametrize(
    ("name", "data", "compiled"),
    [
        (EXTENSION, arm_library(), True),
        ("demo-1.0.data/scripts/tool", arm_library(), True),
        ("demo/libx.a", b"!<arch>\n", True),
        ("demo/text.so", b"not machine code", False),
        ("demo/evil.py", arm_library(), False),
    ],
)
def test_what_counts_as_compiled(tmp_path, name, data, compiled):
    assert describe_wheel(write_wheel(tmp_path, {**PURE, name: data})).compiled is compiled


def test_a_name_that_stands_twice_is_refused(tmp_path):
    path = write_wheel(tmp_path)
    with zipfile.ZipFile(path, "a") as wheel, pytest.warns(UserWarning, match="Duplicate"):
        wheel.writestr("demo/util.py", PURE["demo/util.py"])
    with pytest.raises(InputError, match=r"'demo/util\.py' 2 times"):
        compare_wheels(path, write_wheel(tmp_path))


def test_a_zip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_IN_MEMORY", 1 << 20)
    with pytest.raises(InputError, match="would unpack"):
        describe_wheel(write_wheel(tmp_path, {"zeros": bytes(2 << 20)}))
    with pytest.raises(InputError, match="neither stored nor deflated"):
        describe_wheel(write_wheel(tmp_path, method=zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("name", ["absent.whl", "empty.whl", "."])
def test_what_is_no_zip_is_refused(tmp_path, name):
    (tmp_path / "empty.whl").touch()
    with pytest.raises(InputError, match="cannot be read as a wheel"):
        compare_wheels(tmp_path / name, write_wheel(tmp_path))


@given(st.data())
def test_a_damaged_wheel_is_refused_or_differs_or_unpacks_the_same(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("damage")
    sound, damaged = write_wheel(folder), write_wheel(folder)
    content = bytearray(sound.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    damaged.write_bytes(content[: data.draw(st.just(len(content)) | st.integers(0, len(content)))])
    try:
        comparison = compare_wheels(damaged, sound)
    except InputError as error:
        assert str(damaged) in error.message
        return
    assert comparison.differences
    if comparison.same:
        with zipfile.ZipFile(damaged) as wheel:
            assert {name: wheel.read(name) for name in PURE} == PURE
