"""Finding the live cell that is nearest to a place, in a world of any size."""

import numpy as np

from lifegame.app.session.world_view import WorldView
from lifegame.space.geometry import Point, Rect

_ZOOM_STRIDE = 5


def nearest_cell(view: WorldView, place: Point, slack: int) -> Point | None:
    """A cell of the picture that is about the nearest, or None if it has none.

    A place within `slack` cells of the picture's edge counts as lying on it. So a rough aim at the
    end of a long stream finds its source, and not one of its millions of gliders.
    """
    area = view.extent
    x, y = (
        _snapped(place[0], area.x, area.right, slack),
        _snapped(place[1], area.y, area.bottom, slack),
    )
    zoom = max(area.size).bit_length()
    while zoom:  # Each turn looks more closely at the nearest pixel that has cells.
        zoom = max(zoom - _ZOOM_STRIDE, 0)
        pixels, left, top, _ = view.picture.raster(area, zoom)
        rows, columns = np.nonzero(pixels)
        if not len(rows):
            return None
        # Only the direction matters from far away, and the true distance may overflow.
        dx, dy = (x - left) >> zoom, (y - top) >> zoom
        excess = max(max(abs(dx), abs(dy)).bit_length() - 20, 0)
        best = np.hypot(columns - (dx >> excess), rows - (dy >> excess)).argmin()
        side = 1 << zoom
        area = Rect(left + int(columns[best]) * side, top + int(rows[best]) * side, side, side)
    return (area.x, area.y) if area.area else None


def _snapped(place: int, start: int, stop: int, slack: int) -> int:
    edge = start if place - start < stop - place else stop - 1
    return edge if abs(place - edge) <= slack else place
