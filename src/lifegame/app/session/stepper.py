"""Stepper: makes the jobs that compute generations, and takes in their results."""

from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.jobs import BackgroundWorld, Job
from lifegame.app.session.notices import Notices
from lifegame.app.session.pace import Clock
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import WorldView
from lifegame.errors import LifeError
from lifegame.patterns import Pattern


class Stepper:
    """Owns the background world, and has one job at a time on it."""

    def __init__(self, current: CurrentWorld, notices: Notices, clock: Clock) -> None:
        self._current, self._notices, self._clock = current, notices, clock
        self.job: Job | None = None
        """The job that is under way."""
        self._background = BackgroundWorld()
        self._last_edit: Pattern | None = None
        """The edit from which the background world's cells evolved."""

    def start_job(self, goal: int, viewport: Viewport) -> Job:
        """Make the job that goes towards the generation `goal`. The caller runs it."""
        shown, source = self._current.view, self._source_for(goal)
        settings = shown.world.settings
        self.job = Job(self._background, source, settings, shown.rows, goal, viewport, self._clock)
        self._last_edit = self._current.timeline.edit_for(goal)
        return self.job

    def cancel(self) -> None:
        """Tell the job, if there is one, that its result is not wanted."""
        if self.job:
            self.job.is_cancelled = True

    def finish(self, job: Job) -> WorldView | None:
        """The view that a job has made, or None if it was cancelled. Its error is raised."""
        self.job = None
        if job.notice and self._last_edit is not None:
            self._notices.add(self._last_edit, job.notice)
        if isinstance(job.result, LifeError):
            self._last_edit = None  # The next job must load the background world afresh.
            if job.is_cancelled:
                return None
            raise job.result
        if job.result is None or job.is_cancelled:
            return None
        if job.keyframe is not None:
            self._current.timeline = self._current.timeline.keeping(job.keyframe)
        return job.result

    def _source_for(self, goal: int) -> WorldView | Pattern | None:
        """What to load into the background world, or None if it is nearest to the goal already."""
        timeline, shown = self._current.timeline, self._current.view
        keyframe, ahead = timeline.keyframe_for(goal), self._background.world.generation
        source = shown if keyframe.generation <= shown.generation <= goal else keyframe
        if self._last_edit is timeline.edit_for(goal) and source.generation <= ahead <= goal:
            return None
        return source
