"""`find`, `count` and `substitute`: the copies of a part in a pattern, however they are turned."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from lifegame.analysis.live_cells import live_cells_of
from lifegame.analysis.repeats import find_repeat, small_orbit
from lifegame.cells import algebra, convert
from lifegame.cells.joining import joined
from lifegame.cells.matching import Windows, positions_in
from lifegame.cells.quadtree import Cells
from lifegame.errors import BoardError, LifeError, RuleError, TooLargeError
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule
from lifegame.rules.shapes import Shape, bounds_of, moved, turned
from lifegame.rules.transition import HEXAGONAL, MOORE
from lifegame.space.boards import Board, Edges
from lifegame.space.geometry import Point, Rect
from lifegame.space.lattices import Orientation
from lifegame.util.integers import readable
from lifegame.worlds.world import World

MAX_PART_CELLS, MAX_PART_SIDE, MAX_PERIOD, MAX_LISTED = 20_000, 2000, 1000, 10**6


class Variant(NamedTuple):
    """The part in one phase and orientation, and the shifts that put it on each of its copies."""

    shape: Shape
    phase: int
    orientation: Orientation
    shifts: Cells


def find(
    field: Pattern | World,
    part: Pattern,
    *,
    isolated: bool = True,
    orientations: bool = True,
    phases: bool = True,
) -> list[Pattern]:
    """Every copy of `part` in `field`, each as a Pattern in its place, in reading order.

    Args:
        field: The Pattern or World to look in. Its rule gives the part's phases.
        part: What to look for, wherever it lies.
        isolated: Whether all the cells that touch a copy must be dead. Otherwise only its own cells
            are looked at, so copies may overlap.
        orientations: Whether a copy may be turned or flipped.
        phases: Whether it may be in another phase, if the part is an oscillator or a spaceship.

    >>> pair = lg.pattern("glider") | lg.pattern("glider").advance(1).flip().shift(10, 0)
    >>> [each.bounds.x for each in lg.find(pair, lg.pattern("glider"))]
    [0, 10]
    """
    field = _as_field(field)
    variants = list(_variants(field, part, isolated, orientations, phases))
    if (total := sum(each.shifts.population for each in variants)) > MAX_LISTED:
        problem = f"{readable(total)} copies are past the limit of {MAX_LISTED:,} for a list"
        raise TooLargeError(f"{problem}: use count, or crop the pattern")
    found: list[tuple[Point, Cells]] = []
    for shape, _, _, shifts in variants:
        cells, (x, y, _, _) = convert.from_points(shape), bounds_of(shape)
        found += (((y + dy, x + dx), cells.shift(dx, dy)) for dx, dy in positions_in(shifts))
    found.sort(key=lambda each: each[0])
    board, rule, generation = field.dynamics.board, field.rule, field.generation
    return [Pattern(_wrapped(each, board), rule=rule, generation=generation) for _, each in found]


def count(
    field: Pattern | World,
    part: Pattern,
    *,
    isolated: bool = True,
    orientations: bool = True,
    phases: bool = True,
) -> int:
    """How many copies `find` would give. It lists none, so it works on a pattern of any size.

    >>> lg.count(lg.pattern("block").tile(10**6, 10**6, dx=4, dy=4), lg.pattern("block"))
    1000000000000
    """
    variants = _variants(_as_field(field), part, isolated, orientations, phases)
    return sum(each.shifts.population for each in variants)


def substitute(
    field: Pattern | World,
    old: Pattern,
    new: Pattern,
    *,
    isolated: bool = True,
    orientations: bool = True,
    phases: bool = True,
) -> Pattern:
    """The field with each copy of `old` that `find` gives replaced by `new`.

    `new` lands as it lies beside `old`, and is turned, flipped and advanced as that copy is, unless
    it would die out on the way. Where `old` is symmetric, the first way that fits is taken, and no
    turn comes first.

    >>> list(lg.substitute(lg.parse("2o$2o!").shift(7, 0), lg.parse("2o$2o!"), lg.parse("o!")))
    [(7, 0)]
    """
    field = _as_field(field)
    rule = _rule_for(field, new)
    replacement = World(Pattern(_checked(new).cells, rule=rule))
    removed, added = [], []
    for shape, phase, orientation, shifts in _variants(field, old, isolated, orientations, phases):
        windows = Windows(shifts)
        removed.append(windows.stamped(shape))
        later = _shape_of(replacement.advance(phase - replacement.generation))
        cells = turned(later or convert.to_dict(new.cells), orientation)
        for state in sorted(set(cells.values())):
            stamped = windows.stamped([cell for cell in cells if cells[cell] == state])
            added.append(algebra.map_states(stamped, np.array([0, state], np.uint8)))
    gone, come = (_wrapped(joined(each), field.dynamics.board) for each in (removed, added))
    result = algebra.union(algebra.difference(field.cells, gone), come)
    if field.board and not field.board.covers(result.bounds):
        raise BoardError(f"a replacement would lie partly outside the board {field.board}")
    return field.replace(cells=result)


def copies_in_words(total: int) -> str:
    """Such as "2 copies". A huge number is shortened."""
    return f"{readable(total)} {'copy' if total == 1 else 'copies'}"


def _variants(
    field: Pattern, part: Pattern, isolated: bool, orientations: bool, phases: bool
) -> Iterator[Variant]:
    """Each distinct shape of the part of which there are copies, by rising phase."""
    if not _checked(part):
        raise LifeError("there are no cells in the part to look for")
    part = _without_marks(part, field.rule)
    rule, cells = _rule_for(field, part), field.cells
    if rule != (field.rule or rule):  # The field has marks or colours, and the part has none.
        cells = field.replace(rule=rule).cells
    lattice = rule.transition.lattice
    turns = lattice.orientations()[: None if orientations else 1]
    # Where empty space comes alive, a part's phases on the plane are not those on a finite board.
    phases = phases and not (field.dynamics.fills_space and field.dynamics.board.area)
    board = field.dynamics.board
    if board.periods:  # A copy may lie across an edge, or touch across one.
        cells = joined(cells.shift(*shift) for shift in _images(board))
    windows, seen = Windows(cells) if cells else None, set()
    for (phase, shape), turn in product(enumerate(_phases_of(part, rule, phases)), turns):
        form = turned(shape, turn)
        x, y, width, height = bounds_of(form)
        if board.periods and not board.covers(Rect(0, 0, width, height)):
            continue
        if not windows or (key := frozenset(moved(form, -x, -y).items())) in seen:
            continue
        seen.add(key)
        around = _touching(form, rule) if isolated else {}
        shifts = windows.matches({**around, **form})
        if board.periods:  # Of a copy's images, only the one with its corner on the board counts.
            shifts = _on_board(shifts.shift(x, y), board).shift(-x, -y)
        if shifts:
            yield Variant(form, phase, turn, shifts)


def _images(board: Board) -> list[Point]:
    """The shifts to a board's own place, and to all the places round it that stand for it too."""
    reach = 1 if board.edges is Edges.WRAPPED else 2  # A shift brings further ones near.
    counts = product(range(-reach, reach + 1), repeat=len(board.periods))
    return [tuple((np.array(each, object) @ board.periods).tolist()) for each in counts]


def _on_board(cells: Cells, board: Board) -> Cells:
    return algebra.crop(cells, board.span(cells.bounds))


def _wrapped(cells: Cells, board: Board) -> Cells:
    """The cells, with any that lie just past a board's joined edges brought round."""
    if not board.periods or board.covers(cells.bounds):
        return cells
    narrowest = min(filter(None, (board.width, board.height)))
    if not board.span(cells.bounds).grown(narrowest).covers(cells.bounds):
        return cells
    return joined(_on_board(cells.shift(*shift), board) for shift in _images(board))


def _as_field(field: Pattern | World) -> Pattern:
    if not isinstance(field, Pattern | World):
        raise LifeError(f"the field is a Pattern or a World, not {type(field).__name__}")
    return field.snapshot() if isinstance(field, World) else field.placed()


def _checked(part: Pattern) -> Pattern:
    if not isinstance(part, Pattern):
        raise LifeError(f"a part is a Pattern, such as pattern('eater'), not {type(part).__name__}")
    if part.population > MAX_PART_CELLS or max(part.bounds.size) > MAX_PART_SIDE:
        limits = f"{MAX_PART_CELLS:,} cells and {MAX_PART_SIDE:,} a side"
        raise TooLargeError(f"a part is limited to {limits}; it comes after the pattern to look in")
    return part


def _without_marks(part: Pattern, rule: Rule | None) -> Pattern:
    """The part's live cells, if it has any: a trail that was selected with it is not looked for."""
    rule = part.rule if part.rule and part.rule.transition.layer else rule
    if not (rule and rule.transition.layer and part.cells.top_state < rule.states):
        return part
    live = live_cells_of(Pattern(part.cells, rule=rule))
    return live if live.cells.top_state == 1 else part


def _rule_for(field: Pattern, part: Pattern) -> Rule:
    """The rule that the part runs under: the field's, without its marks if the part has none."""
    rule = field.rule or part.rule or LIFE
    if rule.transition.has_parity:
        raise RuleError(f"copies cannot be found under a {rule.transition.lattice.name} rule")
    view = rule.transition.live_view(set())
    return Rule(view.rule) if view and part.cells.top_state <= 1 else rule


def _phases_of(part: Pattern, rule: Rule, is_every_phase: bool) -> Iterator[Shape]:
    """The part, and then its other phases if it repeats from the start, alone on the plane."""
    yield convert.to_dict(part.cells)
    dynamics = Pattern(rule=rule).dynamics
    needs_board = dynamics.chance or (dynamics.fills_space and rule.states > 2)
    if not is_every_phase or needs_board or part.cells.top_state >= rule.states:
        return
    world = World(Pattern(part.cells, rule=rule))
    if orbit := small_orbit(world, MAX_PERIOD):
        yield from orbit.phases[1:]
    elif (repeat := find_repeat(world, MAX_PERIOD)) and repeat.start == 0:
        yield from (_shape_of(world.advance()) for _ in range(repeat.period - 1))


def _shape_of(world: World) -> Shape:
    return convert.to_dict(world.snapshot().cells)


def _touching(shape: Shape, rule: Rule) -> Shape:
    """The positions that touch the shape's cells, as dead ones."""
    lattice = rule.transition.lattice
    offsets = [(-1, 0), (1, 0)] if lattice.is_line else MOORE if lattice.has_squares else HEXAGONAL
    return {(x + dx, y + dy): 0 for x, y in shape for dx, dy in offsets}
