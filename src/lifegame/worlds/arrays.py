"""`evolve`: stepping NumPy arrays, one board or a whole batch at a time."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States
from lifegame.dynamics import Dynamics
from lifegame.engines.dense import batch
from lifegame.engines.profile import Setup
from lifegame.errors import BoardError, EngineError, LifeError, quoted
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, RuleLike
from lifegame.space.boards import Board, as_board
from lifegame.space.boards.spelling import check_same_board
from lifegame.util import lazy
from lifegame.util.integers import as_integer
from lifegame.util.threads import thread_count


def evolve(
    array: ArrayLike,
    generations: int = 1,
    rule: RuleLike = LIFE,
    board: Board | str | None = None,
    *,
    start: int = 0,
    order: str = "synchronous",
    alpha: float | None = None,
    noise: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    engine: str = "auto",
) -> NDArray[Any]:
    """Step an array of states, and return a new one of the same shape and type.

    The last two axes are [y, x], and any axes before them are a batch of separate boards. For a
    rule on a line the last axis alone is a board. The board is a torus unless you name another
    finite one, such as "box". `order`, `alpha`, `noise`, `seed` and `threads` are as for a `World`.
    With `engine="gpu"` the boards are stepped on a GPU, which needs the `gpu` extra.

    `start` is the generation that the array is in. Give it when you split a run into several calls,
    if there is a seed, or if the rule is Margolus or alternating: those go by the generation.

    If the array's type cannot hold all of the rule's states, as bool and int8 may not, the result
    is of uint8.

    >>> lg.evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]], board="box").tolist()
    [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    if isinstance(array, Pattern):
        raise LifeError("evolve takes an array: give a Pattern to a World, which follows its rule")
    given = bits.as_array(array)
    job = batch_of(given, rule, board, order=order, alpha=alpha, noise=noise, seed=seed)
    dynamics, start = job.dynamics, as_integer(start, "the start")
    generations = as_integer(generations, "the number of generations")
    if min(start, generations) < 0 and (reason := dynamics.why_irreversible):
        raise LifeError(f"the number of generations and the start must be at least 0: {reason}")
    if generations < 0 and (inverse := dynamics.transition.inverse):
        dynamics, start, generations = replace(dynamics, transition=inverse), -start, -generations
    setup = Setup(dynamics, thread_count(threads))
    advance = lazy.imported("engines.gpu.batch.advance") if wants_gpu(engine) else batch.advance
    result: States = advance(job.boards, setup, generations, start)
    return result.reshape(given.shape).astype(job.result_type, copy=False)


def wants_gpu(engine: str) -> bool:
    """Whether a batch is to run on the GPU. Otherwise the dense engine steps it."""
    if engine not in ("auto", "dense", "gpu"):
        raise EngineError(f"a batch runs on the engine auto, dense or gpu, not on {quoted(engine)}")
    return engine == "gpu"


class Batch(NamedTuple):
    """A user's array as boards [board, y, x], with how they evolve."""

    boards: States
    dynamics: Dynamics
    result_type: np.dtype[Any]


def batch_of(
    given: NDArray[Any], rule: RuleLike, board: Board | str | None, **updates: Any
) -> Batch:
    """The arguments of `evolve`, checked."""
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
    fits = np.uint8(rule.states - 1).astype(given.dtype) == rule.states - 1
    dynamics = settings.replace(board=board, **updates).dynamics
    return Batch(boards, dynamics, given.dtype if fits else np.dtype(np.uint8))
