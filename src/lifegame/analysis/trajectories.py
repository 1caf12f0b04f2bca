"""Whether two things that move evenly can ever come near each other."""

from typing import Any, NamedTuple

from lifegame.analysis.orbits import Orbit, bounds_of


class Path(NamedTuple):
    """A rectangle that moves so many cells a generation, and always holds an orbit's cells."""

    left: float
    top: float
    right: float
    bottom: float
    """The last column and row are included."""
    dx: float
    dy: float

    def shift(self, dx: int, dy: int) -> "Path":
        left, top, right, bottom, *speed = self
        return Path(left + dx, top + dy, right + dx, bottom + dy, *speed)


def path_of(orbit: Orbit) -> Path:
    dx, dy = orbit.dx / orbit.period, orbit.dy / orbit.period
    boxes = [
        (x - dx * time, y - dy * time, x + width - 1 - dx * time, y + height - 1 - dy * time)
        for time, (x, y, width, height) in enumerate(map(bounds_of, orbit.phases))
    ]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Path(min(lefts), min(tops), max(rights), max(bottoms), dx, dy)


def meeting(a: Any, b: Any, distance: int) -> tuple[float, float]:
    """From when to when two paths are within this distance; backwards if they never are.

    The times count from now, and may be past. The census compiles this too.
    """
    start, end = -1e300, 1e300
    for axis in range(2):
        # Half a cell to spare covers the rounding of floats.
        near = b[axis] - a[axis + 2] - distance - 0.5
        far = b[axis + 2] - a[axis] + distance + 0.5
        speed = a[axis + 4] - b[axis + 4]
        if speed:
            start = max(start, min(near / speed, far / speed))
            end = min(end, max(near / speed, far / speed))
        elif near > 0 or far < 0:
            return 1.0, 0.0
    return start, end
