"""The order in which the cells of a finite board are updated."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import LifeError, quoted

ORDER_NAMES = ("synchronous", "in-place", "random")
A = TypeVar("A", bound=NDArray[Any])


class Order(NamedTuple):
    """An update order: "synchronous", "in-place" (row by row) or "random".

    In the last two, each cell sees the new states of the cells that were updated before it.
    """

    name: str = "synchronous"
    seed: int | None = None
    """The seed of the random order, and None for the other orders."""

    @property
    def is_synchronous(self) -> bool:
        """Whether all cells change at once."""
        return self.name == "synchronous"

    def arranged(self, cells: A, generation: int) -> A:
        """The cells, which are given row by row, in the order of their updates in this generation.

        Each cell is updated exactly once in every generation.
        """
        if self.seed is None:
            return cells
        turns = np.random.default_rng([self.seed, generation]).permutation(len(cells))
        return cells[turns]  # type: ignore[return-value]


def order_name(name: str) -> str:
    """The standard spelling of the order that a user names. Raises LifeError if it is unknown."""
    plain = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if (plain := plain.replace("inplace", "in-place")) not in ORDER_NAMES:
        raise LifeError(f"unknown order {quoted(name)}: use one of {', '.join(ORDER_NAMES)}")
    return plain
