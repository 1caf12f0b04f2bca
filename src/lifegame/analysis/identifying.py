"""`identify`: running a pattern until its behaviour is proved, or the budget is spent.

The populations only suggest what to test. Every result is confirmed on the cells: a repeat of the
whole pattern, ash whose objects never interact, or growth.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifegame import library
from lifegame.analysis.ash import Ash, ash_of
from lifegame.analysis.growth import growth_of
from lifegame.analysis.identity import Identity, Kind
from lifegame.analysis.objects import MAX_CODE_CELLS, code_of, name_of
from lifegame.analysis.orbits import MAX_REACH, orbit_of, steppers_of
from lifegame.analysis.points import MAX_CELLS, Numbers, is_listable
from lifegame.analysis.repeats import Repeat, RepeatFinder, advanced_to, first_in_cycle, first_when
from lifegame.analysis.ships import lone_ship
from lifegame.cells import convert
from lifegame.errors import LifeError, quoted
from lifegame.patterns import Pattern
from lifegame.rules import RuleLike
from lifegame.space.boards import Board
from lifegame.util.integers import as_integer
from lifegame.worlds.world import World

USUAL_GENERATIONS, USUAL_SECONDS = 200_000, 30
_FIRST_REVIEW, _REVIEW_GROWTH, _LAST_LOOK_REVIEW_GROWTH = 64, 1.25, 4
_EXPLOSION_FACTOR = 20
"""A pattern is undecided once it has grown by this factor and has too many cells to list."""
_LEAST_WINDOW, _LONGEST_WINDOW = 32, 5000
_SHORTEST_LAST_LOOK, _LONGEST_LAST_LOOK = 1000, 10_000


class _OutOfTime(Exception):  # noqa: N818
    pass


def identify(
    subject: World | Pattern | ArrayLike,
    rule: RuleLike | None = None,
    board: Board | str | None = None,
    *,
    generations: int = USUAL_GENERATIONS,
    seconds: float | None = USUAL_SECONDS,
    progress: Callable[[float], None] | None = None,
) -> Identity:
    """Find out what a pattern becomes: whether it dies, repeats, moves, settles or grows.

    Args:
        subject: A World, a Pattern or an array. A World is copied, and does not advance.
        rule: The rule to run it under. By default its own, or else B3/S23.
        board: The board to run it on. By default its own, or else the plane.
        generations: How far to run it. A pattern that settles near this limit can only be
            recognised later, so the search may go on for 1,000 to 10,000 generations more.
        seconds: The time limit, or None for no limit.
        progress: Called often with the share of the budget that is spent, from 0 to 1.

    Returns:
        An Identity. Its `kind` is "undecided" if nothing was proved within the limits.

    >>> found = lg.identify(lg.pattern("glider"))
    >>> found.kind, found.period, found.speed
    ('spaceship', 4, 'c/4 diagonal')
    >>> print(lg.identify(lg.parse("OOOO")))
    settles at generation 2 with 6 cells: 1 x beehive
    """
    if isinstance(subject, World):
        is_same = rule is None and board is None
        world = copy(subject) if is_same else World(subject.snapshot(), rule, board)
    else:
        world = World(subject, rule, board)
    return Identifier(world, generations, seconds, progress).result(may_pass_budget=True)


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
        budget = as_integer(budget, "the number of generations", 0)
        if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
            problem = "the seconds must be above 0, or None for no limit"
            raise LifeError(f"{problem}: not {quoted(seconds)}")
        self._start, self._world = start, copy(start).advance(skip)
        self._budget, self._seconds, self._progress = budget, seconds, progress
        self._began, self._ash_attempts = time.monotonic(), 0
        self._found: Identity | None = None
        """The result so far. It is set before its details, in case the time runs out on those."""

    def result(self, may_pass_budget: bool = False) -> Identity:
        """Run the search, and return what it found.

        With `may_pass_budget`, an undecided search goes on a little past the budget, because a
        pattern that settles just within the budget can only be recognised later.
        """
        undecided = None
        with suppress(_OutOfTime):
            self._follow()
            if may_pass_budget and not self._found and self._elapsed == self._budget:
                undecided = self._identity("undecided", population=self._world.population)
                self._budget += min(max(self._budget, _SHORTEST_LAST_LOOK), _LONGEST_LAST_LOOK)
                self._ash_attempts = 0
                self._follow(_LAST_LOOK_REVIEW_GROWTH)
        found = self._found or undecided
        return found or self._identity("undecided", population=self._world.population)

    @property
    def world(self) -> World:
        """The search's copy of the world, in the generation that it has reached."""
        return self._world

    @property
    def _elapsed(self) -> int:
        return self._world.generation - self._start.generation

    def _follow(self, review_growth: float = _REVIEW_GROWTH) -> None:
        """Step until there is a result or the budget is spent, reviewing ever less often."""
        world, next_review = self._world, _FIRST_REVIEW
        populations = [world.population]
        repeats = RepeatFinder(world)
        board_cells = world.board.width * world.board.height
        max_population = max(_EXPLOSION_FACTOR * populations[0], MAX_CELLS, board_cells)
        while self._elapsed < self._budget and populations[-1] <= max_population:
            populations.append(world.advance(progress=lambda _: self._check()).population)
            if repeat := repeats.observe(world, populations[-1]):
                self._describe_repeat(repeat)
                return
            is_due = len(populations) > next_review or self._elapsed == self._budget
            if is_due and not world.board.area:
                next_review = int(next_review * review_growth) + _FIRST_REVIEW
                if self._review(populations):
                    return

    def _review(self, populations: list[int]) -> bool:
        """Test for ash or growth if the populations suggest either. True if one is proved."""
        if max(populations) >= 1 << 60:  # Their differences could overflow 64 bits.
            return False
        series = np.array(populations)
        if not (fit := _polynomial_fit(series)):
            return False
        lag, degree = fit
        if degree == 0:
            # An object's period can be many times that of its population.
            self._ash_attempts += 1
            window = min(max(2 * lag, _LEAST_WINDOW) * self._ash_attempts, _LONGEST_WINDOW)
            if ash := ash_of(self._world, window, self._check):
                self._describe_ash(ash)
        elif growth := growth_of(self._world, series, lag, degree, self._check):
            self._found = replace(
                self._identity("grows", period=growth.period, displacement=growth.displacement),
                generations=growth.checked_to - self._start.generation,
                growth="linear" if degree == 1 else "quadratic",
                rate=growth.rate,
            )
        return self._found is not None

    def _describe_repeat(self, repeat: Repeat) -> None:
        first = first_in_cycle(self._start, repeat)
        lifespan, moves = first.generation - self._start.generation, (repeat.dx, repeat.dy)
        if not (first.population or first.dynamics.fills_space):
            self._found = self._identity("dies", lifespan=lifespan, population=0)
            return
        kind: Kind = "settles" if lifespan else _kind_of(repeat)
        facts = {"period": repeat.period, "displacement": moves, "population": first.population}
        self._found = self._identity(kind, lifespan=lifespan, **facts)
        if not first.population:
            return
        if code := self._apgcode(self._world, repeat):
            # The code's name is the pattern's name only if the pattern is that object already.
            name = None if lifespan else name_of(code, first.rule)
            self._found = replace(self._found, apgcode=code, name=name or self._found.name)
        if first.board.has_edges and not lifespan:
            self._describe_lone_ship(repeat)
        # A short window comes first: over a whole period, the spaceships of a finite board cross
        # each other's tracks, and would be grouped together.
        short, long = (min(repeat.period, most) for most in (_LEAST_WINDOW, _LONGEST_WINDOW))
        for window, as_one in dict.fromkeys([(short, False), (long, False), (long, True)]):
            ash = ash_of(self._world, window, self._check, as_one)
            if not ash:
                continue
            # On a finite board, only this test shows that the spaceships get all the way round.
            if ash.at(ash.generation + repeat.period) == ash.at(ash.generation).shift(*moves):
                self._found = replace(self._found, ash=ash)
                return

    def _describe_lone_ship(self, repeat: Repeat) -> None:
        assert self._found
        if code := lone_ship(self._start, repeat.period, self._check):
            name = name_of(code, self._start.rule) or self._found.name
            self._found = replace(self._found, ship=code, name=name)

    def _describe_ash(self, ash: Ash) -> None:
        velocities = {
            (cluster.trajectory.dx, cluster.trajectory.dy) for cluster, _, _ in ash.clusters
        }
        if len(velocities) == 1:  # Then the whole pattern repeats, though its period may be huge.
            orbit = ash.clusters[0].cluster.orbit
            moves = (step * ash.period // orbit.period for step in (orbit.dx, orbit.dy))
            self._describe_repeat(Repeat(ash.generation, ash.period, *moves))
            assert self._found
            self._found = replace(self._found, ash=ash)
            return
        first = self._first_settled(ash)
        lifespan = first.generation - self._start.generation
        facts = {"lifespan": lifespan, "population": first.population, "period": ash.period}
        self._found = self._identity("settles", ash=ash, **facts)

    def _first_settled(self, ash: Ash) -> World:
        """The world in the first generation from which it is this ash for ever.

        The world can equal the ash earlier too and then differ for a while, if two objects disturb
        each other and recover. So every generation in which objects come near is checked.
        """
        first = first_when(ash.is_all_of, self._start, ash.generation)
        probe, distance = copy(first), 2 * first.rule.transition.reach
        # Generation 0 is checked too: on a line whose background comes alive, its step differs.
        for generation in [0, *ash.encounters(first.generation, distance, self._check)]:
            self._check()
            if generation < probe.generation:
                continue
            if not ash.is_all_of(advanced_to(probe, generation + 1)):
                first = first_when(ash.is_all_of, probe, ash.generation)
                probe = copy(first)
        return first

    def _apgcode(self, world: World, repeat: Repeat) -> str | None:
        """The apgcode of the whole world, if it has two states, is on the plane and is small."""
        rule = world.rule.transition
        work = world.population * repeat.period * (len(rule.neighbourhood) + 1)
        is_small = work <= 18 * MAX_CODE_CELLS and rule.reach <= MAX_REACH
        is_small &= is_listable(world.snapshot().cells)
        if rule.states > 2 or world.board.has_edges or not is_small:
            return None
        steppers = steppers_of(rule)
        even = copy(world).advance(world.generation % len(steppers)).snapshot()
        cells = dict(convert.to_points(even.cells))
        if not (orbit := orbit_of(cells, steppers, repeat.period, MAX_CODE_CELLS)):
            return None
        code = code_of(orbit, rule)
        return code if code.startswith("x") else None

    def _identity(self, kind: Kind, **facts: Any) -> Identity:
        start = self._start
        facts |= {"name": library.name_of(start.snapshot()), "start": start.generation}
        # The test for ash steps a copy further on, so a lifespan can be past `_elapsed`.
        followed = max(self._elapsed, facts.get("lifespan", 0))
        return Identity(kind, start.rule, start.board, followed, **facts)

    def _check(self) -> None:
        """Report the progress, or raise _OutOfTime if the time is up."""
        spent = (time.monotonic() - self._began) / self._seconds if self._seconds else 0
        if spent > 1:
            raise _OutOfTime
        if self._progress:
            self._progress(max(spent, self._elapsed / max(self._budget, 1)))


def _kind_of(repeat: Repeat) -> Kind:
    if repeat.dx or repeat.dy:
        return "spaceship"
    return "oscillator" if repeat.period > 1 else "still life"


def _polynomial_fit(series: Numbers) -> tuple[int, int] | None:
    """A lag and a degree such that the latest populations, a lag apart, fit a polynomial.

    The degree is the lowest that fits, up to 2, and the lag is the least for that degree.
    """
    for degree in range(3):
        # The weights of the finite difference that is zero for any polynomial of this degree.
        weights = np.diff(np.eye(degree + 2, dtype=np.int64), degree + 1, axis=0)[0]
        lags = np.arange(1, len(series) // (degree + 2))
        for back in range(1, 9):  # A few generations rule out nearly every lag at once.
            lags = lags[lags * (degree + 1) + back <= len(series)]
            lags = lags[
                sum(weight * series[-back - k * lags] for k, weight in enumerate(weights)) == 0
            ]
        for lag in lags.tolist():
            length = max(lag, len(series) // 8, _LEAST_WINDOW)
            ends = [len(series) - k * lag for k in range(degree + 2)]
            if ends[-1] >= length:
                terms = (
                    weight * series[end - length : end]
                    for weight, end in zip(weights, ends, strict=True)
                )
                if not np.any(sum(terms)):
                    return lag, degree
    return None
