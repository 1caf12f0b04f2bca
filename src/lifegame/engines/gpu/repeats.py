"""Noticing that a finite board has come round, so that a very long job can skip whole periods.

A board on the GPU is looked at only between runs of many generations. So what is found is some
multiple of the period, and the runs are given lengths that have many factors.
"""

from lifegame.dynamics import Dynamics
from lifegame.engines.gpu.fields import Field

_STRIDES = 960, 240, 48
_LONG_JOB_RUNS = 20


class PeriodFinder:
    """Compares fields with a landmark, which is renewed each time that twice as many have been."""

    def __init__(self, dynamics: Dynamics) -> None:
        self._is_finite, self._phases = bool(dynamics.board.area), dynamics.schedule.period
        self.period = 0
        """A number of generations after which the board is as it was, or 0 until one is known."""
        self._landmark: tuple[Field, int] | None = None
        self._looks = 0

    def stride(self, affordable: int) -> int:
        """The best length for a run of at most so many generations."""
        unit = next((each for each in _STRIDES if each <= affordable), 1)
        return affordable - affordable % unit

    def look_at(self, field: Field, generation: int, runs_left: int) -> None:
        """A landmark takes memory, so none is kept unless the job is long."""
        if self.period or not self._is_finite or runs_left < _LONG_JOB_RUNS:
            self._landmark = None
            return
        if self._landmark:
            landmark, elapsed = self._landmark[0], generation - self._landmark[1]
            if elapsed % self._phases == 0 and field.equals(landmark):
                self.period = elapsed
        self._looks += 1
        if not self._landmark or self._looks.bit_count() == 1:
            self._landmark = field, generation
