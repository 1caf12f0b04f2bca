"""Rasters: the cells of an area as pixels, at any zoom."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import algebra, bits, convert
from lifegame.cells.bits import States, Words
from lifegame.cells.quadtree import LEAF, LEAF_LOG, Cells, distinct, pruned
from lifegame.space.geometry import Rect

WORD_ZOOM = 6
"""The zoom at which one pixel is as wide as a 64-bit word of cells."""
_CENTRED_TREES: WeakKeyDictionary[Cells, Cells] = WeakKeyDictionary()


class Raster(NamedTuple):
    """Pixels of 2^zoom by 2^zoom cells each. The top-left pixel starts at the cell (x, y).

    Pixels start at multiples of 2^zoom, so every engine gives the same raster. At zoom 0 a pixel is
    a cell's state. At higher zooms it is the share of its cells that are not dead, from 0 to 255,
    rounded up so that a lone glider still shows.
    """

    pixels: States
    x: int
    y: int
    zoom: int


def raster_of(cells: Cells, area: Rect, zoom: int) -> Raster:
    """The raster of a quadtree that covers the area."""
    view = pixel_grid(area, zoom)
    if zoom == 0:
        return Raster(convert.to_states(cells, area), area.x, area.y, 0)
    cells = _aligned_to_pixels(cells, zoom)
    inside = view.shift(-(cells.x >> zoom), -(cells.y >> zoom))
    if zoom < LEAF_LOG:
        pixels = _from_leaves(cells, inside, zoom)
    else:
        pixels = np.zeros((view.height, view.width), np.uint8)
        nodes, columns, rows = cells.nodes_in(inside, zoom - LEAF_LOG)
        if len(nodes):
            pixels[rows, columns] = shades(cells.densities[zoom - LEAF_LOG][nodes]).clip(min=1)
    return Raster(pixels, view.x << zoom, view.y << zoom, zoom)


def bitmap_raster(
    words: Words, window: Rect, area: Rect, zoom: int, counts: NDArray[np.uint16] | None
) -> Raster:
    """The raster of a bitmap that covers the area.

    `window` is the rectangle that the bitmap holds, and its x is a multiple of 64. For a zoom of
    `WORD_ZOOM` or more, `counts` must be the bitmap's `word_counts`, which the caller can cache.
    For lower zooms it must be None.
    """
    view = pixel_grid(area, zoom)
    pixels = np.zeros((view.height, view.width), np.uint8)
    if (shown := view.intersection(window.in_units(1 << zoom))).area:
        left, top, width, height = shown.shift(-view.x, -view.y)
        pixels[top : top + height, left : left + width] = (
            _from_words(words, window, shown, zoom)
            if counts is None
            else _from_counts(counts, window, shown, zoom)
        )
    return Raster(pixels, view.x << zoom, view.y << zoom, zoom)


def word_counts(words: Words, top: int = 0, zoom: int = WORD_ZOOM) -> NDArray[np.uint16]:
    """The population of each square of side 2^zoom, in a bitmap whose first row is at y = `top`."""
    side = 1 << zoom
    live = np.zeros((-(-(top % side + len(words)) // side) * side, words.shape[2]), np.uint64)
    live[top % side :][: len(words)] = bits.live_bits(words)
    return block_counts(live, zoom) if live.size else np.zeros((0, 0), np.uint16)


def shades(densities: NDArray[Any]) -> States:
    """Densities from 0 to 1 as pixel values from 0 to 255, rounded up."""
    return np.ceil(densities * 255).astype(np.uint8)  # type: ignore[no-any-return]


def block_counts(live: NDArray[Any], zoom: int) -> NDArray[Any]:
    """The number of set bits in each square of side 2^zoom, which is at most 64.

    `live` is indexed [y, word], and holds a whole number of squares.
    """
    side = 1 << zoom
    kind = np.uint8 if zoom <= 3 else np.uint16

    def summed(words: NDArray[Any]) -> NDArray[Any]:
        rows: NDArray[Any] = np.bitwise_count(words).reshape(-1, side, words.shape[1])
        return np.asarray(rows.sum(axis=1, dtype=kind))

    if side >= 8:
        return summed(live.view(f"u{side // 8}"))
    masks = [np.uint8((1 << side) - 1 << shift) for shift in range(0, 8, side)]
    counts = np.stack([summed(live.view(np.uint8) & mask) for mask in masks], axis=-1)
    return counts.reshape(len(counts), -1)


def count_shades(counts: NDArray[Any], zoom: int) -> States:
    """The pixel values for pixels that hold these numbers of live cells."""
    if zoom > 6:
        return shades(np.ldexp(counts, -2 * zoom)).clip(min=counts > 0)
    return shades(np.arange(4**zoom + 1) / 4**zoom).take(counts)


def pixel_grid(area: Rect, zoom: int) -> Rect:
    """The Rect, measured in pixels, that covers the area. Raises TooLargeError if it is too big."""
    view = area.in_units(1 << zoom) if zoom else area
    convert.check_array_size(view)
    return view


def _aligned_to_pixels(cells: Cells, zoom: int) -> Cells:
    """The same cells, in a tree whose corner is the corner of a pixel at this zoom."""
    if (cells.x | cells.y) % (1 << zoom):
        if cells not in _CENTRED_TREES:
            _CENTRED_TREES[cells] = algebra.centred(cells)
        cells = _CENTRED_TREES[cells]
    if (cells.x | cells.y) % (1 << zoom) and cells:  # The whole tree is smaller than two pixels.
        x, y, depth = cells.x >> zoom << zoom, cells.y >> zoom << zoom, zoom - LEAF_LOG + 1
        cells = pruned(*algebra.reframed(cells, x, y, depth), x, y, least_depth=depth)
    return cells.deepened(zoom - LEAF_LOG)


def _from_words(words: Words, window: Rect, shown: Rect, zoom: int) -> States:
    top, bottom = (shown.y << zoom) - window.y, (shown.bottom << zoom) - window.y
    word, skipped = divmod(shown.x - (window.x >> zoom), 64 >> zoom)
    part = words[max(top, 0) : bottom, :, word : bits.words_for((shown.right << zoom) - window.x)]
    if zoom == 0:
        return bits.unpack(part, skipped + shown.width)[:, skipped:]
    counts = word_counts(part, max(-top, 0), zoom)
    return count_shades(counts[:, skipped : skipped + shown.width], zoom)


def _from_counts(counts: NDArray[Any], window: Rect, shown: Rect, zoom: int) -> States:
    side, (left, top, _, _) = 1 << zoom - WORD_ZOOM, window.in_units(1 << WORD_ZOOM)
    rows = [max(y * side - top, 0) for y in range(shown.y, shown.bottom + 1)]
    columns = [max(x * side - left, 0) for x in range(shown.x, shown.right + 1)]
    counts = counts[rows[0] : rows[-1], columns[0] : columns[-1]]
    for axis, edges in enumerate((rows, columns)):
        counts = np.add.reduceat(counts, [edge - edges[0] for edge in edges[:-1]], axis, np.int64)
    return count_shades(counts, zoom)


def _from_leaves(cells: Cells, view: Rect, zoom: int) -> States:
    """The pixels for a zoom at which a pixel is smaller than a leaf."""
    side = LEAF >> zoom
    grid = view.in_units(side)
    pixels = np.zeros((grid.height, side, grid.width, side), np.uint8)
    nodes, columns, rows = cells.nodes_in(grid)
    if len(nodes):
        shown = distinct(nodes)
        counts = block_counts(bits.live_bits(cells.leaves[shown]).reshape(-1, 1), zoom)
        pictures = count_shades(counts, zoom).reshape(-1, side, side)
        pixels[rows, :, columns] = pictures[np.searchsorted(shown, nodes)]
    whole = pixels.reshape(grid.height * side, grid.width * side)
    return whole[view.y % side :, view.x % side :][: view.height, : view.width]
