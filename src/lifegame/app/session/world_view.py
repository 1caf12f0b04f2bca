"""Moment: a world at one generation, which stays as it is while another runs ahead."""

from functools import cached_property

from lifegame.cells.raster import Raster
from lifegame.patterns import Pattern
from lifegame.render.diagram import Diagram, Row, row_of
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

DIAGRAM_ROWS = 1024
_DIAGRAM_REACH = 4096


Rows = tuple[Row, ...]


class WorldView:
    """Nobody changes its world. For a line, `earlier` holds the generations that led to it.

    It `is_drawn` if a person's edit made it, and not a step, a file or a program.
    """

    def __init__(self, world: World, earlier: Rows = (), is_drawn: bool = False) -> None:
        self.world, self.generation, self.is_drawn = world, world.generation, is_drawn
        self.population, self.bounds = world.population, world.bounds
        self.is_line = world.is_line
        kept = (row for row in earlier if 0 < self.generation - row.generation < DIAGRAM_ROWS)
        self.rows = (*kept, middle_row_of(world)) if self.is_line else ()
        self._raster: tuple[tuple[Rect, int], Raster] | None = None

    @cached_property
    def pattern(self) -> Pattern:
        return self.world.snapshot()

    @cached_property
    def picture(self) -> World:
        """What is drawn: the world, or a line's diagram, in which y is the generation."""
        if not self.is_line:
            return self.world
        diagram = Diagram(self.extent)
        for row in self.rows:
            diagram.add(row)
        cells = Pattern.from_numpy(diagram.cells, diagram.area.x, diagram.area.y)
        return World(cells, f"//{max(self.world.rule.states, 2)}")

    @cached_property
    def extent(self) -> Rect:
        """The area in which the picture has anything."""
        if not self.is_line:
            return self.bounds
        first, last = self.rows[0], self.rows[-1]
        filled = [row for row in self.rows if len(row.cells)] or [last]
        margin = DIAGRAM_ROWS * any(row.background for row in self.rows)
        left = max(min(row.x for row in filled), filled[-1].x - _DIAGRAM_REACH)
        right = min(max(row.x + len(row.cells) for row in filled), left + 3 * _DIAGRAM_REACH)
        right = max(right, left + 1)
        return Rect.between(left - margin, first.generation, right + margin, last.generation + 1)

    def raster(self, area: Rect, zoom: int) -> Raster:
        """What shows of the picture. The last one is kept, so it can be made ahead of time."""
        wanted = area.intersection(self.extent), zoom
        kept = self._raster
        if not (kept and kept[0] == wanted):
            self._raster = kept = wanted, self.picture.raster(*wanted)
        return kept[1]


def middle_row_of(world: World) -> Row:
    """A line's cells; of a very long one, those in the middle."""
    x, _, width, _ = world.board.span(world.bounds)
    return row_of(world, x + max(width // 2 - _DIAGRAM_REACH, 0), min(width, 2 * _DIAGRAM_REACH))
