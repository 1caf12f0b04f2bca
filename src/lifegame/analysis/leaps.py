"""Finding a very long period: HashLife leaps ahead, and the cells are compared with the first ones.

The generations that it lands on are those of the form m x 2^k with m below `_MANTISSA_LIMIT`.
HashLife reaches them cheaply, and large engineered patterns are often built to have such a period.

A pattern comes back only at multiples of its period, and every divisor of such a number has the
same form. So the first return that is found is the least period.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property

from lifegame.analysis.repeats import Reference, Repeat
from lifegame.engines.hashlife.profile import HashLifeProfile
from lifegame.errors import TooLargeError
from lifegame.util.clock import work_time
from lifegame.worlds.world import World, engine_of

_MANTISSA_LIMIT = 32
_LONGEST_PERIOD = 1 << 40
_POPULATION_FACTOR = 4
"""A pattern that has grown or shrunk by this factor is unlikely to come back."""
_HEAD_START_SECONDS, _COMPILE_SECONDS = 0.5, 2
"""The time that leaps must be offered before they begin: if HashLife is compiled, and if not."""


class LeapSearch:
    """A search for the return of `start`, which takes turns with the one that steps."""

    def __init__(self, start: World) -> None:
        self._start, self._spent = start, 0.0
        self.world: World | None = None
        """The copy that leaps, once it has begun."""
        self._goal = 0
        """The generation that it is heading for, counted from the start."""
        self._is_over = bool(HashLifeProfile.why_unsuitable(start.dynamics))

    def go_on(
        self, seconds: float, stepped: int, population: int, check: Callable[[], None]
    ) -> Repeat | None:
        """Leap until the search has had nearly `seconds` in all. Return the repeat if it finds one.

        `start` is known not to return in the first `stepped` generations, after which it has this
        population.
        """
        if self._is_over or seconds < self._spent + _HEAD_START_SECONDS:
            return None
        if not self._is_plausible(population):
            self._is_over = True
        while not self._is_over and seconds > self._spent + self._wait:
            check()
            began = work_time()
            try:
                if repeat := self._work_on_leap(stepped):
                    return repeat
            except TooLargeError:
                self._is_over = True
            self._spent += work_time() - began
        return None

    def _work_on_leap(self, stepped: int) -> Repeat | None:
        """Go towards the next landing for a fraction of a second, and compare the cells there."""
        start = self._start
        if not self.world:
            self.world = copy(start)
            self.world.engine = "hashlife"
            self.world.advance()  # On a line, only the world knows how to take the first step.
        elapsed = self.world.generation - start.generation
        if self._goal <= max(elapsed, stepped):
            self._goal = landing_after(max(elapsed, stepped))
        engine_of(self.world).advance(self._goal - elapsed)
        if self.world.generation < start.generation + self._goal:
            return None
        population = self.world.population
        self._is_over = self._goal >= _LONGEST_PERIOD or not self._is_plausible(population)
        return self._first.repeated_by(self.world, population)

    def _is_plausible(self, population: int) -> bool:
        least, most = sorted([population, self._first.population])
        return most < _POPULATION_FACTOR * least

    @cached_property
    def _first(self) -> Reference:
        return Reference(self._start, self._start.population)

    @cached_property
    def _wait(self) -> float:
        driver = HashLifeProfile.driver()
        assert driver
        return _HEAD_START_SECONDS if driver.is_loaded or driver.is_cached() else _COMPILE_SECONDS


def landing_after(elapsed: int) -> int:
    """The next number of the form m x 2^k, with m below `_MANTISSA_LIMIT`."""
    stride = 1 << (elapsed // _MANTISSA_LIMIT).bit_length()
    return elapsed - elapsed % stride + stride
