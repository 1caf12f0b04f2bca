"""Working out the details of what a search has proved: the lifespan, the code and the objects."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame import library
from lifegame.analysis.ash import Ash, ash_of, ash_of_orbit
from lifegame.analysis.clusters import MAX_CODE_CELLS, code_of, name_of
from lifegame.analysis.identity import Identity, Kind
from lifegame.analysis.orbits import MAX_REACH, Orbit, orbit_of, steppers_of
from lifegame.analysis.points import Numbers
from lifegame.analysis.repeats import Repeat, advanced_to, as_seen, first_in_cycle, first_when
from lifegame.analysis.ships import lone_ship
from lifegame.analysis.watching import is_listable, prefer_tiled, shape_in
from lifegame.rules import Rule
from lifegame.rules.shapes import moved
from lifegame.space.boards import Plane
from lifegame.worlds.world import World

LEAST_WINDOW, LONGEST_WINDOW = 32, 5000
"""The limits on the generations over which objects are watched, and so on their periods."""


class Describer:
    """Makes the Identity of `start`. `check` is called often, and may raise to end the work.

    The `world` that its methods take is a copy of `start`, as far on as the search has come.
    Their `populations` are those of the latest generations, up to and including the world's.
    `rule` is the one that the user asked about, of which `start` may be only the live cells.
    """

    def __init__(self, start: World, rule: Rule, check: Callable[[], None]) -> None:
        self._start, self._rule, self._check = start, rule, check
        self.found: Identity | None = None
        """The result so far. It is set before its details, in case the time runs out on those."""

    def identity(self, kind: Kind, generation: int, **facts: Any) -> Identity:
        """An Identity with these facts, for a search that has reached this generation."""
        start = self._start
        facts["pattern"] = pattern = start.snapshot()
        facts["name"] = facts.get("name") or library.name_of(pattern)
        # The test for ash steps a copy further on, so a lifespan can be past `generation`.
        followed = max(generation - start.generation, facts.get("lifespan", 0))
        return Identity(kind, self._rule, start.board, followed, start.generation, **facts)

    def describe_orbit(self, orbit: Orbit) -> None:
        """Describe a start that is the first phase of this orbit, if its objects can be listed."""
        start = self._start
        if not (ash := ash_of_orbit(orbit, start.dynamics, start.generation)):
            return
        repeat = Repeat(start.generation, orbit.period, orbit.dx, orbit.dy)
        code = _apgcode_of(orbit.later(start.generation % start.dynamics.schedule.period), start)
        facts = {"ash": ash, "apgcode": code, "name": code and name_of(code, start.rule)}
        self.found = self._repeating(repeat, start, start.generation + orbit.period, **facts)

    def describe_repeat(
        self, world: World, repeat: Repeat, populations: Numbers, ash: Ash | None = None
    ) -> None:
        """Describe a pattern that repeats as a whole. `ash` is its objects, if they are known."""
        first = self._start
        if repeat.start > first.generation:
            if repeat.period < len(populations):
                is_misfit = populations[repeat.period :] != populations[: -repeat.period]
                first = self._after_misfits(is_misfit, world.generation - repeat.period)
            first = first_in_cycle(first, repeat)
        lifespan = first.generation - self._start.generation
        if not (first.population or first.dynamics.fills_space):
            self.found = self.identity("dies", world.generation, lifespan=lifespan, population=0)
            return
        self.found = self._repeating(repeat, first, world.generation, ash=ash)
        if not first.population:
            return
        if code := _apgcode(world, repeat.period):
            # The code's name is the pattern's name only if the pattern is that object already.
            name = None if lifespan else name_of(code, first.rule)
            self.found = replace(self.found, apgcode=code, name=name or self.found.name)
        is_on_trip = first.board.has_edges and not lifespan
        if is_on_trip and (code := lone_ship(self._start, repeat.period, self._check)):
            name = name_of(code, first.rule) or self.found.name
            self.found = replace(self.found, ship=code, name=name)
        if not ash:
            self.found = replace(self.found, ash=self._repeating_ash(world, repeat))

    def describe_ash(self, world: World, ash: Ash, populations: Numbers) -> None:
        """Describe a pattern that has become this ash."""
        velocities = {cluster.trajectory.velocity for cluster, _, _ in ash.clusters}
        if len(velocities) == 1:  # Then the whole pattern repeats, though its period may be huge.
            orbit = ash.clusters[0].cluster.orbit
            moves = (step * ash.period // orbit.period for step in (orbit.dx, orbit.dy))
            repeat = Repeat(ash.generation, ash.period, *moves)
            self.describe_repeat(world, repeat, populations, ash)
            return
        counted = range(world.generation + 1 - len(populations), world.generation + 1)
        is_misfit = populations != ash.populations(counted)
        first = self._first_settled(ash, self._after_misfits(is_misfit, world.generation))
        lifespan = first.generation - self._start.generation
        facts = {"lifespan": lifespan, "population": first.population, "period": ash.period}
        self.found = self.identity("settles", world.generation, ash=ash, **facts)

    def _repeating(self, repeat: Repeat, first: World, generation: int, **facts: Any) -> Identity:
        """The Identity of a pattern whose cycle begins with `first`."""
        repeat = as_seen(repeat, first, self._check)
        lifespan = first.generation - self._start.generation
        facts |= {"lifespan": lifespan, "population": first.population}
        facts |= {"period": repeat.period, "displacement": (repeat.dx, repeat.dy)}
        return self.identity("settles" if lifespan else _kind_of(repeat), generation, **facts)

    def _repeating_ash(self, world: World, repeat: Repeat) -> Ash | None:
        """The objects of a world that repeats as a whole, if they can be listed."""
        # A short window comes first: over a whole period, the spaceships of a finite board cross
        # each other's tracks, and would be grouped together.
        short, long = (min(repeat.period, most) for most in (LEAST_WINDOW, LONGEST_WINDOW))
        for window, as_one in dict.fromkeys([(short, False), (long, False), (long, True)]):
            if not self._may_have_ash(world, repeat.period, window):
                continue
            if not (ash := ash_of(world, window, self._check, as_one)):
                continue
            # On a finite board, only this test shows that the spaceships get all the way round.
            cells, later = map(ash.shape_at, (ash.generation, ash.generation + repeat.period))
            if later == moved(cells, repeat.dx, repeat.dy):
                return ash
        return None

    def _may_have_ash(self, world: World, period: int, window: int) -> bool:
        """False if quick tests show that this window will find no ash with the world's period."""
        dynamics = world.dynamics
        if not dynamics.board.has_edges:
            return _is_lcm_of_periods(period, window)
        if dynamics.torus_size or not dynamics.board.area or window <= LEAST_WINDOW:
            return True
        # Only on a torus does the ash follow a spaceship over an edge. On any other finite board
        # the objects must stay where they are, as they would on the plane.
        if dynamics.fills_space or not dynamics.is_synchronous:
            return False
        on_board, steps = copy(world), 1
        on_plane = World(world.snapshot(), board=Plane())
        while steps <= window:
            for each in (on_board, on_plane):
                each.advance(steps, progress=lambda _: self._check())
            if on_board.snapshot() != on_plane.snapshot():
                return False
            steps *= 2
        return True

    def _after_misfits(self, is_misfit: NDArray[np.bool_], last: int) -> World:
        """The world just after the last generation whose population shows it to be unsettled.

        That is usually where it settles. `is_misfit` is for the generations up to `last`.
        """
        world = prefer_tiled(copy(self._start))
        if is_misfit.any():
            advanced_to(world, last + 1 - int(is_misfit[::-1].argmax()))
        return world

    def _first_settled(self, ash: Ash, earliest: World) -> World:
        """The world in the first generation from which it is this ash for ever.

        The world can equal the ash earlier too and then differ for a while, if two objects disturb
        each other and recover. So every generation in which objects come near is checked.
        """
        first = first_when(ash.is_all_of, earliest, ash.generation)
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


def _kind_of(repeat: Repeat) -> Kind:
    if repeat.dx or repeat.dy:
        return "spaceship"
    return "oscillator" if repeat.period > 1 else "still life"


def _is_lcm_of_periods(period: int, longest: int) -> bool:
    """Whether objects with periods up to `longest` can have this period together."""
    if period <= longest:
        return True
    return lcm(*(each for each in range(1, longest + 1) if period % each == 0)) == period


def _apgcode(world: World, period: int) -> str | None:
    """The apgcode of the whole world, if it has two states, is on the plane and is small."""
    rule = world.rule.transition
    work = world.population * period * (len(rule.neighbourhood) + 1)
    is_small = work <= 18 * MAX_CODE_CELLS and rule.reach <= MAX_REACH and is_listable(world)
    if rule.states > 2 or world.board.has_edges or not is_small:
        return None
    steppers = steppers_of(rule)
    even = copy(world).advance() if world.generation % len(steppers) else world
    orbit = orbit_of(shape_in(even), steppers, period, MAX_CODE_CELLS)
    return orbit and _apgcode_of(orbit, world)


def _apgcode_of(orbit: Orbit, world: World) -> str | None:
    """The apgcode of the world's orbit, which starts in an even generation."""
    if world.rule.states > 2:
        return None
    code = code_of(orbit, world.rule.transition)
    return code if code.startswith("x") else None
