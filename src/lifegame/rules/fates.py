"""For teaching: why each cell changes in the next step."""

from collections.abc import Callable
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import States
from lifegame.rules.transition import Transition, Uniform
from lifegame.space.boards import Board
from lifegame.space.geometry import Rect, lies_in


class Fate(IntEnum):
    """What happens to a cell in the next generation, and why. `World.explain` gives one per cell.

    - STAYS_DEAD, BORN, SURVIVES: as the names say.
    - ISOLATED, CROWDED: the cell dies with fewer neighbours than any that survives, or with more.
    - DIES: the cell dies for another reason, such as a count between two that survive, the
      arrangement of its neighbours, or a rule in which no cell survives.
    - CHANGES: the cell goes from one live state to another, or from one dead or dying state to
      another.

    >>> fates = lg.World([[1, 1, 1]]).explain().fates
    >>> [lg.Fate(fate).name for fate in fates[1, 1:4]]
    ['ISOLATED', 'SURVIVES', 'ISOLATED']
    """

    STAYS_DEAD = 0
    BORN = 1
    SURVIVES = 2
    ISOLATED = 3
    CROWDED = 4
    DIES = 5
    CHANGES = 6


class Explanation(NamedTuple):
    """The fate and the neighbour count of each cell in `area`, as arrays indexed [y, x]."""

    fates: States
    """The value of each cell's `Fate`."""
    counts: NDArray[np.int64]
    """The sum over neighbours that the rule uses, or else the number of live neighbours."""
    area: Rect


def explain(rule: Uniform, counts: NDArray[np.int64], before: States, after: States) -> States:
    """The fate of each cell, from its neighbour count and its states before and after a step."""
    is_alive = np.array([rule.is_alive(state) for state in range(rule.states)])
    was, will_be = is_alive[before], is_alive[after]
    fates = np.select(
        [was & ~will_be, ~was & will_be, before != after, was],
        [Fate.DIES, Fate.BORN, Fate.CHANGES, Fate.SURVIVES],
        Fate.STAYS_DEAD,
    ).astype(np.uint8)
    for state in np.flatnonzero(is_alive).tolist():
        dying = (fates == Fate.DIES) & (before == state)
        if dying.any() and (safe := list(rule.survival_counts(state))):
            fates[dying & (counts < min(safe))] = Fate.ISOLATED
            fates[dying & (counts > max(safe))] = Fate.CROWDED
    return fates


def neighbour_counts(phase: Transition, rimmed: States, area: Rect) -> NDArray[np.int64]:
    """The neighbour count of each cell in an area, given it with a rim of the rule's reach."""
    if not phase.has_parity:
        return _counts(phase.at(0, 0), rimmed)
    counts = np.empty(area.size[::-1], np.int64)
    for x, y in product(range(2), repeat=2):
        counts[y::2, x::2] = _counts(phase.at(area.x + x, area.y + y), rimmed)[y::2, x::2]
    return counts


def _counts(rule: Uniform, rimmed: States) -> NDArray[np.int64]:
    weights, values = rule.weights, np.array(rule.values)[rimmed]
    reach = rule.reach
    height, width = (size - 2 * reach for size in rimmed.shape)
    counts = np.zeros((height, width), np.int64)
    # Weights seldom change along a row, so running sums save most of the additions.
    running = np.pad(values.cumsum(axis=1), [(0, 0), (1, 0)])
    changes = -np.diff(weights, axis=1, prepend=0, append=0)
    for y, x in np.argwhere(changes).tolist():
        counts += changes[y, x] * running[y : y + height, x : x + width]
    return counts


def with_rim(board: Board, read: Callable[[Rect], States], area: Rect, reach: int) -> States:
    """The states in an area of the board, with a rim of `reach` cells around it.

    Where the rim is past an edge, it holds the states that the board's `fold` leads to.
    """
    outer = area.grown(reach)
    rimmed = read(outer).copy()
    if board.covers(outer):
        return rimmed
    # In an endless direction, count from the area's corner, since the true coordinates may overflow
    # NumPy's integers.
    left, top = 0 if board.width else outer.x, 0 if board.height else outer.y
    inside = board.span(outer).shift(-left, -top)
    columns = np.arange(outer.x - left, outer.right - left)
    rows = np.arange(outer.y - top, outer.bottom - top)
    down, across = (
        _split_at_edges(rows, inside.y, inside.bottom),
        _split_at_edges(columns, inside.x, inside.right),
    )
    for ys, xs in product(down, across):
        x, y = board.fold(*np.meshgrid(columns[xs], rows[ys]))
        is_cell = lies_in(inside, x, y)
        part = np.zeros(is_cell.shape, np.uint8)
        if len(x := x[is_cell]):
            y = y[is_cell]
            near = Rect.between(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
            part[is_cell] = read(near.shift(left, top))[y - near.y, x - near.x]
        rimmed[ys, xs] = part
    return rimmed


def is_within(inner: Rect, area: Rect) -> NDArray[np.bool_]:
    """A mask [y, x] over `area` that is true for the cells that lie in `inner`."""
    shared = inner.intersection(area)
    x, y, width, height = shared.shift(-area.x, -area.y) if shared.area else shared
    mask = np.zeros(area.size[::-1], np.bool_)
    mask[y : y + height, x : x + width] = True
    return mask


def _split_at_edges(places: NDArray[np.int64], start: int, stop: int) -> list[slice]:
    """Slices for the places before the board, on it, and after it.

    Each part folds onto one compact area of the board, which can be read in one piece.
    """
    first, second = np.searchsorted(places, [start, stop]).tolist()
    return [slice(first), slice(first, second), slice(second, None)]
