"""Tries times, orders and modes together, the likeliest first, until the hash fits or the work is spent."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wheel_replay.compare.stamps.archive import Archive
from wheel_replay.compare.stamps.backends import habits
from wheel_replay.compare.stamps.built import Built, Effort, Restored
from wheel_replay.compare.stamps.digest import GUESS_WORK, MEMBER_WORK, Hashes, Layout
from wheel_replay.compare.stamps.likeliest import Guesses, pairs
from wheel_replay.compare.stamps.modes import mode_guesses
from wheel_replay.compare.stamps.order import Order, order_guesses
from wheel_replay.compare.stamps.times import Times, Timing
from wheel_replay.spec import BuildSpec


class Budget(NamedTuple):
    work: int  # in bytes hashed
    passes: int  # a big wheel may be hashed this often, even if that is more work


BUDGETS: dict[Effort, Budget] = {"quick": Budget(100_000_000, 4), "full": Budget(4_000_000_000, 100)}


def search_stamps(
    archives: Sequence[Archive], original: BuildSpec, built: Built, sha256: str, effort: Effort
) -> tuple[int, Restored] | None:
    """Which of the archives reaches the hash, and how. They differ only in their generator and RECORD's type."""
    members = archives[0].members
    backend = habits(archives[0])
    times = Times(members, original, built, utc=backend.utc)
    as_built = tuple(range(len(members)))
    orders = order_guesses(members, original) if backend.walks else iter([(0.0, as_built)])
    hashes = Hashes()
    budget = max(BUDGETS[effort].work, BUDGETS[effort].passes * len(built.wheel)) * math.sqrt(len(archives))

    def layouts() -> Guesses[tuple[int, Order, Layout]]:
        for cost, (which, order) in pairs(((0.0, which) for which in range(len(archives))), orders):
            yield cost, (which, order, Layout(archives[which], order, times.open, hashes))

    def timings() -> Guesses[Timing]:
        seen = set()
        for cost, timing in times.guesses():
            hashes.work += GUESS_WORK + MEMBER_WORK * len(timing.times)
            if hashes.work > budget:
                return
            if timing.times not in seen:
                seen.add(timing.times)
                yield cost, timing

    settings = pairs(layouts(), mode_guesses(members, original, normalised=backend.normalises_modes))
    for _, (timing, ((which, order, layout), modes)) in pairs(timings(), settings):
        if layout.sha256(timing.times, modes.modes) == sha256:
            words = (*timing.in_words(), *["member order"] * (order != as_built), *modes.in_words())
            return which, Restored(layout.wheel(timing.times, modes.modes), words)
        if hashes.work > budget:
            break
    return None
