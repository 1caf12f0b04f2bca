"""Shapes: small groups of cells, and where they can be put so that they evolve as before."""

from collections.abc import Mapping

from lifegame.rules.transition import Transition
from lifegame.space.geometry import Point, Rect
from lifegame.space.lattices import Orientation

Shape = Mapping[Point, int]
"""The states of the cells that are not dead."""


def moved(cells: Shape, dx: int, dy: int) -> Shape:
    """The cells moved right by dx and down by dy."""
    return {(x + dx, y + dy): state for (x, y), state in cells.items()} if dx or dy else cells


def turned(cells: Shape, orientation: Orientation) -> Shape:
    """The cells after a rotation or a reflection."""
    return {orientation(*cell): state for cell, state in cells.items()}


def at_origin(cells: Shape, rule: Transition) -> tuple[frozenset[tuple[Point, int]], int, int]:
    """The cells moved to the origin, as a hashable key, and the x and y they were moved from.

    They stop a cell short of it if that keeps their parity.
    """
    x, y, _, _ = bounds_of(cells)
    if rule.has_parity:
        y -= 0 if rule.lattice.has_triangles else y % 2
        x -= (x + y) % 2
    return frozenset(moved(cells, -x, -y).items()), x, y


def bounds_of(cells: Shape) -> Rect:
    """The smallest rectangle around the cells, of which there must be at least one."""
    xs, ys = zip(*cells, strict=True)
    return Rect.between(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


def canonical_form(cells: Shape, rule: Transition, generation: int) -> Shape:
    """The one position and orientation that stands for all of the cells' turns and shifts."""
    if not cells:
        return cells
    # Margolus blocks must land on blocks, and those start at odd places in every other generation.
    offset = rule.lattice.offset_at(generation) if rule.lattice.has_blocks else 0
    aligned = moved(cells, -offset, -offset)
    forms = (turned(aligned, turn) for turn in rule.lattice.orientations())
    first = min(sorted(at_origin(each, rule)[0]) for each in forms)
    return moved(dict(first), offset, offset)
