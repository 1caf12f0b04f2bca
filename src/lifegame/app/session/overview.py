"""The overview: a small picture of where all the cells are, and of which part is in view."""

from typing import NamedTuple

from lifegame.app.session.session import Session
from lifegame.cells.bits import States
from lifegame.space.geometry import Point, Rect

SIDE = 64
"""Its width and height in pixels."""
_SECONDS_KEPT = 0.3


class Overview(NamedTuple):
    """Pixels of 2^zoom cells a side, which cover the square `area`."""

    pixels: States
    area: Rect
    zoom: int

    def box_of(self, area: Rect) -> tuple[float, float, float, float]:
        """The x, y, width and height of an area within it, as shares of its side."""
        (x, y, width, height), side = area.shift(-self.area.x, -self.area.y), self.area.width
        return x / side, y / side, width / side, height / side


def square_for(session: Session) -> tuple[Rect, int] | None:
    """The square that the overview covers, and its zoom. None if all the cells are in view."""
    view, seen = session.current.view, session.viewport.area
    if view.is_diagram or not view.population or seen.covers(view.bounds):
        return None
    x, y, width, height = view.bounds.union(seen)
    zoom = (max(width, height) // (SIDE - 4)).bit_length()
    left, top = ((middle >> zoom) - SIDE // 2 for middle in (x + width // 2, y + height // 2))
    return Rect(left << zoom, top << zoom, SIDE << zoom, SIDE << zoom), zoom


def cell_at(square: Rect, across: float, down: float) -> Point:
    """The cell at these shares of the overview's width and height."""
    pixel = square.width // SIDE
    return square.x + int(across * SIDE) * pixel, square.y + int(down * SIDE) * pixel


class OverviewMaker:
    """Makes one screen's overviews. During a run, each serves for several frames."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: tuple[Overview, object, float] | None = None

    def overview(self) -> Overview | None:
        """None if all the cells are in view."""
        session, view, now = self._session, self._session.current.view, self._session.clock()
        if not (square := square_for(session)):
            return None
        if self._last:
            last, last_view, made_at = self._last
            is_recent = session.player.is_running and now - made_at < _SECONDS_KEPT
            if (last.area, last.zoom) == square and (last_view is view or is_recent):
                return last
        self._last = Overview(view.world.raster(*square).pixels, *square), view, now
        return self._last[0]
