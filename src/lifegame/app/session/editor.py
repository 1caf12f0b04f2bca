"""Editor: the tools, the selection, the clipboard and the stamp.

The *stamp* is a pattern that follows the pointer until a click places it.
"""

from collections.abc import Callable
from typing import Literal

from lifegame.app.session.changes import Changes
from lifegame.app.session.conversions import nudged_onto
from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.player import Player
from lifegame.app.session.pointer import Pointer
from lifegame.app.session.selection import Floating, Selection
from lifegame.app.session.strokes import Stroke
from lifegame.app.session.world_view import WorldView
from lifegame.dynamics import shift_keeping_parity
from lifegame.errors import BoardError, LifeError
from lifegame.patterns import Pattern, moved_to
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import readable

Tool = Literal["draw", "erase", "pan", "select", "why"]
Turn = Literal["right", "left", "horizontal", "vertical"]
Drag = Callable[[list[Point]], None]
"""Takes the cells of the world that the pointer has passed through."""
OUT_OF_STEP = "This pattern is a generation out of step: Step before you place it."


class Editor:
    """Turns the pointer's moves into edits. It takes cells of the picture, and no pixels."""

    def __init__(
        self, current: CurrentWorld, changes: Changes, player: Player, pointer: Pointer
    ) -> None:
        self._current, self._changes, self._player = current, changes, player
        self._pointer = pointer
        self.tool: Tool = "draw"
        self.state = 1
        self.stamp: Pattern | None = None
        self.clipboard: Pattern | None = None
        self._on_drag: Drag | None = None
        self._at_press: tuple[WorldView, Selection | None] = current.view, None

    @property
    def selection(self) -> Rect | None:
        """The selected area."""
        return self._current.selection and self._current.selection.area

    @property
    def is_dragging(self) -> bool:
        """Whether a stroke, a selection or a move is under way."""
        return self._on_drag is not None

    @property
    def pointed_cell(self) -> Point | None:
        """The cell of the board that the pointer is on."""
        cell = self._pointer.cell and self._view.cell_in_world(self._pointer.cell)
        return cell if cell and self._view.world.board.covers(Rect(*cell, 1, 1)) else None

    @property
    def stamp_area(self) -> Rect:
        """Where the stamp would land."""
        assert self.stamp is not None
        x, y = self._view.cell_in_world(self._pointer.last_cell)
        width, height = self.stamp.bounds.size
        centred = Rect(x - width // 2, y - height // 2, width, height)
        return self._landing(
            self.stamp.bounds, centred, self._view.generation - self.stamp.generation
        )

    def press(self, cell: Point) -> None:
        """Start a stroke, a selection or a move at this cell, according to the tool."""
        cell, selection = self._view.cell_in_world(cell), self._current.selection
        self._at_press = self._view, selection
        if self.stamp is not None:
            return
        if self.tool == "select":
            is_inside = selection and selection.area.covers(Rect(*cell, 1, 1))
            self._on_drag = self._moving(cell) if is_inside else self._selecting(cell)
        elif self.tool in ("draw", "erase"):
            self._on_drag = Stroke(self._current, self._changes, cell, self._state_to_paint(cell))
            self._player.is_editing = True
            self._on_drag([cell])

    def drag(self, cells: list[Point]) -> None:
        """Continue what `press` started, if anything, through these cells."""
        if self._on_drag:
            self._on_drag(list(map(self._view.cell_in_world, cells)))

    def release(self) -> None:
        """End what `press` started, and let a running world go on."""
        self._on_drag, self._player.is_editing = None, False

    def take_back(self) -> None:
        """End what `press` started, and leave no trace of it."""
        view, selection = self._at_press
        if self._on_drag and not self._changes.take_back(self._on_drag):
            if selection and view is not self._view:
                selection = selection.put_down()
            self._current.selection = selection
        self.release()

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
        self._landing(pattern.bounds, pattern.bounds)
        if self.stamp is None:
            self._pointer.forget_last()
        self.stamp, self._current.selection = pattern, None

    def is_in_step(self, pattern: Pattern) -> bool:
        """Whether there is any place in the world where the pattern goes on as it would have."""
        later = self._view.generation - pattern.generation
        rule = self._view.world.rule.transition
        return bool(shift_keeping_parity(rule, pattern.bounds, 0, 0, later))

    def put_stamp(self, keeps: bool) -> None:
        """Add the stamp's cells at the pointer. They are selected, unless it `keeps` the stamp."""
        assert self.stamp is not None
        if self.stamp.rule == self._view.world.rule and not self.is_in_step(self.stamp):
            raise LifeError(OUT_OF_STEP)
        area = self.stamp_area
        cells = moved_to(self.stamp, area.x, area.y)
        self._show(
            Selection(area, Floating(cells, self._view.pattern, cells), self.tool != "select")
        )
        if keeps:
            self._current.selection = None
        else:
            self.stamp = None

    def selected(self) -> Pattern:
        """The selection's cells, or with no selection all of them."""
        pattern, selection = self._view.pattern, self._current.selection
        if selection and selection.floating:
            return pattern.replace(cells=selection.floating.cells.cells).crop(*selection.area)
        return pattern.crop(*selection.area) if selection else pattern

    def delete(self) -> None:
        """Remove the selection's cells, or with no selection all of them."""
        self.release()
        if self.selected():
            pattern, selection = self._view.pattern, self._current.selection
            self._current.keep_drawing()
            self._commit(selection.lifted_from(pattern).under if selection else Pattern())

    def fill(self, area: Rect, cells: Pattern) -> None:
        """Put these cells in place of all that an area holds."""
        pattern = self._view.pattern
        self._current.keep_drawing()
        self._commit(pattern - pattern.crop(*area) | cells)

    def replace_selected(self, cells: Pattern) -> None:
        """Put these cells in place of the selection's, or of all. A selection grows to fit."""
        self.release()
        selection = self._current.selection
        self._current.keep_drawing()
        if not selection:
            self._commit(cells)
            return
        floating = selection.lifted_from(self._view.pattern)._replace(cells=cells)
        self._show(selection._replace(area=selection.area.union(cells.bounds), floating=floating))

    def unselected(self) -> Pattern:
        """The cells that `selected` leaves out."""
        pattern, selection = self._view.pattern, self._current.selection
        others = selection.lifted_from(pattern).under if selection else Pattern()
        return pattern.replace(cells=others.cells)

    def turn(self, turn: Turn) -> None:
        """Rotate or flip the stamp, or else the selection, or else everything."""
        if self.stamp is not None:
            self.set_stamp(self.stamp.replace(cells=self._turned(self.stamp, turn).cells))
            return
        self.release()
        selection, is_rotation = self._current.selection, turn in ("right", "left")
        area = selection.area if selection else self._view.bounds
        if is_rotation and not self._view.world.board.covers(Rect(0, 0, area.height, area.width)):
            area = self.selected().bounds  # The cells may fit although their selection does not.
        if not area.area:
            return
        width, height = area.size[::-1] if is_rotation else area.size
        x, y = area.x + _half(area.width - width), area.y + _half(area.height - height)
        target = Rect(x, y, width, height)
        cells = self._turned(self.selected(), turn)
        left, top = _margins_after(turn, self.selected().bounds, area)
        home = Rect(cells.bounds.x - left, cells.bounds.y - top, width, height)
        target = self._landing(home, target)
        cells = cells.shift(target.x - home.x, target.y - home.y)
        if selection:
            self._float(selection, target, cells)
        else:
            self._commit(cells)

    def select_all(self) -> None:
        """Choose the Select tool, and select a finite board or else all the cells."""
        area = self._view.world.board.span(self._view.bounds)
        self.tool, self.stamp = "select", None
        self._current.selection = Selection(area) if area.area else None

    def deselect(self, puts_back: bool = False) -> None:
        """Drop the selection. Its cells stay where they are, unless it `puts_back` those moved."""
        floating = self._current.selection and self._current.selection.floating
        if puts_back and floating and floating.cells != floating.home:
            self._commit(floating.under | floating.home)
        self._current.selection = None

    @property
    def _view(self) -> WorldView:
        return self._current.view

    def _turned(self, pattern: Pattern, turn: Turn) -> Pattern:
        """The cells rotated or flipped. They keep the parity that this world's rule goes by."""
        cells = Pattern(pattern.cells, rule=self._view.world.rule)
        if turn == "horizontal" or turn == "vertical":
            return cells.flip(turn)
        return cells.rotate(90 if turn == "right" else -90)

    def _landing(self, area: Rect, wanted: Rect, later: int = 0) -> Rect:
        """Where an area's cells land: on the board, near what is wanted, and with their parity.

        `later` is how many generations the world is ahead of them.
        """
        dynamics, wanted = self._view.world.dynamics, nudged_onto(self._view.world.board, wanted)
        move = area, wanted.x - area.x, wanted.y - area.y
        shift = dynamics.shift_near(*move, later) or dynamics.shift_near(*move)
        if not shift and dynamics.board.covers(wanted):
            raise BoardError("the cells would lose their parity there, and have no room to keep it")
        return area.shift(*shift) if shift else wanted

    def _state_to_paint(self, first: Point) -> int:
        """A stroke that starts on its own state erases, unless that cell is only passing by."""
        world = self._view.world
        is_set = world.board.covers(Rect(*first, 1, 1)) and world.get(*first) == self.state
        return 0 if self.tool == "erase" or (is_set and not self._player.is_busy) else self.state

    def _selecting(self, first: Point) -> Drag:
        self.deselect()

        def select(cells: list[Point]) -> None:
            if self.selection or cells[-1] != first:
                area = Rect(*first, 1, 1).union(Rect(*cells[-1], 1, 1))
                area = area.intersection(self._view.world.board.span(area))
                self._current.selection = Selection(area) if area.area else None

        return select

    def _moving(self, first: Point) -> Drag:
        assert self._current.selection
        selection, part = self._current.selection, self.selected()
        selection = selection._replace(floating=selection.lifted_from(self._view.pattern))
        area, self._player.is_editing = selection.area, True

        def carry(cells: list[Point]) -> None:
            moved = area.shift(cells[-1][0] - first[0], cells[-1][1] - first[1])
            if (target := self._landing(area, moved)) != self.selection:
                carried = part.shift(target.x - area.x, target.y - area.y)
                self._float(selection, target, carried, carry)

        return carry

    def _float(
        self, selection: Selection, area: Rect, cells: Pattern, group: object = None
    ) -> None:
        """Move a selection, and change its cells. The world stops, so that they stay its own."""
        floating = selection.lifted_from(self._view.pattern)._replace(cells=cells)
        self._show(selection._replace(area=area, floating=floating), group)
        self._player.stop()

    def _show(self, selection: Selection, group: object = None) -> None:
        assert selection.floating
        self._commit(selection.floating.under | selection.floating.cells, group)
        self._current.selection = selection

    def _commit(self, cells: Pattern, group: object = None) -> None:
        board = self._view.world.board
        if not board.covers(cells.bounds):
            raise BoardError(f"the cells would lie partly outside the board {board}")
        pattern = self._view.pattern.replace(cells=cells.cells)
        self._changes.edit(self._current.world_of(pattern), group)


def _margins_after(turn: Turn, bounds: Rect, area: Rect) -> Point:
    """The blank columns to the left of some cells in an area, and rows above, once it is turned."""
    left, top = bounds.x - area.x, bounds.y - area.y
    right, bottom = area.right - bounds.right, area.bottom - bounds.bottom
    margins = {
        "right": (bottom, left),
        "left": (top, right),
        "horizontal": (right, top),
        "vertical": (left, bottom),
    }
    return margins[turn]


def _half(length: int) -> int:
    """Half, rounded towards 0, so that four rotations end where they began."""
    return length // 2 if length > 0 else -(-length // 2)
