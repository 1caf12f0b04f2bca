"""Pointer: which cell the user is pointing at, with a mouse, a finger or the keyboard's cursor."""

from lifegame.app.session.navigator import Navigator
from lifegame.app.session.viewport import Pixel
from lifegame.space.geometry import Point, Rect


class Pointer:
    """A mouse stays at its pixel when the picture moves. The cursor stays at its cell."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self._pixel: Pixel | None = None
        self._is_present = False
        self._cursor: Point | None = None

    @property
    def cursor(self) -> Point | None:
        """The keyboard's cell of the picture, if it was used last and that cell is in view."""
        area = self._navigator.viewport.area
        return self._cursor if self._cursor and area.covers(Rect(*self._cursor, 1, 1)) else None

    @property
    def cell(self) -> Point | None:
        """The cell of the picture that is pointed at, if any."""
        return self.cursor or (self.last_cell if self._is_present else None)

    @property
    def last_cell(self) -> Point:
        """The same or, if the mouse has gone to a button, where it last was; or else the middle."""
        viewport = self._navigator.viewport
        return self.cursor or (viewport.cell_at(self._pixel) if self._pixel else viewport.middle)

    def move_to(self, pixel: Pixel) -> None:
        """The mouse or a finger is here, and takes over from the cursor."""
        self._pixel, self._is_present, self._cursor = pixel, True, None

    def put_cursor(self, cell: Point) -> None:
        """The cursor is here, and takes over from the mouse."""
        self._pixel, self._is_present, self._cursor = None, False, cell

    def leave(self) -> None:
        """The mouse or the finger has left the picture."""
        self._is_present = False

    def forget_last(self) -> None:
        """Forget where the mouse left the picture."""
        self._pixel = self._pixel if self._is_present else None
