"""Margolus rules, such as the billiard-ball machine, `M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15`.

The cells are grouped in 2x2 blocks, and each block is replaced as a whole. From an even generation
the blocks' top-left cells have even x and y, and from an odd one, odd. A block's value is the sum
of 1, 2, 4 and 8 for its live cells in reading order, and the rule lists what each value becomes.

If empty blocks become full and full ones empty, odd generations are stored inverted.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.forms import Sums, weights_of
from lifegame.rules.transition import Transition, Uniform
from lifegame.rules.varying import ByParity, InTurn, Mirrored
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice

Table = tuple[int, ...]
_FULL = 15


@dataclass(frozen=True)
class _BlockCell(Uniform):
    """What one cell of a block becomes, with the block mirrored so that this is its top left.

    Under a symmetric rule the four cells are then equal, and share a circuit.
    """

    outcomes: Table
    """Its next state for each value of the mirrored block."""
    corner: int = field(compare=False)
    """Which cell of the block it really is, from 0 to 3 in reading order."""
    table: Table = field(compare=False)
    rule_spelling: str = field(compare=False)
    states = 2

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return (1, 0), (0, 1), (1, 1)

    @property
    def spelling(self) -> str:
        return self.rule_spelling

    @property
    def counts_parity_from_corner(self) -> bool:
        return True

    @property
    def in_words(self) -> str:
        return (
            "The cells change together in blocks of 2x2. "
            "After each step the blocks move by one cell diagonally."
        )

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self.outcomes[_value_of([state, *neighbours])]

    def form(self) -> Sums:
        table = np.array(self.outcomes, np.uint8).reshape(8, 2).T.copy()
        return Sums(weights_of(self.neighbourhood, [1, 2, 4]), (0, 1), table)

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        block = _mirrored(_value_of([state, *neighbours]), self.corner)
        return f"Its block, row by row, goes from {_drawn(block)} to {_drawn(self.table[block])}."


@dataclass(frozen=True)
class _BlockStep(ByParity):
    """One generation, in which the blocks' corners have x and y as odd as `offset`."""

    cells: tuple[Uniform, ...]
    offset: int

    @classmethod
    def of(cls, table: Table, offset: int, spelling: str) -> "_BlockStep":
        def outcomes(corner: int) -> Table:
            return tuple(table[_mirrored(seen, corner)] >> corner & 1 for seen in range(16))

        return cls(tuple(_BlockCell(outcomes(n), n, table, spelling) for n in range(4)), offset)

    @cached_property
    def variants(self) -> tuple[Mirrored, ...]:
        corners = [parity ^ 3 * self.offset for parity in range(4)]
        return tuple(Mirrored(self.cells[n], 1 - 2 * (n & 1), 1 - (n & 2)) for n in corners)

    @property
    def lattice(self) -> Lattice:
        return lattices.BLOCKS

    @cached_property
    def inverse(self) -> Transition | None:
        first = self.cells[0]
        if not (isinstance(first, _BlockCell) and len(set(first.table)) == 16):
            return None
        return self.of(tuple(map(first.table.index, range(16))), self.offset, first.spelling)

    def mapped(self, change: Callable[[Uniform], Uniform]) -> Transition:
        return _BlockStep(tuple(map(change, self.cells)), self.offset)


def parse(text: str) -> Transition | None:
    """The rule for `M0,8,4,...` or MCell's `MS,D0;8;4;...`, or None for other text."""
    parts = re.fullmatch(r"M(?:S,D)?([0-9]+[,;][0-9,;]*)", "".join(text.upper().split()))
    if not parts:
        return None
    numbers = re.split("[,;]", parts[1].rstrip(",;"))
    if len(numbers) != 16:
        raise RuleError(f"a Margolus rule lists 16 numbers, not {len(numbers)}")
    if not all(re.fullmatch("0?[0-9]|1[0-5]", each) for each in numbers):
        raise RuleError("each number of a Margolus rule is a block, from 0 to 15")
    even = odd = table = tuple(map(int, numbers))
    if table[0]:
        if (table[0], table[_FULL]) != (_FULL, 0):
            raise RuleError("a Margolus rule starts with 0, or else starts with 15 and ends with 0")
        even, odd = tuple(_FULL - each for each in table), table[::-1]
    spelling = f"M{','.join(map(str, table))}"
    return InTurn((_BlockStep.of(even, 0, spelling), _BlockStep.of(odd, 1, spelling)))


def _value_of(cells: Sequence[int]) -> int:
    return sum(cell << place for place, cell in enumerate(cells))


def _mirrored(block: int, corner: int) -> int:
    """The block in the mirror that swaps this corner with the top left."""
    return _value_of([block >> (place ^ corner) & 1 for place in range(4)])


def _drawn(block: int) -> str:
    nw, ne, sw, se = ("\N{WHITE SQUARE}\N{BLACK SQUARE}"[block >> place & 1] for place in range(4))
    return f"{nw}{ne}/{sw}{se}"
