"""A world without its trails, marks and colours, which have no part in what it becomes."""

from copy import copy

import numpy as np

from lifegame.cells import algebra
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule
from lifegame.rules.transition import LiveView
from lifegame.worlds.world import World


def live_world(world: World) -> World:
    """A world of just the live cells and any walls. For most rules, that is the world itself."""
    if not world.rule.transition.live_view(set()):
        return world
    whole = world.snapshot()
    if not (view := live_view_of(whole)):
        return world
    live = World(_seen_in(view, whole), **world.settings)
    if view.rule.states > 2:
        # Under Super, a label beside a wall holds back a birth for one generation.
        later = _seen_in(view, copy(world).advance().snapshot())
        held_back = copy(live).advance().snapshot() - later
        live.paste(Pattern((whole & held_back).cells))
    return live


def live_cells_of(pattern: Pattern) -> Pattern:
    """Just the live cells and any walls, under the simpler rule that they follow."""
    view = live_view_of(pattern)
    return _seen_in(view, pattern) if view else pattern


def live_view_of(pattern: Pattern) -> LiveView | None:
    """The simpler rule that tells which of these cells live, if there is one."""
    rule = (pattern.rule or LIFE).transition
    if not rule.live_view(set()):
        return None
    counts = pattern.cells.populations(rule.states)
    return rule.live_view({state for state, n in enumerate(counts, start=1) if n})


def _seen_in(view: LiveView, pattern: Pattern) -> Pattern:
    cells = algebra.map_states(pattern.cells, np.array(view.states, np.uint8))
    return pattern.replace(rule=Rule(view.rule), cells=cells)
