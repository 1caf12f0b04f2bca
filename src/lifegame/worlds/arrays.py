"""`evolve`: stepping NumPy arrays, one board or a whole batch at a time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegame.cells import bits
from lifegame.dynamics import Dynamics
from lifegame.engines.dense import batch
from lifegame.engines.profile import Setup
from lifegame.errors import BoardError, LifeError
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, RuleLike
from lifegame.space.boards import Board, as_board
from lifegame.space.boards.spelling import check_same_board
from lifegame.space.order import as_order
from lifegame.util.integers import as_integer
from lifegame.util.threads import thread_count


def evolve(
    array: ArrayLike,
    generations: int = 1,
    rule: RuleLike = LIFE,
    board: Board | str | None = None,
    *,
    order: str = "synchronous",
    seed: int | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """Step an array of states, and return a new one of the same shape and type.

    The last two axes are [y, x], and any axes before them are a batch of separate boards. For a
    rule on a line the last axis alone is a board. The board is a torus unless you name another
    finite one, such as "box". `order`, `seed` and `threads` are as for a `World`.

    If the array's type cannot hold all of the rule's states, as bool and int8 may not, the result
    is of uint8.

    >>> lg.evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]], board="box").tolist()
    [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    given = bits.as_array(array)
    settings = Pattern().replace(rule=rule)
    rule, is_line = settings.rule or LIFE, settings.dynamics.lattice.is_line
    axes = 1 if is_line else 2
    if given.ndim < axes or 0 in given.shape[-axes:]:
        raise LifeError(f"evolve needs an array with rows and columns, not shape {given.shape}")
    width, height = given.shape[-1], 1 if is_line else given.shape[-2]
    board = as_board(board or settings.board or "torus", (width, height))
    check_same_board(settings.board, board)
    if not board.area:
        raise BoardError(
            f"evolve keeps the array's shape, so it cannot use the {board.kind}: use a World"
        )
    if board.area.size != (width, height):
        raise BoardError(f"the array is {width} wide and {height} high, but the board is {board}")
    boards = bits.as_states(given).reshape(-1, height, width)
    rule.check_state(int(boards.max(initial=0)))
    dynamics = Dynamics(rule.transition, board, as_order(order, seed, board))
    setup = Setup(dynamics, thread_count(threads))
    result = batch.advance(boards, setup, as_integer(generations, "the number of generations", 0))
    fits = np.uint8(rule.states - 1).astype(given.dtype) == rule.states - 1
    return result.reshape(given.shape).astype(given.dtype if fits else np.uint8, copy=False)
