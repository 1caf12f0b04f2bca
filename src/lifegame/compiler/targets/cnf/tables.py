"""Minimised clauses for a rule with two states and few neighbours.

Where only the number of live neighbours in a row matters, that count takes their place. It is made
once and serves the rows above and below alike. The rule is then a small table, with an axis for
each count or cell. Every largest box of equal entries in it gives one clause: "if each input lies
in this range, the next state is this". These are the table's prime implicates. Life has 45.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.compiler.lowering import tree_for
from lifegame.rules.transition import Uniform
from lifegame.space.geometry import Point

_MAX_NEIGHBOURS, _MAX_BOXES = 12, 200_000


class Input(NamedTuple):
    """The number of live cells in the row dy below, among those so many columns to the right."""

    dxs: tuple[int, ...]
    dy: int


class Table(NamedTuple):
    """Each clause says that while `lowest <= input <= highest` for all inputs, `is_alive` holds."""

    inputs: tuple[Input, ...]
    lowest: NDArray[np.int64]
    """Indexed [clause, input], as `highest` is."""
    highest: NDArray[np.int64]
    is_alive: NDArray[np.bool_]


@lru_cache(maxsize=256)
def table_for(rule: Uniform) -> Table | None:
    """The rule's clauses, or None if it has too many states or neighbours for a table."""
    offsets = [(0, 0), *rule.neighbourhood]
    is_near = all(abs(dx) <= 2 and abs(dy) <= 1 for dx, dy in offsets)
    if rule.states > 2 or len(rule.neighbourhood) > _MAX_NEIGHBOURS or not is_near:
        return None
    tree, cases = tree_for(rule), np.indices([2] * len(offsets))
    truths = tree.next_state([cases[offsets.index(each)] for each in tree.offsets]).astype(np.bool_)
    inputs = _inputs_of(truths, offsets)
    if np.prod([(len(dxs) + 1) * (len(dxs) + 2) // 2 for dxs, _ in inputs]) > _MAX_BOXES:
        return None
    # One case for each combination of counts: the one in which a row's first cells are alive.
    counts = np.indices([len(dxs) + 1 for dxs, _ in inputs])
    cells = {
        (dx, dy): (count > place).astype(np.int64)
        for (dxs, dy), count in zip(inputs, counts, strict=True)
        for place, dx in enumerate(dxs)
    }
    table = truths[tuple(cells[each] for each in offsets)]
    dead, alive = _largest_boxes(~table), _largest_boxes(table)
    lowest, highest = np.concatenate([dead, alive]).transpose(2, 0, 1)
    return Table(tuple(inputs), lowest, highest, np.arange(len(lowest)) >= len(dead))


def _inputs_of(truths: NDArray[np.bool_], offsets: list[Point]) -> list[Input]:
    """The cell itself, and then each row of neighbours: as one input if its cells can swap."""
    inputs = [Input((0,), 0)]
    for dy in sorted({dy for _, dy in offsets[1:]}):
        dxs = sorted(dx for dx, row in offsets[1:] if row == dy)
        axes = [offsets.index((dx, dy)) for dx in dxs]
        can_swap = all((truths == truths.swapaxes(*pair)).all() for pair in pairwise(axes))
        inputs += [Input(tuple(dxs), dy)] if can_swap else [Input((dx,), dy) for dx in dxs]
    return inputs


def _largest_boxes(table: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The boxes of true entries that cannot grow, as [box, axis, first or last index]."""
    ranges = [[(a, b) for a in range(size) for b in range(a, size)] for size in table.shape]
    is_full = table
    for axis, spans in enumerate(ranges):
        parts = [is_full.take(range(a, b + 1), axis).all(axis) for a, b in spans]
        is_full = np.stack(parts, axis)
    is_largest = is_full.copy()
    for axis, spans in enumerate(ranges):
        largest, full = np.moveaxis(is_largest, axis, 0), np.moveaxis(is_full, axis, 0)
        for place, (a, b) in enumerate(spans):
            for wider in {(a - 1, b), (a, b + 1)}.intersection(spans):
                largest[place] &= ~full[spans.index(wider)]
    found = zip(ranges, np.nonzero(is_largest), strict=True)
    return np.stack([np.array(spans)[places] for spans, places in found], axis=1)
