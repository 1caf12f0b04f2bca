"""Rules of birth and survival by count: Life-like, Generations, Larger than Life and HROT."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from lifegame.rules.forms import Weights
from lifegame.rules.transition import Counting

SHAPES = {
    "M": lambda x, y, r: x == x,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * (r + 1),
    "H": lambda x, y, r: abs(x - y) <= r,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
}
"""Each neighbourhood's letter, and which offsets within the range r it has."""
SUFFIXES = {"M": "", "H": "H", "N": "V"}


def shape_weights(shape: str, reach: int) -> Weights:
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    weights: Weights = (SHAPES[shape](x, y, reach) & ((x != 0) | (y != 0))).astype(np.int64)
    return weights


def aged(state: int, states: int) -> int:
    """A cell that is not born and does not survive passes through each further state."""
    return (state + 1) % states if state else 0


@dataclass(frozen=True)
class Totalistic(Counting):
    """Only state 1 counts as a neighbour, and the cell itself is not counted."""

    birth: frozenset[int]
    survival: frozenset[int]
    states: int = 2
    shape: str = "M"
    radius: int = 1

    @cached_property
    def weights(self) -> Weights:
        return shape_weights(self.shape, self.radius)

    @property
    def has_dying_states(self) -> bool:
        return self.states > 2

    @property
    def dies_only_by_count(self) -> bool:
        return bool(self.survival)

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        letter, counts = ("S", self.survival) if state else ("B", self.birth)
        happens = "a live cell survives" if state else "a dead cell is born"
        if not counts:
            return "In this rule no cell survives." if state else "In this rule no cell is born."
        if self.radius > 1:
            return f"{happens.capitalize()} with {list_of(counts, ' to ').replace(',', ', ')}."
        *others, last = map(str, sorted(counts))
        listed = f"{', '.join(others)} or {last}" if others else f"exactly {last}"
        return f"{letter}{''.join(others)}{last}: {happens} with {listed}."

    def value(self, state: int) -> int:
        return int(state == 1)

    def by_count(self, state: int, count: int) -> int:
        lives = state < 2 and count in (self.survival if state else self.birth)
        return 1 if lives else aged(state, self.states)

    def table(self, counts: range) -> np.ndarray:
        """The same as `by_count`, in good time for a million counts."""
        table = np.empty((self.states, len(counts)), np.uint8)
        table[:] = [[aged(state, self.states)] for state in range(self.states)]
        for state, living in enumerate((self.birth, self.survival)):
            table[state, [count for count in living if count in counts]] = 1
        return table

    @property
    def spelling(self) -> str:
        if self.radius == 1 and self.shape in SUFFIXES:
            birth, survival = ("".join(map(str, sorted(n))) for n in (self.birth, self.survival))
            return birth_survival(birth, survival, self.states) + SUFFIXES[self.shape]
        births, survivals = runs_of(self.birth), runs_of(self.survival)
        # Golly runs B0 otherwise under M1, and there refuses a rule with no survival.
        if len(births) == len(survivals) == 1 and 0 not in self.birth and self.shape in "MNC":
            (b1, b2), (s1, s2), states = births[0], survivals[0], self.states * (self.states > 2)
            b2 += b2 == self.weights.sum()  # An open end is written as the whole neighbourhood.
            return f"R{self.radius},C{states},M1,S{s1 + 1}..{s2 + 1},B{b1}..{b2},N{self.shape}"
        birth, survival = list_of(self.birth, "-"), list_of(self.survival, "-")
        return f"R{self.radius},C{self.states},S{survival},B{birth},N{self.shape}"


def birth_survival(birth: str, survival: str, states: int) -> str:
    """Golly's spellings, which differ between two states and more."""
    return f"B{birth}/S{survival}" if states == 2 else f"{survival}/{birth}/{states}"


def runs_of(numbers: frozenset[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(group) for _, group in groups)]


def list_of(numbers: frozenset[int], through: str) -> str:
    return ",".join(str(a) if a == b else f"{a}{through}{b}" for a, b in runs_of(numbers))
