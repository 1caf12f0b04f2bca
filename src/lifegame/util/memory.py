"""How much memory is free, so that a job that is too large is refused before it allocates."""

import re
from collections.abc import Iterator
from pathlib import Path

from lifegame.errors import LifeError, TooLargeError, quoted
from lifegame.util import containers
from lifegame.util.integers import as_integer

OUT_OF_MEMORY = "there is not enough memory"
"""The message that users see for a MemoryError."""
MIN_BUDGET = 100_000
# A job of up to this many bytes is not checked, since the check would cost more than the job.
ALWAYS_FITS = 1 << 27


def available() -> int:
    """The number of bytes that this process can still allocate."""
    try:
        room = [*_room_on_linux(), *containers.free_memory()]
    except (OSError, ValueError):
        import psutil  # It takes 8 ms to import, so it is left for other systems.

        room = [psutil.virtual_memory().available]
    return max(0, min(room))


def _room_on_linux() -> Iterator[int]:
    """The bytes that the machine has available, and those left under any `ulimit -v`."""
    yield _bytes_listed("/proc/meminfo", "MemAvailable:")
    import resource

    if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) > 0:
        yield cap - _bytes_listed("/proc/self/status", "VmSize:")


def _bytes_listed(path: str, label: str) -> int:
    """The size on the line with this label, in a file of lines such as `VmSize: 1024 kB`."""
    words = Path(path).read_bytes().split()
    return int(words[words.index(label.encode()) + 1]) * 1024


def require(size: int, what: str, advice: str = "") -> None:
    """Raise TooLargeError if `size` bytes would not fit in memory. `what` names the job."""
    if size > ALWAYS_FITS and size > (free := available()):
        problem = f"{what} needs {describe(size)} of memory, and {describe(free)} is free"
        raise TooLargeError(f"{problem}; {advice}" if advice else problem)


def parse_size(size: int | str) -> int:
    """A budget in bytes, from a number or from text such as 500MB, 2G or 1.5 GiB."""
    if isinstance(size, str):
        parts = re.fullmatch(
            r"([0-9]{1,20}(?:\.[0-9]{1,9})?) ?(?:([kmgt])(i)?)?b?", size.strip().lower()
        )
        if not parts:
            raise LifeError(f"the memory must be a size such as 500MB or 2GB, not {quoted(size)}")
        unit = (1024 if parts[3] else 1000) ** " kmgt".index(parts[2] or " ")
        number = int(float(parts[1]) * unit)
    else:
        number = as_integer(size, "the memory")
    if number < MIN_BUDGET:
        raise LifeError(f"{number:,} bytes of memory is too little: give a size such as 500MB")
    return number


def describe(size: int) -> str:
    """A number of bytes as text, such as "1.5 GB"."""
    for power, unit in enumerate(("kB", "MB", "GB", "TB", "PB"), start=1):
        if size < 1000 ** (power + 1):
            return f"{size / 1000**power:.1f} {unit}"
    return f"about 10^{len(str(size)) - 1} bytes"
