"""The ways in which an object with some symmetry can lie in a box."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from lifegame.errors import LifeError, TooLargeError, quoted
from lifegame.rules import Transition
from lifegame.rules.shapes import Shape
from lifegame.search.symmetries import SYMMETRIES, Symmetry
from lifegame.space.geometry import Point, Rect
from lifegame.space.lattices import Matrix

_MATRICES: dict[str, Matrix] = {
    "x": (-1, 0, 0, 1),
    "y": (1, 0, 0, -1),
    "d": (0, 1, 1, 0),
    "a": (0, -1, -1, 0),
    "h": (-1, 0, 0, -1),
    "q": (0, -1, 1, 0),
}
"""By the letters of `Symmetry.transforms`; a is the mirror in the other diagonal."""
_MAX_CELLS_WITH_DRAWING = 10_000
_FAMILIES = ["C1", "C2", "C4", "D2", "D2_+", "D2_x", "D4", "D4_+", "D4_x", "D8"]


class SymmetricArea(NamedTuple):
    """An area, and the turns and mirrors about its middle that leave an object in it unchanged."""

    area: Rect
    matrices: tuple[Matrix, ...] = ()

    def image(self, matrix: Matrix, x: Any, y: Any) -> tuple[Any, Any]:
        """Where one of the matrices takes a cell, or each of an array of cells."""
        (a, b, c, d), area = matrix, self.area
        # The middle may lie between cells, so everything is doubled.
        middle_x, middle_y = area.x + area.right - 1, area.y + area.bottom - 1
        across, down = 2 * x - middle_x, 2 * y - middle_y
        return (a * across + b * down + middle_x) // 2, (c * across + d * down + middle_y) // 2

    def is_symmetric(self, cells: Shape) -> bool:
        return all(
            cells.get(self.image(matrix, *cell)) == state
            for matrix in self.matrices
            for cell, state in cells.items()
        )


def layouts_for(
    symmetry: str, box: Rect, rule: Transition, displacement: Point, drawn: Rect
) -> list[SymmetricArea]:
    """Layouts that between them hold every such object, the largest first.

    An object can be slid to the middle, unless it must hold a drawing, which has the bounds
    `drawn`. Raises LifeError if the box, the lattice or the displacement rules the symmetry out.
    """
    names = {name.lower(): name for name in [*_FAMILIES, *SYMMETRIES]}
    if not (name := names.get(str(symmetry).lower())):
        known = f"{', '.join(_FAMILIES)}, or a census's, such as D2_+1"
        raise LifeError(f"unknown symmetry {quoted(symmetry)}: use one of {known}")
    if drawn.area and name != "C1" and box.area > _MAX_CELLS_WITH_DRAWING:
        limit = f"{_MAX_CELLS_WITH_DRAWING:,} cells"
        raise TooLargeError(f"with a drawing and a symmetry, the box is limited to {limit}")
    slide = None if drawn.area else 2 if rule.has_parity else 1
    candidates = [
        layout
        for each, kind in SYMMETRIES.items()
        if each.startswith(name)
        for turned in _orientations_of(kind)
        for layout in _layouts_of(turned, box, slide)
    ]
    # Of those that turn and mirror cells alike, the largest holds the others.
    largest: dict[object, SymmetricArea] = {}
    for layout in sorted(candidates, key=lambda each: -each.area.area):
        largest.setdefault(tuple((m, layout.image(m, 0, 0)) for m in layout.matrices), layout)
    found = [each for each in largest.values() if _suits_lattice(each, rule)]
    if not found:
        place = f"{box.width}x{box.height} cells of the {rule.lattice.name} lattice"
        raise LifeError(f"nothing in {place} can have the symmetry {name}")
    dx, dy = displacement
    found = [
        each
        for each in found
        if all((a * dx + b * dy, c * dx + d * dy) == displacement for a, b, c, d in each.matrices)
    ]
    if not found:
        raise LifeError(f"nothing with the symmetry {name} can move by {displacement}")
    return [each for each in found if each.area.covers(drawn)]


def _orientations_of(symmetry: Symmetry) -> list[Symmetry]:
    """The symmetry, and the same after a quarter turn."""
    transforms, columns, rows = symmetry
    turned = {"y": "x", "d": "a"}.get(transforms, transforms)
    return [symmetry, Symmetry(turned, rows, columns)]


def _layouts_of(symmetry: Symmetry, box: Rect, slide: int | None) -> Iterator[SymmetricArea]:
    """The largest about each middle, leaving out those that sliding by so many cells can reach."""
    transforms, *shared = symmetry
    is_square = bool(set(transforms) & set("daq"))

    def middles(side: int, is_on_cell: int | None) -> list[int]:
        """They are doubled, so an even one lies on a cell."""
        if is_on_cell is None and not is_square:
            return [side - 1]
        near = range(side - 1 - slide, side - 1 + slide) if slide else range(2 * side - 1)
        return [each for each in near if is_on_cell in (None, 1 - each % 2)]

    for x, y in product(*map(middles, box.size, shared)):
        width, height = box.width - abs(box.width - 1 - x), box.height - abs(box.height - 1 - y)
        if is_square:
            width = height = 0 if (x + y) % 2 else min(width, height)
        if width > 0 and height > 0:
            area = Rect((x + 1 - width) // 2, (y + 1 - height) // 2, width, height)
            yield SymmetricArea(area, tuple(_MATRICES[each] for each in transforms))


def _suits_lattice(layout: SymmetricArea, rule: Transition) -> bool:
    """Whether each of its maps is one of the lattice's own, with a shift that keeps the parity."""

    def is_own(matrix: Matrix) -> bool:
        for turn in rule.lattice.orientations():
            images = [(layout.image(matrix, *p), turn(*p)) for p in product(range(3), repeat=2)]
            shifts = {(x - own_x, y - own_y) for (x, y), (own_x, own_y) in images}
            if len(shifts) == 1 and rule.is_same_after(*shifts.pop()):
                return True
        return False

    return all(map(is_own, layout.matrices))
