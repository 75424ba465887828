import os
from dataclasses import fields
from datetime import datetime

import pytest

from wheel_replay import InputError, Settings, load_settings, values
from wheel_replay.configuration import SETTINGS


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("WHEEL_REPLAY_")]:
        monkeypatch.delenv(name)
    (tmp_path / "src").mkdir()
    monkeypatch.chdir(tmp_path / "src")
    (tmp_path / "pyproject.toml").touch()
    return tmp_path / "pyproject.toml"


def test_every_setting_can_be_configured():
    assert set(SETTINGS) == {field.name for field in fields(Settings)}


def test_flags_go_over_variables_and_variables_over_the_project(project, monkeypatch):
    project.write_text("[tool.wheel-replay]\nbudget = 1\ntimeout = 1\nmax-memory = 1\ncache = 'own'\nemulate = true")
    monkeypatch.setenv("WHEEL_REPLAY_TIMEOUT", "2")
    monkeypatch.setenv("WHEEL_REPLAY_BUDGET", "2")
    monkeypatch.setenv("WHEEL_REPLAY_EMULATE", "0")
    expected = Settings(budget=0, timeout=2, max_memory=1, cache=project.parent / "own", emulate=False)
    assert load_settings(budget=0, timeout=None, allow_index=()) == expected


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("offline", "Yes", True),
        ("max_disk", "12", 12),
        ("engine", "", "auto"),
        ("allow_index", "https://a.example https://b.example", ("https://a.example", "https://b.example")),
        (
            "known_sources",
            "piwheels=http://a.example/?b=c raspbian=",
            {"piwheels": "http://a.example/?b=c", "raspbian": ""},
        ),
    ],
)
def test_variables(monkeypatch, name, text, value):
    monkeypatch.setenv(f"WHEEL_REPLAY_{name.upper()}", text)
    assert getattr(load_settings(), name) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [("SOURCES", "confgured"), ("OFFLINE", "maybe"), ("TIMEOUT", "0"), ("MAX_DISK", "1G"), ("KNOWN_SOURCES", "pie=")],
)
def test_a_wrong_variable_is_named(monkeypatch, name, text):
    monkeypatch.setenv(f"WHEEL_REPLAY_{name}", text)
    with pytest.raises(InputError, match=f"^WHEEL_REPLAY_{name}: "):
        load_settings()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("engin = 'docker'", "tool.wheel-replay.engin: unknown key; did you mean engine?"),
        ("max-memory = '4G'", "tool.wheel-replay.max-memory: '4G' is not a whole number"),
        ("known-sources = { piwheels = 'ftp://a.example' }", "tool.wheel-replay.known-sources.piwheels: "),
        ("offline = yes", "Invalid value (at line 2"),
    ],
)
def test_a_typing_error_is_named_with_file_and_key(project, line, said):
    project.write_text(f"[tool.wheel-replay]\n{line}\n")
    with pytest.raises(InputError) as raised:
        load_settings()
    assert raised.value.message.startswith(f"{project}: {said}")


def test_a_project_that_does_not_use_us_may_be_broken(project):
    project.write_text("[tool.other")
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-06-30", datetime(2024, 6, 30, 23, 59, 59)),
        ("2024-06-30T12:00", datetime(2024, 6, 30, 12)),
        ("2024-06-30 12:00:00+02:00", datetime(2024, 6, 30, 10)),
    ],
)
def test_a_date_is_in_utc_and_a_day_means_its_end(text, moment):
    assert values.moment(text) == moment
