"""Rules on triangles, such as `B45/S34L`, in which X, Y and Z are the counts 10, 11 and 12.

A cell points down where x + y is even, and up where it is odd. Twelve triangles touch it: three
share an *edge*, three lie *far* across a corner, and six lie at a corner's *side*. The suffix says
which of them count. Generations is spelt `34/45/5L`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from lifegame.rules.families.birth_survival import counts_of, parts_of
from lifegame.rules.families.totalistic import Totalistic, birth_survival, symbols_of
from lifegame.rules.forms import Weights, weights_of
from lifegame.rules.transition import Transition, Uniform
from lifegame.rules.varying import ByParity, Mirrored
from lifegame.space import lattices
from lifegame.space.lattices import Lattice

# The neighbours of a cell that points down.
_EDGE = (-1, 0), (1, 0), (0, -1)
_FAR = (0, 1), (-2, -1), (2, -1)
_SIDE = (-1, 1), (1, 1), (-2, 0), (2, 0), (-1, -1), (1, -1)
_NEIGHBOURHOODS = {
    "L": _EDGE + _FAR + _SIDE,
    "LE": _EDGE,
    "LV": _FAR + _SIDE,
    "LI": _EDGE + _FAR,
    "LO": _SIDE,
    "LB": _EDGE + _SIDE,
    "LR": _FAR,
}


@dataclass(frozen=True)
class Triangular(ByParity):
    """The rule whose cells that point down follow `down`, and the others its mirror image."""

    down: Uniform

    @cached_property
    def variants(self) -> tuple[Mirrored, ...]:
        return tuple(Mirrored(self.down, 1, y_sign) for y_sign in (1, -1, -1, 1))

    @property
    def lattice(self) -> Lattice:
        return lattices.TRIANGULAR

    def mapped(self, change: Callable[[Uniform], Uniform]) -> Transition:
        return Triangular(change(self.down))


@dataclass(frozen=True)
class _DownTriangle(Totalistic):
    """Its `shape` is the suffix."""

    @cached_property
    def weights(self) -> Weights:
        return weights_of(_NEIGHBOURHOODS[self.shape])

    @property
    def spelling(self) -> str:
        birth, survival = symbols_of(self.birth), symbols_of(self.survival)
        return birth_survival(birth, survival, self.states) + self.shape

    @property
    def counts_parity_from_corner(self) -> bool:
        return True


def parse(text: str) -> Transition | None:
    """The rule for a spelling with a suffix that starts with L, or None for other text."""
    parts = parts_of(text, "[0-9xyz]*", "l[eviobr]?")
    if not (parts and parts.suffix):
        return None
    shape = parts.suffix.upper()
    birth, survival = (counts_of(each, len(_NEIGHBOURHOODS[shape])) for each in parts[:2])
    return Triangular(_DownTriangle(birth, survival, parts.states, shape))
