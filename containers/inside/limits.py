"""Whether the kernel has refused this container memory or a process. Only a container with a control group knows."""

import os

# Each limit's counter of refusals, in control groups of version 2 and of version 1.
_COUNTERS = (
    ("memory", "/sys/fs/cgroup/memory.events", b"oom_kill"),
    ("memory", "/sys/fs/cgroup/memory/memory.oom_control", b"oom_kill"),
    ("processes", "/sys/fs/cgroup/pids.events", b"max"),
    ("processes", "/sys/fs/cgroup/pids/pids.events", b"max"),
)
_PRESENT = [row for row in _COUNTERS if os.path.exists(row[1])]


def exceeded() -> "str | None":
    for limit, path, counter in _PRESENT:
        with open(path, "rb") as file:
            if dict(map(bytes.split, file)).get(counter, b"0") != b"0":
                return limit
    return None
