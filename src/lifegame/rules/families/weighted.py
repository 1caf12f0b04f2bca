"""HROT rules whose neighbourhood is more than a shape. After the N comes one of:

- `G`: Gaussian weights, which fall off from the middle, and include the cell itself.
- `@` and hexadecimal digits: a bit for each other cell in reading order, from the highest.
- `W` and a weight for each cell, in one hexadecimal digit or two, whose top bit is a minus sign. A
  comma and a weight for each state may follow.
- `L`: the triangles within the range.

`@` and `W` may end in `H` to be drawn as hexagons, or in `L` for triangles. `larger.py` parses the
rest of the spelling.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError, quoted
from lifegame.rules.families.totalistic import Totalistic, list_of
from lifegame.rules.families.triangular import Triangular
from lifegame.rules.forms import Sums, Weights, check_table_size, sum_range
from lifegame.rules.transition import Transition
from lifegame.space import lattices
from lifegame.space.lattices import Lattice

_MAX_RANGES = {"L": 250, "G": 50}


@dataclass(frozen=True)
class Weighted(Totalistic):
    """Its `shape` is what follows the N. Its counts are totals, which include the cell's weight."""

    @cached_property
    def weights(self) -> Weights:
        weights = self._with_middle.copy()
        weights[len(weights) // 2, len(weights) // 2] = 0
        return weights

    @property
    def spelling(self) -> str:
        return self._spelt_with_lists()

    @cached_property
    def lattice(self) -> Lattice:
        return lattices.HEXAGONAL if self.shape.endswith("H") else lattices.SQUARE

    @property
    def top_total(self) -> int:
        """The highest total that a cell can have."""
        return sum_range(self._with_middle, self.values)[-1]

    @property
    def dies_only_by_count(self) -> bool:
        return super().dies_only_by_count and self.weights.min() >= 0

    def value(self, state: int) -> int:
        _, _, digits = self.shape.rstrip("HL").partition(",")
        return int(digits[state], 16) if digits else int(state == 1)

    def own_count(self, state: int) -> int:
        return int(self._with_middle[self.reach, self.reach]) * self.values[state]

    def survival_counts(self, state: int) -> Collection[int]:
        return super().survival_counts(state) if self.weights.min() >= 0 else ()

    def form_on_graph(self, degree: int) -> Sums | None:
        return None

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        own = self.own_count(state)
        return (f"It adds {own} itself. " if own else "") + self._clause(state)

    @cached_property
    def _with_middle(self) -> Weights:
        return _weights_for(self.shape, self.radius)

    def _clause(self, state: int) -> str:
        counts = self.survival if state else self.birth
        if not counts:
            return super()._clause(state)
        happens = "A live cell survives" if state else "A dead cell is born"
        return f"{happens} with a total of {list_of(counts, ' to ').replace(',', ', ')}."


def blank_rule(shape: str, radius: int, states: int) -> Weighted | None:
    """The rule with this neighbourhood and no counts, or None if the shape is none of these."""
    if not re.fullmatch(r"[GL]|[@W].*", shape):
        return None
    if radius > _MAX_RANGES.get(shape, radius):
        raise RuleError(f"R{radius}: the range of N{shape} must be at most {_MAX_RANGES[shape]}")
    if shape[0] in "@W":
        _check_digits(shape, radius, states)
    rule = Weighted(frozenset(), frozenset(), states, shape, radius)
    check_table_size(states * len(sum_range(rule.weights, rule.values)), "use a smaller range")
    return rule


def on_its_lattice(rule: Weighted) -> Transition:
    """The rule itself, or if its neighbourhood ends in L, the rule on triangles."""
    return Triangular(rule) if rule.shape.endswith("L") else rule


def _check_digits(shape: str, radius: int, states: int) -> None:
    parts = re.fullmatch(r"(?:@|(W))([0-9A-F]*)(?(1)(?:,([0-9A-F]*))?)[HL]?", shape)
    if not parts:
        raise RuleError(f"{quoted('N' + shape)}: N{shape[0]} takes hexadecimal digits")
    cells = (2 * radius + 1) ** 2
    lengths = (cells, 2 * cells) if parts[1] else ((cells - 1) // 4,)
    if len(parts[2]) not in lengths:
        wanted = " or ".join(map(str, lengths))
        raise RuleError(f"N{shape[0]} takes {wanted} digits at range {radius}, not {len(parts[2])}")
    if parts[3] is not None and len(parts[3]) != states:
        raise RuleError(f"it has {states} states, and gives weights to {len(parts[3])}")


def _weights_for(shape: str, radius: int) -> Weights:
    """The weights, with the cell's own in the middle."""
    reach = 2 * radius if shape == "L" else radius
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    if shape == "L":
        is_within = (abs(y) <= radius) & (abs(x) <= np.where(y < 0, reach + 1 + y, reach - y))
        return np.asarray(is_within & ((x != 0) | (y != 0)), np.int64)
    if shape == "G":
        return np.asarray((radius + 1 - abs(x)) * (radius + 1 - abs(y)), np.int64)
    text = shape[1:].rstrip("HL").partition(",")[0]
    digits = np.array([int(digit, 16) for digit in text], np.int64)
    if shape[0] == "@":
        bits = (digits[:, None] >> np.arange(3, -1, -1) & 1).ravel()
        return np.insert(bits, len(bits) // 2, 0).reshape(x.shape)
    numbers, sign = (digits, 8) if len(digits) == x.size else (16 * digits[::2] + digits[1::2], 128)
    return np.where(numbers >= sign, sign - numbers, numbers).reshape(x.shape)
