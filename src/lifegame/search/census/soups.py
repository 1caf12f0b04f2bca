"""A census's settings and its soups.

A seed and a soup's number give the same cells on any machine and in any version.
"""

from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import States
from lifegame.dynamics import Dynamics
from lifegame.errors import LifeError, RuleError, quoted
from lifegame.patterns import Pattern
from lifegame.rules import Rule
from lifegame.search.symmetries import SYMMETRIES
from lifegame.util.integers import as_integer

MAX_SIZE = 256


_TRANSFORMS = {
    "x": np.fliplr,
    "y": np.flipud,
    "d": np.transpose,
    "h": np.flip,
    "q": np.rot90,
}


@dataclass(frozen=True)
class CensusSettings:
    """Everything that decides a census's result, except the number of soups."""

    rule: Rule
    seed: int
    size: int
    symmetry: str
    generations: int
    """A soup that has not settled by then is listed as unsettled."""

    def __post_init__(self) -> None:
        if self.rule.transition.distributions:
            raise RuleError("a census cannot take a rule with probabilities, since nothing settles")
        if self.rule.transition.has_parity:
            lattice = self.rule.transition.lattice
            raise RuleError(
                f"a census cannot take a {lattice.name} rule, such as {self.rule.label}"
            )
        rule = self.rule.transition
        if rule.reach > 1 or (rule.states > 2 and not rule.has_dying_states):
            wanted = "a rule of range 1, with two states or those of Generations"
            raise RuleError(f"a census needs {wanted}, unlike {self.rule.label}")
        if self.size > MAX_SIZE:
            raise LifeError(f"the soups' size is past the limit of {MAX_SIZE}")
        if self.generations > 10**7:
            raise LifeError("the generations for each soup are past the limit of 10,000,000")
        if self.symmetry not in SYMMETRIES:
            names = ", ".join(SYMMETRIES)
            raise LifeError(f"unknown symmetry {quoted(self.symmetry)}: use one of {names}")

    @cached_property
    def dynamics(self) -> Dynamics:
        """How the soups evolve: under the rule, on the plane."""
        return Dynamics(self.rule.transition)

    @property
    def copies(self) -> int:
        """How many times the symmetry repeats each part of a soup."""
        return 1 << len(SYMMETRIES[self.symmetry].transforms)

    def soup(self, number: int) -> Pattern:
        """The soup with this number, with the rule and a name."""
        (cells,) = self.arrays(range(as_integer(number, "a soup's number", 0), number + 1))
        about = f"size {self.size}, symmetry {self.symmetry}"
        name = f"soup {number} of seed {self.seed}"
        return Pattern.from_numpy(cells).replace(rule=self.rule, name=name, comments=about)

    def arrays(self, numbers: range) -> States:
        """These soups' cells [soup, y, x]: the bits of SHAKE128("seed:number"), lowest first."""
        length = -(-self._bit_of_cell.size // 8)
        noise = b"".join(shake_128(f"{self.seed}:{n}".encode()).digest(length) for n in numbers)
        bits = np.unpackbits(np.frombuffer(noise, np.uint8), bitorder="little")
        return bits.reshape(len(numbers), -1)[:, self._bit_of_cell]

    @cached_property
    def _bit_of_cell(self) -> NDArray[np.int64]:
        """The index of each cell's random bit. Symmetric cells share that of the first of them."""
        transforms, *shared = SYMMETRIES[self.symmetry]
        width, height = (self.size if each is None else 2 * self.size - each for each in shared)
        bit_of_cell = np.arange(width * height).reshape(height, width)
        for letter in transforms:
            bit_of_cell = np.minimum(bit_of_cell, _TRANSFORMS[letter](bit_of_cell))  # type: ignore[operator]
        return bit_of_cell
