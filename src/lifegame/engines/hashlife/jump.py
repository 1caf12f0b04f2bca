"""A jump that is under way: how far each thread has come with it."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.engines.hashlife import driver
from lifegame.engines.hashlife.conversion import Renumbering
from lifegame.engines.hashlife.driver import Frame, Stack
from lifegame.engines.hashlife.store import Nodes, Store
from lifegame.engines.native import isolated_zeros
from lifegame.util.threads import with_helpers

_FIRST_EFFORT, _EFFORT = 10_000, 60_000
"""The steps of one call, at first and at most. The first takes about a millisecond."""
_BRIEF_EFFORT = 5000
_CALLS_ALONE = 2
"""A jump that ends within so many would lose more by waking threads than it gains."""


class Jump:
    """The work on the result of a root of some level, so many generations ahead.

    The driver takes a change to spread by one cell a generation. So under a rule that sees further
    `sideways`, it is asked for so many times as many.
    """

    def __init__(self, generations: int, level: int, sideways: int) -> None:
        self.generations, self._level, self._sideways = generations, level, sideways
        self._calls = 0
        self._must_return = isolated_zeros(1)
        self._stacks = [self._new_stack(0)]

    def go_on(self, store: Store, root: int, phase: int, limit: int, is_brief: bool) -> int:
        """Work for some milliseconds, as `driver.run` does, or for a fraction of one."""
        code = driver.jump_code(self.generations * self._sideways, phase, store.leaves.level)
        # Calls grow longer as the jump goes on, so that a short trial of the engine can end soon.
        self._calls += 1
        effort = _BRIEF_EFFORT if is_brief else min(self._calls * _FIRST_EFFORT, _EFFORT)
        threads = store.threads if self._calls > _CALLS_ALONE else 1
        self._stacks += map(self._new_stack, range(len(self._stacks), threads))
        self._must_return[0] = 0
        results = []

        def work(thread: int) -> None:
            heap = store.shared_heap() if threads > 1 else store.heap
            results.append(driver.run(heap, self._stacks[thread], root, code, limit, effort))

        with_helpers(work, threads)
        return next((each for each in results if each != driver.UNFINISHED), driver.UNFINISHED)

    def nodes_in_use(self) -> list[Nodes]:
        """Every node that it still needs."""
        frames = np.concatenate([_open_frames(stack) for stack in self._stacks])
        return [frames["node"], frames["squares"][_is_filled(frames)]]

    def moved(self, renumbered: Renumbering) -> "Jump":
        """The same jump in a new store."""
        twin = copy(self)
        twin._stacks = [self._new_stack(thread) for thread in range(len(self._stacks))]
        for old, new in zip(self._stacks, twin._stacks, strict=True):
            new.level = old.level
            frames = _open_frames(new)
            frames[:] = _open_frames(old)
            squares, is_filled = frames["squares"], _is_filled(frames)
            frames["node"] = renumbered(frames["node"])
            squares[is_filled] = renumbered(squares[is_filled])
        return twin

    def _new_stack(self, thread: int) -> Stack:
        frames = isolated_zeros(self._level + 1, Frame.dtype)
        return Stack(frames=frames, goes_backwards=thread % 2, must_return=self._must_return)


def _open_frames(stack: Stack) -> NDArray[Any]:
    """A view of the frames that are being worked on."""
    return np.asarray(stack.frames)[stack.level or len(stack.frames) :]


def _is_filled(frames: NDArray[Any]) -> NDArray[np.bool_]:
    """Which of the frames' squares hold a node."""
    is_filled: NDArray[np.bool_] = np.arange(frames["squares"].shape[1]) < frames["count"][:, None]
    return is_filled
