"""Job: the stepping, which is all that a host does outside the session's lock."""

import logging
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

from lifegame.app.session.repeat_watcher import Notice, RepeatWatcher
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import DIAGRAM_ROWS, Rows, WorldView, middle_row_of
from lifegame.errors import LifeError, TooLargeError
from lifegame.patterns import Pattern
from lifegame.worlds.world import World

Clock = Callable[[], float]

_SLICE_SECONDS = 0.1
_WORK_PER_SHOW = 5
_KEY_SECONDS, _WORK_PER_KEY = 0.1, 20


class BackgroundWorld:
    """The world that runs ahead of the one on the screen. Only one job at a time touches it."""

    def __init__(self) -> None:
        self.world = World()
        self.rows: Rows = ()
        self.watcher = RepeatWatcher()
        self.show_seconds = 0.0
        """What it took to make the last moment."""
        self.work_until_key = _KEY_SECONDS


class _Pause(Exception):  # noqa: N818
    pass


class Job:
    """It goes towards a generation, and ends early when it is time to show how far it has come."""

    def __init__(
        self,
        background: BackgroundWorld,
        source: WorldView | Pattern | None,
        settings: dict[str, Any],
        rows: Rows,
        goal: int,
        viewport: Viewport,
        clock: Clock,
    ) -> None:
        self._background, self._source, self._settings, self._rows = (
            background,
            source,
            settings,
            rows,
        )
        self._viewport, self._clock = viewport, clock
        self.goal, self.began = goal, clock()
        self.is_cancelled = False
        self.result: WorldView | LifeError | None = None
        self.key: Pattern | None = None
        self.notice: Notice | None = None

    def run(self) -> None:
        try:
            if self._source is not None:
                self._restart(self._source)
            with suppress(_Pause):
                self._advance()
            if not self.is_cancelled:
                self.result = self._view()
        except LifeError as error:
            self.result = error
        except MemoryError:
            self.result = TooLargeError("there is not enough memory to go on")
        except Exception as error:  # A fault of ours must not end the thread, and the app with it.
            logging.getLogger(__name__).debug("a job failed", exc_info=True)
            self.result = LifeError(f"lifegame failed to take this step ({error!r:.200})")

    def _restart(self, source: WorldView | Pattern) -> None:
        world = source.world if isinstance(source, WorldView) else World(source, **self._settings)
        self._background.world.become(world)
        self._background.watcher = RepeatWatcher()
        self._background.rows = WorldView(world, self._rows).rows if world.is_line else ()

    def _advance(self) -> None:
        background, world = self._background, self._background.world
        start = world.generation
        deadline = self._clock() + max(_SLICE_SECONDS, _WORK_PER_SHOW * background.show_seconds)

        def check(generation: int) -> None:
            if self.is_cancelled or (generation > start and self._clock() > deadline):
                raise _Pause

        unseen = self.goal - start - (DIAGRAM_ROWS if background.rows else 0)
        world.advance(max(unseen, 0), progress=check)
        while world.generation < self.goal:
            background.rows = (*background.rows[-DIAGRAM_ROWS:], middle_row_of(world.advance()))
            if unseen < 0:  # After a jump, the diagram is finished first.
                check(world.generation * (world.generation % 64 == 0))

    def _view(self) -> WorldView:
        background, stepped = self._background, self._clock()
        view = WorldView(copy(background.world), background.rows)
        view.raster(self._viewport.area, self._viewport.zoom)
        background.show_seconds = self._clock() - stepped
        self.notice = background.watcher.observe(view)
        background.work_until_key -= stepped - self.began
        if background.work_until_key < 0 and not view.is_line:  # A diagram needs every row.
            began, self.key = self._clock(), view.pattern
            background.work_until_key = max(_KEY_SECONDS, _WORK_PER_KEY * (self._clock() - began))
        return view
