"""The two forms in which any rule reaches the compiler. Both are plain data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import TooLargeError
from lifegame.space.geometry import Point

MAX_TABLE = 1 << 24
Weights = NDArray[np.signedinteger[Any]]
"""A square of odd side, indexed [y, x], with the cell itself in the middle at weight 0."""


class Sums(NamedTuple):
    """The next state is `table[state, sum - lowest]`.

    The sum is over the neighbours, of each one's weight times the value of its state.
    """

    weights: Weights
    values: tuple[int, ...]
    table: NDArray[np.uint8]

    @property
    def lowest(self) -> int:
        return sum_range(self.weights, self.values).start

    def as_tree(self) -> "Tree":
        offsets = offsets_of(self.weights)
        reach, states = len(self.weights) // 2, len(self.values)
        # Going down, a node is a place in the table: the cell's row, plus the sum so far.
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
    """A decision diagram. From node 0 of the first level, the state at each offset in turn picks
    a node of the next level, and in the last level the next state.
    """

    offsets: tuple[Point, ...]
    levels: tuple[NDArray[np.integer[Any]], ...]

    @property
    def planes(self) -> int:
        return int(self.levels[0].shape[1] - 1).bit_length()

    @classmethod
    def reduced(cls, offsets: Sequence[Point], levels: Sequence[NDArray[Any]]) -> "Tree":
        """The tree with equal nodes merged."""
        merged, renamed = [], None
        for level in reversed(levels):
            nodes = level if renamed is None else renamed.reshape(-1)[level]
            nodes, renamed = np.unique(nodes, axis=0, return_inverse=True)
            merged.append(nodes)
        return cls(tuple(offsets), tuple(merged[::-1]))

    def next_state(self, states: Sequence[Any]) -> Any:
        """For the states at the offsets, which may be arrays."""
        node = 0
        for level, state in zip(self.levels, states, strict=True):
            node = level[node, state]
        return node


Form = Sums | Tree


def offsets_of(weights: Weights) -> tuple[Point, ...]:
    """The neighbours that have a weight, in reading order."""
    return tuple((dx, dy) for dy, dx in (np.argwhere(weights) - len(weights) // 2).tolist())


def taps_of(weights: Weights) -> NDArray[np.int64]:
    """Rows of (dx, dy, weight). There is always one, since a kernel's loop runs at least once."""
    reach = len(weights) // 2
    ys, xs = np.nonzero(weights) if weights.any() else np.full((2, 1), reach)
    return np.stack([xs - reach, ys - reach, weights[ys, xs]], axis=1).astype(np.int64)


def weights_of(offsets: Sequence[Point], weights: Sequence[int] | None = None) -> Weights:
    reach = max(1, *(max(abs(dx), abs(dy)) for dx, dy in offsets)) if offsets else 1
    square = np.zeros((2 * reach + 1, 2 * reach + 1), np.int64)
    for index, (dx, dy) in enumerate(offsets):
        square[reach + dy, reach + dx] += 1 if weights is None else weights[index]
    return square


def sum_range(weights: Weights, values: Sequence[int]) -> range:
    top = max(values)
    return range(top * int(weights[weights < 0].sum()), top * int(weights[weights > 0].sum()) + 1)


def check_table_size(entries: int, advice: str = "use fewer states or neighbours") -> None:
    if entries > MAX_TABLE:
        size = f"{entries:,}" if entries < 10**15 else f"about 10^{entries.bit_length() * 3 // 10}"
        raise TooLargeError(
            f"the rule needs a table of {size} entries, past the limit of {MAX_TABLE:,}: {advice}"
        )
