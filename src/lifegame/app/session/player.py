"""Player: moves the screen through time, by running or by going to a chosen generation."""

from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.jobs import Job
from lifegame.app.session.notices import Notices
from lifegame.app.session.pace import Pace
from lifegame.app.session.speeds import Speed
from lifegame.app.session.stepper import Stepper
from lifegame.app.session.timeline import Timeline
from lifegame.app.session.undo import History
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import WorldView
from lifegame.errors import LifeError
from lifegame.util.integers import readable

_NEAR = 64
_NOTICED_SECONDS = 0.4


class Player:
    """Decides which generation to show next. `stepper` computes it, and `pace` times it."""

    def __init__(
        self,
        current: CurrentWorld,
        history: History,
        notices: Notices,
        stepper: Stepper,
        pace: Pace,
    ) -> None:
        self._current, self._history, self._notices = current, history, notices
        self.stepper, self.pace = stepper, pace
        self.is_running = self.is_backwards = False
        self.is_editing = False
        """No generation passes during a stroke, so that what is drawn comes alive all at once."""
        self.target: int | None = None
        """The generation that the user has asked to go to."""
        self._target_set_at = 0.0
        self._failed_view: WorldView | None = None
        self._next: WorldView | None = None
        """A frame that is ready, and waits until it is due."""

    @property
    def is_busy(self) -> bool:
        """Whether it is running or on its way to a target."""
        return self.is_running or self.target is not None

    @property
    def is_over(self) -> bool:
        """Whether the world has died, and no later edit on the timeline brings it back."""
        current = self._current
        return self._notices.has_died and not current.timeline.edits_after(current.view.generation)

    @property
    def slow_target(self) -> int | None:
        """The target, once the way there has taken long enough to be noticed."""
        is_slow = self.pace.clock() - self._target_set_at > _NOTICED_SECONDS
        return self.target if is_slow else None

    def run(self, backwards: bool = False) -> None:
        """Start running from the generation on the screen.

        Running backwards undoes the rule's steps, and not the edits, so past an edit it finds a
        new past.
        """
        if backwards and (reason := self._current.view.world.dynamics.why_irreversible):
            raise LifeError(reason)
        if backwards != self.is_backwards:
            self.stop()
        if not self.is_running:
            self._history.remember()
            self.is_running, self.is_backwards = True, backwards
            self.pace.start(-1 if backwards else 1)

    def stop(self) -> None:
        """Stay at the generation on the screen, and discard what was computed ahead of it."""
        self.is_running, self.is_backwards, self.target = False, False, None
        self._discard_next()

    def set_speed(self, speed: Speed) -> None:
        """Change the speed of running. It does not affect going to a target."""
        self.pace.set_speed(speed)
        if self.target is None:
            self._discard_next()

    def step(self, generations: int) -> None:
        """Go forwards or backwards. Quick presses all count, but a long jump is given up."""
        goal, current = self.heading_for(_NEAR) + generations, self._current
        self.go_to(goal if current.is_reversible else max(goal, current.timeline.first))

    def heading_for(self, reach: int) -> int:
        """The target if it is within so many generations, or else the generation on the screen."""
        now, target = self._current.view.generation, self.target
        return target if target is not None and abs(target - now) <= reach else now

    def go_to(self, generation: int, is_replay: bool = False) -> None:
        """Stop running, and make this generation the target.

        The timeline's later edits apply again on the way. Replays in a row are one undo step.
        """
        now, first = self._current.view.generation, self._current.timeline.first
        if generation < first and not self._current.is_reversible:
            raise LifeError(f"the earliest generation here is {readable(first)}")
        self.stop()
        if generation != now:
            self._history.remember("replay" if is_replay else None)
            self.target, self._target_set_at = generation, self.pace.clock()

    def jump(self, view: WorldView, timeline: Timeline, is_from_history: bool = False) -> None:
        """Show a view that stepping did not produce. A run goes on from there."""
        self._discard_next()
        self._current.timeline = timeline
        self._show(view, is_from_history)
        if self.is_backwards and not self._current.is_reversible:
            self.stop()

    def seconds_to_wait(self) -> float | None:
        """The time until `tick` has a frame to show. None means until a command or a job ends."""
        return self.pace.seconds_until_due() if self._next and not self.is_editing else None

    def tick(self) -> None:
        """Show the waiting frame, if it is due. A run stops when it is over."""
        if self._next and not self.is_editing and not self.pace.seconds_until_due():
            view, self._next = self._next, None
            self.pace.count_frame(view.generation)
            self._current.keep_drawing()
            self._show(view)
            if self.is_over:
                self.stop()

    def next_job(self, viewport: Viewport, needs_past: bool) -> Job | None:
        """The job that computes the next frame, if one is needed now.

        With `needs_past`, each frame comes with the generations before it. If the one on the screen
        lacks them, it is computed again.
        """
        view = self._current.view
        if self.stepper.job or self._next or self.is_editing:
            return None
        if self.target is not None:
            goal = self.target
        elif self.is_running:
            goal, edit = self.pace.goal_after(view.generation), self._current.last_edit
            if max(goal, self._current.timeline.first) < edit.generation:
                self._current.timeline = self._current.timeline.with_first(edit)
        elif needs_past and view.past is None and view is not self._failed_view:
            goal = view.generation
        else:
            return None
        return self.stepper.start_job(goal, viewport, needs_past)

    def finish(self, job: Job) -> None:
        """Take the result of a job that has run. If the job failed, stop and raise its error."""
        try:
            view = self.stepper.finish(job)
        except LifeError:
            self.stop()
            self._failed_view = self._current.view
            raise
        if view is None:
            return
        now = self._current.view.generation
        if view.generation < now <= job.goal:
            return  # It began from an earlier keyframe, and the next job goes on from here.
        if job.goal == now:  # It was only for the ages.
            self._current.add_past(view.past)
        elif self.target is None:
            self._next = view
        else:
            self._current.keep_drawing()
            self._show(view)

    def _show(self, view: WorldView, is_from_history: bool = False) -> None:
        if view.generation == self.target:
            self.target = None
        self._current.show(view, is_from_history)

    def _discard_next(self) -> None:
        self.stepper.cancel()
        self.pace.forget_step()
        self._next = None
