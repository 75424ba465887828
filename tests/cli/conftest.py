import pytest

from support.compared import log_text


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A working folder with demo.log in it, an empty cache and no network, so that every replay falls short at once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setenv("WHEEL_REPLAY_OFFLINE", "1")
    monkeypatch.setenv("WHEEL_REPLAY_ENGINE", "sandbox")
    (tmp_path / "demo.log").write_text(log_text())
    return tmp_path
