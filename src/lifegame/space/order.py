"""The order in which the cells of a finite board are updated."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import LifeError, quoted
from lifegame.space.boards import Board
from lifegame.util.integers import as_integer, new_seed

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


def plain_order_name(name: str | None) -> str:
    """An order's name in its standard spelling, such as "in-place" for "In Place"."""
    hyphenated = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    return hyphenated.replace("inplace", "in-place")


def as_order(name: str, seed: int | None, board: Board | None) -> Order:
    """The Order that a user names, checked. A random order with no seed is given a new one."""
    plain = plain_order_name(name)
    if plain not in ORDER_NAMES:
        raise LifeError(f"unknown order {quoted(name)}: use one of {', '.join(ORDER_NAMES)}")
    if plain != "synchronous" and not (board and board.area):
        raise LifeError(f"the order {plain} needs a finite board, such as torus:64x48")
    if plain == "random":
        return Order(plain, new_seed() if seed is None else as_integer(seed, "the seed", 0))
    if seed is not None:
        raise LifeError("a seed is for the order 'random'; a soup takes its own")
    return Order(plain)
