"""`trajectory`: every generation of a run, as one array."""

from copy import copy
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lifegame.cells import bits
from lifegame.engines.dense.recording import record_frames
from lifegame.engines.profile import Setup
from lifegame.errors import LifeError
from lifegame.patterns import Pattern, padded_for_parity
from lifegame.rules import LIFE, RuleLike
from lifegame.space.boards import Board, as_board
from lifegame.space.geometry import Rect
from lifegame.util import memory
from lifegame.util.integers import as_integer, readable
from lifegame.util.threads import thread_count
from lifegame.worlds.arrays import batch_of
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World


def trajectory(
    start: World | GraphWorld | Pattern | ArrayLike,
    generations: int,
    rule: RuleLike | None = None,
    board: Board | str | None = None,
    *,
    step: int = 1,
    order: str | None = None,
    alpha: float | None = None,
    noise: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """The start and the generations after it, as one array indexed [t, y, x].

    Args:
        start: An array, which runs as in `evolve`, on a torus by default. Or a Pattern, a World or
            a GraphWorld, which runs with its own settings, and does not advance.
        generations: How far to run it.
        step: The generations from one frame to the next.

    The other options are those of `evolve`. Time is always the first axis, so a batch gives
    [t, board, y, x], a line [t, x], and a graph [t, node]. On an endless board, the frames cover
    every cell that any of them holds.

    >>> lg.trajectory(lg.pattern("glider"), 100).shape
    (101, 28, 28)
    >>> lg.trajectory([0, 0, 1, 0, 0], 1, "rule 90").tolist()
    [[0, 0, 1, 0, 0], [0, 1, 0, 1, 0]]
    """
    step = as_integer(step, "the step", 1)
    count = as_integer(generations, "the number of generations", 0) // step + 1
    updates: dict[str, Any] = {"order": order, "alpha": alpha, "noise": noise, "seed": seed}
    if isinstance(start, GraphWorld):
        if board is not None:
            raise LifeError("a graph has no board")
        graph = start.replace(rule=rule, **updates)
        frames = _blank_frames(count, (len(graph.nodes),))
        for index, frame in enumerate(frames):
            frame[:] = graph.advance(step if index else 0).to_numpy()
        return frames
    if isinstance(start, World):
        start = start.snapshot()
    if isinstance(start, Pattern) or _is_endless(rule, board):
        return _of_world(World(start, rule, board, **updates, threads=threads), count, step)
    given = bits.as_array(start)
    job = batch_of(given, LIFE if rule is None else rule, board, **updates)
    frames = _blank_frames(count, job.boards.shape, job.result_type)
    frames[0] = job.boards
    record_frames(frames, Setup(job.dynamics, thread_count(threads)), 0, step)
    return frames.reshape(count, *given.shape).astype(job.result_type, copy=False)


def _is_endless(rule: RuleLike | None, board: Board | str | None) -> bool:
    """Whether the board, or else the rule's suffix, names one that no array can fill."""
    if board is None and isinstance(rule, str):
        board = Pattern().replace(rule=rule).board
    return board is not None and not as_board(board, (2, 2)).area


def _of_world(world: World, count: int, step: int) -> NDArray[np.uint8]:
    is_line = world.is_line
    if area := world.board.area:
        frames = _blank_frames(count, (area.height, area.width))
        frames[0] = world.to_numpy()
        setup = Setup(world.dynamics, world.settings["threads"])
        record_frames(frames[:, None], setup, world.generation, step)
    else:
        area = padded_for_parity(world.snapshot(), _area_of_action(copy(world), count, step))
        frames = _blank_frames(count, (area.height, area.width))
        for index, frame in enumerate(frames):
            frame[:] = world.advance(step if index else 0).to_numpy(area)
    return frames.reshape(count, area.width) if is_line else frames


def _area_of_action(world: World, count: int, step: int) -> Rect:
    """The bounds of all the frames. It stops as soon as they are known to be too large."""
    area = Rect()
    for index in range(count):
        bounds = world.advance(step if index else 0).bounds
        if not (index and area.covers(bounds)):
            area = area.union(world.board.span(bounds))
            _require(count, (max(area.area, 1),))
    return area


def _blank_frames(
    count: int, shape: tuple[int, ...], result_type: DTypeLike = np.uint8
) -> NDArray[np.uint8]:
    _require(count, shape, result_type)
    return np.empty((count, *shape), np.uint8)


def _require(count: int, shape: tuple[int, ...], result_type: DTypeLike = np.uint8) -> None:
    """The frames are made as bytes, and then converted if the result has another type."""
    cell_bytes = 1 + (np.dtype(result_type).itemsize if result_type != np.uint8 else 0)
    memory.require(
        count * max(prod(shape), 1) * cell_bytes,
        f"a trajectory of {readable(count)} frames of {readable(prod(shape))} cells",
        "keep fewer generations with step=",
    )
