"""The speeds that a world can run at."""

from math import log
from typing import NamedTuple

from lifegame.util.integers import short

_FRAME = 1 / 60
_LONGEST_JUMP = 1 << 256


class Speed(NamedTuple):
    """A run advances `step` generations in each interval. An exponential one doubles its step."""

    interval: float
    """The seconds from one step to the next."""
    step: int = 1
    is_exponential: bool = False

    @property
    def label(self) -> str:
        """Such as "15 gen/s"."""
        if self.is_exponential:
            return "exponential"
        rate = self.step / self.interval
        return f"{short(round(rate)) if rate >= 10 else f'{rate:.2g}'} gen/s"

    @property
    def notch(self) -> int:
        """Its position on the speed slider: the index of the nearest of `SPEEDS`."""
        if self in SPEEDS:
            return SPEEDS.index(self)
        distances = [abs(log(each.step / each.interval * self.interval)) for each in SPEEDS[:-1]]
        return distances.index(min(distances))

    def step_after(self, last_step: int) -> int:
        """The generations in the next step, given those in the one before."""
        return min(max(2 * last_step, 1), _LONGEST_JUMP) if self.is_exponential else self.step


SPEEDS = (
    *(Speed(1 / rate) for rate in (1, 2, 4, 8, 15, 30, 60)),
    *(Speed(_FRAME, 1 << power) for power in (1, 2, 3, 4, 6, 8, 10, 14, 20)),
    Speed(1 / 12, is_exponential=True),
)
USUAL_SPEED = SPEEDS[4]
