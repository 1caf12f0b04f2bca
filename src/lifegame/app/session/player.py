"""Player: which generation shows, how it gets to the next, and the way back."""

from collections.abc import Callable
from copy import copy

from lifegame.app.session.jobs import Clock, Job, Scout
from lifegame.app.session.lookout import Remark
from lifegame.app.session.moment import Moment
from lifegame.app.session.speeds import USUAL_SPEED, Speed
from lifegame.app.session.timeline import Timeline
from lifegame.app.session.undo import History, State
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.work import Work
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.util.integers import readable
from lifegame.worlds.world import World


class Player:
    """What shows is `moment`, and every command starts from that, however far a job has come."""

    def __init__(self, world: World, clock: Clock, on_show: Callable[[], None]) -> None:
        self._clock, self._on_show = clock, on_show
        self.moment = Moment(copy(world))
        self.timeline, self.history = Timeline.of(self.moment.pattern), History()
        self.speed, self.is_running = USUAL_SPEED, False
        self.work_to_keep: list[Work] = []
        """Each drawing that has been run, and each world replaced, until autosave takes it."""
        self._is_from_history = False
        self._remark: tuple[Pattern, Remark] | None = None
        self.is_held = False
        """Time stands still under a pen, so that what is drawn comes alive all at once."""
        self.target: int | None = None
        """The generation that the user has asked to go to."""
        self.job: Job | None = None
        self._scout = Scout()
        self._course: Pattern | None = None
        """The edit that the scout's cells descend from."""
        self._next: Moment | None = None
        self._step, self._step_end, self._due = 0, 0, 0.0

    @property
    def is_busy(self) -> bool:
        return self.is_running or self.target is not None

    @property
    def course(self) -> Pattern:
        """The edit, or the start, that what shows descends from."""
        return self.timeline.edit_for(self.moment.generation)

    @property
    def remark(self) -> Remark | None:
        course, remark = self._remark or (None, None)
        holds = remark and course is self.course and remark.generation <= self.moment.generation
        return remark if holds else None

    def remark_on(self, course: Pattern, remark: Remark) -> None:
        """Two remarks on one course are both true, and the earlier covers more."""
        if self._remark and self._remark[0] is course:
            old = self._remark[1]
            since = min(old.generation, remark.generation)
            remark = Remark(since, remark.text or old.text, remark.ash or old.ash)
        self._remark = course, remark

    def run(self) -> None:
        if not self.is_running:
            self._remember()
            self.timeline = self.timeline.left_at(self.moment.generation)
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
        now = self.moment.generation if self.target is None else self.target
        self.go_to(max(now + generations, self.timeline.first))

    def go_to(self, generation: int, is_replay: bool = False) -> None:
        """A replay follows the timeline through its edits, and many in a row are undone as one."""
        if generation < self.timeline.first:
            raise LifeError(f"the earliest generation here is {readable(self.timeline.first)}")
        self.stop()
        if generation != self.moment.generation:
            self._remember("replay" if is_replay else None)
            if generation > self.moment.generation and not is_replay:
                self.timeline = self.timeline.left_at(self.moment.generation)
            self.target = generation

    def reset(self) -> None:
        self.stop()
        timeline = self.timeline
        if self.moment.generation != timeline.start.generation:
            world = self.world_of(timeline.start)
            self._remember()
            self.keep_drawing()
            is_whole = timeline.first == timeline.start.generation
            self._jump(Moment(world), timeline if is_whole else Timeline.of(timeline.start))

    def edit(self, world: World, group: object = None, is_drawn: bool = True) -> None:
        """Take these cells in place of those that show. If drawn, they go on with the drawing."""
        moment = Moment(world, self.moment.rows, is_drawn)
        timeline = self.timeline.edited(moment.pattern)
        self._remember(group)
        if not is_drawn:
            self.keep_drawing()
        if self.target is not None and self.target <= moment.generation:
            self.target = None
        self._jump(moment, timeline)

    @property
    def work(self) -> Work:
        return Work(self.moment.pattern, self.timeline.start, self.moment.is_drawn)

    def keep_drawing(self) -> None:
        """Hand what shows to autosave, if it is a drawing. It is about to be gone."""
        if self.moment.is_drawn:
            self.work_to_keep.append(self.work)

    def begin(self, world: World, start: Pattern | None = None, is_drawn: bool = False) -> None:
        """Put another world in place of this one. Reset leads to `start`, or back to it."""
        moment = Moment(world, is_drawn=is_drawn)
        timeline = Timeline.of(moment.pattern)
        if start is not None and start.generation < moment.generation:
            timeline = Timeline(start, timeline.keys, timeline.last, timeline.samples)
        self._remember()
        self.target = None
        self.keep_drawing()
        self._jump(moment, timeline)

    def undo(self) -> None:
        if self.history.past:
            self.history.undo(self._exchange(self.history.past[-1]))

    def redo(self) -> None:
        if self.history.future:
            self.history.redo(self._exchange(self.history.future[-1]))

    def world_of(self, pattern: Pattern) -> World:
        """A world of the pattern, with this one's engine settings."""
        return World(pattern, **self.moment.world.settings)

    def seconds_until_due(self) -> float:
        return max(self._due - self._clock(), 0) if self.is_running else 0

    def seconds_to_wait(self) -> float | None:
        """Until `tick` has something to do. None is until the next command or job's end."""
        return self.seconds_until_due() if self._next and not self.is_held else None

    def tick(self) -> None:
        if self._next and self._clock() >= self._due and not self.is_held:
            moment, self._next = self._next, None
            # After a delay it takes up the tempo from now, rather than rushing to catch up.
            self._due = max(self._due, self._clock() - self.speed.interval / 2)
            self._due += self.speed.interval * (moment.generation == self._step_end)
            self._step_to(moment)

    def next_job(self, viewport: Viewport) -> Job | None:
        if self.job or self._next or self.is_held or not self.is_busy:
            return None
        if self.target is None and self._step_end <= self.moment.generation:
            self._step = self.speed.step_after(self._step)
            self._step_end = self.moment.generation + self._step
        goal, shown = self._step_end if self.target is None else self.target, self.moment
        source, settings = self._source_for(goal), shown.world.settings
        self.job = Job(self._scout, source, settings, shown.rows, goal, viewport, self._clock)
        self._course = self.timeline.edit_for(goal)
        return self.job

    def finish(self, job: Job) -> None:
        """Take the result of the job, which has run. What went wrong in it is raised."""
        self.job = None
        if job.remark and self._course is not None:
            self.remark_on(self._course, job.remark)
        if isinstance(job.result, LifeError):
            self._course = None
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

    def _source_for(self, goal: int) -> Moment | Pattern | None:
        """Where the scout should start from, unless it is best placed where it is."""
        key, shown, ahead = self.timeline.key_for(goal), self.moment, self._scout.world.generation
        is_shown_usable = key.generation <= shown.generation <= goal
        earliest = shown.generation if is_shown_usable else key.generation
        if self._course is self.timeline.edit_for(goal) and earliest <= ahead <= goal:
            return None
        return shown if is_shown_usable else key

    def _step_to(self, moment: Moment) -> None:
        self.keep_drawing()
        self._show(moment)

    def _show(self, moment: Moment) -> None:
        self.moment, self._is_from_history = moment, False
        self.timeline = self.timeline.reached(moment.generation, moment.population)
        if moment.generation == self.target:
            self.target = None
        self._on_show()

    def _jump(self, moment: Moment, timeline: Timeline) -> None:
        self._drop_next()
        self.timeline = timeline
        self._show(moment)

    def _drop_next(self) -> None:
        if self.job:
            self.job.is_cancelled = True
        self._next, self._step, self._step_end = None, 0, 0

    def _state(self) -> State:
        moment, timeline = self.moment, self.timeline.without_short_cuts()
        return State(moment.pattern, moment.world.settings, moment.rows, timeline, moment.is_drawn)

    def _remember(self, group: object = None) -> None:
        self.history.remember(self._state, group)

    def _exchange(self, state: State) -> State:
        now, world = self._state(), World(state.pattern, **state.settings)
        self.stop()
        if not self._is_from_history:  # The stages that Undo passes through were not finished work.
            self.keep_drawing()
        self._jump(Moment(world, state.rows, state.is_drawn), state.timeline)
        self._is_from_history = True
        return now
