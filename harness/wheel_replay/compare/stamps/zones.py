"""The builder's time zone, which no log states."""

from collections.abc import Sequence
from datetime import datetime
lazy import zoneinfo

from wheel_replay.compare.stamps.likeliest import Guesses

# Every offset from UTC in civil use, in hours, by how likely a builder is to have it.
_OFFSETS_BY_COST = (
    (0.0, (0,)),
    (2.0, (1, 2)),
    (3.0, (-5, -4, -8, -7, -6, 8, 9, 3, 5.5, 10, 11, -3)),
    (4.0, (7, 12, 13, 4, 5, 6, -9, -10, -2, -1, 9.5, 10.5, 5.75, -3.5, -2.5, 3.5, 4.5, 6.5)),
    (4.5, (14, -11, -12, -9.5, 8.75, 12.75, 13.75)),
)
OFFSETS = tuple((cost, int(hours * 3600)) for cost, group in _OFFSETS_BY_COST for hours in group)


def offset_name(offset: int) -> str:
    hours, minutes = divmod(abs(offset) // 60, 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"


def local_times(times: Sequence[int]) -> Guesses[tuple[str, tuple[int, ...]]]:
    """These UTC times as the clocks of each zone showed them, daylight saving included, with the zone's name."""
    for cost, offset in OFFSETS:
        yield cost, (offset_name(offset) if offset else "", tuple(time + offset for time in times))
    distinct = sorted(set(times))
    if not distinct or distinct[-1] - distinct[0] < 2:
        return
    seen = set()
    for name in sorted(zoneinfo.available_timezones()):
        zone = zoneinfo.ZoneInfo(name)
        offsets = {time: _offset(datetime.fromtimestamp(time, zone)) for time in distinct}
        key = tuple(offsets.values())
        if len(set(key)) > 1 and key not in seen:
            seen.add(key)
            yield OFFSETS[-1][0], (f"{name} or one like it", tuple(time + offsets[time] for time in times))


def _offset(moment: datetime) -> int:
    offset = moment.utcoffset()
    return int(offset.total_seconds()) if offset else 0
