"""A world without its trails, marks and colours, which have no part in what it becomes."""

from copy import copy

import numpy as np

from lifegame.cells import algebra
from lifegame.patterns import Pattern
from lifegame.rules import Rule
from lifegame.worlds.world import World


def live_world(world: World) -> World:
    """A world of just the live cells and any walls. For most rules, that is the world itself."""
    rule = world.rule.transition
    if not rule.live_view(set()):
        return world
    whole = world.snapshot()
    counts = whole.cells.populations(rule.states)
    if not (view := rule.live_view({state for state, n in enumerate(counts, start=1) if n})):
        return world

    def live_part(pattern: Pattern) -> Pattern:
        cells = algebra.map_states(pattern.cells, np.array(view.states, np.uint8))
        return pattern.replace(rule=Rule(view.rule), cells=cells)

    live = World(live_part(whole), **world.settings)
    if view.rule.states > 2:
        # Under Super, a label beside a wall holds back a birth for one generation.
        held_back = copy(live).advance().snapshot() - live_part(copy(world).advance().snapshot())
        live.paste(Pattern((whole & held_back).cells))
    return live
