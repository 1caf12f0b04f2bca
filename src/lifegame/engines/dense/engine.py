"""The dense engine's bitmap: a whole finite board, or a window that follows the pattern."""

import weakref
from collections.abc import Mapping
from copy import copy
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits, convert
from lifegame.cells.bits import Words
from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import WORD_ZOOM, Raster, bitmap_raster, word_counts
from lifegame.engines.base import Engine
from lifegame.engines.dense.cycles import CycleFinder
from lifegame.engines.dense.profile import DenseProfile
from lifegame.engines.dense.steppers import Stepper, stepper_for, working_bytes
from lifegame.engines.profile import Setup, Workload
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory
from lifegame.util.integers import readable

_MAX_MARGIN = 48
_BAND_WORDS = 1 << 18


class _Window(NamedTuple):
    """The cells of an area at one generation. It is replaced whole and never changed."""

    words: Words
    area: Rect
    generation: int


class DenseEngine(DenseProfile, Engine):
    """Steps every cell of one bitmap in every generation."""

    _window: _Window
    _counts: tuple[weakref.ref[Words], NDArray[np.uint16]] | None = None

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._stepper = stepper_for(setup)
        self._board = setup.dynamics.board
        self._cycles: CycleFinder | None = None

    @cached_property
    def _stepper(self) -> Stepper:
        return stepper_for(self.setup)

    def fork(self) -> "DenseEngine":
        twin = copy(self)
        # A stepper's memory cannot be shared, so the twin makes its own when it is first stepped.
        vars(twin).pop("_stepper", None)
        twin._cycles = copy(self._cycles)
        return twin

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        super().check(setup, cells)
        _require_window(setup, setup.dynamics.board.span(cells.bounds))

    def load(self, cells: Cells, generation: int) -> None:
        area = self._board.span(_whole_words(cells.bounds))
        planes = self.setup.planes
        self._forget_cycle()
        self._window = _Window(convert.to_words(cells, area, planes), area, generation)

    def advance(self, limit: int) -> None:
        words, area, generation = self._window
        if not self._board.area:
            words, area = self._trimmed()
            if not area.area:
                self._window = _Window(words, area, generation + limit)
                return
            limit = min(limit, max(1, _MAX_MARGIN // self.setup.dynamics.reach))
            words, area = self._with_margin(words, area, limit)
            self._window = _Window(words, area, generation)  # This frees the old words.
        if self._cycles:
            words, done = self._step_or_skip(self._cycles, limit)
        else:
            words, done = self._stepper.advance(area.width, words, generation, limit)
        self._window = _Window(words, area, generation + done)

    def _step_or_skip(self, cycles: CycleFinder, limit: int) -> tuple[Words, int]:
        """A finite board some generations later, and how many. Whole periods take no time."""
        words, area, generation = self._window
        (period,) = cycles.periods
        if 0 < period <= limit:
            return words, limit - limit % period
        if cycles.needs_landmark and not _has_room_for_landmark(self.setup, area):
            cycles.postpone()
        return cycles.advance(partial(self._stepper.advance, area.width), words, generation, limit)

    def _forget_cycle(self) -> None:
        dynamics = self.setup.dynamics
        if dynamics.board.area and dynamics.is_deterministic:
            self._cycles = CycleFinder(dynamics)

    @property
    def generation(self) -> int:
        return self._window.generation

    def snapshot(self) -> Cells:
        words, area, _ = self._window
        return convert.from_words(words, area.x, area.y)

    def population(self) -> int:
        words = self._window.words
        parts = np.array_split(words, words.size // _BAND_WORDS + 1)
        return sum(int(np.bitwise_count(bits.live_bits(part)).sum()) for part in parts)

    def bounds(self) -> Rect:
        words, area = self._trimmed()
        if not area.area:
            return area
        left = bits.bit_span(int(np.bitwise_or.reduce(words[..., 0], axis=None)))[0]
        right = bits.bit_span(int(np.bitwise_or.reduce(words[..., -1], axis=None)))[1]
        return Rect.between(area.x + left, area.y, area.right - 64 + right, area.bottom)

    def raster(self, area: Rect, zoom: int) -> Raster:
        words, window, _ = self._window
        if zoom == 0 and area == window and area.area:
            convert.check_array_size(area)
            return Raster(bits.unpack(words, area.width), area.x, area.y, 0)
        if zoom >= WORD_ZOOM and not (self._counts and self._counts[0]() is words):
            self._counts = weakref.ref(words), word_counts(words, window.y)
        counts = self._counts[1] if self._counts and zoom >= WORD_ZOOM else None
        return bitmap_raster(words, window, area, zoom, counts)

    def state_at(self, x: int, y: int) -> int:
        return int(self.raster(Rect(x, y, 1, 1), 0).pixels[0, 0])

    def edit(self, states: Mapping[Point, int]) -> None:
        words, area, generation = self._window
        if not all(area.covers(Rect(x, y, 1, 1)) for x, y in states):
            super().edit(states)
            return
        words = words.copy()
        self._forget_cycle()
        for (x, y), state in states.items():
            word, bit = divmod(x - area.x, 64)
            for plane, old in enumerate(words[y - area.y, :, word].tolist()):
                words[y - area.y, plane, word] = old & ~(1 << bit) | (state >> plane & 1) << bit
        self._window = _Window(words, area, generation)

    def edits_in_place(self, states: Mapping[Point, int]) -> bool:
        bounds = self.bounds()
        return all(bounds.covers(Rect(x, y, 1, 1)) for x, y in states)

    def workload(self) -> Workload:
        words, area = self._trimmed()
        if not area.area:
            return Workload(0, 0, 0, 0, 0)
        before, area = self._with_margin(words, area, 2)
        after, generation = before, self.generation
        while (done := generation - self.generation) < 2:
            after, done = self._stepper.advance(area.width, after, generation, 2 - done)
            generation += done
        filled, changed = (word_counts(each, zoom=5) for each in (before, before ^ after))
        tiles, busy = int(np.count_nonzero(filled)), int(np.count_nonzero(changed))
        return Workload(*area.size, tiles, busy, int(changed.sum()))

    def _trimmed(self) -> tuple[Words, Rect]:
        """The window without its blank outer rows and words."""
        words, area, _ = self._window
        columns = np.flatnonzero(np.bitwise_or.reduce(words, axis=(0, 1)))
        if not len(columns):
            return words[:0, :, :0], Rect()
        rows = np.flatnonzero(np.bitwise_or.reduce(words, axis=(1, 2)))
        left, right, top, bottom = (
            int(columns[0]),
            int(columns[-1]) + 1,
            int(rows[0]),
            int(rows[-1]) + 1,
        )
        kept = Rect.between(64 * left, top, 64 * right, bottom).shift(area.x, area.y)
        return words[top:bottom, :, left:right], kept

    def _with_margin(self, words: Words, area: Rect, generations: int) -> tuple[Words, Rect]:
        """A trimmed window with room for its cells to spread, wherever the board is endless."""
        rows = generations * self.setup.dynamics.reach
        columns = 64 * bits.words_for(rows)
        wider = Rect(
            area.x - columns, area.y - rows, area.width + 2 * columns, area.height + 2 * rows
        )
        _require_window(self.setup, window := self._board.span(wider))
        grown = np.zeros((window.height, words.shape[1], bits.words_for(window.width)), np.uint64)
        grown[area.y - window.y :, :, (area.x - window.x) // 64 :][
            : len(words), :, : words.shape[2]
        ] = words
        return grown, window


def _whole_words(area: Rect) -> Rect:
    """Words keep to one grid on the plane, so that a raster's pixels hold still."""
    return Rect.between(area.x // 64 * 64, area.y, area.right, area.bottom)


def _has_room_for_landmark(setup: Setup, area: Rect) -> bool:
    size = 2 * working_bytes(setup, *area.size)
    return size <= memory.ALWAYS_FITS or size <= memory.available()


def _require_window(setup: Setup, area: Rect) -> None:
    size = f"{readable(area.width)} by {readable(area.height)} cells"
    what = (
        f"a board of {size}"
        if setup.dynamics.board.area
        else f"the dense engine's window of {size}"
    )
    memory.require(working_bytes(setup, *area.size), what)
