"""Navigator: moves the viewport, as the user asks and as the cells move."""

from dataclasses import replace

from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.nearest import nearest_cell
from lifegame.app.session.player import Player
from lifegame.app.session.viewport import Pixel, Viewport
from lifegame.app.session.world_view import WorldView
from lifegame.space.geometry import Point, Rect

_SPECK_SQUARES = 6


class Navigator:
    """Holds the viewport, and pans, zooms, fits and follows with it."""

    def __init__(self, current: CurrentWorld, player: Player) -> None:
        self._current, self._player = current, player
        self.viewport = Viewport()
        self.is_following = False
        """Whether the viewport keeps up with each new generation."""
        self.dragged_from: Pixel | None = None
        """Where the pointer last was, while it is dragging the picture."""
        self._were_cells_seen, self._last_viewport = False, self.viewport

    def pan(self, dx: float, dy: float) -> None:
        """Move the picture by this many pixels, and stop following."""
        self.viewport, self.is_following = self.viewport.panned(dx, dy), False

    def drag_to(self, pixel: Pixel) -> None:
        """Pan by as far as the pointer has moved since `dragged_from`."""
        assert self.dragged_from
        self.pan(pixel[0] - self.dragged_from[0], pixel[1] - self.dragged_from[1])
        self.dragged_from = pixel

    def zoom(self, levels: float, at: Pixel | None) -> None:
        """Zoom about a pixel or the middle. Zooming in on a pixel ends following the cells."""
        self.viewport = self.viewport.zoomed(levels, at)
        if levels >= 0 and at is not None and not self._current.view.is_diagram:
            self.is_following = False

    def fit(self, area: Rect | None = None) -> None:
        """Show the area, or else everything. A diagram then scrolls as it grows."""
        view = self._current.view
        self.viewport = view.fitted(self.viewport, area)
        if view.is_diagram:
            self.is_following = True
            self.keep_up()

    def fit_new_world(self) -> None:
        """Show all of a world that has nothing to do with the one before."""
        self.is_following = False
        self.keep_up()
        self.fit()

    def find_cells(self) -> None:
        """Fit, if there are cells but none can be made out."""
        if self._current.view.population and not self.shows_cells():
            self.fit()

    def shows_cells(self) -> bool:
        """Whether some cells are in view, and all of them together are more than a speck."""
        view, viewport = self._current.view, self.viewport
        if viewport.zoom and max(view.extent.size) >> viewport.zoom < _SPECK_SQUARES:
            return False
        return bool(view.raster(viewport.area, viewport.zoom).pixels.any())

    def go_near(self, cell: Point, slack: int, level: float) -> None:
        """Put the live cell that is nearest to this one in the middle, at this level of zoom."""
        if found := nearest_cell(self._current.view, cell, slack):
            self.viewport, self.is_following = self.viewport.around(found, level), False

    def reveal(self, cell: Point) -> None:
        """Pan as little as it takes to show a cell that is in view or near, clear of the edges."""
        viewport, square = self.viewport, self.viewport.square
        sides = zip(viewport.pixel_of(*cell), viewport.size, viewport.margins, strict=True)
        shifts = []
        for place, side, margin in sides:
            gap = min(margin + square, (side - square) / 2)
            shifts.append(min(max(place, gap), side - square - gap) - place)
        if any(shifts):
            self.pan(*shifts)

    def has_same_axes(self, before: WorldView) -> bool:
        """Whether x and y in the picture mean what they did in an earlier view."""
        return before.is_diagram == self._current.view.is_diagram

    def keep_up(self) -> None:
        """Adjust to a new view. If a run has carried every cell out of sight, start following."""
        view = self._current.view
        self.viewport = self.viewport.on_lattice(view.world.rule.transition.lattice)
        if (has_states := view.world.rule.states > 2) != self.viewport.has_states:
            self.viewport = replace(self.viewport, has_states=has_states)
        are_cells_seen = self._are_cells_seen()
        have_left = self._were_cells_seen and view.population and not are_cells_seen
        if have_left and self._player.is_running and self._last_viewport == self.viewport:
            self.is_following = True
        self._were_cells_seen, self._last_viewport = are_cells_seen, self.viewport
        # Following the cells during a stroke would move them from under the pointer.
        if self.is_following and (view.is_diagram or not self._player.is_editing):
            self.viewport = view.followed(self.viewport)

    def _are_cells_seen(self) -> bool:
        return self.viewport.area.intersection(self._current.view.extent).area > 0
