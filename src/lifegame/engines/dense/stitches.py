"""How sliced cells lie in a buffer, and the stitches that fill the ring of cells round them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifegame.cells.bits import Indices
from lifegame.compiler.plan import plan_for
from lifegame.compiler.row_layout import Stitch
from lifegame.dynamics import Dynamics
from lifegame.engines.dense.comparison import ALL_BITS
from lifegame.space.boards import Board, Edges
from lifegame.space.geometry import Rect, lies_in

_SEAM_CELLS = 1 << 14  # So many cells of an edge are folded at a time.


class Seams(NamedTuple):
    """Which pairs of opposite edges are joined. The others are dead."""

    wrap_x: bool = False
    wrap_y: bool = False
    is_cut: bool = False
    """It does not matter what lies above and below, as for a band of a larger field."""
    folded: Board | None = None
    """A board whose edges are joined in some other way, and so are stitched by its `fold`."""
    interior: Rect | None = None
    """The cells that can change, if some cannot."""
    is_line: bool = False
    """Whether no cell looks at another row."""
    sideways: int = 1
    """How many columns the ring has on each side."""
    starts_odd: bool = False
    """Whether the first row is an odd one, as that of a band may be."""


def seams_of(dynamics: Dynamics) -> Seams:
    board, edges = dynamics.board, dynamics.edges
    return Seams(
        wrap_x=edges is Edges.WRAPPED and board.width > 0,
        wrap_y=edges is Edges.WRAPPED and board.height > 0,
        folded=board if edges is Edges.FOLDED else None,
        interior=board.interior if edges is Edges.FROZEN else None,
        is_line=dynamics.lattice.is_line,
        sideways=plan_for(dynamics).sideways,
    )


class Layout(NamedTuple):
    """Boards of one size, each cut into layers of equal height.

    A cell's bits are the first board's layers, then the second's, and so on. A row is a line of
    cells for each plane.
    """

    width: int
    height: int
    layers: int
    planes: int
    cell_bytes: int
    line_bytes: int

    @property
    def rows(self) -> int:
        return -(-self.height // self.layers)

    @property
    def row_bytes(self) -> int:
        return self.line_bytes * self.planes

    @property
    def tops(self) -> range:
        """The y at which each layer starts."""
        return range(0, self.height, self.rows)

    def layer_bits(self, layer: int) -> int:
        """The bits of a word that hold this layer of any board."""
        return ALL_BITS // ((1 << self.layers) - 1) << layer

    def odd_layers(self, starts_odd: bool) -> int:
        """The bits of a word that hold the layers whose first row is odd."""
        tops = enumerate(self.tops)
        return sum(self.layer_bits(layer) for layer, top in tops if (top + starts_odd) % 2)

    def column_stitches(self, target: int, source: int, lines: int, take: int) -> Iterator[Stitch]:
        """These copy some bits of one cell to another, in so many lines."""
        mask = (1 << 8 * min(self.cell_bytes, 8)) - 1
        run = lines, self.line_bytes, self.line_bytes, 0, ~mask, take & mask
        for word in range(0, self.cell_bytes, 8):
            yield Stitch(target + word, source + word, *run)


def ring_stitches(layout: Layout, seams: Seams) -> list[Stitch]:
    """The stitches that give each cell its neighbours."""
    stitches = [] if seams.is_line else _row_stitches(layout, seams)
    if seams.folded:
        return [*stitches, *_seam_stitches(layout, seams.folded, seams)]
    # The columns come after the rows, and so fill the corners too.
    spare_rows = 0 if seams.is_line else 1
    top, lines = -spare_rows * layout.row_bytes, (layout.rows + 2 * spare_rows) * layout.planes
    for x in _ring_columns(layout, seams):
        target, source = (top + column * layout.cell_bytes for column in (x, x % layout.width))
        stitches += layout.column_stitches(target, source, lines, ALL_BITS * seams.wrap_x)
    return stitches


def frozen_stitches(layout: Layout, interior: Rect) -> list[Stitch]:
    """The stitches that copy the cells outside the interior from one buffer to the other."""
    stitches, size = [], layout.row_bytes
    for y in (*range(interior.y), *range(interior.bottom, layout.height)):
        layer, row = divmod(y, layout.rows)
        mask = layout.layer_bits(layer)
        stitches.append(Stitch(row * size, row * size, size // 8, 8, 8, 0, ~mask, mask))
    for x in (*range(interior.x), *range(interior.right, layout.width)):
        place = x * layout.cell_bytes
        stitches += layout.column_stitches(place, place, layout.rows * layout.planes, ALL_BITS)
    return stitches


def _row_stitches(layout: Layout, seams: Seams) -> list[Stitch]:
    """Give each layer the row above it and the row below it."""
    height, size = layout.height, layout.row_bytes
    masks: dict[tuple[int, int, int, bool], int] = defaultdict(int)
    for layer, top in enumerate(layout.tops):
        for y in (top - 1, min(top + layout.rows, height)):
            if (seams.is_cut or seams.folded) and not 0 <= y < height:
                continue
            source_layer, source_row = divmod(y % height, layout.rows)
            is_live = seams.wrap_y or 0 <= y < height
            rotation = (layer - source_layer) % 64
            masks[y - top, source_row, rotation, is_live] |= layout.layer_bits(layer)
    # The padding after a line's cells needs no copy.
    words = -(-layout.width * layout.cell_bytes // 8)
    return [
        Stitch(row * size + line, source * size + line, words, 8, 8, turn, ~mask, mask * is_live)
        for (row, source, turn, is_live), mask in masks.items()
        for line in range(0, size, layout.line_bytes)
    ]


def _ring_columns(layout: Layout, seams: Seams) -> list[int]:
    return [*range(-seams.sideways, 0), *range(layout.width, layout.width + seams.sideways)]


def _seam_stitches(layout: Layout, board: Board, seams: Seams) -> Iterator[Stitch]:
    """Fill the ring round the board, in each layer that lies next to it."""
    height, is_line, right = layout.height, seams.is_line, layout.width + seams.sideways
    for layer, top in enumerate(layout.tops):
        rows = range(max(top - 1, 0), min(top + layout.rows + 1, height))
        for start in range(0, len(rows), _SEAM_CELLS):
            ys = np.arange(rows[start], min(rows[start] + _SEAM_CELLS, rows.stop))
            for x in _ring_columns(layout, seams):
                yield from _edge_stitches(layout, board, layer, np.full_like(ys, x), ys)
        for y in () if is_line else (y for y in (-1, height) if top - 1 <= y <= top + layout.rows):
            for start in range(-seams.sideways, right, _SEAM_CELLS):
                xs = np.arange(start, min(start + _SEAM_CELLS, right))
                yield from _edge_stitches(layout, board, layer, xs, np.full_like(xs, y))


def _edge_stitches(
    layout: Layout, board: Board, layer: int, xs: Indices, ys: Indices
) -> Iterator[Stitch]:
    """For cells in a line, one stitch for each stretch that comes from evenly spaced cells."""
    cell, rows, row_bytes = layout.cell_bytes, layout.rows, layout.row_bytes
    mask = layout.layer_bits(layer) & (1 << 8 * min(cell, 8)) - 1
    from_x, from_y = board.fold(xs, ys)
    # A position that leads off the board is dead: its stitch reads (0, 0) and takes nothing.
    is_cell = lies_in(Rect(0, 0, layout.width, layout.height), from_x, from_y)
    from_x, from_y = from_x * is_cell, from_y * is_cell
    targets = (ys - layer * rows) * row_bytes + xs * cell
    sources = from_y % rows * row_bytes + from_x * cell
    rotations = (layer - from_y // rows) % 64
    target_step, source_step = (_usual_step(places) for places in (targets, sources))
    is_break = (np.diff(sources) != source_step) | (np.diff(rotations) != 0) | np.diff(is_cell)
    lines = range(0, row_bytes, layout.line_bytes)
    words = [line + word for line in lines for word in range(0, cell, 8)]
    for first, stop in pairwise([0, *(np.flatnonzero(is_break) + 1).tolist(), len(xs)]):
        take = mask if is_cell[first] else 0
        run = stop - first, target_step, source_step, int(rotations[first]), ~mask, take
        for word in words:
            yield Stitch(int(targets[first]) + word, int(sources[first]) + word, *run)


def _usual_step(places: Indices) -> int:
    steps = np.sort(np.diff(places))
    return int(steps[len(steps) // 2]) if len(steps) else 0
