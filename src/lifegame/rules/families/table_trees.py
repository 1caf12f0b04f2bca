"""Making a decision diagram from a list of transitions, of which the first that matches applies.

There are two ways, which give the same diagram. `by_matching` starts at the root, and makes a node
for each set of transitions that can still match. It is several times as fast on most tables, but
the sets can be far more numerous than the nodes that are needed. `by_overriding` adds one
transition at a time to a diagram that stays small, and takes over if they are.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import chain
from operator import and_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import TooLargeError

_MAX_WORK = 25 * 10**6
_MAX_MATCHED_ROWS, _MAX_MATCHING_WORK = 30_000, 2 * 10**7

Choices = tuple[int, ...]
"""The states that one position in a transition accepts."""
Variants = frozenset[tuple[Choices, ...]]
"""The arrangements of neighbours that a transition accepts, once its symmetry is applied."""
Levels = list[NDArray[Any]]
"""The levels of a `Tree` that reads the cell and then its neighbours. Equal nodes may remain."""


class TableEntry(NamedTuple):
    """A transition: a cell in one of `centres`, with neighbours in `variants`, becomes `result`."""

    centres: Choices
    variants: Variants
    in_any_order: bool
    result: int


def levels_of(entries: Sequence[TableEntry], states: int, neighbours: int) -> Levels:
    """The diagram of a table. A cell that matches no entry keeps its state."""
    return by_matching(entries, states, neighbours) or by_overriding(entries, states, neighbours)


def by_matching(entries: Sequence[TableEntry], states: int, neighbours: int) -> Levels | None:
    """The diagram, or None if this way does not suit the table.

    Each variant of each entry is a *row*, and a set of rows is an integer with a bit for each.
    Earlier entries have higher bits, so the highest bit of a set is the row that applies.
    """
    too_many = sum(len(each.variants) for each in entries) > _MAX_MATCHED_ROWS
    if too_many or any(each.in_any_order for each in entries):
        return None
    anything = (tuple(range(states)),) * neighbours
    rows = [((state,), *anything) for state in range(states)]
    results = list(range(states))
    for centres, variants, _, result in reversed(entries):
        rows += [(centres, *variant) for variant in variants]
        results += [result] * len(variants)
    accepting = [_rows_accepting(column, states) for column in zip(*rows, strict=True)]

    levels, nodes, work = [], [(1 << len(rows)) - 1], 0
    for position, by_state in enumerate(accepting):
        # States that the same rows accept lead to the same children.
        masks, mask_of_state = _numbered(by_state)
        work += len(nodes) * len(masks) * (16 + len(rows) // 64)
        if work > _MAX_MATCHING_WORK:
            return None
        if position == neighbours:
            children = [results[(node & mask).bit_length() - 1] for node in nodes for mask in masks]
        else:
            # A row that accepts every later neighbour is sure to match, and hides those below it.
            sure = reduce(and_, chain.from_iterable(accepting[position + 1 :]))
            matches = (node & mask for node in nodes for mask in masks)
            nodes, children = _numbered(
                each >> (hidden := (each & sure).bit_length() - 1) << hidden for each in matches
            )
        levels.append(np.array(children).reshape(-1, len(masks))[:, mask_of_state])
    return levels


def by_overriding(entries: Sequence[TableEntry], states: int, neighbours: int) -> Levels:
    """The diagram. Raises TooLargeError if that takes too much work."""
    diagram = _Diagram(states, neighbours)
    for entry in reversed(entries):  # Each overrides those that were added before it.
        diagram.override(*entry)
    return diagram.levels()


def _rows_accepting(column: Sequence[Choices], states: int) -> list[int]:
    """For each state, the set of the rows whose choices in this column include it."""
    rows_with: dict[Choices, int] = defaultdict(int)
    for row, choices in enumerate(column):
        rows_with[choices] |= 1 << row
    accepting = [0] * states
    for choices, rows in rows_with.items():
        for state in choices:
            accepting[state] |= rows
    return accepting


def _numbered(values: Iterable[int]) -> tuple[list[int], list[int]]:
    """The distinct values, and each value's index among them."""
    numbers: dict[int, int] = {}
    indices = [numbers.setdefault(value, len(numbers)) for value in values]
    return list(numbers), indices


class _Diagram:
    """A decision diagram in which equal nodes are shared. A node is its index in its level."""

    def __init__(self, states: int, neighbours: int) -> None:
        self._states, self._depth = states, neighbours + 1
        self._nodes: list[list[tuple[int, ...]]] = [[] for _ in range(self._depth)]
        self._numbers: list[dict[tuple[int, ...], int]] = [{} for _ in range(self._depth)]
        self._work = 0
        # Node n of each level below the root always gives state n, since a cell that matches no
        # transition keeps its state.
        for level in range(1, self._depth):
            for state in range(states):
                self._node(level, (state,) * states)
        self._root = list(range(states))

    def override(
        self, centres: Choices, variants: Variants, in_any_order: bool, result: int
    ) -> None:
        """Make a cell in one of `centres`, with neighbours in `variants`, become `result`."""

        @cache
        def remainders(rests: Variants) -> dict[int, Variants]:
            """For each state that the next neighbour may have, what the others must then match."""
            found: dict[int, set[tuple[Choices, ...]]] = {}
            for rest in rests:
                for index in range(len(rest) if in_any_order else 1):
                    for state in rest[index]:
                        found.setdefault(state, set()).add(rest[:index] + rest[index + 1 :])
            self._count_work(8 * sum(map(len, found.values())))
            return {state: frozenset(each) for state, each in found.items()}

        @cache
        def overridden(level: int, node: int, rests: Variants) -> int:
            if level == self._depth or node == result:
                return result
            self._count_work(self._states + 16)
            children = list(self._nodes[level][node])
            for state, later in remainders(rests).items():
                children[state] = overridden(level + 1, children[state], later)
            return self._node(level, tuple(children))

        for centre in centres:
            self._root[centre] = overridden(1, self._root[centre], variants)

    def levels(self) -> Levels:
        """The levels as arrays, with only the nodes that the root still leads to."""
        levels = [np.array([self._root])]
        for nodes in self._nodes[1:]:
            used, places = np.unique(levels[-1], return_inverse=True)
            levels[-1] = places.reshape(-1, self._states)
            levels.append(np.array([nodes[node] for node in used]))
        return levels

    def _node(self, level: int, children: tuple[int, ...]) -> int:
        number = self._numbers[level].setdefault(children, len(self._nodes[level]))
        if number == len(self._nodes[level]):
            self._nodes[level].append(children)
        return number

    def _count_work(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise TooLargeError("the @TABLE is too intricate: building its tree is past the limit")
