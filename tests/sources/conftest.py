"""Fixtures for tests of `Sources` that reach nothing but a server of their own."""

import os

import pytest

from support.index_server import IndexServer
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.http import Patience

HASTY = Patience(first_pause=0.001, silence=5.0)


@pytest.fixture
def index(monkeypatch):
    """An index that is pip's `index-url`. None of this machine's pip settings apply."""
    for name in [name for name in os.environ if name.startswith("PIP_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    with IndexServer() as server:
        monkeypatch.setenv("PIP_INDEX_URL", server.index_url)
        yield server


@pytest.fixture
def new_sources(index, tmp_path):
    """Each call stands for another run on the same cache."""

    def make(**settings) -> Sources:
        sources = Sources(Settings(**{"cache": tmp_path / "cache", "sources": "configured", **settings}))
        sources.http.patience = HASTY
        return sources

    return make
