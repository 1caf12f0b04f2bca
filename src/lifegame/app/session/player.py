"""Player: which generation shows, how it gets to the next, and the way back."""

from collections.abc import Callable
from copy import copy

from lifegame.app.session.document import Document
from lifegame.app.session.jobs import BackgroundWorld, Clock, Job
from lifegame.app.session.repeat_watcher import Notice
from lifegame.app.session.speeds import USUAL_SPEED, Speed
from lifegame.app.session.timeline import Timeline
from lifegame.app.session.undo import History, UndoState
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import WorldView
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.util.integers import readable
from lifegame.worlds.world import World


class Player:
    """What shows is `moment`, and every command starts from that, however far a job has come."""

    def __init__(self, world: World, clock: Clock, on_show: Callable[[], None]) -> None:
        self._clock, self._on_show = clock, on_show
        self.view = WorldView(copy(world))
        self.timeline, self.history = Timeline.of(self.view.pattern), History()
        self.speed, self.is_running = USUAL_SPEED, False
        self.documents_to_keep: list[Document] = []
        """Each drawing that has been run, and each world replaced, until autosave takes it."""
        self._is_from_history = False
        self._notice: tuple[Pattern, Notice] | None = None
        self.is_editing = False
        """Time stands still under a pen, so that what is drawn comes alive all at once."""
        self.target: int | None = None
        """The generation that the user has asked to go to."""
        self.job: Job | None = None
        self._background = BackgroundWorld()
        self._last_edit: Pattern | None = None
        """The edit that the scout's cells descend from."""
        self._next: WorldView | None = None
        self._step, self._step_end, self._due = 0, 0, 0.0

    @property
    def is_busy(self) -> bool:
        return self.is_running or self.target is not None

    @property
    def last_edit(self) -> Pattern:
        """The edit, or the start, that what shows descends from."""
        return self.timeline.edit_for(self.view.generation)

    @property
    def notice(self) -> Notice | None:
        last_edit, notice = self._notice or (None, None)
        holds = notice and last_edit is self.last_edit and notice.generation <= self.view.generation
        return notice if holds else None

    def add_notice(self, last_edit: Pattern, notice: Notice) -> None:
        """Two remarks on one course are both true, and the earlier covers more."""
        if self._notice and self._notice[0] is last_edit:
            old = self._notice[1]
            since = min(old.generation, notice.generation)
            notice = Notice(since, notice.text or old.text, notice.ash or old.ash)
        self._notice = last_edit, notice

    def run(self) -> None:
        if not self.is_running:
            self._remember()
            self.timeline = self.timeline.branched_at(self.view.generation)
            self.is_running, self._due = True, self._clock()

    def stop(self) -> None:
        self.is_running, self.target = False, None
        self._drop_next()

    def set_speed(self, speed: Speed) -> None:
        self._due = min(self._due, self._clock() + speed.interval)
        self.speed = speed
        if self.target is None:
            self._drop_next()

    def step(self, generations: int) -> None:
        """Presses that come faster than the steps still all count."""
        now = self.view.generation if self.target is None else self.target
        self.go_to(max(now + generations, self.timeline.first))

    def go_to(self, generation: int, is_replay: bool = False) -> None:
        """A replay follows the timeline through its edits, and many in a row are undone as one."""
        if generation < self.timeline.first:
            raise LifeError(f"the earliest generation here is {readable(self.timeline.first)}")
        self.stop()
        if generation != self.view.generation:
            self._remember("replay" if is_replay else None)
            if generation > self.view.generation and not is_replay:
                self.timeline = self.timeline.branched_at(self.view.generation)
            self.target = generation

    def reset(self) -> None:
        self.stop()
        timeline = self.timeline
        if self.view.generation != timeline.start.generation:
            world = self.world_of(timeline.start)
            self._remember()
            self.keep_drawing()
            is_whole = timeline.first == timeline.start.generation
            self._jump(WorldView(world), timeline if is_whole else Timeline.of(timeline.start))

    def edit(self, world: World, group: object = None, is_drawn: bool = True) -> None:
        """Take these cells in place of those that show. If drawn, they go on with the drawing."""
        view = WorldView(world, self.view.rows, is_drawn)
        timeline = self.timeline.edited(view.pattern)
        self._remember(group)
        if not is_drawn:
            self.keep_drawing()
        if self.target is not None and self.target <= view.generation:
            self.target = None
        self._jump(view, timeline)

    @property
    def document(self) -> Document:
        return Document(self.view.pattern, self.timeline.start, self.view.is_drawn)

    def keep_drawing(self) -> None:
        """Hand what shows to autosave, if it is a drawing. It is about to be gone."""
        if self.view.is_drawn:
            self.documents_to_keep.append(self.document)

    def begin(self, world: World, start: Pattern | None = None, is_drawn: bool = False) -> None:
        """Put another world in place of this one. Reset leads to `start`, or back to it."""
        view = WorldView(world, is_drawn=is_drawn)
        timeline = Timeline.of(view.pattern)
        if start is not None and start.generation < view.generation:
            timeline = Timeline(start, timeline.keyframes, timeline.last, timeline.samples)
        self._remember()
        self.target = None
        self.keep_drawing()
        self._jump(view, timeline)

    def undo(self) -> None:
        if self.history.past:
            self.history.undo(self._exchange(self.history.past[-1]))

    def redo(self) -> None:
        if self.history.future:
            self.history.redo(self._exchange(self.history.future[-1]))

    def world_of(self, pattern: Pattern) -> World:
        """A world of the pattern, with this one's engine settings."""
        return World(pattern, **self.view.world.settings)

    def seconds_until_due(self) -> float:
        return max(self._due - self._clock(), 0) if self.is_running else 0

    def seconds_to_wait(self) -> float | None:
        """Until `tick` has something to do. None is until the next command or job's end."""
        return self.seconds_until_due() if self._next and not self.is_editing else None

    def tick(self) -> None:
        if self._next and self._clock() >= self._due and not self.is_editing:
            view, self._next = self._next, None
            # After a delay it takes up the tempo from now, rather than rushing to catch up.
            self._due = max(self._due, self._clock() - self.speed.interval / 2)
            self._due += self.speed.interval * (view.generation == self._step_end)
            self._step_to(view)

    def next_job(self, viewport: Viewport) -> Job | None:
        if self.job or self._next or self.is_editing or not self.is_busy:
            return None
        if self.target is None and self._step_end <= self.view.generation:
            self._step = self.speed.step_after(self._step)
            self._step_end = self.view.generation + self._step
        goal, shown = self._step_end if self.target is None else self.target, self.view
        source, settings = self._source_for(goal), shown.world.settings
        self.job = Job(self._background, source, settings, shown.rows, goal, viewport, self._clock)
        self._last_edit = self.timeline.edit_for(goal)
        return self.job

    def finish(self, job: Job) -> None:
        """Take the result of the job, which has run. What went wrong in it is raised."""
        self.job = None
        if job.notice and self._last_edit is not None:
            self.add_notice(self._last_edit, job.notice)
        if isinstance(job.result, LifeError):
            self._last_edit = None
            if not job.is_cancelled:
                self.stop()
                raise job.result
        elif job.result and not job.is_cancelled:
            if job.key is not None:
                self.timeline = self.timeline.keeping(job.key)
            if self.target is None:
                self._next = job.result
            else:
                self._step_to(job.result)

    def _source_for(self, goal: int) -> WorldView | Pattern | None:
        """Where the scout should start from, unless it is best placed where it is."""
        key, shown, ahead = (
            self.timeline.keyframe_for(goal),
            self.view,
            self._background.world.generation,
        )
        is_shown_usable = key.generation <= shown.generation <= goal
        earliest = shown.generation if is_shown_usable else key.generation
        if self._last_edit is self.timeline.edit_for(goal) and earliest <= ahead <= goal:
            return None
        return shown if is_shown_usable else key

    def _step_to(self, view: WorldView) -> None:
        self.keep_drawing()
        self._show(view)

    def _show(self, view: WorldView) -> None:
        self.view, self._is_from_history = view, False
        self.timeline = self.timeline.reached(view.generation, view.population)
        if view.generation == self.target:
            self.target = None
        self._on_show()

    def _jump(self, view: WorldView, timeline: Timeline) -> None:
        self._drop_next()
        self.timeline = timeline
        self._show(view)

    def _drop_next(self) -> None:
        if self.job:
            self.job.is_cancelled = True
        self._next, self._step, self._step_end = None, 0, 0

    def _state(self) -> UndoState:
        view, timeline = self.view, self.timeline.without_cache()
        return UndoState(view.pattern, view.world.settings, view.rows, timeline, view.is_drawn)

    def _remember(self, group: object = None) -> None:
        self.history.remember(self._state, group)

    def _exchange(self, state: UndoState) -> UndoState:
        now, world = self._state(), World(state.pattern, **state.settings)
        self.stop()
        if not self._is_from_history:  # The stages that Undo passes through were not finished work.
            self.keep_drawing()
        self._jump(WorldView(world, state.rows, state.is_drawn), state.timeline)
        self._is_from_history = True
        return now
