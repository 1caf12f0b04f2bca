"""Pace: when a running world's next frame is due, and which generation it should show."""

from collections.abc import Callable

from lifegame.app.session.speeds import USUAL_SPEED, Speed

Clock = Callable[[], float]
"""Gives the time in seconds. Tests supply their own."""


class Pace:
    """Times the steps of a run. A step is the generations that one interval of the speed covers."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.speed = USUAL_SPEED
        self._due = 0.0
        self._step, self._direction = 0, 1
        self._step_end: int | None = None

    def start(self, direction: int) -> None:
        """Make the next frame due at once. The direction is 1, or -1 for backwards."""
        self._due, self._direction = self.clock(), direction

    def set_speed(self, speed: Speed) -> None:
        """Change the speed. The next frame is due within one of the new intervals."""
        self._due = min(self._due, self.clock() + speed.interval)
        self.speed = speed

    def seconds_until_due(self) -> float:
        """The time until the next frame should be shown, or 0 if that time has come."""
        return max(self._due - self.clock(), 0)

    def goal_after(self, generation: int) -> int:
        """The generation at which the current step ends. If it has ended, another begins."""
        if self._step_end is None or (self._step_end - generation) * self._direction <= 0:
            self._step = self.speed.step_after(self._step)
            self._step_end = generation + self._step * self._direction
        return self._step_end

    def count_frame(self, generation: int) -> None:
        """Note that this generation is being shown, and work out when the next frame is due."""
        # After a delay, the run goes on at its usual speed and does not rush to catch up.
        self._due = max(self._due, self.clock() - self.speed.interval / 2)
        if generation == self._step_end:  # A slow step can take several frames.
            self._due += self.speed.interval

    def forget_step(self) -> None:
        """Abandon the current step. The exponential speed starts again from one generation."""
        self._step, self._step_end = 0, None
