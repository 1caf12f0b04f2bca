"""The fates of a world's cells, found by stepping a copy of an area and its rim."""

from collections.abc import Callable

import numpy as np

from lifegame.cells.bits import States
from lifegame.engines.profile import Setup
from lifegame.rules import Rule
from lifegame.rules.fates import Explanation, explain, is_within, neighbour_counts, with_rim
from lifegame.space.geometry import Rect
from lifegame.util import memory
from lifegame.worlds.arrays import evolve

_BYTES_PER_CELL = 60


def explanation_of(
    setup: Setup, generation: int, read: Callable[[Rect], States], area: Rect
) -> Explanation:
    """The fates and counts of an area's cells. `read` gives the states in any area."""
    board, rule = setup.dynamics.board, setup.dynamics.transition
    reach = rule.reach
    memory.require(_BYTES_PER_CELL * area.grown(reach).area, "explaining every cell")
    rimmed = with_rim(board, read, area, reach)
    before = rimmed[reach:-reach, reach:-reach]
    after = _stepped(setup, generation, rimmed, area.grown(reach))[reach:-reach, reach:-reach]
    if board.interior is not None:
        after = np.where(is_within(board.interior, area), after, before)
    phase = rule.phases[generation % len(rule.phases)]
    counts = neighbour_counts(phase, rimmed, area)
    return Explanation(explain(phase.at(0, 0), counts, before, after), counts, area)


def _stepped(setup: Setup, generation: int, states: States, area: Rect) -> States:
    """The area's next states if it were alone. Its box has even corners, to keep the parity."""
    left, top = area.x % 2, area.y % 2
    boxed = np.pad(states, [(top, area.bottom % 2), (left, area.right % 2)])
    rule = Rule(setup.dynamics.transition)
    after = evolve(boxed, 1, rule, "box", start=generation % 2, threads=setup.threads)
    return after[top : top + area.height, left : left + area.width]
