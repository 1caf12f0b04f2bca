"""Whether two things that move evenly can ever come near each other."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lifegame.analysis.orbits import Orbit
from lifegame.rules.shapes import bounds_of

_FEW_PAIRS, _MOVERS_AT_ONCE = 16, 8


class Trajectory(NamedTuple):
    """A rectangle that moves so many cells a generation, and always holds an orbit's cells."""

    left: float
    top: float
    right: float
    bottom: float
    """The last column and row are included."""
    dx: float
    dy: float

    @property
    def velocity(self) -> tuple[float, float]:
        return self.dx, self.dy

    def shift(self, dx: int, dy: int) -> "Trajectory":
        left, top, right, bottom, *speed = self
        return Trajectory(left + dx, top + dy, right + dx, bottom + dy, *speed)


def trajectory_of(orbit: Orbit) -> Trajectory:
    dx, dy = orbit.dx / orbit.period, orbit.dy / orbit.period
    boxes = [
        (x - dx * time, y - dy * time, x + width - 1 - dx * time, y + height - 1 - dy * time)
        for time, (x, y, width, height) in enumerate(map(bounds_of, orbit.phases))
    ]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Trajectory(min(lefts), min(tops), max(rights), max(bottoms), dx, dy)


def time_within(a: Any, b: Any, distance: int) -> tuple[float, float]:
    """The first and last time at which two trajectories are within this distance of each other.

    If they never are, the first is after the last. Times count from now, and may be in the past.
    The census's driver compiles this too, and passes records that have the same fields.
    """
    x_start, x_end = _overlap(b.left - a.right, b.right - a.left, a.dx - b.dx, distance)
    y_start, y_end = _overlap(b.top - a.bottom, b.bottom - a.top, a.dy - b.dy, distance)
    return max(x_start, y_start), min(x_end, y_end)


def meetings(
    trajectories: list[Trajectory], distance: int, check: Callable[[], None]
) -> Iterator[tuple[int, int, float, float]]:
    """Each trajectory that moves, each that ever comes within this distance of it, and when.

    They are given by their indices, and the times as by `time_within`. Each meets itself too.
    """
    moving = [index for index, each in enumerate(trajectories) if each.dx or each.dy]
    for one, other in _pairs_that_may_meet(trajectories, moving, distance, check):
        start, end = time_within(trajectories[one], trajectories[other], distance)
        if start <= end:
            yield one, other, start, end


def _pairs_that_may_meet(
    trajectories: list[Trajectory], moving: list[int], distance: int, check: Callable[[], None]
) -> Iterator[tuple[int, int]]:
    """Leave out the pairs that pass each other far to one side, which most do."""
    if len(moving) * len(trajectories) <= _FEW_PAIRS:
        yield from product(moving, range(len(trajectories)))
        return
    left, top, right, bottom, dx, dy = np.array(trajectories).T
    x, y = (left + right) / 2, (top + bottom) / 2
    radius = (right - left + bottom - top) / 2 + distance + 2
    for first in range(0, len(moving), _MOVERS_AT_ONCE):
        check()
        ones = np.array(moving[first : first + _MOVERS_AT_ONCE])[:, None]
        across, down = dx - dx[ones], dy - dy[ones]
        # This is the least distance between two centres, times their relative speed.
        sideways = abs((x - x[ones]) * down - (y - y[ones]) * across)
        rows, others = np.nonzero(sideways <= (radius + radius[ones]) * np.hypot(across, down))
        yield from zip(ones[rows, 0].tolist(), others.tolist(), strict=True)


def _overlap(near: float, far: float, speed: float, distance: int) -> tuple[float, float]:
    """The same along one axis, on which they overlap once one has gained from `near` to `far`."""
    # Half a cell to spare covers the rounding of floats.
    near, far = near - distance - 0.5, far + distance + 0.5
    if speed:
        return min(near / speed, far / speed), max(near / speed, far / speed)
    return (1.0, 0.0) if near > 0 or far < 0 else (-1e300, 1e300)
