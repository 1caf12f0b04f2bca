"""Outer totalistic rules, in which a cell is born or survives by its number of live neighbours.

These are the Life-like rules (`B3/S23`), Generations (`345/2/4`), Larger than Life and HROT.
`moore_table.py` and `larger.py` parse their spellings, apart from the commonest one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from lifegame.rules.counting import Counting
from lifegame.rules.forms import Weights
from lifegame.space import lattices
from lifegame.space.lattices import Lattice

SHAPES = {
    "M": lambda x, y, r: x == x,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * (r + 1),
    "H": lambda x, y, r: abs(x - y) <= r,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),
    "A": lambda x, y, r: (x * y == 0) | (x == y),
    "3": lambda x, y, r: (x * y == 0) & (x + y < 0) | (x == y) & (x > 0),
}
"""For each neighbourhood's letter, a test of whether it has the offset (x, y) at range r."""
SUFFIXES = {"M": "", "H": "H", "N": "V"}
_HEXAGONAL_SHAPES = ("H", "A", "3")


def shape_weights(shape: str, reach: int) -> Weights:
    """The weights of the neighbourhood with this letter and range: 1 for each neighbour."""
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    weights: Weights = (SHAPES[shape](x, y, reach) & ((x != 0) | (y != 0))).astype(np.int64)
    return weights


def aged(state: int, states: int) -> int:
    """The next state of a cell that is neither born nor survives.

    A dead cell stays dead. Any other cell moves on to the next dying state, and from the last to 0.
    """
    return (state + 1) % states if state else 0


@dataclass(frozen=True)
class Totalistic(Counting):
    """A rule of birth and survival counts. They count neighbours in state 1, but not the cell."""

    birth: frozenset[int]
    survival: frozenset[int]
    states: int = 2
    shape: str = "M"
    radius: int = 1

    @cached_property
    def weights(self) -> Weights:
        return shape_weights(self.shape, self.radius)

    @cached_property
    def lattice(self) -> Lattice:
        return lattices.HEXAGONAL if self.shape in _HEXAGONAL_SHAPES else lattices.SQUARE

    @property
    def is_in_golly(self) -> bool:
        return True

    @property
    def lifelike_counts(self) -> tuple[frozenset[int], frozenset[int]] | None:
        is_lifelike = self == Totalistic(self.birth, self.survival)
        return (self.birth, self.survival) if is_lifelike else None

    @property
    def has_dying_states(self) -> bool:
        return self.states > 2

    @property
    def dies_only_by_count(self) -> bool:
        counts = self.survival
        return bool(counts) and len(counts) == max(counts) - min(counts) + 1

    @property
    def in_words(self) -> str:
        clauses = (self._clause(state).partition(": ") for state in (1, 0))
        sentences = (words or whole for whole, _, words in clauses)
        fading = " A cell that dies fades through further states." if self.has_dying_states else ""
        return " ".join(each[0].upper() + each[1:] for each in sentences) + fading

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        return self._clause(state)

    def _clause(self, state: int) -> str:
        letter, counts = ("S", self.survival) if state else ("B", self.birth)
        happens = "a live cell survives" if state else "a dead cell is born"
        if not counts:
            return "In this rule no cell survives." if state else "In this rule no cell is born."
        if self.radius > 1:
            return f"{happens.capitalize()} with {list_of(counts, ' to ').replace(',', ', ')}."
        *others, last = map(str, sorted(counts))
        listed = f"{', '.join(others)} or {last}" if others else f"exactly {last}"
        return f"{letter}{symbols_of(counts)}: {happens} with {listed}."

    def value(self, state: int) -> int:
        return int(state == 1)

    def is_alive(self, state: int) -> bool:
        return state == 1

    def own_count(self, state: int) -> int:
        """What a cell in this state adds to its own count."""
        return 0

    def by_count(self, state: int, count: int) -> int:
        count += self.own_count(state)
        lives = state < 2 and count in (self.survival if state else self.birth)
        return 1 if lives else aged(state, self.states)

    def table(self, counts: range) -> np.ndarray:
        """The same table as `by_count` would give, but fast enough for a million counts."""
        table = np.empty((self.states, len(counts)), np.uint8)
        table[:] = [[aged(state, self.states)] for state in range(self.states)]
        for state, living in enumerate((self.birth, self.survival)):
            first = counts.start + self.own_count(state)
            table[
                state, [count - first for count in living if 0 <= count - first < len(counts)]
            ] = 1
        return table

    @property
    def spelling(self) -> str:
        if self.radius == 1 and self.shape in SUFFIXES:
            birth, survival = symbols_of(self.birth), symbols_of(self.survival)
            return birth_survival(birth, survival, self.states) + SUFFIXES[self.shape]
        births, survivals = runs_of(self.birth), runs_of(self.survival)
        # Larger than Life's spelling is used only where Golly reads it as we do. With M1, Golly
        # runs B0 differently, and refuses a rule with no survival.
        if len(births) == len(survivals) == 1 and 0 not in self.birth and self.shape in "MNC":
            (b1, b2), (s1, s2) = births[0], survivals[0]
            states = self.states if self.states > 2 else 0
            if b2 == self.weights.sum():
                b2 += 1  # With no upper limit, write the neighbourhood's size, with its centre.
            return f"R{self.radius},C{states},M1,S{s1 + 1}..{s2 + 1},B{b1}..{b2},N{self.shape}"
        return self._spelt_with_lists()

    def _spelt_with_lists(self) -> str:
        birth, survival = list_of(self.birth, "-"), list_of(self.survival, "-")
        return f"R{self.radius},C{self.states},S{survival},B{birth},N{self.shape}"


CONWAYS = Totalistic(frozenset([3]), frozenset([2, 3]))


def parse(text: str) -> Totalistic | None:
    """The rule for a spelling just like `B3/S23`, which most files have; or None for other text."""
    parts = re.fullmatch("B([0-8]*)/S([0-8]*)", text.upper())
    if not parts:
        return None
    return Totalistic(frozenset(map(int, parts[1])), frozenset(map(int, parts[2])))


def birth_survival(birth: str, survival: str, states: int) -> str:
    """Golly's spelling: `B3/S23` for two states, and survival/birth/states for more."""
    return f"B{birth}/S{survival}" if states == 2 else f"{survival}/{birth}/{states}"


def symbols_of(counts: frozenset[int]) -> str:
    """A symbol for each count. After 9 come X, Y and Z."""
    return "".join("0123456789XYZ"[count] for count in sorted(counts))


def runs_of(numbers: frozenset[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(group) for _, group in groups)]


def list_of(numbers: frozenset[int], through: str) -> str:
    """The numbers as text such as `2,4..7`, with `through` between the ends of each run."""
    return ",".join(str(a) if a == b else f"{a}{through}{b}" for a, b in runs_of(numbers))
