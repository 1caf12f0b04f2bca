"""Wolfram's elementary automata, such as `rule 90`: two states on a line, with two neighbours.

On a board of several rows, each row is a separate line.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.forms import Sums, weights_of
from lifegame.rules.transition import Uniform
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice

_BITS = {"l": 2, "c": 1, "r": 0}


@dataclass(frozen=True)
class Elementary(Uniform):
    """An elementary automaton. Bit 4 * left + 2 * cell + right of `number` is the next state."""

    number: int
    states = 2

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return (-1, 0), (1, 0)

    @property
    def spelling(self) -> str:
        return f"rule {self.number}"

    @property
    def lattice(self) -> Lattice:
        return lattices.LINE

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        left, right = neighbours
        return self.number >> 4 * left + 2 * state + right & 1

    def form(self) -> Sums:
        table = [[self.next_state(state, divmod(pair, 2)) for pair in range(4)] for state in (0, 1)]
        return Sums(weights_of(self.neighbourhood, [2, 1]), (0, 1), np.array(table, np.uint8))


def parse(text: str) -> Elementary | None:
    """The rule for `rule 90` or `rule 6 LR`, or None for other text.

    The second form reads only two of the left, centre and right cells.
    """
    parts = re.fullmatch(r"rule(?:[-_]| *+)([0-9]{1,9})[ /]*+(lr|lc|cr)?", text.lower())
    if not parts:
        return None
    number, cells = int(parts[1]), parts[2] or "lcr"
    limit = 1 << 2 ** len(cells)
    if number >= limit and parts[2]:
        raise RuleError(f"{number} is past {limit - 1}, the last rule of two cells")
    if number >= limit:
        raise RuleError(
            f"{number} is past 255: give a wider rule's radius, as in 'rule {number} r2'"
        )

    def bit_for(three: int) -> int:
        """Which bit of `number` applies to the three-bit value left, centre, right."""
        return sum((three >> _BITS[cell] & 1) << bit for bit, cell in enumerate(reversed(cells)))

    return Elementary(sum((number >> bit_for(three) & 1) << three for three in range(8)))
