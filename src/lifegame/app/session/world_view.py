"""WorldView: a world at one generation, and the picture of it that a screen shows.

Most worlds are their own picture. A line is shown as a space-time diagram, in which y is the
generation. A view converts between the world's coordinates and the picture's, so that the rest of
the app can treat both alike.
"""

from functools import cached_property
from typing import ClassVar

from lifegame.app.session.viewport import Viewport
from lifegame.cells.raster import Raster
from lifegame.patterns import Pattern
from lifegame.render.ages import Past
from lifegame.render.diagram import Diagram, Row, row_of
from lifegame.render.far_view import far_raster
from lifegame.space.geometry import Point, Rect
from lifegame.worlds.world import World

DIAGRAM_ROWS = 1024
_DIAGRAM_HALF_WIDTH = 4096
_BOARD_SHARE_OF_SCREEN = 0.96
_LINE_MARGIN_CELLS, _LINE_CELL_DOTS = 120, 8

Rows = tuple[Row, ...]


class WorldView:
    """A world that nobody changes, so it can be drawn while another runs ahead. See `view_of`."""

    is_diagram: ClassVar[bool] = False
    """Whether the picture grows by a row in each generation. Then it shows only states."""

    def __init__(self, world: World, rows: Rows, is_drawn: bool, past: Past | None = None) -> None:
        self.world, self.generation = world, world.generation
        self.population, self.bounds = world.population, world.bounds
        self.rows = rows
        """The generations in a diagram, ending with this one. Other pictures have none."""
        self.is_drawn = is_drawn
        """Whether a person's edit made it, and not a step, a file or a program."""
        self.past = past
        """The generations that give the cells their ages. None until ages are asked for."""
        self._raster: tuple[tuple[Rect, int], Raster] | None = None

    @property
    def stays_empty(self) -> bool:
        """Whether there are no cells, and neither the rule nor noise can make any."""
        return not (self.population or self.world.dynamics.fills_space or self.world.noise)

    @cached_property
    def pattern(self) -> Pattern:
        """The world's snapshot. It is the same object each time."""
        return self.world.snapshot()

    @cached_property
    def picture(self) -> World:
        """The cells that are drawn."""
        return self.world

    @cached_property
    def extent(self) -> Rect:
        """The area of the picture that has anything in it."""
        return self.bounds

    def raster(self, area: Rect, zoom: int) -> Raster:
        """The picture's pixels in an area. The last result is kept, so a job can prepare it."""
        wanted = area.intersection(self.extent), zoom
        kept = self._raster
        if not (kept and kept[0] == wanted):
            self._raster = kept = wanted, far_raster(self.picture, *wanted)
        return kept[1]

    def cell_in_world(self, cell: Point) -> Point:
        """The cell of the world that a cell of the picture stands for."""
        return cell

    def area_in_picture(self, area: Rect) -> Rect:
        """Where an area of the world is drawn."""
        return area

    def area_to_fill(self, seen: Rect) -> Rect:
        """The area of a new world that Random fills, given the part of the picture in view."""
        return self.world.board.span(seen)

    def board_in_picture(self, seen: Rect) -> Rect:
        """Where the board is drawn. Its endless sides are cut off at the edges of `seen`."""
        return self.world.board.span(seen)

    def editable_row(self, seen: Rect) -> Rect | None:
        """The area of the world to highlight, if edits apply to only one row of the picture."""
        return None

    def fitted(self, viewport: Viewport, area: Rect | None) -> Viewport:
        """The viewport that shows the area, or else a finite board, or else all the cells."""
        board = self.world.board
        if area or not board.area:
            return viewport.fitted(area or board.span(self.bounds))
        return viewport.fitted(board.area, _BOARD_SHARE_OF_SCREEN)

    def followed(self, viewport: Viewport) -> Viewport:
        """The viewport, moved to keep up with this generation."""
        return viewport.following(self.bounds)


class LineView(WorldView):
    """A line, drawn under the generations that led to it. A click anywhere edits the last row."""

    is_diagram = True

    @cached_property
    def picture(self) -> World:
        diagram = Diagram(self.extent)
        for row in self.rows:
            diagram.add(row)
        cells = Pattern.from_numpy(diagram.cells, diagram.area.x, diagram.area.y)
        # It is never stepped, so any rule with enough states will do.
        return World(cells, f"//{max(self.world.rule.states, 2)}")

    @cached_property
    def extent(self) -> Rect:
        first, last = self.rows[0], self.rows[-1]
        filled = [row for row in self.rows if len(row.cells)] or [last]
        margin = DIAGRAM_ROWS if any(row.background for row in self.rows) else 0
        left = max(min(row.x for row in filled), filled[-1].x - _DIAGRAM_HALF_WIDTH)
        right = min(max(row.x + len(row.cells) for row in filled), left + 3 * _DIAGRAM_HALF_WIDTH)
        right = max(right, left + 1)
        return Rect.between(left - margin, first.generation, right + margin, last.generation + 1)

    def cell_in_world(self, cell: Point) -> Point:
        return cell[0], self.bounds.y

    def area_in_picture(self, area: Rect) -> Rect:
        return area.shift(0, self.generation - self.bounds.y)

    def area_to_fill(self, seen: Rect) -> Rect:
        return self.world.board.span(seen._replace(y=0, height=1))

    def board_in_picture(self, seen: Rect) -> Rect:
        return self.world.board.span(seen)._replace(y=seen.y, height=seen.height)

    def editable_row(self, seen: Rect) -> Rect | None:
        return Rect(seen.x, self.bounds.y, seen.width, 1)

    def fitted(self, viewport: Viewport, area: Rect | None) -> Viewport:
        """The viewport that shows the diagram's whole width, whatever the area."""
        board = self.world.board
        x, _, width, _ = board.span(self.extent)
        margin = 0
        if not board.width:  # An endless line is given room to grow.
            cells_across = viewport.width // viewport.dot // _LINE_CELL_DOTS
            margin = max(min(_LINE_MARGIN_CELLS, cells_across), width // 8)
        return viewport.fitted(Rect(x - margin, 0, width + 2 * margin, 1), _BOARD_SHARE_OF_SCREEN)

    def followed(self, viewport: Viewport) -> Viewport:
        return viewport.showing_row(self.generation, self.extent.y)


def view_of(
    world: World, earlier: Rows = (), is_drawn: bool = False, past: Past | None = None
) -> WorldView:
    """The view of a world, which must not change afterwards. `earlier` is a line's past rows."""
    rows = diagram_rows(world, earlier)
    return LineView(world, rows, is_drawn) if rows else WorldView(world, (), is_drawn, past)


def diagram_rows(world: World, earlier: Rows) -> Rows:
    """A line's recent rows from `earlier`, and then its own. Any other world has none."""
    if not world.is_line:
        return ()
    now = world.generation
    recent = (row for row in earlier if 0 < now - row.generation < DIAGRAM_ROWS)
    return *recent, middle_row_of(world)


def middle_row_of(world: World) -> Row:
    """A line's cells, or only those in the middle if it is very long."""
    x, _, width, _ = world.board.span(world.bounds)
    skipped = max(width // 2 - _DIAGRAM_HALF_WIDTH, 0)
    return row_of(world, x + skipped, min(width, 2 * _DIAGRAM_HALF_WIDTH))
