"""The range of rules under which a pattern evolves in exactly the same way.

Every 3x3 block that turns up in its evolution must keep its result, and any other is free. The
lowest rule makes all the free blocks dead, and the highest makes them alive.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from lifegame.analysis.points import MAX_SPAN
from lifegame.analysis.statistics import MAX_WORK, work_for
from lifegame.analysis.watching import points_in
from lifegame.cells.quadtree import distinct_rows
from lifegame.errors import LifeError, RuleError, TooLargeError
from lifegame.rules import Rule
from lifegame.rules.families.hensel import CENTRE, bit_of
from lifegame.rules.families.moore_table import from_blocks
from lifegame.rules.fates import with_rim
from lifegame.space.lattices import SQUARE
from lifegame.worlds.world import World

_OFFSETS = list(product((-1, 0, 1), (-1, 0, 1)))
_BITS = np.array([bit_of(offset) for offset in _OFFSETS])


def rule_range_of(world: World, generations: int, is_isotropic: bool) -> tuple[Rule, Rule]:
    """The lowest and the highest rule for these next generations. The world is advanced."""
    dynamics, rule = world.dynamics, world.rule.transition
    is_plain = rule.states == 2 and rule.reach == 1 and len(rule.phases) == 1
    if not (is_plain and dynamics.lattice == SQUARE and dynamics.is_synchronous):
        raise RuleError("a range of rules needs one rule of two states and range 1, on squares")
    if dynamics.fills_space and not world.board.area:
        raise RuleError(f"{world.rule.label} fills empty space, so its range needs a finite board")
    kinds = [_kind_of(block, is_isotropic) for block in range(512)]
    results: dict[int, int] = {}
    for block in set(_blocks_seen(world, generations)):
        around = [int(block & bit_of(offset) > 0) for offset in rule.neighbourhood]
        result = rule.at(0, 0).next_state(int(block & CENTRE > 0), around)
        if results.setdefault(kinds[block], result) != result:
            kind = "isotropic rule" if is_isotropic else "Life-like rule, but try isotropic=True"
            raise LifeError(f"it evolves in this way under no {kind}")
    lowest, highest = (
        Rule(from_blocks({block for block in range(512) if results.get(kinds[block], free)}))
        for free in (0, 1)
    )
    return lowest, highest


def _kind_of(block: int, is_isotropic: bool) -> int:
    """A number that is equal for the blocks that a rule cannot tell apart."""
    if not is_isotropic:
        return 2 * block.bit_count() + bool(block & CENTRE)
    cells = [offset for offset in _OFFSETS if block & bit_of(offset)]
    return min(sum(bit_of(turn(*cell)) for cell in cells) for turn in SQUARE.orientations())


def _blocks_seen(world: World, generations: int) -> Iterator[int]:
    board, work = world.board, 0
    if not board.area:
        yield 0
    for _ in range(generations):
        area = board.span(world.bounds.grown(1))
        work += work_for(1, area.area // 20 if board.has_edges else 5 * world.population)
        if max(work, work_for(generations, 0)) > 5 * MAX_WORK or max(area.size) > MAX_SPAN:
            raise TooLargeError("the pattern is too large or too long-lived for a range of rules")
        if board.has_edges:
            area = board.interior or area
            rimmed = with_rim(board, world.to_numpy, area, 1)
            views = np.lib.stride_tricks.sliding_window_view(rimmed, (3, 3))
            blocks = np.einsum("yxji,ij->yx", views, _BITS.reshape(3, 3)).ravel()
        else:
            xs, ys, _ = points_in(world, area[:2])
            centres = np.stack([xs, ys], axis=1)[:, None] - np.array(_OFFSETS)
            _, numbers = distinct_rows(centres.reshape(-1, 2))
            blocks = np.bincount(numbers, np.tile(_BITS, len(xs))).astype(np.int64)
        yield from np.flatnonzero(np.bincount(blocks)).tolist()
        world.advance()
