"""The dense engine's bitmap: a whole finite board, or a window that follows the pattern."""

import weakref
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits, convert
from lifegame.cells.bits import Words
from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import WORD_ZOOM, Raster, bitmap_raster, word_counts
from lifegame.engines.base import Engine
from lifegame.engines.dense.comparison import Comparison
from lifegame.engines.dense.cycles import CycleFinder
from lifegame.engines.dense.profile import DenseProfile
from lifegame.engines.dense.steppers import Stepper, stepper_for, working_bytes
from lifegame.engines.dense.window import Window, filled_tiles, on_word_grid
from lifegame.engines.profile import Setup, Workload
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory
from lifegame.util.integers import readable

_MAX_MARGIN = 64
_BAND_WORDS = 1 << 18


class DenseEngine(DenseProfile, Engine):
    """Steps every cell of one bitmap in every generation."""

    _window: Window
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
        area = self._board.span(on_word_grid(cells.bounds))
        planes = self.setup.planes
        self._forget_cycle()
        self._window = Window(convert.to_words(cells, area, planes), area, generation)

    def advance(self, limit: int) -> None:
        if not self._board.area:
            self._advance_window(limit)
            return
        words, area, generation, _ = self._window
        if self._cycles:
            words, done = self._step_or_skip(self._cycles, limit)
        else:
            words, done = self._stepper.advance(area.width, words, generation, limit)
        self._window = Window(words, area, generation + done)

    def _advance_window(self, limit: int) -> None:
        """Step on an endless board. The window is moved only when its margins are used up."""
        longest = max(1, _MAX_MARGIN // self.setup.dynamics.reach)
        wanted = -(-limit // -(-limit // longest))  # A job is cut into equal parts.
        if 2 * self._window.room < wanted:
            if not (bounds := self.bounds()).area:
                words, _, generation, _ = self._window
                self._window = Window(words[:0, :, :0].copy(), bounds, generation + limit)
                return
            # This frees the old words.
            self._window = self._with_room(bounds, max(wanted, longest // 4))
        words, area, generation, room = self._window
        words, done = self._stepper.advance(area.width, words, generation, min(limit, room))
        self._window = Window(words, area, generation + done, room - done)

    @property
    def bitmap(self) -> Words:
        """The cells of a finite board, as a landmark. Later steps leave it unchanged."""
        return self._window.words

    def advance_to_landmark(self, limit: int, landmarks: Sequence[Words]) -> None:
        """Step as `advance` does, but not past a generation that equals one of the landmarks.

        The board must be finite, and its order not random.
        """
        words, area, generation, _ = self._window
        step = partial(self._stepper.advance, area.width, words, generation)
        later, done = words, 0
        for landmark in landmarks:
            later, done = step(limit, comparison := Comparison(landmark))
            limit = comparison.first_matches().get(0, done)
        if limit != done:
            later, done = step(limit)
        self._forget_cycle()  # Its finder has not seen these generations.
        self._window = Window(later, area, generation + done)

    def _step_or_skip(self, cycles: CycleFinder, limit: int) -> tuple[Words, int]:
        """A finite board some generations later, and how many. Whole periods take no time."""
        words, area, generation, _ = self._window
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
        words, area = self._window[:2]
        return convert.from_words(words, area.x, area.y)

    def population(self) -> int:
        words = self._window.words
        parts = np.array_split(words, words.size // _BAND_WORDS + 1)
        return sum(int(np.bitwise_count(bits.live_bits(part)).sum()) for part in parts)

    def bounds(self) -> Rect:
        return self._window.bounds()

    def raster(self, area: Rect, zoom: int) -> Raster:
        words, window = self._window[:2]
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
        words, area, generation, _ = self._window
        if not all(area.covers(Rect(x, y, 1, 1)) for x, y in states):
            super().edit(states)
            return
        words = words.copy()
        self._forget_cycle()
        for (x, y), state in states.items():
            word, bit = divmod(x - area.x, 64)
            for plane, old in enumerate(words[y - area.y, :, word].tolist()):
                words[y - area.y, plane, word] = old & ~(1 << bit) | (state >> plane & 1) << bit
        self._window = Window(words, area, generation)

    def edits_in_place(self, states: Mapping[Point, int]) -> bool:
        bounds = self._board.area or self.bounds()
        return all(bounds.covers(Rect(x, y, 1, 1)) for x, y in states)

    def workload(self) -> Workload:
        if not (bounds := self.bounds()).area:
            return Workload(0, 0, 0, 0, 0)
        has_room = self._board.area or self._window.room >= 2
        before, area, generation, _ = self._window if has_room else self._with_room(bounds, 2)
        after, left = before, 2
        while left:
            after, done = self._stepper.advance(area.width, after, generation + 2 - left, left)
            left -= done
        after ^= before
        changes = int(np.bitwise_count(bits.live_bits(after)).sum())
        return Workload(*bounds.size, filled_tiles(before), filled_tiles(after), changes)

    def _with_room(self, bounds: Rect, generations: int) -> Window:
        """The window with room for its cells to spread, wherever the board is endless."""
        dynamics = self.setup.dynamics
        x, y, width, height = on_word_grid(bounds.grown(generations * dynamics.reach))
        # Round sizes cost no more to step, and they recur, so what is made for one is used again.
        width, height = width + -width % 32, height + -height % 8
        if dynamics.lattice.is_line:
            y, height = bounds.y, bounds.height
        area = self._board.span(Rect(x, y, width, height))
        _require_window(self.setup, area)
        return self._window.moved_to(area, generations)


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
