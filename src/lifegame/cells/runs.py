"""Building a quadtree from long runs of cells, at a cost that does not depend on their lengths.

Along a row of leaves, the leaf can change only where a run starts or ends. So a row is kept as its
*changes*: the columns at which another leaf begins, each of which repeats until the next. Two rows
of nodes then give the changes in the row of their parents, and so on up to the root.
"""

import numpy as np

from lifegame.cells import bits
from lifegame.cells.bits import Indices, States
from lifegame.cells.quadtree import LEAF, LEAF_LOG, Cells, Leaves, distinct_rows, pruned


def from_runs(xs: Indices, ys: Indices, lengths: Indices, states: States) -> Cells:
    """The tree in which run i has lengths[i] cells of states[i], from (xs[i], ys[i]) rightwards.

    The runs must not overlap, and no x or y may be negative.
    """
    places, leaves = _leaf_changes(xs, ys, lengths, states)
    # Every row ends in a blank leaf, which sorts first and so gets index 0, as a tree requires.
    words = leaves.reshape(len(leaves), -1)
    _, firsts, nodes = np.unique(
        words.view(f"V{words[0].nbytes}")[:, 0], return_index=True, return_inverse=True
    )
    levels = []
    for _ in range(int(places.max()).bit_length()):
        places, children = _parent_changes(places, nodes)
        level, nodes = distinct_rows(children)
        levels.append(level)
    return pruned(leaves[firsts], levels, 0, 0)


def _leaf_changes(
    xs: Indices, ys: Indices, lengths: Indices, states: States
) -> tuple[Indices, Leaves]:
    """The (row, column) of each change, in order, and the leaf that begins there."""
    # Each end of a run flips all the cells to its right. That takes two changes: one for the rest
    # of its own leaf, and one that completes the flip from the next leaf on.
    ends, ys, states = np.concatenate([xs, xs + lengths]), np.tile(ys, 4), np.tile(states, 4)
    right_of_end = np.uint32(0xFFFFFFFF) << (ends % LEAF).astype(np.uint32)
    flips = np.concatenate([right_of_end, ~right_of_end])
    columns = np.concatenate([ends >> LEAF_LOG, (ends >> LEAF_LOG) + 1])
    places, place_of = distinct_rows(np.stack([ys >> LEAF_LOG, columns], axis=1))
    leaves = np.zeros((len(places), bits.planes_for(int(states.max()) + 1), LEAF), np.uint32)
    for plane in range(leaves.shape[1]):
        np.bitwise_xor.at(leaves[:, plane], (place_of, ys % LEAF), flips * (states >> plane & 1))
    return places, np.bitwise_xor.accumulate(leaves, axis=0, out=leaves)


def _parent_changes(places: Indices, nodes: Indices) -> tuple[Indices, Indices]:
    """The changes one level up, and the four children of the node that begins at each."""
    steps = np.diff(nodes, prepend=0)
    (rows, columns), steps = places[steps != 0].T, steps[steps != 0]
    # A change in an odd column, which holds eastern children, first affects a western child in the
    # next parent.
    west, east = (np.stack([rows >> 1, first >> 1], axis=1) for first in (columns + 1, columns))
    parents, parent_of = distinct_rows(np.concatenate([west, east]))
    children = np.zeros((len(parents), 4), np.int32)
    quadrants = np.concatenate([2 * (rows & 1), 2 * (rows & 1) + 1])
    np.add.at(children, (parent_of, quadrants), np.tile(steps, 2))
    return parents, np.cumsum(children, axis=0, out=children)
