"""`identify`: following a pattern until something about it is proved, or the budget is spent.

Populations only ever suggest what to try. What is stated has been confirmed on cells: a repeat of
the whole, ash whose objects keep apart, or growth.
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
from lifegame.util.integers import whole
from lifegame.worlds.world import World

USUAL_GENERATIONS, USUAL_SECONDS = 200_000, 30
_FIRST_REVIEW, _REVIEW_GROWTH, _LAST_LOOK_REVIEW_GROWTH = 64, 1.25, 4
_EXPLOSION = 20
"""A pattern that grows so many times over, and past what can be listed, is given up."""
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
    """What a pattern becomes. A world that is given stays as it is.

    It is "undecided" unless it has become something within so many generations, and that is
    shown within so many seconds. `progress` is told which share of that budget is spent.
    """
    if isinstance(subject, World):
        is_same = rule is None and board is None
        world = copy(subject) if is_same else World(subject.snapshot(), rule, board)
    else:
        world = World(subject, rule, board)
    return Identifier(world, generations, seconds, progress).result(takes_last_look=True)


class Identifier:
    """With `skip`, so many generations pass unexamined first, where it is known to settle late."""

    def __init__(
        self,
        start: World,
        budget: int,
        seconds: float | None = None,
        progress: Callable[[float], None] | None = None,
        skip: int = 0,
    ) -> None:
        budget = whole(budget, "the number of generations", 0)
        if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
            problem = "the seconds must be above 0, or None for no limit"
            raise LifeError(f"{problem}: not {quoted(seconds)}")
        self._start, self._world = start, copy(start).advance(skip)
        self._budget, self._seconds, self._progress = budget, seconds, progress
        self._began, self._tries = time.monotonic(), 0
        self._found: Identity | None = None
        """What is proved so far, to which details are being added."""

    def result(self, takes_last_look: bool = False) -> Identity:
        """A last look goes past the budget, since what settles just before it shows only later."""
        undecided = None
        with suppress(_OutOfTime):
            self._follow()
            if takes_last_look and not self._found and self._elapsed == self._budget:
                undecided = self._identity("undecided", population=self._world.population)
                self._budget += min(max(self._budget, _SHORTEST_LAST_LOOK), _LONGEST_LAST_LOOK)
                self._tries = 0
                self._follow(_LAST_LOOK_REVIEW_GROWTH)
        found = self._found or undecided
        return found or self._identity("undecided", population=self._world.population)

    @property
    def world(self) -> World:
        """As far as it has been followed."""
        return self._world

    @property
    def _elapsed(self) -> int:
        return self._world.generation - self._start.generation

    def _follow(self, review_growth: float = _REVIEW_GROWTH) -> None:
        world, review = self._world, _FIRST_REVIEW
        populations = [world.population]
        repeats = RepeatFinder(world)
        most = max(_EXPLOSION * populations[0], MAX_CELLS, world.board.width * world.board.height)
        while self._elapsed < self._budget and populations[-1] <= most:
            populations.append(world.advance(progress=lambda _: self._check()).population)
            if repeat := repeats.look(world, populations[-1]):
                self._describe_repeat(repeat)
                return
            if not world.board.area and (
                len(populations) > review or self._elapsed == self._budget
            ):
                review = int(review * review_growth) + _FIRST_REVIEW
                if self._review(populations):
                    return

    def _review(self, populations: list[int]) -> bool:
        if max(populations) >= 1 << 60 or not (law := _law_of(series := np.array(populations))):
            return False
        lag, degree = law
        if degree == 0:
            # An object's period can be many times that of its population.
            self._tries += 1
            window = min(max(2 * lag, _LEAST_WINDOW) * self._tries, _LONGEST_WINDOW)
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
        kind: Kind = (
            "spaceship" if any(moves) else "oscillator" if repeat.period > 1 else "still life"
        )
        facts = {"period": repeat.period, "displacement": moves, "population": first.population}
        self._found = self._identity("settles" if lifespan else kind, lifespan=lifespan, **facts)
        if not first.population:
            return
        if code := self._apgcode(self._world, repeat):
            name = self._found.name if lifespan else name_of(code, first.rule) or self._found.name
            self._found = replace(self._found, apgcode=code, name=name)
        if first.board.has_edges and not lifespan:
            self._describe_lone_ship(repeat)
        # A short look first: in a whole period, the ships of a finite board cross every path.
        short, long = (min(repeat.period, most) for most in (_LEAST_WINDOW, _LONGEST_WINDOW))
        for window, as_one in dict.fromkeys([(short, False), (long, False), (long, True)]):
            ash = ash_of(self._world, window, self._check, as_one)
            # On a finite board, only this shows that its ships get all the way round.
            if ash and ash.at(ash.generation + repeat.period) == ash.at(ash.generation).shift(
                *moves
            ):
                self._found = replace(self._found, ash=ash)
                return

    def _describe_lone_ship(self, repeat: Repeat) -> None:
        assert self._found
        if code := lone_ship(self._start, repeat.period, self._check):
            name = name_of(code, self._start.rule) or self._found.name
            self._found = replace(self._found, ship=code, name=name)

    def _describe_ash(self, ash: Ash) -> None:
        paces = {placed.cluster.path[4:] for placed in ash.clusters}
        if len(paces) == 1:  # Then the whole repeats, though perhaps only after very long.
            orbit = ash.clusters[0].cluster.orbit
            moves = (step * ash.period // orbit.period for step in (orbit.dx, orbit.dy))
            self._describe_repeat(Repeat(ash.generation, ash.period, *moves))
            assert self._found
            self._found = replace(self._found, ash=ash)
            return
        first = self._first_as(ash)
        lifespan = first.generation - self._start.generation
        facts = {"lifespan": lifespan, "population": first.population, "period": ash.period}
        self._found = self._identity("settles", ash=ash, **facts)

    def _first_as(self, ash: Ash) -> World:
        """The world in the first generation from which it is this ash for ever.

        It may be the ash earlier too, and then differ for a while, if two objects disturb each
        other and recover. That can only begin where they come near.
        """
        first = first_when(ash.is_all_of, self._start, ash.generation)
        probe, distance = copy(first), 2 * first.rule.transition.reach
        # On a line whose background comes alive, the very first step is unlike the others too.
        for generation in [0, *ash.encounters(first.generation, distance, self._check)]:
            self._check()
            if generation >= probe.generation and not ash.is_all_of(
                advanced_to(probe, generation + 1)
            ):
                first = first_when(ash.is_all_of, probe, ash.generation)
                probe = copy(first)
        return first

    def _apgcode(self, world: World, repeat: Repeat) -> str | None:
        rule = world.rule.transition
        work = world.population * repeat.period * (len(rule.neighbourhood) + 1)
        is_small = work <= 18 * MAX_CODE_CELLS and rule.reach <= MAX_REACH
        is_small &= is_listable(world.snapshot().cells)
        if rule.states > 2 or world.board.has_edges or not is_small:
            return None
        steppers = steppers_of(rule)
        even = copy(world).advance(world.generation % len(steppers)).snapshot()
        orbit = orbit_of(
            dict(convert.to_points(even.cells)), steppers, repeat.period, MAX_CODE_CELLS
        )
        return code if orbit and (code := code_of(orbit, rule)).startswith("x") else None

    def _identity(self, kind: Kind, **facts: Any) -> Identity:
        start = self._start
        facts |= {"name": library.name_of(start.snapshot()), "start": start.generation}
        followed = max(self._elapsed, facts.get("lifespan", 0))  # A search for ash looks ahead.
        return Identity(kind, start.rule, start.board, followed, **facts)

    def _check(self) -> None:
        spent = (time.monotonic() - self._began) / self._seconds if self._seconds else 0
        if spent > 1:
            raise _OutOfTime
        if self._progress:
            self._progress(max(spent, self._elapsed / max(self._budget, 1)))


def _law_of(series: Numbers) -> tuple[int, int] | None:
    """The least lag at which the latest populations follow a polynomial, and its degree."""
    for degree in range(3):
        signs = np.diff(np.eye(degree + 2, dtype=np.int64), degree + 1, axis=0)[0]
        lags = np.arange(1, len(series) // (degree + 2))
        for back in range(1, 9):  # A few generations rule out nearly every lag at once.
            lags = lags[lags * (degree + 1) + back <= len(series)]
            lags = lags[sum(sign * series[-back - k * lags] for k, sign in enumerate(signs)) == 0]
        for lag in lags.tolist():
            length = max(lag, len(series) // 8, _LEAST_WINDOW)
            ends = [len(series) - k * lag for k in range(degree + 2)]
            if ends[-1] >= length:
                terms = (
                    sign * series[end - length : end] for sign, end in zip(signs, ends, strict=True)
                )
                if not np.any(sum(terms)):
                    return lag, degree
    return None
