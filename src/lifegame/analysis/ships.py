"""Recognising a single spaceship that travels round a board with joined edges."""

from collections.abc import Callable
from copy import copy

from lifegame.analysis.clusters import cluster_of
from lifegame.analysis.orbits import MAX_REACH
from lifegame.analysis.watching import shape_in
from lifegame.cells import convert
from lifegame.rules.shapes import at_origin, moved
from lifegame.worlds.world import World

_MAX_CELLS, _MAX_SHIP_PERIOD = 500, 200
_COMPARISONS = 200


def lone_ship(world: World, period: int, check: Callable[[], None]) -> str | None:
    """The ship's code, if a world that repeats after `period` holds one spaceship and no more."""
    rule, board = world.rule.transition, world.board
    is_ordinary = world.dynamics.is_synchronous and not world.dynamics.fills_space
    if not (is_ordinary and rule.reach <= MAX_REACH and world.population <= _MAX_CELLS):
        return None
    # Start where the bounds are smallest, so that the ship does not lie across an edge.
    probe = copy(world)
    later = probe.generations(min(period, _MAX_SHIP_PERIOD))
    starts = (each for each in later if each.generation % len(rule.phases) == 0)
    start = min(starts, key=lambda each: each.bounds.area)
    shape, x, y = at_origin(convert.to_dict(start.cells), rule)
    cluster = cluster_of(shape, rule, min(period, _MAX_SHIP_PERIOD))
    if not (cluster and len(cluster.objects) == 1):
        return None
    if not ((cluster.orbit.dx and board.width) or (cluster.orbit.dy and board.height)):
        return None  # The object is stationary, or moves along a tube or a channel.
    probe = World(start, **world.settings)
    odd_stride = period // _COMPARISONS | 1
    for elapsed in [*range(1, period, odd_stride), period]:
        probe.advance(start.generation + elapsed - probe.generation, progress=lambda _: check())
        on_plane = moved(cluster.orbit.at(elapsed), x, y)
        expected = {board.locate(*cell): state for cell, state in on_plane.items()}
        if len(expected) < len(on_plane) or expected != shape_in(probe):
            return None
    return cluster.objects[0].code
