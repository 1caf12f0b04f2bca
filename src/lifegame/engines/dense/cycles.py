"""Finding the period of a finite board while it is stepped, so that whole periods can be skipped.

This is Brent's method, with pauses. A generation is kept as a *landmark*, and each generation of a
*watch* after it is compared with it, cell for cell. The first that is equal gives the least period.
Each watch is three times as long as the last, so one of them soon starts in the cycle and outlasts
a period. Comparing slows the stepping a little, so between watches there are pauses, which are
longer where it costs more.
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from lifegame.compiler.plan import plan_for
from lifegame.dynamics import Dynamics
from lifegame.engines.dense.comparison import Comparison

Step = Callable[[NDArray[Any], int, int, Comparison | None], tuple[NDArray[Any], int]]
"""`step(cells, generation, limit, comparison)` gives later cells, and how much later they are."""

_GROWTH = 3
# The pause for each generation of a watch. One board is told from its landmark by a few cells, but
# several take more, which counts most beside the few gates of a rule on a line.
_PAUSE_FOR_ONE, _PAUSE_FOR_SEVERAL, _PAUSE_FOR_LINES = 2, 8, 16
# Work is counted in cells stepped under Life, of which a core does about 50 in a nanosecond.
_GENERATION_WORK = 2048  # What a generation costs, however small the board is.
_CALL_WORK = 1 << 26  # The pause that pays for setting up a comparison, with `_CALL_GENERATIONS`.
_CALL_GENERATIONS = 16
_MAX_PAUSE = 100  # A short call is slow anyway, so this pause for each generation pays for it.
_CALLS_BEFORE_FIRST_WATCH = 6


class CycleFinder:
    """Steps one board, or several together, and notes each one's period when it repeats.

    The cells that it is given must follow from the last that it gave back, or be the same again.
    """

    def __init__(self, dynamics: Dynamics, boards: int = 1) -> None:
        assert dynamics.board.area
        assert dynamics.is_deterministic
        self.periods = (0,) * boards
        """Each board's least period, or 0 until that is known. Then it is in its cycle."""
        self._schedule_period = dynamics.schedule.period
        self._call_pause = _call_pause(dynamics, boards)
        self._pause_rate = _pause_rate(dynamics, boards)
        self._pause = generations_before_first_watch(dynamics, boards)
        """The generations until the next watch may begin. Each one that is watched adds to it."""
        self._watch = 2 * self._pause // (1 + self._pause_rate)
        self._landmark: tuple[NDArray[Any], int] | None = None

    @property
    def needs_landmark(self) -> bool:
        """Whether the next step would keep the cells that it starts from."""
        return self._pause <= 0 and not self._landmark and not all(self.periods)

    def postpone(self) -> None:
        """Pause in place of the next watch."""
        self._pause = self._watch

    def advance(
        self, step: Step, cells: NDArray[Any], generation: int, limit: int
    ) -> tuple[NDArray[Any], int]:
        """The cells after up to `limit` generations, and how many. It calls `step` once."""
        if self.needs_landmark:
            self._landmark = cells, generation
        if not self._landmark:
            cells, done = step(cells, generation, limit, None)
            self._pause -= done
            return cells, done
        landmark, start = self._landmark
        wanted = [board for board, period in enumerate(self.periods) if not period]
        comparison, watched = Comparison(landmark, wanted), generation - start
        cells, done = step(cells, generation, min(limit, self._watch - watched), comparison)
        found = comparison.first_matches(self._schedule_period, watched)
        periods = tuple(
            watched + found[board] if board in found else period
            for board, period in enumerate(self.periods)
        )
        self._pause += self._pause_rate * done + min(self._call_pause, _MAX_PAUSE * done)
        if all(periods) or watched + done == self._watch:
            self._landmark = None
            self._watch *= _GROWTH
        self.periods = periods
        return cells, done


def generations_before_first_watch(dynamics: Dynamics, boards: int) -> int:
    """A job that is no longer than this is too short for a search to pay."""
    return _CALLS_BEFORE_FIRST_WATCH * _call_pause(dynamics, boards)


def _pause_rate(dynamics: Dynamics, boards: int) -> int:
    for_several = _PAUSE_FOR_LINES if dynamics.lattice.is_line else _PAUSE_FOR_SEVERAL
    smallness = _GENERATION_WORK / _generation_work(dynamics, boards)  # From 0 to 1.
    return round((_PAUSE_FOR_ONE if boards == 1 else for_several) * (1 + smallness))


def _call_pause(dynamics: Dynamics, boards: int) -> int:
    return _CALL_GENERATIONS + int(_CALL_WORK / _generation_work(dynamics, boards))


def _generation_work(dynamics: Dynamics, boards: int) -> float:
    cells = boards * dynamics.board.width * dynamics.board.height
    return cells * plan_for(dynamics).effort + _GENERATION_WORK
