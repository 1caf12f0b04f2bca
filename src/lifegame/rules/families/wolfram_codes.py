"""Wolfram's numbers for wider rules on a line.

- `rule 1771476585 r2` has two states and a radius of 2 or 3. Read as a binary number, the cells
  from left to right say which bit of the rule is the next state.
- `code 777` is totalistic: the sum of the cell and its neighbours says which digit of the code, in
  base k, is the next state. It has k = 3 states and radius 1, unless spelt like `code 20 k2 r2`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.counting import Counting
from lifegame.rules.families.elementary import Elementary
from lifegame.rules.families.larger import MAX_RANGE
from lifegame.rules.forms import Sums, Weights, check_table_size, weights_of
from lifegame.rules.transition import Uniform, check_states
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice
from lifegame.util.integers import MAX_DIGITS, readable

_MAX_RULE_RADIUS = 3
_USUAL_STATES = 3


@dataclass(frozen=True)
class WideRuleNumber(Uniform):
    """A two-state rule on a line, by its number."""

    number: int
    radius: int
    states = 2

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return _along_line(self.radius)

    @property
    def spelling(self) -> str:
        return f"rule {self.number} r{self.radius}"

    @property
    def lattice(self) -> Lattice:
        return lattices.LINE

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self.number >> int("".join(map(str, self._row(state, neighbours))), 2) & 1

    def form(self) -> Sums:
        shifts = range(2 * self.radius - 1, -1, -1)
        cases = [[total >> shift & 1 for shift in shifts] for total in range(4**self.radius)]
        table = np.array([[self.next_state(state, each) for each in cases] for state in (0, 1)])
        weights = weights_of(self.neighbourhood, [1 << shift for shift in shifts])
        return Sums(weights, (0, 1), table.astype(np.uint8))

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        row = " ".join(map(str, self._row(state, neighbours)))
        return f"The rule turns {row} into {self.next_state(state, neighbours)}."

    def _row(self, state: int, neighbours: Sequence[int]) -> list[int]:
        return [*neighbours[: self.radius], state, *neighbours[self.radius :]]


@dataclass(frozen=True)
class TotalisticCode(Counting):
    """A totalistic rule on a line, by its code."""

    code: int
    states: int
    radius: int

    @cached_property
    def weights(self) -> Weights:
        return weights_of(_along_line(self.radius))

    @property
    def spelling(self) -> str:
        is_usual = (self.states, self.radius) == (_USUAL_STATES, 1)
        return f"code {self.code}" + ("" if is_usual else f" k{self.states} r{self.radius}")

    @property
    def lattice(self) -> Lattice:
        return lattices.LINE

    @property
    def in_words(self) -> str:
        return "A cell's next state depends on the sum of its own and its neighbours' states."

    def value(self, state: int) -> int:
        return state

    def by_count(self, state: int, count: int) -> int:
        return self._digits[state + count] if state + count < len(self._digits) else 0

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        after = self.by_count(state, count)
        return f"With the cell itself the sum is {state + count}, which gives state {after}."

    @cached_property
    def _digits(self) -> list[int]:
        digits, rest = [], self.code
        while rest:
            rest, digit = divmod(rest, self.states)
            digits.append(digit)
        return digits


def parse(text: str) -> Uniform | None:
    """The rule for `rule N r2` or `code N k3 r1`, or None for other text."""
    setting = r"(?:[ ,/]*+{} *+=? *+([0-9]{{1,9}}))?"
    states, radius = setting.format("k"), setting.format("r")
    start = rf"(rule|code)(?:[-_]| *+)([0-9]{{1,{MAX_DIGITS}}})"
    parts = re.fullmatch(start + states + radius + states, text.lower())
    if not parts or (parts[3] and parts[5]):
        return None
    number, given_states, reach = int(parts[2]), parts[3] or parts[5], int(parts[4] or 1)
    if parts[1] == "code":
        return _code(number, int(given_states or _USUAL_STATES), reach)
    if int(given_states or 2) != 2 or not 1 <= reach <= _MAX_RULE_RADIUS:
        raise RuleError("a rule number has two states and a radius of 1 to 3; a code can have more")
    _check_below(number, 2, 2 ** (2 * reach + 1), f"rule of radius {reach}")
    return WideRuleNumber(number, reach) if reach > 1 else Elementary(number)


def _code(code: int, states: int, radius: int) -> Uniform:
    check_states(states)
    if not 1 <= radius <= MAX_RANGE:
        raise RuleError(f"the radius must be from 1 to {MAX_RANGE}")
    sums = (states - 1) * (2 * radius + 1) + 1
    check_table_size(states * sums)
    _check_below(code, states, sums, f"code with k{states} r{radius}")
    if (states, radius) == (2, 1):
        return Elementary(sum((code >> three.bit_count() & 1) << three for three in range(8)))
    return TotalisticCode(code, states, radius)


def _check_below(number: int, base: int, digits: int, what: str) -> None:
    if number >= (limit := base**digits):
        raise RuleError(f"{readable(number)} is past {readable(limit - 1)}, the last {what}")


def _along_line(radius: int) -> tuple[Point, ...]:
    return tuple((dx, 0) for dx in range(-radius, radius + 1) if dx)
