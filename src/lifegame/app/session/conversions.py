"""Converting a pattern to another rule or board, with a note of anything that is lost."""

import numpy as np

from lifegame.cells import algebra
from lifegame.dynamics import Dynamics
from lifegame.errors import RuleError
from lifegame.patterns import Pattern, evolution_of
from lifegame.render.diagram import Row
from lifegame.rules import LIFE, Rule
from lifegame.space.boards import Board, Edges, Plane
from lifegame.space.boards.box import Box
from lifegame.space.boards.torus import Torus
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import counted
from lifegame.worlds.world import World

_UNDO = "Undo brings them back."


def board_for(rule: Rule, world: World, board_before_line: Board | None) -> tuple[Board, str]:
    """The board on which a world goes on under another rule, and a note if that is a new one."""
    old, is_line = world.board, rule.transition.lattice.is_line
    if is_line and (new := one_row_of(old)) != old:
        return new, f"A line has one row, so the board is {new}."
    if world.is_line and not is_line and old.height <= 1:
        before = board_before_line
        new = before if before and one_row_of(before) == old else Plane()
        return new, "" if new == old else f"This rule needs more than a row, so the board is {new}."
    return old, ""


def one_row_of(board: Board) -> Board:
    """The board for a rule on a line that is most like this one."""
    if board.height == 1 or not board.has_edges:
        return board
    if not board.width:
        return Plane()
    return (Box if board.edges is Edges.DEAD else Torus)(board.width, 1)


def row_on(board: Board, row: Row) -> Row:
    """The part of a diagram's row that lies on a board."""
    if not board.width:
        return row
    return row._replace(
        x=max(row.x, 0), cells=row.cells[max(-row.x, 0) : max(board.width - row.x, 0)]
    )


def with_rule(pattern: Pattern, rule: Rule, board: Board) -> tuple[Pattern, str]:
    """The pattern under another rule, on `board_for` it, and a note if that changed its cells."""
    old, new, old_board = (
        (pattern.rule or LIFE).transition,
        rule.transition,
        pattern.board or Plane(),
    )
    note = ""
    if new.lattice.is_line and (old_board.span(pattern.bounds).height > 1 or not pattern):
        note = "A rule on a line starts from one cell. Undo brings yours back." if pattern else ""
        pattern = Pattern(
            Pattern.from_cells([(board.width // 2, 0)]).cells, **evolution_of(pattern)
        )
    elif board != old_board:
        pattern = pattern.shift(0, board.height // 2 - pattern.bounds.y)
    try:
        converted = pattern.replace(rule=rule)
    except RuleError:  # The two rules share no marks, so only the live cells go on.
        converted = pattern.replace(rule=LIFE).replace(rule=rule)
    if converted != pattern:
        pattern, note = converted, f"The marks and colours that this rule lacks are gone. {_UNDO}"
    elif pattern.cells.top_state >= rule.states:
        states = [s if s < rule.states else old.is_alive(s) for s in range(old.states)]
        pattern = pattern.replace(
            cells=algebra.map_states(pattern.cells, np.array(states, np.uint8))
        )
        note = f"The states that this rule lacks became live or dead. {_UNDO}"
    # If a rule fills empty space, the generation decides whether stored cells are inverted.
    is_afresh = Dynamics(old).fills_space or Dynamics(new).fills_space or new.lattice.is_line
    generation = 0 if is_afresh else converted.generation
    return pattern.replace(rule=rule, board=board, generation=generation, cells=pattern.cells), note


def with_board(pattern: Pattern, board: Board, middle: Point) -> tuple[Pattern, str, Point]:
    """The pattern on another board, a note if that lost anything, and how far it moved.

    Cells that are too spread out for the board are cut down to those round `middle`.
    """
    old, (x, y, width, height) = pattern.board or Plane(), pattern.bounds
    left = top = 0
    if (board.width, board.height) != (old.width, old.height):
        left, top = (
            _start(x, width, board.width, middle[0]),
            _start(y, height, board.height, middle[1]),
        )
        moved = Dynamics(pattern.dynamics.transition, board).shift_near(pattern.bounds, -left, -top)
        if moved:
            left, top = -moved[0], -moved[1]
        elif pattern.dynamics.transition.has_parity:
            left, top = left - left % 2, top - top % 2
        pattern = pattern.shift(-left, -top)
    kept = pattern.crop(*board.span(pattern.bounds))
    lost = pattern.population - kept.population
    note = f"{counted(lost, 'cell')} did not fit the board. {_UNDO}" if lost else ""
    fills_space = pattern.dynamics.fills_space
    is_reread = fills_space and bool(board.area) != bool(old.area)
    if is_reread:
        note = "This rule fills empty space, which shows only on a finite board: it starts afresh."
    generation = 0 if is_reread else pattern.generation
    return kept.replace(board=board, generation=generation), note, (-left, -top)


def nudged_onto(board: Board, area: Rect) -> Rect:
    """The area, moved the least distance that puts it on the board, if it is small enough."""
    x = max(min(area.x, board.width - area.width), 0) if board.width else area.x
    y = max(min(area.y, board.height - area.height), 0) if board.height else area.y
    return area._replace(x=x, y=y)


def _start(first: int, length: int, room: int, middle: int) -> int:
    """Along one axis, the position that is moved to the board's first row or column."""
    if not room:
        return 0
    if length <= room:
        return first - (room - length) // 2
    return min(max(middle - room // 2, first), first + length - room)
