"""Ways to add up a wide neighbourhood in time that does not grow with its area.

The cells' values are turned into running sums along one or two directions. A neighbourhood's total
is then a sum of a few of those, weighted by the differences of its weights: four *taps* for a
square. Sums are as narrow as the neighbourhood allows: they wrap round, but their differences are
exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.rules.forms import Sums, Weights, taps_of
from lifegame.space.geometry import Point

ALONG_ROWS = 1, 0
SUM_STEP_BYTES = 16
"""Running sums are made so many bytes at a time."""
_DIRECTIONS = ((), (ALONG_ROWS,), ((0, 1),), (ALONG_ROWS, (0, 1)), ((1, 1), (-1, 1)))
_MAX_RUNS = 16


class Method(NamedTuple):
    """One way to add up a neighbourhood."""

    own: int
    """The weight given to the cell itself, to close the hole in a shape."""
    directions: tuple[Point, ...]
    """Those along which running sums are made."""
    taps: NDArray[np.int64]
    """Rows of (dx, dy, weight), in order of weight."""
    sum_bytes: int

    @property
    def work(self) -> int:
        """About how many operations a vector of cells takes."""
        return len(self.taps) + sum(9 if each == ALONG_ROWS else 2 for each in self.directions)

    def sums_within_vectors(self, boards: int) -> bool:
        """Whether a sum along a row is added to one in the same vector, with so many boards."""
        return ALONG_ROWS in self.directions and boards * self.sum_bytes < SUM_STEP_BYTES

    def far_directions(self, boards: int) -> tuple[Point, ...]:
        """The directions in which a whole vector of sums is added to an earlier vector."""
        return self.directions[1:] if self.sums_within_vectors(boards) else self.directions


def method_for(form: Sums) -> Method:
    """The method that takes the least work."""
    sum_bytes = next(size for size in (1, 2, 4) if form.table.shape[1] <= 256**size)
    methods = (
        Method(own, directions, _taps(form.weights, own, directions), sum_bytes)
        for own in (0, 1)
        for directions in _DIRECTIONS
    )
    return min(methods, key=lambda method: method.work)


class Run(NamedTuple):
    """The columns of a rule's table at which one state turns into another."""

    state: int
    start: int
    length: int
    next_state: int


def runs_of(table: NDArray[np.uint8]) -> list[Run] | None:
    """The table as runs, or None if there are so many that looking up is quicker than comparing.

    Outside the runs a cell dies. Dying states, which `fades` finds, have no runs.
    """
    is_start = np.ones(table.shape, np.bool_)
    is_start[:, 1:] = table[:, 1:] != table[:, :-1]
    is_start[fades(table)] = False
    if np.count_nonzero(is_start & (table != 0)) > _MAX_RUNS:
        return None
    runs = []
    for state in np.flatnonzero(is_start.any(axis=1)).tolist():
        starts = np.flatnonzero(is_start[state])
        lengths = np.diff(starts, append=table.shape[1])
        found = zip(starts.tolist(), lengths.tolist(), table[state, starts].tolist(), strict=True)
        runs += [Run(state, *each) for each in found if each[-1]]
    return runs


def fades(table: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Whether each state just becomes the next one, whatever its neighbours are."""
    return np.asarray((table == np.arange(1, len(table) + 1)[:, None]).all(axis=1))


def _taps(weights: Weights, own: int, directions: tuple[Point, ...]) -> NDArray[np.int64]:
    differences = np.pad(weights, 2)
    differences[len(differences) // 2, len(differences) // 2] = own
    for dx, dy in directions:
        differences = differences - np.roll(differences, (-dy, -dx), axis=(0, 1))
    taps = taps_of(differences)
    return taps[np.argsort(taps[:, 2], kind="stable")]
