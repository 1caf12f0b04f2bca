"""Showing that a pattern grows for ever, and finding the gun or puffer that makes it.

Three things must hold. The population follows a polynomial law from one period to the next. Every
cell, with all that is round it, was there a period earlier, moved by one of a few displacements: so
the world is made of parts that repeat as they move evenly. And the law still holds, and the source
is still there, long after any two such parts could have met; HashLife makes that a short way.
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

from lifegame.analysis.points import Index, Numbers, is_listable, points_of
from lifegame.cells import convert
from lifegame.patterns import Pattern
from lifegame.space.geometry import Point, Rect
from lifegame.worlds.world import World

Mask = NDArray[np.bool_]

_PATCH_REACH = 3
_MOST = 0.8
_MAX_CELLS = 100_000
_MAX_DISPLACEMENTS = 40
_MULTIPLES = (1, 2, 3, 4, 6, 8, 12, 60)
_LEAST_HORIZON, _STRIDE = 10**12, 4


class Growth(NamedTuple):
    period: int
    displacement: Point
    """The source's, in one period."""
    rate: Fraction | None
    """Cells a generation; None if the growth is quadratic."""
    checked_to: int


class _Patches:
    """Each cell of a generation, with the cells round it as a row of bytes."""

    def __init__(self, world: World, origin: Point) -> None:
        self.xs, self.ys, states = points_of(world.snapshot().cells, origin)
        self.index, states = Index(self.xs, self.ys), np.append(states, 0).astype(np.uint8)
        around = product(range(-_PATCH_REACH, _PATCH_REACH + 1), repeat=2)
        seen = [states[self.index.find(self.xs + dx, self.ys + dy)] for dx, dy in around]
        self.looks = np.stack(seen, axis=1).view(f"S{len(seen)}")[:, 0]

    def found_in(self, other: "_Patches", dx: int, dy: int) -> Mask:
        """Which of these the other generation has too, moved so far."""
        places = other.index.find(self.xs + dx, self.ys + dy)
        return (places >= 0) & (other.looks[places] == self.looks)  # type: ignore[no-any-return]


class _Parts:
    """A generation as parts that each repeat after a cycle, moved in their own way."""

    def __init__(self, before: World, cycle: int, check: Callable[[], None]) -> None:
        self.cycle, self._check, self._origin = cycle, check, before.bounds[:2]
        self.world = copy(before).advance(cycle, progress=lambda _: check())
        self._later: dict[int, _Patches] = {}
        self.fits: dict[Point, Mask] = {}
        """For each displacement, the patches that it accounts for. Empty if some are left over."""
        if 0 < self.world.population <= 4 * _MAX_CELLS:
            self._before, self._now = _Patches(before, self._origin), self._patches(0)
            self.fits = _fits(self._before, self._now, self._patches(cycle), cycle)

    def source(self) -> tuple[Point, Point, int] | None:
        """A cell of the gun or puffer, its displacement in a cycle, and its own period.

        What it puts out repeats in step with it, and also at a quicker pace of its own. So the
        source is the part that is slow to repeat both by itself and in what it shares with others.
        Only an output that gets longer counts, for a gun whose gliders are eaten makes no growth.
        """
        is_shared, found = np.sum(list(self.fits.values()), axis=0) > 1, {}
        for move, fit in self.fits.items():
            source, output = fit & ~is_shared, np.zeros_like(fit)
            for other in self.fits.keys() - {move}:
                if self._shared_gain(move, other) > 0:
                    output |= fit & self.fits[other]
            if source.any() and output.any():
                own, shared = self._period(source, move, 1), self._period(output, move, _MOST)
                rank = min(own, shared), any(move), int(source.argmax()), move
                found[rank] = source, own, shared
        if not found:
            return None
        *_, move = rank = max(found)
        source, period = self._without_bystanders(move, *found[rank])
        x, y = (int(each[source.argmax()]) for each in (self._now.xs, self._now.ys))
        return (self._origin[0] + x, self._origin[1] + y), move, period

    def _without_bystanders(
        self, move: Point, source: Mask, period: int, output_period: int
    ) -> tuple[Mask, int]:
        """The source and its period, less the objects that only keep pace with it."""
        for sooner, is_back in self._sooner(move) if output_period < period else ():
            if sooner < period and sooner % output_period == 0:
                others = self._with_all_that_touches(source & ~is_back, source)
                if (source & ~others).any() and self._has_no_effect(others, move):
                    return source & ~others, sooner
        return source, period

    def _with_all_that_touches(self, part: Mask, within: Mask) -> Mask:
        now, part, added = self._now, part.copy(), np.flatnonzero(part)
        while len(added):
            around = product(range(-2, 3), repeat=2)
            near = [now.index.find(now.xs[added] + dx, now.ys[added] + dy) for dx, dy in around]
            added = np.unique(np.concatenate(near))
            added = added[(added >= 0) & within[added] & ~part[added]]
            part[added] = True
        return part

    def _has_no_effect(self, part: Mask, move: Point) -> bool:
        """Whether the rest of the world goes through a cycle just the same without it."""
        whole, xs, ys = self.world.snapshot(), self._now.xs[part], self._now.ys[part]
        cells = Pattern(convert.from_coordinates(xs, ys)).shift(*self._origin)
        with_it, without = (
            World(start).advance(self.cycle, progress=lambda _: self._check()).snapshot()
            for start in (whole, whole - cells)
        )
        return without == with_it - cells.shift(*move)

    def _shared_gain(self, *moves: Point) -> int:
        """How many more patches have come by all of these moves in a cycle's time than have now."""

        def shared(patches: _Patches, earlier: _Patches) -> int:
            fits = [patches.found_in(earlier, -dx, -dy) for dx, dy in moves]
            return int(np.all(fits, axis=0).sum())

        return shared(self._patches(self.cycle), self._now) - shared(self._now, self._before)

    def _period(self, part: Mask, move: Point, share: float) -> int:
        """The least after which this share of some patches is back."""
        periods = (period for period, back in self._sooner(move) if back[part].mean() >= share)
        return next(periods, self.cycle)

    def _sooner(self, move: Point) -> Iterator[tuple[int, Mask]]:
        """Each period that divides the cycle, from the least, and the patches back after it."""
        grain, (dx, dy) = self.world.dynamics.schedule.period, move
        for turns in range(self.cycle // grain, 1, -1):
            if not (self.cycle % (turns * grain) or dx % turns or dy % turns):
                sooner = self._patches(self.cycle // turns)
                yield self.cycle // turns, self._now.found_in(sooner, dx // turns, dy // turns)

    def _patches(self, later: int) -> _Patches:
        if later not in self._later:
            world = copy(self.world).advance(later, progress=lambda _: self._check())
            self._later[later] = _Patches(world, self._origin)
        return self._later[later]


def growth_of(
    world: World, populations: Numbers, lag: int, degree: int, check: Callable[[], None]
) -> Growth | None:
    """For a world whose populations, up to now, follow a law of this degree from lag to lag."""
    rule, is_small = world.rule.transition, world.population <= _MAX_CELLS
    if (
        world.board.has_edges
        or rule.reach > 1
        or not (is_small and is_listable(world.snapshot().cells))
    ):
        return None
    cycles = (lag * each for each in _MULTIPLES if lag * each % world.dynamics.schedule.period == 0)
    tries = (_Parts(world, cycle, check) for cycle in cycles if cycle <= 4 * len(populations))
    parts = next((each for each in tries if each.fits), None)
    if not (parts and (source := parts.source())):
        return None
    cycle, (cell, (dx, dy), period) = parts.cycle, source
    # The law is measured afresh: it may have changed since those populations, as when an eater
    # gets its first glider. What is stated is what the horizon confirms.
    probe, counts = copy(parts.world), [parts.world.population]
    counts += [probe.advance(cycle).population for _ in range(degree)]
    law = [int(np.diff(counts, order)[0]) for order in range(degree + 1)]
    if law[-1] <= 0 or not (horizon := _horizon(parts.world, cycle, law, cell, (dx, dy), check)):
        return None
    rate = Fraction(law[1], cycle) if degree == 1 else None
    return Growth(period, (dx * period // cycle, dy * period // cycle), rate, horizon)


def _fits(before: _Patches, now: _Patches, after: _Patches, cycle: int) -> dict[Point, Mask]:
    """The fewest displacements by which each patch came, and goes on, and each next one comes.

    A patch's first and last occurrences are at the ends of a trail, which move as its parts do.
    """
    votes = Counter[Point]()
    for order in (slice(None), slice(None, None, -1)):
        _, old, new = np.intersect1d(now.looks[order], after.looks[order], return_indices=True)
        dxs, dys = (
            after.xs[order][new] - now.xs[order][old],
            after.ys[order][new] - now.ys[order][old],
        )
        votes.update(zip(dxs.tolist(), dys.tolist(), strict=True))
    fits = {}
    for dx, dy in [(0, 0), *(move for move, _ in votes.most_common(_MAX_DISPLACEMENTS))]:
        if max(abs(dx), abs(dy)) <= cycle:
            is_steady = now.found_in(before, -dx, -dy) & now.found_in(after, dx, dy)
            fits[dx, dy] = np.concatenate([is_steady, after.found_in(now, -dx, -dy)])
    if not np.any(list(fits.values()), axis=0).all():
        return {}
    for move in sorted(fits, key=lambda move: votes[move]):
        if np.any([fit for other, fit in fits.items() if other != move], axis=0).all():
            del fits[move]
    return {move: fit[: len(now.xs)] for move, fit in fits.items()}


def _horizon(
    world: World, cycle: int, law: list[int], source: Point, move: Point, check: Callable[[], None]
) -> int | None:
    """The far generation to which the law and the source last. It goes there by stages, so as to
    give up soon if they do not. The law is the population and its differences from cycle to cycle.
    """
    probe, patch = copy(world), Rect(*source, 1, 1).grown(_PATCH_REACH)
    probe.engine, look, turns = "hashlife", world.to_numpy(patch), len(law) - 1
    while turns * cycle < max(_LEAST_HORIZON, 1000 * max(world.bounds.size) * cycle**2):
        turns *= _STRIDE
        probe.advance(
            world.generation + turns * cycle - probe.generation, progress=lambda _: check()
        )
        expected = sum(each * comb(turns, order) for order, each in enumerate(law))
        moved_patch = patch.shift(turns * move[0], turns * move[1])
        if probe.population != expected or not np.array_equal(probe.to_numpy(moved_patch), look):
            return None
    return probe.generation
