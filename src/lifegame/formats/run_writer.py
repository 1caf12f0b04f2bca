"""Writing the body of an RLE file with NumPy, a batch of rows at a time."""

from collections.abc import Iterator

import numpy as np

from lifegame.cells import convert
from lifegame.cells.bits import Indices, States
from lifegame.cells.quadtree import LEAF, Cells
from lifegame.formats.run_reader import MAX_LIVE_RUN
from lifegame.space.geometry import Rect

_LINE_LENGTH = 70
_NEW_ROW = 256
_POWERS_OF_TEN = 10 ** np.arange(19)


def encode(cells: Cells, frame: Rect, states: int) -> Iterator[str]:
    """The runs of the cells, counted from the frame's corner, and the final '!'."""
    letters = _letters(max(states, cells.top_state + 1))
    left, top = cells.bounds.x - frame.x, cells.bounds.y - frame.y
    row, separator = 0, ""
    for xs, ys, segments in convert.to_segments(cells):
        counts, symbols = _tokens(xs + left, ys + top, segments, row)
        yield separator + _as_text(counts, letters[symbols])
        row, separator = int(ys[-1]) + top, "\n"
    yield "!\n"


def _letters(states: int) -> States:
    """The two bytes that spell each state and the end of a row. The first is 0 if unused."""
    letters = np.zeros((_NEW_ROW + 1, 2), np.uint8)
    prefix, letter = np.divmod(np.arange(255), 24)
    letters[1:256] = np.stack([np.where(prefix, ord("o") + prefix, 0), ord("A") + letter], axis=1)
    letters[[0, 1, _NEW_ROW], 1] = list(b"bo$" if states == 2 else b".A$")
    return letters


def _tokens(xs: Indices, ys: Indices, segments: States, row: int) -> tuple[Indices, Indices]:
    """The count and the symbol of every run in a batch of whole rows.

    `row` is the row on which the previous batch ended.
    """
    follows = (xs[1:] == xs[:-1] + LEAF) & (ys[1:] == ys[:-1])
    states = segments.reshape(-1)
    is_edge = np.ones(len(states) + 1, np.bool_)
    is_edge[1:-1] = states[1:] != states[:-1]
    is_edge[LEAF:-1:LEAF] |= ~follows
    is_edge[::MAX_LIVE_RUN] = True
    edges = np.flatnonzero(is_edge)
    live = np.flatnonzero(states[edges[:-1]] != 0)
    starts, lengths = edges[live], np.diff(edges)[live]
    x, y = xs[starts // LEAF] + starts % LEAF, ys[starts // LEAF]
    new_rows = np.diff(y, prepend=row)
    gaps = x - np.concatenate([[0], (x + lengths)[:-1]]) * (new_rows == 0)
    counts = np.stack([new_rows, gaps, lengths], axis=1).reshape(-1)
    symbols = np.zeros((len(starts), 3), np.int16)
    symbols[:, 0], symbols[:, 2] = _NEW_ROW, states[starts]
    kept = np.flatnonzero(counts != 0)
    return counts[kept], symbols.reshape(-1)[kept]


def _as_text(counts: Indices, letters: States) -> str:
    """The runs as lines of text, with no run cut in two."""
    digits = np.searchsorted(_POWERS_OF_TEN, counts, side="right") * (counts > 1)
    width = int(digits.max())
    # One row for each run: a line break, its digits, its letters. Unused places hold 0.
    table = np.zeros((len(counts), width + 3), np.uint8)
    table[:, -2:] = letters
    for place in range(width):
        has_digit = np.flatnonzero(digits > place)
        table[has_digit, width - place] = ord("0") + counts[has_digit] // 10**place % 10
    ends = np.cumsum(digits + 1 + (letters[:, 0] != 0))
    line = ends // (_LINE_LENGTH - width - 2)
    table[1:, 0] = (line[1:] != line[:-1]) * ord("\n")
    return table.tobytes().translate(None, b"\0").decode("ascii")
