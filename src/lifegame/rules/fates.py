"""For teaching: why each cell changes in the next step."""

from collections.abc import Callable
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import States
from lifegame.rules import Transition
from lifegame.space.boards import Board
from lifegame.space.geometry import Rect


class Fate(IntEnum):
    STAYS_DEAD = 0
    BORN = 1
    SURVIVES = 2
    ISOLATED = 3
    """It dies with too few neighbours."""
    CROWDED = 4
    """It dies with too many."""
    DIES = 5
    """It dies, and not for its count alone: for the neighbours' shape, or because all must."""
    CHANGES = 6
    """It goes from one live state to another, or from one dead or dying state to another."""


class Explanation(NamedTuple):
    """Arrays [y, x] that cover `area`."""

    fates: States
    """Each is a `Fate`."""
    counts: NDArray[np.int64]
    """The sum that the rule goes by, or else the number of live neighbours."""
    area: Rect


def explain(rule: Transition, counts: NDArray[np.int64], before: States, after: States) -> States:
    """The fate of each cell."""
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
            fates[dying & (counts > min(safe)) & ~np.isin(counts, safe)] = Fate.CROWDED
    return fates


def neighbour_counts(rule: Transition, rimmed: States) -> NDArray[np.int64]:
    """The counts within an array that has a rim as wide as the rule's reach."""
    weights, values = rule.weights, np.array(rule.values)[rimmed]
    reach = rule.reach
    height, width = (size - 2 * reach for size in rimmed.shape)
    counts = np.zeros((height, width), np.int64)
    # Along a row the weights change seldom, so running sums spare most of the additions.
    running = np.pad(values.cumsum(axis=1), [(0, 0), (1, 0)])
    changes = -np.diff(weights, axis=1, prepend=0, append=0)
    for y, x in np.argwhere(changes).tolist():
        counts += changes[y, x] * running[y : y + height, x : x + width]
    return counts


def with_rim(board: Board, read: Callable[[Rect], States], area: Rect, reach: int) -> States:
    """The states in an area of the board, and round it those that its cells take for neighbours."""
    outer = area.grown(reach)
    rimmed = read(outer).copy()
    if board.covers(outer):
        return rimmed
    # An endless side is counted from the area's corner, which may be past NumPy's integers.
    left, top = 0 if board.width else outer.x, 0 if board.height else outer.y
    inside = board.span(outer).shift(-left, -top)
    columns = np.arange(outer.x - left, outer.right - left)
    rows = np.arange(outer.y - top, outer.bottom - top)
    down, across = _thirds(rows, inside.y, inside.bottom), _thirds(columns, inside.x, inside.right)
    for ys, xs in product(down, across):
        x, y = board.fold(*np.meshgrid(columns[xs], rows[ys]))
        is_cell = (x >= inside.x) & (x < inside.right) & (y >= inside.y) & (y < inside.bottom)
        part = np.zeros(is_cell.shape, np.uint8)
        if len(x := x[is_cell]):
            y = y[is_cell]
            near = Rect.between(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
            part[is_cell] = read(near.shift(left, top))[y - near.y, x - near.x]
        rimmed[ys, xs] = part
    return rimmed


def is_within(inner: Rect, area: Rect) -> NDArray[np.bool_]:
    """For each cell [y, x] of the area, whether the other rectangle holds it."""
    shared = inner.intersection(area)
    x, y, width, height = shared.shift(-area.x, -area.y) if shared.area else shared
    mask = np.zeros(area.size[::-1], np.bool_)
    mask[y : y + height, x : x + width] = True
    return mask


def _thirds(places: NDArray[np.int64], start: int, stop: int) -> list[slice]:
    """The places before the board, on it and after it: each part leads to one compact area."""
    first, second = np.searchsorted(places, [start, stop]).tolist()
    return [slice(first), slice(first, second), slice(second, None)]
