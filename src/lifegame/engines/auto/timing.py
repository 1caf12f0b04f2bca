"""Timing: how long a world has been stepped, and when its engine is next due for review."""

from dataclasses import dataclass

_FIRST_REVIEW_SECONDS = 0.0007
_WORK_PER_REVIEW = 20
_SHORTEST_MEASURED_CALL = 16  # Fewer generations measure only the overhead of a call,
_SLOW_CALL = 0.02  # unless they take longer than these seconds.


@dataclass
class Timing:
    """Seconds of work, and generations, since the world was made."""

    spent: float = 0
    stepped: int = 0
    lag: float = 0
    """The seconds that the learning engine has lost, beside the best stepping engine."""
    goal: int = 0
    """The generation that the current job is heading for."""
    likely_future: int = 0
    """The generations of as many more jobs like this one as there have been so far."""
    _jobs: int = 0
    _next_review: float = 0
    _planned_for: int = 0
    _stepped_at_review: int = 0
    _sample: tuple[float, int] = 0, 0

    def head_for(self, goal: int, generations: int) -> None:
        """Begin a job, unless this one is already under way."""
        if goal != self.goal:
            self.goal, self.likely_future = goal, min(self.stepped, generations * self._jobs)
            self._jobs += 1
            self.lag = max(self.lag, 0)

    def add(self, seconds: float, generations: int) -> None:
        self.spent += seconds
        self.stepped += generations
        if generations >= _SHORTEST_MEASURED_CALL or seconds > _SLOW_CALL or not generations:
            self._sample = self._sample[0] + seconds, self._sample[1] + generations

    def add_lag(self, seconds: float) -> None:
        """Time saved counts as credit, up to the time spent: a pattern can still turn chaotic."""
        self.lag = max(self.lag + seconds, -self.spent)

    def generations_since_review(self) -> int:
        return self.stepped - self._stepped_at_review

    def take_sample(self) -> tuple[float, int]:
        """The seconds and the generations since this was last called."""
        sample, self._sample = self._sample, (0, 0)
        return sample

    def is_review_due(self, generations_left: int) -> bool:
        return self.spent >= self._next_review or self.is_job_longer(generations_left)

    def is_job_longer(self, generations_left: int) -> bool:
        """Whether far more is wanted than the last review planned for."""
        return generations_left > 4 * self._planned_for

    def plan_next_review(self, generations_left: int, review_seconds: float) -> None:
        """Reviews get rarer as a job goes on, and never take much of its time."""
        earned = min(_WORK_PER_REVIEW * review_seconds, 2 * self.spent)
        wait = max(_FIRST_REVIEW_SECONDS, self.spent / 4, earned)
        self._next_review, self._stepped_at_review = self.spent + wait, self.stepped
        self._planned_for = max(generations_left, self.stepped)

    def call_for_review(self) -> None:
        self._planned_for = 0
