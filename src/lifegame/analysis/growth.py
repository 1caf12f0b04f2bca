"""Showing that a pattern grows for ever, and finding the gun or puffer that makes it.

A *patch* is a live cell with the 7x7 square round it, and the *source* is the gun or puffer. Three
things must hold for some number of generations, the *cycle*:

1. The population, counted once a cycle, is a polynomial in time.
2. Every patch was there a cycle earlier, moved by one of a few displacements. So the world consists
   of *regions* that each repeat while they move at a constant velocity.
3. The polynomial still fits, and the source is still there, long after any two regions could have
   met. HashLife reaches such a generation quickly.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from fractions import Fraction
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.analysis.points import Index, Numbers, points_of
from lifegame.analysis.watching import is_listable
from lifegame.cells import convert
from lifegame.engines.hashlife.profile import HashLifeProfile
from lifegame.patterns import Pattern
from lifegame.rules import Transition
from lifegame.space.geometry import Point, Rect
from lifegame.worlds.world import World

Mask = NDArray[np.bool_]

_PATCH_REACH = 3
_OUTPUT_SHARE = 0.8
"""The output has a period if this share of its patches repeats with it."""
_MAX_CELLS = 100_000
_MAX_DISPLACEMENTS = 40
_LAG_MULTIPLES = (1, 2, 3, 4, 6, 8, 12, 60)
_LEAST_CONFIRMED, _STAGE_FACTOR = 10**12, 4


class Growth(NamedTuple):
    """The period of a gun or puffer, and how fast the population grows."""

    period: int
    displacement: Point
    """How far the source moves in one period."""
    rate: Fraction | None
    """Cells a generation; None if the growth is quadratic."""
    checked_to: int
    """The generation at which the growth was last confirmed."""


class _Patches:
    """The patches of one generation. `contents` holds each one's states as a string of bytes."""

    def __init__(self, world: World, origin: Point) -> None:
        self.xs, self.ys, states = points_of(world.snapshot().cells, origin)
        self.index, states = Index(self.xs, self.ys), np.append(states, 0).astype(np.uint8)
        around = product(range(-_PATCH_REACH, _PATCH_REACH + 1), repeat=2)
        seen = [states[self.index.find(self.xs + dx, self.ys + dy)] for dx, dy in around]
        self.contents = np.stack(seen, axis=1).view(f"S{len(seen)}")[:, 0]

    def found_in(self, other: "_Patches", dx: int, dy: int) -> Mask:
        """Which of these patches the other generation has too, moved by (dx, dy)."""
        places = other.index.find(self.xs + dx, self.ys + dy)
        return (places >= 0) & (other.contents[places] == self.contents)  # type: ignore[no-any-return]


class _PeriodicRegions:
    """The generation one cycle after `before`, divided into regions by their displacements."""

    def __init__(self, before: World, cycle: int, check: Callable[[], None]) -> None:
        self.cycle, self._check, self._origin = cycle, check, before.bounds[:2]
        self.world = copy(before).advance(cycle, progress=lambda _: check())
        self._later: dict[int, _Patches] = {}
        self.regions: dict[Point, Mask] = {}
        """For each displacement, the patches that repeat with it. Empty if some patch has none."""
        if self.world.population > 4 * _MAX_CELLS:
            return
        after = copy(self.world).advance(cycle, progress=lambda _: check())
        if after.population:  # A fuse shrinks as evenly as a gun's output grows, and then dies.
            self._before, self._now = _Patches(before, self._origin), self._patches(0)
            self._later[cycle] = _Patches(after, self._origin)
            generations = self._before, self._now, self._patches(cycle)
            self.regions = _regions_of(*generations, cycle, before.rule.transition)

    def source(self) -> tuple[Point, Point, int] | None:
        """A cell of the gun or puffer, its displacement in a cycle, and its own period.

        A source's output, such as a stream of gliders, belongs to two regions: it repeats with the
        source's displacement, and sooner with its own. So the source is in the region where both
        the unshared patches and the shared ones take longest to repeat. Only an output that gets
        longer counts, because a gun whose gliders are eaten causes no growth.
        """
        is_shared = np.sum(list(self.regions.values()), axis=0) > 1
        candidates = {}
        for move, region in self.regions.items():
            source, output = region & ~is_shared, np.zeros_like(region)
            for other in self.regions.keys() - {move}:
                if self._shared_gain(move, other) > 0:
                    output |= region & self.regions[other]
            if source.any() and output.any():
                source_period = self._period(source, move, 1)
                output_period = self._period(output, move, _OUTPUT_SHARE)
                rank = min(source_period, output_period), any(move), int(source.argmax()), move
                candidates[rank] = source, source_period, output_period
        if not candidates:
            return None
        best = max(candidates)
        move = best[-1]
        source, period = self._without_bystanders(move, *candidates[best])
        x, y = (int(each[source.argmax()]) for each in (self._now.xs, self._now.ys))
        return (self._origin[0] + x, self._origin[1] + y), move, period

    def _without_bystanders(
        self, move: Point, source: Mask, period: int, output_period: int
    ) -> tuple[Mask, int]:
        """The source and its period, without unrelated objects that have the same velocity.

        An oscillator beside a gun, for example, would make the gun's period seem longer.
        """
        if output_period >= period:
            return source, period
        for shorter, is_repeated in self._shorter_periods(move):
            if shorter < period and shorter % output_period == 0:
                others = self._with_all_that_touches(source & ~is_repeated, source)
                if (source & ~others).any() and self._has_no_effect(others, move):
                    return source & ~others, shorter
        return source, period

    def _with_all_that_touches(self, part: Mask, within: Mask) -> Mask:
        """The part, and every cell of `within` that is linked to it by steps of up to two cells."""
        now, part, added = self._now, part.copy(), np.flatnonzero(part)
        while len(added):
            around = product(range(-2, 3), repeat=2)
            near = [now.index.find(now.xs[added] + dx, now.ys[added] + dy) for dx, dy in around]
            added = np.unique(np.concatenate(near))
            added = added[(added >= 0) & within[added] & ~part[added]]
            part[added] = True
        return part

    def _has_no_effect(self, part: Mask, move: Point) -> bool:
        """Whether the rest of the world evolves in the same way for a cycle without this part."""
        whole, xs, ys = self.world.snapshot(), self._now.xs[part], self._now.ys[part]
        cells = Pattern(convert.from_coordinates(xs, ys)).shift(*self._origin)
        with_it, without = (
            World(start).advance(self.cycle, progress=lambda _: self._check()).snapshot()
            for start in (whole, whole - cells)
        )
        return without == with_it - cells.shift(*move)

    def _shared_gain(self, *moves: Point) -> int:
        """By how many patches the overlap of these displacements' regions grows in a cycle."""

        def shared(patches: _Patches, earlier: _Patches) -> int:
            regions = [patches.found_in(earlier, -dx, -dy) for dx, dy in moves]
            return int(np.all(regions, axis=0).sum())

        return shared(self._patches(self.cycle), self._now) - shared(self._now, self._before)

    def _period(self, part: Mask, move: Point, share: float) -> int:
        """The least period with which at least this share of the part's patches repeats."""
        for period, is_repeated in self._shorter_periods(move):
            if is_repeated[part].mean() >= share:
                return period
        return self.cycle

    def _shorter_periods(self, move: Point) -> Iterator[tuple[int, Mask]]:
        """Each possible period that divides the cycle, least first, and the patches it fits."""
        schedule_period, (dx, dy) = self.world.dynamics.schedule.period, move
        for repeats in range(self.cycle // schedule_period, 1, -1):
            if self.cycle % (repeats * schedule_period) or dx % repeats or dy % repeats:
                continue
            if self.world.rule.transition.is_same_after(dx // repeats, dy // repeats):
                period = self.cycle // repeats
                later = self._patches(period)
                yield period, self._now.found_in(later, dx // repeats, dy // repeats)

    def _patches(self, later: int) -> _Patches:
        if later not in self._later:
            world = copy(self.world).advance(later, progress=lambda _: self._check())
            self._later[later] = _Patches(world, self._origin)
        return self._later[later]


def growth_of(
    world: World, populations: Numbers, lag: int, degree: int, check: Callable[[], None]
) -> Growth | None:
    """The world's growth, or None if it cannot be shown.

    `populations` are those up to the world's generation. Taken `lag` generations apart, the latest
    of them must fit a polynomial of this degree.
    """
    if HashLifeProfile.why_unsuitable(world.dynamics):
        return None
    if not is_small_enough(world):
        return None
    periodic = _first_periodic(world, lag, 4 * len(populations), check)
    return _confirmed_growth(periodic, periodic.world, degree, check) if periodic else None


def is_small_enough(world: World) -> bool:
    """Whether all its patches can be compared."""
    return world.population <= _MAX_CELLS and is_listable(world)


def growth_from_part(
    whole: World, part: World, lag: int, degree: int, check: Callable[[], None]
) -> Growth | None:
    """The growth of a world that is too large to compare, if a part of it causes all that growth.

    The part runs alone, and shows the source. The whole must then do just what that predicts.
    """
    periodic = _first_periodic(part, lag, lag * _LAG_MULTIPLES[-1], check)
    if not periodic:
        return None
    later = copy(whole).advance(
        periodic.world.generation - whole.generation, progress=lambda _: check()
    )
    return _confirmed_growth(periodic, later, degree, check)


def _confirmed_growth(
    periodic: _PeriodicRegions, world: World, degree: int, check: Callable[[], None]
) -> Growth | None:
    """The growth of `world`, which is that of the regions or else a larger one that holds it."""
    if not (source := periodic.source()):
        return None
    cycle, (cell, (dx, dy), period) = periodic.cycle, source
    # The polynomial is measured again, because it may have changed since those populations, as
    # when an eater gets its first glider. This is the one that is confirmed and reported.
    differences = _population_differences(world, cycle, degree)
    if differences[-1] <= 0:
        return None
    if world is not periodic.world:
        patch = Rect(*cell, 1, 1).grown(_PATCH_REACH)
        is_in_whole = np.array_equal(world.to_numpy(patch), periodic.world.to_numpy(patch))
        own = _population_differences(periodic.world, cycle, degree)
        if not is_in_whole or own[-1] != differences[-1]:
            return None
    checked_to = _confirmed_generation(world, cycle, differences, cell, (dx, dy), check)
    if not checked_to:
        return None
    rate = Fraction(differences[1], cycle) if degree == 1 else None
    return Growth(period, (dx * period // cycle, dy * period // cycle), rate, checked_to)


def _population_differences(world: World, cycle: int, degree: int) -> list[int]:
    """The population, and its finite differences from cycle to cycle."""
    probe, counts = copy(world), [world.population]
    counts += [probe.advance(cycle).population for _ in range(degree)]
    return [int(np.diff(counts, order)[0]) for order in range(degree + 1)]


def _first_periodic(
    world: World, lag: int, max_cycle: int, check: Callable[[], None]
) -> _PeriodicRegions | None:
    """The regions for the first of a few multiples of `lag` with which every patch repeats."""
    for cycle in (lag * multiple for multiple in _LAG_MULTIPLES):
        if cycle <= max_cycle and cycle % world.dynamics.schedule.period == 0:
            periodic = _PeriodicRegions(world, cycle, check)
            if periodic.regions:
                return periodic
    return None


def _regions_of(
    before: _Patches, now: _Patches, after: _Patches, cycle: int, rule: Transition
) -> dict[Point, Mask]:
    """A few displacements that explain every patch, each with the patches of `now` it explains.

    The three generations are a cycle apart. A displacement explains a patch of `now` that comes
    from `before` and goes on to `after` by it, and a patch of `after` that comes from `now` by it.
    The result is empty if some patch is left unexplained.
    """
    # The first and last copies of a patch are at the ends of a trail. Those ends move with the
    # trail's source or with its objects, so their displacements are the ones to try.
    votes = Counter[Point]()
    for order in (slice(None), slice(None, None, -1)):
        _, old, new = np.intersect1d(
            now.contents[order], after.contents[order], return_indices=True
        )
        dxs = after.xs[order][new] - now.xs[order][old]
        dys = after.ys[order][new] - now.ys[order][old]
        votes.update(zip(dxs.tolist(), dys.tolist(), strict=True))
    explained = {}
    for dx, dy in [(0, 0), *(move for move, _ in votes.most_common(_MAX_DISPLACEMENTS))]:
        if max(abs(dx), abs(dy)) <= cycle * rule.reach and rule.is_same_after(dx, dy):
            is_steady = now.found_in(before, -dx, -dy) & now.found_in(after, dx, dy)
            explained[dx, dy] = np.concatenate([is_steady, after.found_in(now, -dx, -dy)])
    if not np.any(list(explained.values()), axis=0).all():
        return {}
    # Drop each displacement that the others make unnecessary, the least common first.
    for move in sorted(explained, key=lambda move: votes[move]):
        if np.any([mask for other, mask in explained.items() if other != move], axis=0).all():
            del explained[move]
    return {move: mask[: len(now.xs)] for move, mask in explained.items()}


def _confirmed_generation(
    world: World,
    cycle: int,
    differences: list[int],
    source: Point,
    move: Point,
    check: Callable[[], None],
) -> int | None:
    """A far generation in which the population and the source's patch are as predicted, or None.

    `differences` are the population and its finite differences from cycle to cycle. The world is
    advanced in ever longer stages, so that a wrong prediction is noticed early.
    """
    probe, patch = copy(world), Rect(*source, 1, 1).grown(_PATCH_REACH)
    probe.engine = "hashlife"
    contents, cycles = world.to_numpy(patch), len(differences) - 1
    while cycles * cycle < max(_LEAST_CONFIRMED, 1000 * max(world.bounds.size) * cycle**2):
        cycles *= _STAGE_FACTOR
        probe.advance(
            world.generation + cycles * cycle - probe.generation, progress=lambda _: check()
        )
        expected = sum(each * comb(cycles, order) for order, each in enumerate(differences))
        moved = patch.shift(cycles * move[0], cycles * move[1])
        if probe.population != expected or not np.array_equal(probe.to_numpy(moved), contents):
            return None
    return probe.generation
