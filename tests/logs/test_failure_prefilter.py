import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.failure_examples import EXAMPLES
from wheel_replay.logs.failures.prefilter import folded, may_match
from wheel_replay.logs.failures.signature import compiled, expanded
from wheel_replay.logs.failures.signatures import SIGNATURES

ATOMS = st.sampled_from(["a", "b", "ab", "BA", r"\.", r"\(", ".", r"\w", "[a|(]", r"[^\]b]", "a b"])
REPEATS = st.sampled_from(["", "", "", "?", "*", "+", "{0,2}", "{2}", "*?"])
OPENINGS = st.sampled_from(["(", "(?:", "(?=", "(?!", "(?-i:"])


def joined(*parts):
    return st.tuples(*parts).map("".join)


PATTERNS = st.recursive(
    joined(ATOMS, REPEATS),
    lambda inner: (
        joined(inner, inner) | joined(inner, st.just("|"), inner) | joined(OPENINGS, inner, st.just(")"), REPEATS)
    ),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(PATTERNS, st.lists(st.text("abAB.( \n", max_size=6), min_size=10, max_size=10))
def test_no_match_is_ever_ruled_out(pattern, texts):
    for text in texts:
        assert may_match(pattern, folded(text)) or not compiled(pattern).search(text)


@pytest.mark.parametrize("row", SIGNATURES, ids=lambda row: row.name)
def test_a_row_is_ruled_out_on_other_text_but_never_where_it_matches(row):
    assert not may_match(expanded(row.pattern), folded("running build_py\nall is well"))
    for _, _, output in EXAMPLES.values():
        assert may_match(expanded(row.pattern), folded(output)) or not compiled(row.pattern).search(output)
