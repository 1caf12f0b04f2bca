"""`identify`: running a pattern until its behaviour is proved, or the budget is spent.

The populations only suggest what to test. Every result is confirmed on the cells: a repeat of the
whole pattern, ash whose objects never interact, or growth.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from lifegame.analysis.ash import ash_of
from lifegame.analysis.describing import LEAST_WINDOW, LONGEST_WINDOW, Describer
from lifegame.analysis.graphs import graph_identity
from lifegame.analysis.growth import Growth, growth_of, is_small_enough
from lifegame.analysis.identity import Identity
from lifegame.analysis.large_growth import large_growth_of
from lifegame.analysis.leaps import LeapSearch
from lifegame.analysis.live_cells import live_world
from lifegame.analysis.points import MAX_CELLS, Numbers
from lifegame.analysis.repeats import RepeatFinder, small_orbit
from lifegame.analysis.trends import PopulationLog, polynomial_fit
from lifegame.analysis.watching import HUGE_POPULATION, prefer_tiled, watch
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.rules import RuleLike
from lifegame.space.boards import Board
from lifegame.util.clock import check_seconds, work_time
from lifegame.util.integers import as_integer
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World

USUAL_GENERATIONS, USUAL_SECONDS = 200_000, 30
_FIRST_REVIEW, _REVIEW_GROWTH, _LAST_LOOK_REVIEW_GROWTH = 64, 1.25, 4
_EXPLOSION_FACTOR = 20
"""A pattern is undecided once it has grown by this factor and has too many cells to list."""
_SHORTEST_LAST_LOOK, _LONGEST_LAST_LOOK = 1000, 10_000
_LEAP_SHARE = 2
"""The seconds that leaps get for each second of stepping."""
_LAST_LEAP_SECONDS = 2
"""What the leaps may have after the usual generations, even if stepping those took less."""


class _OutOfTime(Exception):  # noqa: N818
    pass


def identify(
    subject: World | GraphWorld | Pattern | ArrayLike,
    rule: RuleLike | None = None,
    board: Board | str | None = None,
    *,
    generations: int = USUAL_GENERATIONS,
    seconds: float | None = USUAL_SECONDS,
    progress: Callable[[float], None] | None = None,
) -> Identity:
    """Find out what a pattern becomes: whether it dies, repeats, moves, settles or grows.

    Args:
        subject: A World, a GraphWorld, a Pattern or an array. A world does not advance.
        rule: The rule to run it under. By default its own, or else B3/S23.
        board: The board to run it on. By default its own, or else the plane.
        generations: How far to run it. A pattern that settles near this limit can only be
            recognised later, so the search may go on for 1,000 to 10,000 generations more. A long
            search also leaps far past the limit, to look for a period such as 2^21.
        seconds: The time limit, or None for no limit.
        progress: Called often with the share of the budget that is spent, from 0 to 1.

    Returns:
        An Identity. Its `kind` is "undecided" if nothing was proved within the limits, and "random"
        under alpha, noise or a rule with probabilities.

    Under History, Super and the coloured Lifes, it looks only at live cells and walls.

    Ctrl-C raises KeyboardInterrupt with a note that says how far the search had come.

    >>> found = lg.identify(lg.pattern("glider"))
    >>> found.kind, found.period, found.speed
    ('spaceship', 4, 'c/4 diagonal')
    >>> print(lg.identify(lg.parse("OOOO")))
    settles at generation 2 with 6 cells: 1 x beehive
    """
    if isinstance(subject, GraphWorld):
        if board is not None:
            raise LifeError("a graph has no board")
        budget = _checked_budget(generations, seconds)
        return graph_identity(subject.replace(rule=rule), budget, seconds, progress)
    if isinstance(subject, World):
        is_same = rule is None and board is None
        world = copy(subject) if is_same else World(subject.snapshot(), rule, board)
    else:
        world = World(subject, rule, board)
    return Identifier(world, generations, seconds, progress).result(may_pass_budget=True)


def _checked_budget(generations: int, seconds: float | None) -> int:
    check_seconds(seconds)
    return as_integer(generations, "the number of generations", 0)


class Identifier:
    """One run of `identify`, on a copy of `start`, for at most `budget` generations.

    The first `skip` generations are run without being examined. That saves time on a world that is
    known to settle late.
    """

    def __init__(
        self,
        start: World,
        budget: int,
        seconds: float | None = None,
        progress: Callable[[float], None] | None = None,
        skip: int = 0,
    ) -> None:
        budget = _checked_budget(budget, seconds)
        self._start = start if start.dynamics.chance else live_world(start)
        self._world = copy(self._start).advance(skip)
        self._budget, self._seconds, self._progress = budget, seconds, progress
        self._began, self._ash_attempts = time.monotonic(), 0
        self._describer = Describer(self._start, start.rule, self._check)
        self._leaps: LeapSearch | None = None
        self._fits_tried: set[tuple[int, int]] = set()

    def result(self, may_pass_budget: bool = False) -> Identity:
        """Run the search, and return what it found.

        With `may_pass_budget`, an undecided search goes on a little past the budget, because a
        pattern that settles just within the budget can only be recognised later. It also leaps
        far ahead, to look for a very long period.
        """
        describer, undecided = self._describer, None
        if self._start.dynamics.chance:
            return describer.identity("random", self._start.generation)
        if may_pass_budget and not self._elapsed:
            self._leaps = LeapSearch(self._start)
        try:
            with suppress(_OutOfTime):
                self._check()
                longest = min(self._budget, LEAST_WINDOW)
                if not self._elapsed and (orbit := small_orbit(self._start, longest)):
                    describer.describe_orbit(orbit)
                if not describer.found:
                    self._follow()
                if may_pass_budget and not describer.found and self._elapsed == self._budget:
                    undecided = self._undecided()
                    self._look_further()
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"identify was interrupted {self.how_far}")
            raise
        return describer.found or undecided or self._undecided()

    @property
    def world(self) -> World:
        """The search's copy of the live cells, in the generation that it has reached."""
        return self._world

    @property
    def how_far(self) -> str:
        """How far the search has come, in words to follow "interrupted"."""
        reached = f"at generation {self._world.generation:,}"
        if found := self._describer.found:
            return f"{reached}, with its objects still to list: {found.headline}"
        leaper = self._leaps and self._leaps.world
        if leaper and leaper.generation > self._world.generation:
            reached += f", and {leaper.generation:,} in leaps"
        return f"{reached}, still undecided"

    @property
    def _elapsed(self) -> int:
        return self._world.generation - self._start.generation

    def _undecided(self) -> Identity:
        world = self._world
        return self._describer.identity("undecided", world.generation, population=world.population)

    def _follow(self, review_growth: float = _REVIEW_GROWTH) -> None:
        """Step until there is a result or the budget is spent, reviewing ever less often."""
        world, describer = prefer_tiled(self._world), self._describer
        repeats, population = RepeatFinder(world), world.population
        board_cells = world.board.width * world.board.height
        max_population = max(_EXPLOSION_FACTOR * population, MAX_CELLS, board_cells)
        history, stepping_seconds = PopulationLog(min(population, HUGE_POPULATION)), 0.0
        stepped, last = 0, self._budget - self._elapsed
        next_review = last if world.board.area else _FIRST_REVIEW
        while stepped < last and population <= max_population and not describer.found:
            began, before = work_time(), world.generation
            limit = min(last - stepped, next_review - stepped, repeats.until_replacement)
            latest = watch(world, limit, repeats.landmarks, max_population, self._check)
            population = world.population if latest[-1] == HUGE_POPULATION else int(latest[-1])
            done = world.generation - before
            history.add(latest, done)
            repeat = repeats.observe(world, population, ruled_out=done - 1)
            stepped += done
            stepping_seconds += work_time() - began
            if repeat:
                describer.describe_repeat(world, repeat, history.populations)
            elif stepped in (next_review, last) and not world.board.area:
                next_review = int(next_review * review_growth) + _FIRST_REVIEW
                self._review(history.populations)
            else:
                self._leap(_LEAP_SHARE * stepping_seconds, self._elapsed, population)

    def _look_further(self) -> None:
        """Go on past the budget: by a little more stepping, and then by leaps."""
        # The leaps are held back until the stepping is over.
        leaps, self._leaps, stepped = self._leaps, None, self._elapsed
        self._budget += min(max(self._budget, _SHORTEST_LAST_LOOK), _LONGEST_LAST_LOOK)
        self._ash_attempts = 0
        self._follow(_LAST_LOOK_REVIEW_GROWTH)
        if not self._describer.found:
            self._leaps = leaps
            seconds = _LAST_LEAP_SECONDS * min(stepped, USUAL_GENERATIONS) / USUAL_GENERATIONS
            self._leap(seconds, stepped, self._world.population)

    def _review(self, populations: Numbers) -> None:
        """Test for ash or growth, if the populations suggest either."""
        world, describer = self._world, self._describer
        if populations.max() >= HUGE_POPULATION:  # Their differences could overflow 64 bits.
            return
        if not (fit := polynomial_fit(populations)):
            return
        lag, degree = fit
        if degree == 0:
            # An object's period can be many times that of its population.
            self._ash_attempts += 1
            window = min(max(2 * lag, LEAST_WINDOW) * self._ash_attempts, LONGEST_WINDOW)
            if ash := ash_of(world, window, self._check):
                describer.describe_ash(world, ash, populations)
        elif growth := self._growth(populations, lag, degree):
            describer.found = describer.identity(
                "grows",
                growth.checked_to,
                period=growth.period,
                displacement=growth.displacement,
                growth="linear" if degree == 1 else "quadratic",
                rate=growth.rate,
            )

    def _growth(self, populations: Numbers, lag: int, degree: int) -> Growth | None:
        if is_small_enough(self._start) or is_small_enough(self._world):
            return growth_of(self._world, populations, lag, degree, self._check)
        if (lag, degree) in self._fits_tried:  # A pattern this old will look the same next time.
            return None
        self._fits_tried.add((lag, degree))
        return large_growth_of(self._world, lag, degree, self._check)

    def _leap(self, seconds: float, stepped: int, population: int) -> None:
        """Let the leaps go on until they have had so many seconds in all."""
        leaps = self._leaps
        if leaps and (repeat := leaps.go_on(seconds, stepped, population, self._check)):
            assert leaps.world
            leaps.world.engine = self._start.settings["engine"]
            self._world = prefer_tiled(leaps.world)
            self._describer.describe_repeat(self._world, repeat, np.array([self._world.population]))

    def _check(self) -> None:
        """Report the progress, or raise _OutOfTime if the time is up."""
        spent = (time.monotonic() - self._began) / self._seconds if self._seconds else 0
        if spent > 1:
            raise _OutOfTime
        if self._progress:
            self._progress(max(spent, self._elapsed / max(self._budget, 1)))
