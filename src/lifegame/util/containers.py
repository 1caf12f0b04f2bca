"""The limits that Linux's control groups set: those of a container, a batch job or a service.

Python and psutil see only the whole machine. A limit may be on this process's own group or on any
group above it, and the tightest one counts.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_MEMBERSHIPS, _ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# Each tuple names the files of cgroup version 2, and then those of version 1.
_CPU_FILES = (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
_MEMORY_FILES = (
    ("memory.max", "memory.current", "active_file", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file", "total_inactive_file"),
)
_NO_LIMIT = 1 << 62  # Version 1 gives a number this large, where version 2 says "max".


@cache
def cpu_limits() -> tuple[int, ...]:
    """Each CPU quota that applies to this process, in cores, rounded up."""
    limits = []
    for group in _groups("cpu"):
        for names in _CPU_FILES:
            with suppress(OSError, ValueError):  # A group with no quota has "max" or -1.
                quota, period = map(int, " ".join(_read(group, n) for n in names).split())
                if quota > 0:
                    limits.append(-(-quota // period))
    return tuple(limits)


def free_memory() -> list[int]:
    """The bytes left under each limit. Cached files count as free, since Linux can evict them."""
    free = []
    for group in _groups("memory"):
        for limit, usage, *cached in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                if (most := int(_read(group, limit))) >= _NO_LIMIT:
                    continue
                left = most - int(_read(group, usage))
                figures = map(str.split, _read(group, "memory.stat").splitlines())
                free.append(left + sum(int(size) for name, size in figures if name in cached))
    return free


def _read(group: Path, name: str) -> str:
    with open(f"{group}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - Path is slower.
        return file.read().decode()


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of those above it."""
    with suppress(OSError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                top, own = _ROOT / controller if controllers else _ROOT, Path(path.lstrip("/"))
                yield from (top / group for group in (own, *own.parents))
