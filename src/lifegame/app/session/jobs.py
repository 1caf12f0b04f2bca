"""Job: the stepping for one frame, which a host runs without holding the session's lock."""

import logging
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from lifegame.app.session.notices import Notice
from lifegame.app.session.pace import Clock
from lifegame.app.session.repeat_watcher import RepeatWatcher
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import (
    DIAGRAM_ROWS,
    Rows,
    WorldView,
    diagram_rows,
    middle_row_of,
    view_of,
)
from lifegame.errors import LifeError, TooLargeError
from lifegame.patterns import Pattern
from lifegame.render.ages import Past, followed_by
from lifegame.util.memory import OUT_OF_MEMORY
from lifegame.worlds.world import World

_SLICE_SECONDS = 0.1
_WORK_PER_VIEW = 5
_ROWS_PER_CHECK = 64
_KEYFRAME_SECONDS, _WORK_PER_KEYFRAME = 0.1, 20


class BackgroundWorld:
    """The world that runs ahead of the one on the screen. Only one job at a time touches it."""

    def __init__(self) -> None:
        self.world = World()
        self.rows: Rows = ()
        self.watcher = RepeatWatcher()
        self.view_seconds = 0.0
        """How long the last view took to make. A job steps for several times as long."""
        self.seconds_until_keyframe = _KEYFRAME_SECONDS


class Recent(NamedTuple):
    """The last generations before a job's goal, which give the cells their ages."""

    first: int
    past: Past
    """Those before the first, as far as they are needed."""


class _Pause(Exception):  # noqa: N818
    """Raised from the progress callback, to end the stepping early."""


class Job:
    """Steps the background world towards the generation `goal`, and makes a view of it.

    It ends early if that takes long, so that the screen shows progress. If there is a `source`, the
    background world is first loaded from it. `edits` apply to the generations taken one by one.
    """

    def __init__(
        self,
        background: BackgroundWorld,
        source: WorldView | Pattern | None,
        shown: WorldView,
        goal: int,
        recent: Recent | None,
        edits: dict[int, Pattern],
        viewport: Viewport,
        clock: Clock,
    ) -> None:
        self._background, self._source = background, source
        self._shown, self._recent, self._edits = shown, recent, edits
        self._past: Past | None = None
        self._viewport, self._clock = viewport, clock
        self.goal, self.began = goal, clock()
        self.is_cancelled = False
        self.result: WorldView | LifeError | None = None
        self.keyframe: Pattern | None = None
        """Now and then, a snapshot of the result for the timeline to keep."""
        self.notice: Notice | None = None

    def run(self) -> None:
        """Do the work, and leave the view or the error in `result`."""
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
            self.result = TooLargeError(f"{OUT_OF_MEMORY} to go on")
        except Exception as error:  # A bug must not end the thread, and the app with it.
            logging.getLogger(__name__).debug("a job failed", exc_info=True)
            self.result = LifeError(f"lifegame failed to take this step ({error!r:.200})")

    def _restart(self, source: WorldView | Pattern) -> None:
        settings = self._shown.world.settings
        world = source.world if isinstance(source, WorldView) else World(source, **settings)
        self._background.world.become(world)
        self._background.watcher = RepeatWatcher()
        self._background.rows = diagram_rows(world, self._shown.rows)

    def _advance(self) -> None:
        background, world = self._background, self._background.world
        start = world.generation
        deadline = self._clock() + max(_SLICE_SECONDS, _WORK_PER_VIEW * background.view_seconds)

        def check(generation: int) -> None:
            if self.is_cancelled or (generation != start and self._clock() > deadline):
                raise _Pause

        if self.goal < start:  # Only a reversible world is asked for that.
            world.advance(self.goal - start, progress=check)
            return
        if self._recent:
            world.advance(self._recent.first - start, progress=check)
            self._take_one_by_one(self._recent)
            return
        if not background.rows and (passed := [at for at in self._edits if at <= self.goal]):
            start = max(passed)  # Only a diagram shows what came before an edit.
            self._restart(self._edits[start])
        unseen = self.goal - start - (DIAGRAM_ROWS if background.rows else 0)
        world.advance(max(unseen, 0), progress=check)
        while world.generation < self.goal:
            earlier = background.rows[-DIAGRAM_ROWS:]
            self._step()
            if background.rows:  # An edit may have made it more than a line.
                background.rows = (*earlier, middle_row_of(world))
            # After a jump the rows have a gap, so the whole diagram must be filled before it shows.
            if unseen < 0 and (self.is_cancelled or world.generation % _ROWS_PER_CHECK == 0):
                check(world.generation)

    def _take_one_by_one(self, recent: Recent) -> None:
        world, past = self._background.world, recent.past
        while world.generation < self.goal:
            if self.is_cancelled:
                raise _Pause
            # Passing on the very world that was shown lets its ages be used again.
            is_shown = world.generation == self._shown.generation
            past = followed_by(past, self._shown.world if is_shown else copy(world))
            self._step()
        self._past = past

    def _step(self) -> None:
        if (edit := self._edits.get(self._background.world.advance().generation)) is not None:
            self._restart(edit)

    def _view(self) -> WorldView:
        background, stepped = self._background, self._clock()
        view = view_of(copy(background.world), background.rows, past=self._past)
        view.raster(self._viewport.area, self._viewport.zoom)
        background.view_seconds = self._clock() - stepped
        if self.goal != self._shown.generation:
            self.notice = background.watcher.observe(view)
        background.seconds_until_keyframe -= stepped - self.began
        # A keyframe has no rows, so it could not be used to draw a diagram again.
        if background.seconds_until_keyframe < 0 and not view.rows:
            began, self.keyframe = self._clock(), view.pattern
            background.seconds_until_keyframe = max(
                _KEYFRAME_SECONDS, _WORK_PER_KEYFRAME * (self._clock() - began)
            )
        return view
