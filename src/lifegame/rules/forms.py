"""The three forms in which a uniform transition reaches the compiler. All are plain data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.quadtree import distinct_rows
from lifegame.errors import TooLargeError
from lifegame.rules.conditions import Condition
from lifegame.space.geometry import Point

MAX_TABLE = 1 << 24
Weights = NDArray[np.signedinteger[Any]]
"""A square of odd side, indexed [y, x], with the cell itself in the middle at weight 0."""


class Sums(NamedTuple):
    """A rule as a table, in which the next state is `table[state, sum - lowest]`.

    The sum is over the neighbours, of each one's weight times the value of its state.
    """

    weights: Weights
    values: tuple[int, ...]
    table: NDArray[np.uint8]

    @property
    def lowest(self) -> int:
        """The lowest possible sum, which is negative if any weight is."""
        return sum_range(self.weights, self.values).start

    def mirrored(self, x_sign: int, y_sign: int) -> "Sums":
        """The rule with its neighbours' offsets multiplied by these signs."""
        return self._replace(weights=self.weights[::y_sign, ::x_sign].copy())

    def as_tree(self) -> "Tree":
        """The same rule as a decision diagram."""
        offsets = offsets_of(self.weights)
        reach, states = len(self.weights) // 2, len(self.values)
        # Each node stands for an index into the flat table: the cell's row, plus the sum so far.
        steps = [np.arange(states) * self.table.shape[1] - self.lowest]
        steps += [
            int(self.weights[reach + dy, reach + dx]) * np.array(self.values) for dx, dy in offsets
        ]
        places = np.zeros(1, np.int64)
        levels: list[NDArray[Any]] = []
        for step in steps:
            check_table_size(len(places) * states)
            places, children = np.unique(places[:, None] + step, return_inverse=True)
            levels.append(children.reshape(-1, states))
        levels[-1] = self.table.reshape(-1)[places][levels[-1]]
        return Tree.reduced(((0, 0), *offsets), levels)


class Tree(NamedTuple):
    """A rule as a decision diagram, with one level for each offset.

    Start at node 0 of the first level. `levels[i][node, state]`, with the state of the cell at
    `offsets[i]`, is the node in the next level. In the last level, it is the cell's next state.
    """

    offsets: tuple[Point, ...]
    levels: tuple[NDArray[np.integer[Any]], ...]

    @property
    def planes(self) -> int:
        """The number of bit planes that the rule's states need."""
        return int(self.levels[0].shape[1] - 1).bit_length()

    @classmethod
    def reduced(cls, offsets: Sequence[Point], levels: Sequence[NDArray[Any]]) -> "Tree":
        """The tree with equal nodes merged."""
        merged, renamed = [], None
        for level in reversed(levels):
            nodes = level if renamed is None else renamed[level]
            nodes, places = distinct_rows(nodes)
            renamed = places.astype(np.intp)
            merged.append(nodes)
        return cls(tuple(offsets), tuple(merged[::-1]))

    def mirrored(self, x_sign: int, y_sign: int) -> "Tree":
        return self._replace(offsets=mirrored(self.offsets, x_sign, y_sign))

    def next_state(self, states: Sequence[Any]) -> Any:
        """The next state, given the state at each offset. The states may be arrays."""
        node = 0
        for level, state in zip(self.levels, states, strict=True):
            node = level[node, state]
        return node


class Layered(NamedTuple):
    """A rule that adds states to a two-state `base`, and asks which of them lie round a cell.

    The next state is `table[state, case]`, where bit n of the case is whether condition n holds.
    """

    base: Sums
    offsets: tuple[Point, ...]
    conditions: tuple[Condition, ...]
    table: NDArray[np.uint8]
    further_bits: tuple[tuple[int, Condition], ...] = ()
    """Bits of the next state, each of which is also set wherever its condition holds."""
    simpler: "Sums | Layered | None" = None
    """The same rule on only its first few states, which never give rise to the others."""

    def mirrored(self, x_sign: int, y_sign: int) -> "Layered":
        return self._replace(
            base=self.base.mirrored(x_sign, y_sign),
            offsets=mirrored(self.offsets, x_sign, y_sign),
            simpler=self.simpler and self.simpler.mirrored(x_sign, y_sign),
        )


Form = Sums | Tree | Layered


def mirrored(offsets: Sequence[Point], x_sign: int, y_sign: int) -> tuple[Point, ...]:
    """The offsets multiplied by these signs."""
    return tuple((dx * x_sign, dy * y_sign) for dx, dy in offsets)


def offsets_of(weights: Weights) -> tuple[Point, ...]:
    """The neighbours that have a weight, in reading order."""
    return tuple((dx, dy) for dy, dx in (np.argwhere(weights) - len(weights) // 2).tolist())


def taps_of(weights: Weights) -> NDArray[np.int64]:
    """A row (dx, dy, weight) for each neighbour with a weight.

    With no such neighbour there is one row of weight 0, since a kernel's loop runs at least once.
    """
    reach = len(weights) // 2
    ys, xs = np.nonzero(weights) if weights.any() else np.full((2, 1), reach)
    return np.stack([xs - reach, ys - reach, weights[ys, xs]], axis=1).astype(np.int64)


def weights_of(offsets: Sequence[Point], weights: Sequence[int] | None = None) -> Weights:
    """The square of weights for neighbours at these offsets. By default each has weight 1."""
    reach = max(1, *(max(abs(dx), abs(dy)) for dx, dy in offsets)) if offsets else 1
    square = np.zeros((2 * reach + 1, 2 * reach + 1), np.int64)
    for index, (dx, dy) in enumerate(offsets):
        square[reach + dy, reach + dx] += 1 if weights is None else weights[index]
    return square


def sum_range(weights: Weights, values: Sequence[int]) -> range:
    """The range from the lowest to the highest possible sum over the neighbours."""
    top = max(values)
    return range(top * int(weights[weights < 0].sum()), top * int(weights[weights > 0].sum()) + 1)


def check_table_size(entries: int, advice: str = "use fewer states or neighbours") -> None:
    """Raise TooLargeError if a rule's table would have more than `MAX_TABLE` entries."""
    if entries > MAX_TABLE:
        size = f"{entries:,}" if entries < 10**15 else f"about 10^{entries.bit_length() * 3 // 10}"
        raise TooLargeError(
            f"the rule needs a table of {size} entries, past the limit of {MAX_TABLE:,}: {advice}"
        )
