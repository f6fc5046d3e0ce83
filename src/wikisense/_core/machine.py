"""The cores and memory that this process may use, which in a container are less than it sees."""

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    own_cores = getattr(os, "sched_getaffinity", None)
    cores = [len(own_cores(0)) if own_cores else os.cpu_count() or 1]
    for group in _control_groups("cpu"):
        # Version 2 has the quota and its period in one file, and version 1 in two.
        quota = _numbers(group / "cpu.max") or [
            *_numbers(group / "cpu.cfs_quota_us"),
            *_numbers(group / "cpu.cfs_period_us"),
        ]
        if len(quota) == 2:
            cores.append(math.ceil(quota[0] / quota[1]))
    return max(1, min(cores))


def usable_memory() -> int | None:
    """In bytes; None where the system does not say."""
    sizes: list[int] = []
    for group in _control_groups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            sizes += _numbers(group / name)
        # Version 1 also tells the limit of the groups above, which a container cannot see.
        above = re.findall(r"hierarchical_memory_limit (\d+)", _text(group / "memory.stat"))
        sizes += map(int, above)
    if "SC_PHYS_PAGES" in getattr(os, "sysconf_names", ()):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return min(sizes, default=None)


def _control_groups(controller: str) -> Iterator[Path]:
    """Our Linux control group and those above it, since each one's limit binds."""
    for membership in _text(_MEMBERSHIPS).splitlines():
        _, controllers, group = membership.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = PurePosixPath(group.lstrip("/"))
            root = _GROUPS / controller if controllers else _GROUPS
            yield from (root / folder for folder in (own, *own.parents))


def _numbers(path: Path) -> list[int]:
    """No limit is written as `max` or `-1`."""
    return [int(word) for word in _text(path).split() if word.isdecimal()]


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
