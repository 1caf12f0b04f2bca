"""The dense engine's window: a bitmap that follows its cells wherever the board is endless."""

from typing import NamedTuple

import numpy as np

from lifegame.cells import bits
from lifegame.cells.bits import Words
from lifegame.space.geometry import Rect

_WORD = 64
_TILE = 32
_LONG_ROW_WORDS = 512
_SEARCHED_WORDS = 1 << 12


class Window(NamedTuple):
    """The cells of an area at one generation. It is replaced whole and never changed."""

    words: Words
    area: Rect
    generation: int
    room: int = 0
    """The generations for which its margins are sure to be wide enough."""

    def bounds(self) -> Rect:
        """The smallest rectangle round the cells."""
        words, area = self.words, self.area
        if not words.size:
            return Rect()
        # NumPy is slow on many short rows, so several are taken as one.
        together = min(len(words), max(1, _LONG_ROW_WORDS // words[0].size))
        whole = len(words) // together * together
        long_rows = words[:whole].reshape(whole // together, -1)
        merged = np.bitwise_or.reduce(long_rows).reshape(together, *words.shape[1:])
        merged[: len(words) - whole] |= words[whole:]
        in_columns = np.bitwise_or.reduce(merged, axis=(0, 1))
        if not (filled := int.from_bytes(in_columns.tobytes(), "little")):
            return Rect()
        left, right = bits.bit_span(filled)
        top, bottom = _blank_rows(words), len(words) - _blank_rows(words[::-1])
        return Rect.between(left, top, right, bottom).shift(area.x, area.y)

    def moved_to(self, area: Rect, room: int) -> "Window":
        """The same cells in another area, which holds them all and keeps to the grid of words."""
        words = np.zeros((area.height, self.words.shape[1], bits.words_for(area.width)), np.uint64)
        moved = Window(words, area, self.generation, room)
        shared = area.intersection(self.area)
        moved._words_in(shared)[:] = self._words_in(shared)
        return moved

    def _words_in(self, part: Rect) -> Words:
        x, y = part.x - self.area.x, part.y - self.area.y
        return self.words[y : y + part.height, :, x // _WORD : bits.words_for(x + part.width)]


def on_word_grid(area: Rect) -> Rect:
    """Words keep to one grid on the plane, so that a raster's pixels hold still.

    The first row is an even one, so that cells have the same parity in the window as on the plane.
    """
    return Rect.between(area.x // _WORD * _WORD, area.y - area.y % 2, area.right, area.bottom)


def filled_tiles(words: Words) -> int:
    """How many squares of 32x32 cells hold any."""
    live = bits.live_bits(words)
    whole = len(live) // _TILE * _TILE
    tiles = np.bitwise_or.reduce(live[:whole].reshape(-1, _TILE, live.shape[1]), axis=1)
    last = np.bitwise_or.reduce(live[whole:])
    return sum(int(np.count_nonzero(each.view(np.uint32))) for each in (tiles, last))


def _blank_rows(words: Words) -> int:
    """The rows before the first that has a cell. That is usually soon, so few are looked at."""
    top, rows = 0, max(1, _SEARCHED_WORDS // words[0].size)
    while not (is_filled := words[top : top + rows] != 0).any():
        top += rows
    return top + int(is_filled.argmax() // words[0].size)
