"""Hexagonal rules that tell neighbours apart: isotropic ones and tripods.

- In `B2o/S2m34H`, a letter after 2, 3 or 4 names an arrangement of so many of the six neighbours,
  in any rotation or reflection. `2-o` is every arrangement but that one.
- In `B2/S13HT`, only three of the six count: north, west and south-east.

Both can have the dying states of Generations.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from lifegame.errors import RuleError, quoted
from lifegame.rules.families.birth_survival import counts_of, parts_of
from lifegame.rules.families.totalistic import Totalistic, aged, birth_survival, symbols_of
from lifegame.rules.forms import Sums, weights_of
from lifegame.rules.transition import HEXAGONAL, Uniform
from lifegame.space.geometry import Point

_RING = (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)
_BITS = [1 << _RING.index(offset) for offset in HEXAGONAL]
_EXAMPLES = {
    "2o": "110000",
    "2m": "101000",
    "2p": "100100",
    "3o": "111000",
    "3m": "110100",
    "3p": "101010",
    "4o": "111100",
    "4m": "111010",
    "4p": "110110",
}
_LETTERS = "omp"


@dataclass(frozen=True)
class IsotropicHexagonal(Uniform):
    """A rule of the arrangements, such as "2o" and "5", at which a cell is born and survives."""

    birth: frozenset[str]
    survival: frozenset[str]
    states: int = 2

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return HEXAGONAL

    @property
    def spelling(self) -> str:
        return birth_survival(_spelt(self.birth), _spelt(self.survival), self.states) + "H"

    @property
    def has_dying_states(self) -> bool:
        return self.states > 2

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self._next_by_ring(state, _ring_of(neighbours))

    def form(self) -> Sums:
        states = range(self.states)
        table = [[self._next_by_ring(state, ring) for ring in range(64)] for state in states]
        return Sums(weights_of(HEXAGONAL, _BITS), self.values, np.array(table, np.uint8))

    def is_alive(self, state: int) -> bool:
        return state == 1

    def survival_counts(self, state: int) -> Collection[int]:
        return {int(name[0]) for name in self.survival}

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        name, chosen = _name_of(_ring_of(neighbours)), self.survival if state else self.birth
        verb = "is" if name in chosen else "is not"
        return f"They make the shape {name}, which {verb} in {'BS'[state]}{_spelt(chosen)}."

    def _next_by_ring(self, state: int, ring: int) -> int:
        lives = state < 2 and _name_of(ring) in (self.survival if state else self.birth)
        return 1 if lives else aged(state, self.states)


@dataclass(frozen=True)
class Tripod(Totalistic):
    """A rule that counts every other neighbour of a hexagon."""

    shape: str = "3"

    @property
    def spelling(self) -> str:
        return birth_survival(symbols_of(self.birth), symbols_of(self.survival), self.states) + "HT"


def parse(text: str) -> Uniform | None:
    """The rule for a spelling with HT, or with H and letters; or None for other text."""
    parts = parts_of(text, r"(?:[0-9][0-9omp-]*)?", "ht|h")
    if not (parts and parts.suffix):
        return None
    birth, survival, states, suffix = parts
    is_by_count = not re.search("[^0-9]", birth + survival)
    if suffix == "ht":
        if not is_by_count:
            raise RuleError("a tripod rule takes only the counts 0 to 3, without letters")
        return Tripod(counts_of(birth, 3), counts_of(survival, 3), states)
    if is_by_count:
        return None
    rule = IsotropicHexagonal(_names_in(birth), _names_in(survival), states)
    if re.search(f"[{_LETTERS}]", rule.spelling):
        return rule
    counts = (counts_of(_spelt(each), 6) for each in (rule.birth, rule.survival))
    return Totalistic(next(counts), next(counts), states, "H")


def _names_in(conditions: str) -> frozenset[str]:
    names = set[str]()
    for digit, minus, letters in re.findall("([0-9])(-?)([^0-9]*)", conditions):
        counts_of(digit, 6)
        known = _LETTERS if digit in "234" else ""
        if set(letters) - set(known) or (minus and not letters):
            advice = "its letters are o, m and p" if known else "it takes no letters"
            typed = quoted(digit + minus + letters)
            raise RuleError(f"{typed} is no shape of {digit} hexagonal neighbours: {advice}")
        chosen = set(known) - set(letters) if minus or not letters else set(letters)
        names.update([digit + letter for letter in chosen] if known else [digit])
    return frozenset(names)


def _spelt(names: frozenset[str]) -> str:
    text = ""
    for digit in sorted({name[0] for name in names}):
        present = [letter for letter in _LETTERS if digit + letter in names]
        absent = [letter for letter in _LETTERS if letter not in present]
        text += digit + {1: "".join(present), 2: "-" + "".join(absent)}.get(len(present), "")
    return text


def _ring_of(neighbours: Sequence[int]) -> int:
    return sum(bit for bit, each in zip(_BITS, neighbours, strict=True) if each == 1)


@cache
def _name_of(ring: int) -> str:
    """The name of an arrangement, which has a bit for each neighbour in turn round the cell."""
    digits = f"{ring:06b}"
    for name, example in _EXAMPLES.items():
        if digits in 2 * example or digits[::-1] in 2 * example:
            return name
    return str(ring.bit_count())
