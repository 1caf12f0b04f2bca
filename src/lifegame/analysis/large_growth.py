"""The growth of a pattern with too many cells to list, such as a gun after 10^12 generations.

Nearly all of such a pattern is output. So the source is looked for in small squares that are cut
out and run alone: where patterns start, at the pattern's ends, and where it has just changed.
"""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice

from lifegame.analysis.growth import Growth, growth_from_part, is_small_enough
from lifegame.engines.hashlife.profile import HashLifeProfile
from lifegame.patterns import Pattern
from lifegame.space.geometry import Point, Rect
from lifegame.worlds.world import World

_REACHES = 128, 1024
"""Half of a square's side. A small one is quick, and a large one holds a large source."""
_SETTLING_PER_REACH = 8
"""Objects that the square's edge cuts are given this many generations to settle, for each cell."""
_MAX_CHANGED_CELLS, _MAX_PLACES = 20_000, 12


def large_growth_of(
    world: World, lag: int, degree: int, check: Callable[[], None]
) -> Growth | None:
    """The growth, given that populations `lag` generations apart fit a polynomial of this degree.

    None unless one square holds every source.
    """
    if HashLifeProfile.why_unsuitable(world.dynamics):
        return None
    now = world.snapshot()
    changed = now ^ copy(world).advance(lag, progress=lambda _: check()).snapshot()
    places = [(0, 0), *_ends_of(now), *(changed if changed.population < _MAX_CHANGED_CELLS else ())]
    for reach in _REACHES:
        for square in islice(_squares_round(places, reach), _MAX_PLACES):
            part = World(now.crop(square))
            if not (part.population and is_small_enough(part)):
                continue
            part.advance(reach * _SETTLING_PER_REACH, progress=lambda _: check())
            if is_small_enough(part) and (
                growth := growth_from_part(world, part, lag, degree, check)
            ):
                return growth
    return None


def _ends_of(pattern: Pattern) -> Iterator[Point]:
    """A cell on each side of the pattern's bounds."""
    x, y, width, height = bounds = pattern.bounds
    for column in (x, bounds.right - 1):
        yield pattern.crop(column, y, 1, height).bounds[:2]
    for row in (y, bounds.bottom - 1):
        yield pattern.crop(x, row, width, 1).bounds[:2]


def _squares_round(places: list[Point], reach: int) -> Iterator[Rect]:
    """A square round each place that is not near the middle of an earlier one."""
    middles: list[Rect] = []
    for place in (Rect(*each, 1, 1) for each in places):
        if not any(middle.covers(place) for middle in middles):
            middles.append(place.grown(reach // 2))
            yield place.grown(reach)
