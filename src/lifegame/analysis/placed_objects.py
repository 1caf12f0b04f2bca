"""`objects`: the still lifes, oscillators and spaceships of a pattern, each in its place."""

from typing import NamedTuple

from lifegame.analysis.clusters import name_of
from lifegame.analysis.identifying import USUAL_GENERATIONS, USUAL_SECONDS, identify
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.space.geometry import Point
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World


class PlacedObject(NamedTuple):
    """One object, as `objects` gives it.

    Attributes:
        pattern: Its cells, where they lie, with their rule and their generation.
        apgcode: Its code, such as "xq4_153".
        name: Its common name, such as "glider", or None.
        period: Its least period, which is 1 for a still life.
        displacement: How far it moves right and down in one period.
        heading: Where it goes, such as "SE" or "NNE", with north at the top. None if it stays.
    """

    pattern: Pattern
    apgcode: str
    name: str | None
    period: int
    displacement: Point
    heading: str | None

    def __repr__(self) -> str:
        going = f", heading {self.heading}" if self.heading else ""
        return f"<{self.name or self.apgcode} at {self.pattern.bounds[:2]}{going}>"


def objects(
    subject: Pattern | World,
    *,
    generations: int = USUAL_GENERATIONS,
    seconds: float | None = USUAL_SECONDS,
) -> list[PlacedObject]:
    """The objects that a pattern consists of, or else those that it settles into, in reading order.

    They are placed as in the first generation in which they are all that is left, and will never
    collide. The limits are those of `identify`. Raises LifeError if the pattern does not settle.

    >>> lg.objects(lg.pattern("glider") | lg.pattern("block").shift(-9, 5))
    [<glider at (0, 0), heading SE>, <block at (-9, 5)>]
    """
    if isinstance(subject, GraphWorld):
        raise LifeError("objects are shapes on a board, so a graph has none")
    found = identify(subject, generations=generations, seconds=seconds)
    if found.lifespan is not None and not found.population:
        return []
    if found.lifespan is None or not (ash := found.ash):
        limits = "it has too many cells or too long a period, or depends on the board's edges"
        raise LifeError(
            f"no objects can be listed: {limits if found.lifespan is not None else found.headline}"
        )
    now, placed = found.start + found.lifespan, []
    for code, orbit, cells in ash.objects_at(now):
        pattern = Pattern(Pattern.from_cells(cells).cells, rule=found.rule, generation=now)
        orbit = orbit.halved() if len(found.rule.transition.phases) > 1 else orbit
        moves = orbit.dx, orbit.dy
        name, heading = name_of(code, found.rule), _heading_of(*moves)
        placed.append(PlacedObject(pattern, code, name, orbit.period, moves, heading))
    return sorted(placed, key=lambda each: each.pattern.bounds[1::-1])


def _heading_of(dx: int, dy: int) -> str | None:
    vertical, horizontal = "N" * (dy < 0) + "S" * (dy > 0), "W" * (dx < 0) + "E" * (dx > 0)
    is_oblique = dx and dy and abs(dx) != abs(dy)
    nearest = (vertical if abs(dy) > abs(dx) else horizontal) if is_oblique else ""
    return nearest + vertical + horizontal or None
