"""The GPU engine: a whole finite board, or a window that follows the pattern, in the GPU's memory.

The cells stay there between steps, and would be lost with the GPU. So the computer keeps a *backup*
of some earlier generation, which it renews now and then. If the GPU fails, the world goes back to
that.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifegame.cells import bits, convert
from lifegame.cells.quadtree import EMPTY, Cells
from lifegame.cells.raster import WORD_ZOOM, Raster, bitmap_raster, count_shades, pixel_grid
from lifegame.compiler.plan import plan_for
from lifegame.engines.base import Engine
from lifegame.engines.dense.window import Window, on_word_grid
from lifegame.engines.gpu.device import device
from lifegame.engines.gpu.fields import Field
from lifegame.engines.gpu.profile import GpuProfile
from lifegame.engines.gpu.repeats import PeriodFinder
from lifegame.engines.gpu.stepper import Stepper
from lifegame.engines.gpu.tuning import tune_if_worthwhile
from lifegame.engines.profile import Setup, Workload
from lifegame.errors import EngineFailedError
from lifegame.space.geometry import Rect
from lifegame.util import memory
from lifegame.util.integers import readable

_LEAST_ROOM = 64
_BACKUP_SECONDS, _WORK_PER_BACKUP = 2, 50
_TILE_CELLS = 1024


class _State(NamedTuple):
    """It is replaced whole, so that the cells and their generation always belong together."""

    generation: int
    field: Field | None
    """None if the backup is of this generation, and the GPU has no copy of it."""
    backup: Cells | Window
    backup_generation: int
    room: int = 0
    """The generations for which a window's margins are sure to be wide enough."""


class GpuEngine(GpuProfile, Engine):
    """Steps every cell of one bitmap in every generation."""

    _state: _State

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        device()  # If there is none, the error comes now.
        self._board, self._repeats = setup.dynamics.board, PeriodFinder(setup.dynamics)
        self._surveyed: tuple[int, tuple[int, Rect]] | None = None
        self._seconds_to_backup: float = _BACKUP_SECONDS

    @cached_property
    def _stepper(self) -> Stepper:
        return Stepper(device(), plan_for(self.setup.dynamics).circuits, self._board)

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        super().check(setup, cells)
        _require_room(setup, setup.dynamics.board.span(cells.bounds))

    def fork(self) -> "GpuEngine":
        twin = copy(self)
        vars(twin).pop("_stepper", None)  # It has a queue, which cannot be shared.
        twin._repeats = copy(self._repeats)
        return twin

    def load(self, cells: Cells, generation: int) -> None:
        self._repeats, self._surveyed = PeriodFinder(self.setup.dynamics), None
        self._state = _State(generation, None, cells, generation)

    @property
    def generation(self) -> int:
        return self._state.generation

    def advance(self, limit: int) -> None:
        if (period := self._repeats.period) and period <= limit:
            self._skip(limit - limit % period)
            return
        if not self._board.area and not self._state.room and not self.bounds().area:
            self.load(EMPTY, self.generation + limit)
            return
        with self._going_back_on_failure():
            began, state = time.monotonic(), self._ready_to_step(limit)
            assert state.field
            tune_if_worthwhile(self._stepper, state.field.cells * limit)
            generations = min(limit, self._repeats.stride(self._stepper.affordable(state.field)))
            generations = generations if self._board.area else min(generations, state.room)
            field = self._stepper.advanced(state.field, state.generation, generations)
            self._state = state._replace(
                generation=state.generation + generations,
                field=field,
                room=max(state.room - generations, 0),
            )
            self._repeats.look_at(field, self.generation, limit // generations)
            self._seconds_to_backup -= time.monotonic() - began
            if self._seconds_to_backup < 0:
                self.back_up()

    def back_up(self) -> None:
        state, began = self._state, time.monotonic()
        if state.field and state.backup_generation != state.generation:
            with self._going_back_on_failure():
                window = Window(state.field.download(), state.field.area, state.generation)
            self._state = state._replace(backup=window, backup_generation=state.generation)
            seconds = time.monotonic() - began
            self._seconds_to_backup = max(_BACKUP_SECONDS, _WORK_PER_BACKUP * seconds)

    def snapshot(self) -> Cells:
        self.back_up()
        backup = self._state.backup
        if isinstance(backup, Window):
            backup = convert.from_words(backup.words, backup.area.x, backup.area.y)
            self._state = self._state._replace(backup=backup)
        return backup

    def population(self) -> int:
        return self._survey()[0]

    def bounds(self) -> Rect:
        return self._survey()[1]

    def state_at(self, x: int, y: int) -> int:
        return int(self.raster(Rect(x, y, 1, 1), 0).pixels[0, 0])

    def raster(self, area: Rect, zoom: int) -> Raster:
        if not (field := self._state.field):
            return super().raster(area, zoom)
        view = pixel_grid(area, zoom)
        pixels = np.zeros((view.height, view.width), np.uint8)
        if (shown := view.intersection(field.area.in_units(1 << zoom))).area:
            with self._going_back_on_failure():
                if not zoom:
                    part = field.moved_to(on_word_grid(shown))
                    return bitmap_raster(part.download(), part.area, area, 0, None)
                if zoom > WORD_ZOOM:
                    counts = field.counts(field.area.in_units(1 << WORD_ZOOM), WORD_ZOOM)
                    no_words = np.empty((0, 0, 0), np.uint64)
                    return bitmap_raster(no_words, field.area, area, zoom, counts.astype(np.uint16))
                left, top, width, height = shown.shift(-view.x, -view.y)
                shades = count_shades(field.counts(shown, zoom), zoom)
                pixels[top : top + height, left : left + width] = shades
        return Raster(pixels, view.x << zoom, view.y << zoom, zoom)

    def workload(self) -> Workload:
        population, bounds = self._survey()
        return Workload(*bounds.size, min(population, bounds.area // _TILE_CELLS + 1))

    def _survey(self) -> tuple[int, Rect]:
        generation, field = self._state[:2]
        if not field:
            return self.snapshot().population, self.snapshot().bounds
        if not self._surveyed or self._surveyed[0] != generation:
            with self._going_back_on_failure():
                self._surveyed = generation, field.survey()
        return self._surveyed[1]

    def _skip(self, generations: int) -> None:
        """Go on by a whole number of periods."""
        self._state = self._state._replace(generation=self.generation + generations)

    def _ready_to_step(self, limit: int) -> _State:
        """The state, with its cells on the GPU and with room round them."""
        state, area, room = self._state, self._board.area, 0
        if state.field and state.field.device.is_lost:
            raise EngineFailedError("the GPU was lost")
        if state.field and (area or state.room >= min(limit, self._stepper.tiling.depth)):
            return state
        if not area:
            bounds, dynamics = self.bounds(), self.setup.dynamics
            room = max(_LEAST_ROOM, min(bounds.size) // 32 // _LEAST_ROOM * _LEAST_ROOM)
            area = bounds.grown(room * dynamics.reach)
            if dynamics.lattice.is_line:
                area = area._replace(y=bounds.y, height=bounds.height)
            area = self._board.span(on_word_grid(area))
            _require_room(self.setup, area)
        if state.field:
            return state._replace(field=state.field.moved_to(area), room=room)
        if self._stepper.device.is_lost:
            del self._stepper
        words = convert.to_words(self.snapshot(), area, self.setup.planes)
        field = Field(self._stepper.device, area, self.setup.planes, words=words)
        return self._state._replace(field=field, room=room)

    @contextmanager
    def _going_back_on_failure(self) -> Iterator[None]:
        try:
            yield
        except EngineFailedError as error:
            state = self._state
            self._repeats, self._surveyed = PeriodFinder(self.setup.dynamics), None
            self._state = _State(
                state.backup_generation, None, state.backup, state.backup_generation
            )
            cause = str(error).partition(", so the world")[0]
            where = f"generation {readable(self.generation)}, the last one copied from the GPU"
            raise EngineFailedError(f"{cause}, so the world is at {where}") from None


def _require_room(setup: Setup, area: Rect) -> None:
    """The computer needs room too: for the backup, and for a copy that is on its way."""
    size = f"{readable(area.width)} by {readable(area.height)} cells"
    memory.require(
        24 * bits.words_for(area.width) * area.height * setup.planes, f"a bitmap of {size}"
    )
