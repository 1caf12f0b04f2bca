"""What a GraphWorld becomes. It has finitely many states, so without chance it must repeat."""

import time
from collections.abc import Callable
from copy import copy
from hashlib import blake2b
from typing import NamedTuple

from lifegame.analysis.identity import Identity, Kind
from lifegame.worlds.graph import GraphWorld

_MAX_REMEMBERED = 10**7


class Cycle(NamedTuple):
    """After `transient` generations, a world repeats with this period."""

    transient: int
    period: int


class _CycleFinder:
    """Steps a copy of the world, and remembers a hash of each generation."""

    def __init__(self, start: GraphWorld) -> None:
        self.world, self.elapsed = copy(start), 0
        self._seen = {self._digest(): 0}

    def step(self) -> Cycle | None:
        """Take one generation, and return the cycle if that closes it."""
        self.world.advance()
        self.elapsed += 1
        first = self._seen.setdefault(digest := self._digest(), self.elapsed)
        if not self.world.is_deterministic:  # Only one that stands still is sure to go on so.
            self._seen = {digest: self.elapsed}
        return Cycle(first, self.elapsed - first) if first < self.elapsed else None

    def _digest(self) -> bytes:
        return blake2b(self.world.to_numpy().tobytes(), digest_size=16).digest()


def cycle_of(world: GraphWorld, generations: int) -> Cycle | None:
    """The world's cycle, if one whole period of it ends within so many generations."""
    search, limit = _CycleFinder(world), 0 if world.has_chance else generations
    return next(filter(None, (search.step() for _ in range(limit))), None)


def graph_identity(
    world: GraphWorld,
    generations: int,
    seconds: float | None,
    progress: Callable[[float], None] | None,
) -> Identity:
    """What `identify` finds for a graph, within the same limits."""
    if world.has_chance:
        return Identity("random", world.rule, None, 0, world.generation)
    search, cycle, began = _CycleFinder(world), None, time.monotonic()
    limit, spent = min(generations, _MAX_REMEMBERED), 0.0
    while not cycle and search.elapsed < limit and spent <= 1:
        cycle = search.step()
        spent = (time.monotonic() - began) / seconds if seconds else 0
        if progress:
            progress(min(max(spent, search.elapsed / limit), 1))
    facts = world.rule, None, search.elapsed, world.generation, search.world.population
    if not cycle:
        return Identity("undecided", *facts)
    if cycle.period == 1 and not search.world.population:
        return Identity("dies", *facts, lifespan=cycle.transient)
    repeating: Kind = "still life" if cycle.period == 1 else "oscillator"
    kind: Kind = "settles" if cycle.transient else repeating
    return Identity(kind, *facts, cycle.period, (0, 0), cycle.transient)
