"""Stepper: makes the jobs that compute generations, and takes in their results."""

from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.jobs import BackgroundWorld, Job, Recent
from lifegame.app.session.notices import Notices
from lifegame.app.session.pace import Clock
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import DIAGRAM_ROWS, WorldView
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.render.colours import AGES


class Stepper:
    """Owns the background world, and has one job at a time on it."""

    def __init__(self, current: CurrentWorld, notices: Notices, clock: Clock) -> None:
        self._current, self._notices, self._clock = current, notices, clock
        self.job: Job | None = None
        """The job that is under way."""
        self._background = BackgroundWorld()
        self._last_edit: Pattern | None = None
        """The edit from which the background world's cells evolved."""
        self._timeline = current.timeline
        """As it was when the last job began."""

    def start_job(self, goal: int, viewport: Viewport, needs_past: bool) -> Job:
        """Make the job that goes towards the generation `goal`. The caller runs it."""
        shown, timeline = self._current.view, self._current.timeline
        recent = self._recent_for(goal) if needs_past and goal >= timeline.first else None
        first = recent.first if recent else self._first_new_row(goal) if shown.rows else goal
        source, edits = self._source_for(first), timeline.edits_after(first)
        self.job = Job(self._background, source, shown, goal, recent, edits, viewport, self._clock)
        self._timeline = timeline
        return self.job

    def cancel(self) -> None:
        """Tell the job, if there is one, that its result is not wanted."""
        if self.job:
            self.job.is_cancelled = True

    def finish(self, job: Job) -> WorldView | None:
        """The view that a job has made, or None if it was cancelled. Its error is raised."""
        self.job = None
        reached = max(self._background.world.generation, self._timeline.first)
        self._last_edit = self._timeline.edit_for(reached)
        if job.notice:
            self._notices.add(self._last_edit, job.notice)
        if isinstance(job.result, LifeError):
            self._last_edit = None  # The next job must load the background world afresh.
            if job.is_cancelled:
                return None
            raise job.result
        if job.result is None or job.is_cancelled:
            return None
        if job.keyframe is not None and job.keyframe.generation > self._current.timeline.first:
            self._current.timeline = self._current.timeline.keeping(job.keyframe)
        return job.result

    def _recent_for(self, goal: int) -> Recent:
        """The generations before the goal that must be taken one by one, to be its past."""
        shown, timeline = self._current.view, self._current.timeline
        first = max(goal - AGES, timeline.first)
        if shown.past is not None and first <= shown.generation <= goal:
            return Recent(shown.generation, shown.past)
        return Recent(first, ())

    def _first_new_row(self, goal: int) -> int:
        """The generation from which a diagram that ends at the goal must be computed."""
        now, first = self._current.view.generation, self._current.timeline.first
        return max(goal - DIAGRAM_ROWS, now if now <= goal else first)

    def _source_for(self, goal: int) -> WorldView | Pattern | None:
        """What to load into the background world, or None if it is nearest to the goal already."""
        timeline, shown = self._current.timeline, self._current.view
        if goal < timeline.first:
            return shown if shown.generation == timeline.first else timeline.keyframes[0].pattern
        keyframe, ahead = timeline.keyframe_for(goal), self._background.world.generation
        is_nearer = 0 < shown.generation - goal < goal - keyframe.generation
        is_same_run = timeline.edit_for(goal) is self._current.last_edit
        if is_nearer and is_same_run and self._current.is_reversible:
            return shown
        source = shown if keyframe.generation <= shown.generation <= goal else keyframe
        if self._last_edit is timeline.edit_for(goal) and source.generation <= ahead <= goal:
            return None
        return source
