"""Editor: the tools, the selection, the clipboard and the stamp.

The *stamp* is a pattern that follows the pointer until a click places it.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Literal

from lifegame.app.session.changes import Changes
from lifegame.app.session.conversions import nudged_onto
from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.player import Player
from lifegame.app.session.viewport import MAX_RASTER_SIDE
from lifegame.app.session.world_view import WorldView
from lifegame.errors import BoardError, LifeError
from lifegame.patterns import Pattern, moved_to
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import readable

Tool = Literal["draw", "erase", "pan", "select", "why"]
Turn = Literal["right", "left", "horizontal", "vertical"]


class Editor:
    """Turns the pointer's moves into edits. It takes cells of the picture, and no pixels."""

    def __init__(self, current: CurrentWorld, changes: Changes, player: Player) -> None:
        self._current, self._changes, self._player = current, changes, player
        self.tool: Tool = "draw"
        self.state = 1
        self.selection: Rect | None = None
        self.stamp: Pattern | None = None
        self.clipboard: Pattern | None = None
        self.pointer: Point | None = None
        self._on_drag: Callable[[list[Point]], None] | None = None

    @property
    def pointed_cell(self) -> Point | None:
        """The cell of the board that the pointer is on."""
        cell = self.pointer and self._view.cell_in_world(self.pointer)
        return cell if cell and self._view.world.board.covers(Rect(*cell, 1, 1)) else None

    @property
    def stamp_area(self) -> Rect:
        """Where the stamp would land."""
        assert self.stamp is not None
        x, y = self._view.cell_in_world(self.pointer or (0, 0))
        width, height = self.stamp.bounds.size
        centred = Rect(x - width // 2, y - height // 2, width, height)
        return nudged_onto(self._view.world.board, centred)

    def press(self, cell: Point) -> None:
        """Start a stroke, a selection or a move at this cell, according to the tool."""
        self.pointer, cell = cell, self._view.cell_in_world(cell)
        if self.stamp is not None:
            return
        if self.tool == "select":
            is_inside = self.selection is not None and self.selection.covers(Rect(*cell, 1, 1))
            self._on_drag = self._moving(cell) if is_inside else self._selecting(cell)
        elif self.tool in ("draw", "erase"):
            self._player.is_editing, self._on_drag = True, self._drawing(cell)
            self._on_drag([cell])

    def drag(self, cells: list[Point]) -> None:
        """Move the pointer through these cells, and continue what `press` started, if anything."""
        self.pointer = cells[-1]
        if self._on_drag:
            self._on_drag(list(map(self._view.cell_in_world, cells)))

    def release(self) -> None:
        """End what `press` started, and let a running world go on."""
        self._on_drag, self._player.is_editing = None, False

    def set_stamp(self, pattern: Pattern) -> None:
        """Make a pattern the stamp, or raise an error if it cannot be placed in this world."""
        world, (width, height) = self._view.world, pattern.bounds.size
        if not pattern:
            raise LifeError("there are no cells in that pattern")
        world.rule.check_state(pattern.cells.top_state)
        if not world.board.covers(Rect(0, 0, width, height)):
            size = f"{readable(width)} by {readable(height)}"
            raise BoardError(
                f"the pattern is {size} cells and does not fit the board {world.board}"
            )
        self.stamp, self.selection = pattern, None

    def put_stamp(self, keeps: bool) -> None:
        """Add the stamp's cells at the pointer. With `keeps`, it can be placed again."""
        assert self.stamp is not None
        self._commit(self._view.pattern | moved_to(self.stamp, *self.stamp_area[:2]))
        self.stamp = self.stamp if keeps else None

    def selected(self) -> Pattern:
        """The selection's cells, or with no selection all of them."""
        pattern = self._view.pattern
        return pattern.crop(*self.selection) if self.selection else pattern

    def delete(self) -> None:
        """Remove the selection's cells, or with no selection all of them."""
        if part := self.selected():
            self._current.keep_drawing()
            self._commit(self._view.pattern - part)

    def fill(self, pattern: Pattern) -> None:
        """Put the pattern, which starts at (0, 0), in place of the selection's cells."""
        assert self.selection
        self._current.keep_drawing()
        self._commit(self._view.pattern - self.selected() | pattern.shift(*self.selection[:2]))

    def turn(self, turn: Turn) -> None:
        """Rotate or flip the stamp, or else the selection, or else everything."""
        if self.stamp is not None:
            self.set_stamp(turned(self.stamp, self.stamp.bounds, turn))
        elif (area := self.selection or self._view.bounds).area:
            part = self.selected()
            width, height = area.size
            if turn in ("right", "left"):
                width, height = height, width
            x, y = area.x + _half(area.width - width), area.y + _half(area.height - height)
            target = nudged_onto(self._view.world.board, Rect(x, y, width, height))
            self._commit(self._view.pattern - part | turned(part, area, turn).shift(*target[:2]))
            self.selection = target if self.selection else None

    def select_all(self) -> None:
        """Choose the Select tool, and select a finite board or else all the cells."""
        view = self._view
        self.tool, self.stamp = "select", None
        self.selection = area if (area := view.world.board.span(view.bounds)).area else None

    @property
    def _view(self) -> WorldView:
        return self._current.view

    def _drawing(self, last: Point) -> Callable[[list[Point]], None]:
        """A stroke's handler. Its first cell decides what it paints, so it can cross itself."""
        board, stroke = self._view.world.board, object()
        is_set = board.covers(Rect(*last, 1, 1)) and self._view.world.get(*last) == self.state
        state = 0 if is_set or self.tool == "erase" else self.state
        before, population = self._current.document, self._view.population

        def draw(cells: list[Point]) -> None:
            nonlocal last, population
            world, crossed = copy(self._view.world), dict[Point, None]()
            for cell in cells:
                # If the viewport jumps during a stroke, do not draw across cells never shown.
                is_near = max(abs(cell[0] - last[0]), abs(cell[1] - last[1])) <= MAX_RASTER_SIDE
                crossed |= dict.fromkeys(line_between(last if is_near else cell, cell))
                last = cell
            on_board = [cell for cell in crossed if board.covers(Rect(*cell, 1, 1))]
            if changed := [cell for cell in on_board if world.get(*cell) != state]:
                for cell in changed:
                    world.set(*cell, state)
                self._changes.edit(world, stroke)
                # A stroke that erases half of a drawing destroys it, so autosave keeps it.
                if before.is_drawn and population >= max(2 * self._view.population, 2):
                    self._current.documents_to_keep.append(before)
                    population = 0

        return draw

    def _selecting(self, first: Point) -> Callable[[list[Point]], None]:
        self.selection = None

        def select(cells: list[Point]) -> None:
            if self.selection or cells[-1] != first:
                area = Rect(*first, 1, 1).union(Rect(*cells[-1], 1, 1))
                area = area.intersection(self._view.world.board.span(area))
                self.selection = area if area.area else None

        return select

    def _moving(self, first: Point) -> Callable[[list[Point]], None]:
        assert self.selection
        area, part, move = self.selection, self.selected(), object()
        rest, self._player.is_editing = self._view.pattern - part, True

        def carry(cells: list[Point]) -> None:
            moved = area.shift(cells[-1][0] - first[0], cells[-1][1] - first[1])
            if (target := nudged_onto(self._view.world.board, moved)) != self.selection:
                self._commit(rest | part.shift(target.x - area.x, target.y - area.y), move)
                self.selection = target

        return carry

    def _commit(self, cells: Pattern, group: object = None) -> None:
        board = self._view.world.board
        if not board.covers(cells.bounds):
            raise BoardError(f"the cells would lie partly outside the board {board}")
        pattern = self._view.pattern.replace(cells=cells.cells)
        self._changes.edit(self._current.world_of(pattern), group)


def turned(pattern: Pattern, area: Rect, turn: Turn) -> Pattern:
    """The cells of an area, rotated or flipped with it, and moved so that it starts at (0, 0)."""
    bounds = pattern.bounds
    left, top = bounds.x - area.x, bounds.y - area.y
    right, bottom = area.right - bounds.right, area.bottom - bounds.bottom
    margins = {
        "right": (bottom, left),
        "left": (top, right),
        "horizontal": (right, top),
        "vertical": (left, bottom),
    }
    if turn == "horizontal" or turn == "vertical":
        return moved_to(pattern.flip(turn), *margins[turn])
    return moved_to(pattern.rotate(90 if turn == "right" else -90), *margins[turn])


def line_between(first: Point, last: Point) -> Iterator[Point]:
    """An unbroken line of cells from the first to the last."""
    dx, dy = last[0] - first[0], last[1] - first[1]
    steps = max(abs(dx), abs(dy), 1)
    for step in range(steps + 1):
        yield (
            first[0] + (2 * dx * step + steps) // (2 * steps),
            first[1] + (2 * dy * step + steps) // (2 * steps),
        )


def _half(length: int) -> int:
    """Half, rounded towards 0, so that four rotations end where they began."""
    return length // 2 if length > 0 else -(-length // 2)
