"""A scene as coloured characters.

A character is two dots wide and four high. Large cells are drawn in half blocks, which can have
two colours; once a cell is a single dot, or less, in braille.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from lifegame.app.session.scene import Scene
from lifegame.render.colours import blend
from lifegame.space.lattices import triangle_at

DOTS_ACROSS, DOTS_DOWN = 2, 4
_BRAILLE = 0x2800
_BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_UPPER_HALF, _SPACE = ord("\N{UPPER HALF BLOCK}"), ord(" ")
_OFF_BOARD, _TINTED = 256, 512
"""Two more codes for cells that are not alive. Every other Margolus block is tinted."""
_FAINTEST = 48  # A lower density would be black in a terminal of 16 colours.

Grid = NDArray[Any]


def lines_of(scene: Scene) -> list[list[Segment]]:
    """The scene as lines of coloured text, one for each row of the terminal."""
    is_braille = scene.viewport.square == 1
    symbols, inks, grounds = _braille(_codes(scene, 1)) if is_braille else _blocks(_codes(scene, 2))
    lines = scene.scheme.lines
    palette = dict(enumerate(scene.cells.palette.tolist()))
    palette |= {
        _OFF_BOARD: lines.tolist(),
        _TINTED: blend(scene.scheme.ground, lines, [0.6])[0].tolist(),
    }
    if scene.viewport.zoom and len(scene.scheme.states) == 2:
        inks = inks.clip(min=_FAINTEST)
    pairs, styles = inks << 10 | grounds, dict[int, Style]()
    for pair in np.unique(pairs).tolist():
        ink, ground = (Color.from_rgb(*palette[code]) for code in divmod(pair, 1 << 10))
        styles[pair] = Style.from_color(ink, ground)
    return [_line(row, keys, styles) for row, keys in zip(symbols, pairs, strict=True)]


def _codes(scene: Scene, stride: int) -> Grid:
    """The palette index under every dot, or with a stride of 2 under every other one."""
    viewport, (codes, (left, top), _, starts_odd) = scene.viewport, scene.cells
    y, x = np.ogrid[0.5 : viewport.height : stride, 0.5 : viewport.width : stride]
    lean, row_height = float(viewport.lean), float(viewport.row_height)
    rows = np.floor((y - top) / (viewport.square * row_height)).astype(int)
    columns = np.floor((x - left) / viewport.square + lean * (rows + 0.5)).astype(int)
    if viewport.lattice.has_triangles and viewport.square > 1:
        across, down = (x - left) / viewport.square, (y - top) / (viewport.square * row_height)
        columns = triangle_at(across + starts_odd, down).astype(int) - starts_odd
    height, width = codes.shape
    found: Grid = np.pad(codes, 1)[rows.clip(-1, height) + 1, columns.clip(-1, width) + 1].astype(
        int
    )
    if viewport.lattice.has_blocks and viewport.square > 1:
        block_x, block_y = (
            (at - corner) // (2 * viewport.square)
            for at, corner in zip((x, y), scene.grid_corner, strict=True)
        )
        found[(found == 0) & ((block_x + block_y) % 2 == 1)] = _TINTED
    if not scene.board:
        return np.full_like(found, _OFF_BOARD)
    xs, ys = np.array(scene.board).T
    across, edges = x + y * lean / row_height, xs + ys * lean / row_height
    is_on = (y > ys.min()) & (y < ys.max()) & (across > edges.min()) & (across < edges.max())
    return np.where(is_on | (found % _OFF_BOARD > 0), found, _OFF_BOARD)


def _blocks(codes: Grid) -> tuple[Grid, Grid, Grid]:
    """The symbols, ink codes and background codes that draw two squares in each character."""
    upper, lower = codes[::2], codes[1::2]
    # Empty areas use spaces, since in some fonts a full block leaves a gap between lines.
    is_plain = (upper == lower) & (lower % _OFF_BOARD == 0)
    symbols = np.select([is_plain, upper == lower], [_SPACE, ord("\N{FULL BLOCK}")], _UPPER_HALF)
    # The live half is always the ink, so that it shows in a terminal with no colours.
    is_lower = (upper % _OFF_BOARD == 0) & (lower % _OFF_BOARD > 0)
    symbols[is_lower] = ord("\N{LOWER HALF BLOCK}")
    return symbols, np.where(is_lower, lower, upper), np.where(is_lower, upper, lower)


def _braille(codes: Grid) -> tuple[Grid, Grid, Grid]:
    """The same for eight dots in each character. They share one colour: the highest code's."""
    dots = codes.reshape(len(codes) // DOTS_DOWN, DOTS_DOWN, -1, DOTS_ACROSS).swapaxes(1, 2)
    live = dots % _OFF_BOARD
    bits = ((live > 0) * _BRAILLE_BITS).sum(axis=(2, 3))
    grounds = (dots == _OFF_BOARD).all(axis=(2, 3)) * _OFF_BOARD
    return np.where(bits, _BRAILLE + bits, _SPACE), live.max(axis=(2, 3)), grounds


def _line(symbols: Grid, keys: Grid, styles: dict[int, Style]) -> list[Segment]:
    text = "".join(map(chr, symbols.tolist()))
    starts = [0, *(np.flatnonzero(np.diff(keys)) + 1).tolist()]
    runs = zip(starts, [*starts[1:], len(text)], keys[starts].tolist(), strict=True)
    return [Segment(text[start:stop], styles[key]) for start, stop, key in runs]
