"""Stroke: the cells that Draw or Erase paints between a press and a release."""

from collections.abc import Iterator
from copy import copy

from lifegame.app.session.changes import Changes
from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.viewport import MAX_RASTER_SIDE
from lifegame.space.geometry import Point, Rect


class Stroke:
    """Paints one state along a path that starts at a cell. It is one step for Undo."""

    def __init__(self, current: CurrentWorld, changes: Changes, first: Point, state: int) -> None:
        self._current, self._changes, self._last, self._state = current, changes, first, state
        self._before, self._population = current.document, current.view.population

    def __call__(self, cells: list[Point]) -> None:
        """Go on through these cells."""
        world, crossed = copy(self._current.view.world), dict[Point, None]()
        for cell in cells:
            # If the viewport jumps during a stroke, do not draw across cells never shown.
            distance = max(abs(cell[0] - self._last[0]), abs(cell[1] - self._last[1]))
            first = self._last if distance <= MAX_RASTER_SIDE else cell
            crossed |= dict.fromkeys(line_between(first, cell))
            self._last = cell
        on_board = [cell for cell in crossed if world.board.covers(Rect(*cell, 1, 1))]
        if changed := [cell for cell in on_board if world.get(*cell) != self._state]:
            for cell in changed:
                world.set(*cell, self._state)
            self._changes.edit(world, self)
            # A stroke that erases half of a drawing destroys it, so autosave keeps it.
            is_halved = self._population >= max(2 * self._current.view.population, 2)
            if self._before.is_drawn and is_halved:
                self._current.documents_to_keep.append(self._before)
                self._population = 0


def line_between(first: Point, last: Point) -> Iterator[Point]:
    """An unbroken line of cells from the first to the last."""
    dx, dy = last[0] - first[0], last[1] - first[1]
    steps = max(abs(dx), abs(dy), 1)
    for step in range(steps + 1):
        yield (
            first[0] + (2 * dx * step + steps) // (2 * steps),
            first[1] + (2 * dy * step + steps) // (2 * steps),
        )
