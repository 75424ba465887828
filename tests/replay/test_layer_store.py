import pytest

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.engines.layer_store import LayerStore
from wheel_replay.errors import IntegrityError
from wheel_replay.progress import silent
from wheel_replay.sources.cache import Cache


def stored(cache, *entries, damaged=False):
    store = LayerStore(Cache(cache), silent)
    layers = [Layer("a" * 20, "a layer", lambda: iter(entries))]
    assert store.repair(layers) == damaged
    store.store(layers)
    return store.folder / ("a" * 20)


@pytest.mark.parametrize("damage", [lambda file: file.write_bytes(b"cut"), lambda file: file.unlink()])
def test_a_damaged_layer_is_made_again_before_a_verdict_rests_on_it(tmp_path, damage):
    entry = Entry("usr/bin/tool", "file", b"the whole of it", 0o755)
    damage(stored(tmp_path, entry) / entry.path)
    assert (stored(tmp_path, entry, damaged=True) / entry.path).read_bytes() == entry.data


def test_nothing_is_written_through_a_link(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    tree = stored(tmp_path / "cache", Entry("link", "symlink", bytes(outside)), Entry("link/file", "file", b"x"))
    assert (tree / "link/file").read_bytes() == b"x"
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("path", ["../up", "/absolute", "a/../../up"])
def test_a_path_that_leaves_the_layer_is_refused(tmp_path, path):
    with pytest.raises(IntegrityError, match="unsafe path"):
        stored(tmp_path, Entry(path, "file", b"x"))
    assert list((tmp_path / "layers").iterdir()) == []
