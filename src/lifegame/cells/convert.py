"""Converting quadtrees to and from arrays, bitmaps and lists of points.

A *segment* is one row of one leaf: 32 cells side by side.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.algebra import union, with_planes
from lifegame.cells.bits import Indices, States, Words
from lifegame.cells.quadtree import EMPTY, LEAF, LEAF_LOG, Cells, Leaves, assemble, distinct_rows
from lifegame.errors import TooLargeError
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory
from lifegame.util.integers import readable

MAX_SPAN = 10**18
MAX_LISTED_LEAVES = 1 << 22
# Large bitmaps are converted in bands, so that temporary arrays stay small.
_BAND_CELLS = 1 << 24
_BATCH_LEAVES, _WIDE_ROW_LEAVES = 512, 4096


def from_states(states: States, x: int = 0, y: int = 0) -> Cells:
    """The tree of an array of states whose top-left cell is (x, y)."""
    return from_words(bits.pack(states, bits.planes_for(int(states.max(initial=0)) + 1)), x, y)


def to_states(cells: Cells, area: Rect) -> States:
    """The states in the area, as an array of bytes."""
    check_array_size(area)
    if not area.area:
        return np.zeros((area.height, area.width), np.uint8)
    return bits.unpack(to_words(cells, area, cells.planes), area.width)


def check_array_size(area: Rect) -> None:
    """Raise TooLargeError if an array of this area would not fit in memory."""
    size = max(area.height, 1) * (area.width + area.width // 4 + 16)
    if size > memory.ALWAYS_FITS:
        what = f"an array of {readable(area.width)} by {readable(area.height)} cells"
        memory.require(size, what, "ask for a smaller area, or save it as a macrocell (.mc)")


def from_words(words: Words, x: int = 0, y: int = 0) -> Cells:
    """The tree of a bitmap whose top-left cell is (x, y)."""
    if not words.size:
        return EMPTY
    halves = words.view(np.uint32)
    height, planes, width = halves.shape
    leaves = np.zeros((1 + -(-height // LEAF) * width, planes, LEAF), np.uint32)
    count, places = 1, []
    for band in Rect(0, 0, width, height).bands(_band_rows(width * LEAF)):
        padded = np.zeros((band.height + -band.height % LEAF, planes, width), np.uint32)
        padded[: band.height] = halves[band.y : band.bottom]
        blocks = padded.reshape(-1, LEAF, planes, width)
        rows, columns = np.nonzero(np.bitwise_or.reduce(blocks, axis=(1, 2)))
        leaves[count : count + len(rows)] = blocks[rows, :, :, columns].swapaxes(1, 2)
        count += len(rows)
        places.append((columns, rows + band.y // LEAF))
    leaves.resize((count, planes, LEAF), refcheck=False)
    columns, rows = np.concatenate(places, axis=1)
    return assemble(leaves, columns, rows, x, y)


def to_words(cells: Cells, area: Rect, planes: int) -> Words:
    """The area as a bitmap."""
    words = np.zeros((area.height, planes, bits.words_for(area.width)), np.uint64)
    dx = (area.x - cells.x) % LEAF
    for band in area.bands(_band_rows(area.width)):
        grid = cells.leaf_grid(band)
        nodes, columns, rows = cells.nodes_in(grid)
        if not len(nodes):
            continue
        blocks = np.zeros((grid.height, LEAF, planes, 2 * words.shape[2] + 1), np.uint32)
        blocks[rows, :, :, columns] = with_planes(cells.leaves[nodes], planes).swapaxes(1, 2)
        lines = blocks.reshape(-1, *blocks.shape[2:])[(band.y - cells.y) % LEAF :][: band.height]
        shifted = lines[..., :-1] >> dx | lines[..., 1:] << LEAF - dx if dx else lines[..., :-1]
        words[band.y - area.y : band.bottom - area.y].view(np.uint32)[:] = shifted
    bits.clear_tail(words, area.width)
    return words


def from_segments(columns: Indices, rows: Indices, segments: NDArray[np.uint32]) -> Cells:
    """The tree in which segment i, a word for each plane, starts at (32 * columns[i], rows[i])."""
    places, leaf_of = distinct_rows(np.stack([rows >> LEAF_LOG, columns], axis=1))
    memory.require(len(places) * segments.shape[1] * LEAF * 8, "the pattern")
    leaves = np.zeros((len(places) + 1, segments.shape[1], LEAF), np.uint32)
    for plane in range(segments.shape[1]):
        word_of = ((leaf_of + np.int64(1)) * segments.shape[1] + plane) * LEAF + rows % LEAF
        np.bitwise_or.at(leaves.reshape(-1), word_of, segments[:, plane])
    return assemble(leaves, places[:, 1], places[:, 0], 0, 0)


def from_pieces(pieces: Leaves, columns: Indices, rows: Indices) -> Cells:
    """The tree with non-blank pieces at these places in the grid of leaves.

    Each piece has the form of a leaf. Pieces that have the same place are merged.
    """
    left, top = int(columns.min()), int(rows.min())
    places, leaf_of = distinct_rows(np.stack([rows - top, columns - left], axis=1))
    leaves = np.zeros((len(places) + 1, *pieces.shape[1:]), np.uint32)
    waiting, owner = np.arange(len(pieces)), np.zeros(len(places), np.int64)
    while len(waiting):  # Each pass merges one waiting piece into each leaf.
        owner[leaf_of[waiting]] = waiting
        is_chosen = owner[leaf_of[waiting]] == waiting
        leaves[leaf_of[waiting[is_chosen]] + 1] |= pieces[waiting[is_chosen]]
        waiting = waiting[~is_chosen]
    return assemble(leaves, places[:, 1], places[:, 0], left * LEAF, top * LEAF)


def to_segments(cells: Cells) -> Iterator[tuple[Indices, Indices, States]]:
    """Yield the segments that are not blank, in reading order and in batches.

    A batch is three arrays: each segment's x and y, counted from the corner of `cells.bounds`, and
    its 32 states.
    """
    bounds = cells.bounds
    check_listable(cells)
    nodes, columns, rows = cells.nodes_in(cells.leaf_grid(bounds))
    order = np.lexsort((columns, rows))
    nodes, rows = nodes[order], rows[order]
    xs = columns[order] * LEAF - (bounds.x - cells.x) % LEAF
    ys = rows * LEAF - (bounds.y - cells.y) % LEAF
    start = 0
    while start < len(nodes):
        # Take as many whole rows of leaves as fit in a batch, and at least one.
        stop = int(np.searchsorted(rows, rows[start], side="right"))
        if start + _BATCH_LEAVES >= len(rows):
            stop = len(rows)
        elif stop < start + _BATCH_LEAVES:
            stop = int(np.searchsorted(rows, rows[start + _BATCH_LEAVES]))
        # A batch holds whole rows of cells, so a very wide row of leaves is yielded one row of
        # cells at a time.
        lines = 1 if stop - start > _WIDE_ROW_LEAVES else LEAF
        for top in range(0, LEAF, lines):
            leaves = cells.leaves[nodes[start:stop], :, top : top + lines]
            line, leaf = np.nonzero(bits.live_bits(leaves).T)
            order = np.argsort(ys[start + leaf] + line, kind="stable")
            line, leaf = line[order], leaf[order]
            if len(leaf):
                states = bits.unpack(leaves[leaf, :, line][:, :, None], LEAF)
                yield xs[start + leaf], ys[start + leaf] + top + line, states
        start = stop


def check_listable(cells: Cells, advice: str = "save it as a macrocell (.mc)") -> None:
    """Raise TooLargeError if the pattern has too many leaves, or is too wide or high, to list."""
    if cells.leaf_count > MAX_LISTED_LEAVES or max(cells.bounds.size) > MAX_SPAN:
        width, height = map(readable, cells.bounds.size)
        size = f"{readable(cells.population)} cells over {width} by {height}"
        raise TooLargeError(f"the pattern is too large to list cell by cell, at {size}: {advice}")


def from_points(points: Mapping[Point, int]) -> Cells:
    """The tree with these states at these positions."""
    regions: dict[Point, list[tuple[int, int, int]]] = {}
    # Positions can exceed NumPy's integers, so each region of side MAX_SPAN is built separately.
    for (x, y), state in points.items():
        if state:
            (column, x), (row, y) = (
                divmod(x + MAX_SPAN // 2, MAX_SPAN),
                divmod(y + MAX_SPAN // 2, MAX_SPAN),
            )
            regions.setdefault((column, row), []).append((x, y, state))
    cells = EMPTY
    for (column, row), members in regions.items():
        region = from_coordinates(*np.array(members).T)
        region = region.shift(column * MAX_SPAN - MAX_SPAN // 2, row * MAX_SPAN - MAX_SPAN // 2)
        cells = union(cells, region) if cells else region
    return cells


def from_coordinates(xs: Indices, ys: Indices, states: Indices | None = None) -> Cells:
    """The tree with a cell of states[i], which is not 0, at each (xs[i], ys[i]).

    Without `states`, every cell is in state 1.
    """
    if not len(xs):
        return EMPTY
    states = np.ones_like(xs) if states is None else states
    left, top = int(xs.min()) // LEAF * LEAF, int(ys.min()) // LEAF * LEAF
    planes = np.arange(bits.planes_for(int(states.max()) + 1))
    segments = ((states[:, None] >> planes & 1) << xs[:, None] % LEAF).astype(np.uint32)
    return from_segments(xs - left >> LEAF_LOG, ys - top, segments).shift(left, top)


def from_ragged(states: States, lengths: Sequence[int]) -> Cells:
    """The tree of rows of these lengths, whose states are laid end to end.

    Short rows are not padded, so one very long row costs no memory for the others.
    """
    if len(set(lengths)) == 1:
        return from_states(states.reshape(len(lengths), lengths[0]))
    live = np.flatnonzero(states)
    xs, ys = ragged_positions(live, lengths)
    return from_coordinates(xs, ys, states[live].astype(np.int64))


def ragged_positions(indices: Indices, lengths: Sequence[int]) -> tuple[Indices, Indices]:
    """The column and the row of each index into rows of these lengths, laid end to end."""
    starts = np.cumsum([0, *lengths])
    rows = np.searchsorted(starts, indices, side="right") - 1
    return indices - starts[rows], rows


def to_dict(cells: Cells) -> dict[Point, int]:
    """The state at each position that is not dead."""
    return dict(to_points(cells))


def to_points(cells: Cells) -> Iterator[tuple[Point, int]]:
    """The position and state of each cell that is not dead, in reading order."""
    left, top = cells.bounds.x, cells.bounds.y
    for xs, ys, states in to_segments(cells):
        segment, offset = np.nonzero(states)
        found = (
            (xs[segment] + offset).tolist(),
            ys[segment].tolist(),
            states[segment, offset].tolist(),
        )
        for x, y, state in zip(*found, strict=True):
            yield (left + x, top + y), state


def _band_rows(width: int) -> int:
    return max(1, _BAND_CELLS // (max(width, 64) * LEAF)) * LEAF
