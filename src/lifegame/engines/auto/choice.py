"""Which engine should go on from here: a pure function of estimates and measurements.

What the *stepping* engines cost can be foreseen, from the area for dense and from the busy tiles
for tiled. What HashLife costs cannot: it is anything from a hundred times more to a trillion times
less, and most of it comes first. So HashLife is tried, and may fall behind the best stepping
engine by a fixed share of the whole job's time. That bounds the loss where it fails, and gives it
all the time that it needs where it is the only hope.
"""

from collections.abc import Mapping
from typing import NamedTuple

from lifegame.engines.base import Workload
from lifegame.engines.registry import Readiness

HASHLIFE_SHARE = 0.2
LARGE = 10**30  # Beyond this all jobs are alike, and floats still hold their products.
_HASHLIFE_CALL_SECONDS = 3e-4
_MIN_TRIAL_SECONDS = 0.01
_WORTH_MOVING = 1.25
# The gain that is worth a wait. A load from Numba's cache is paid once for the whole process.
_WAIT_SECONDS = {"loaded": 0.002, "cached": 0.08, "cold": 5.0}


class Cost(NamedTuple):
    """Seconds on a typical core, and bytes."""

    to_load: float
    per_generation: float
    memory: float


class Situation(NamedTuple):
    current: str | None
    costs: Mapping[str, Cost]
    """Those of the stepping engines that can hold the world."""
    hashlife_load: float
    readiness: Mapping[str, Readiness]
    left: int
    """The generations that this call still wants."""
    horizon: int
    """The generations to plan for: a world that has been stepped for long will be for as long."""
    spent: float
    lag: float
    """The seconds that HashLife has lost so far, beside the best stepping engine."""
    is_settling: bool
    """The world is still calming down, and HashLife would only be learning chaos."""


def stepping_costs(
    workload: Workload, busy_share: float, planes: int, threads: int, effort: float = 1
) -> dict[str, Cost]:
    """`effort` is what the rule's kernel costs, beside Life's."""
    width, height, tiles = (float(min(size, LARGE)) for size in workload[:3])
    area = (width + 160) * (height + 64) * planes
    busy = tiles * busy_share if workload.busy_tiles is None else workload.busy_tiles
    sharing = min(threads, 1 + area / 2e6)
    return {
        "dense": Cost(
            area * 2e-10 + tiles * 2e-7, 1e-6 + area / planes * effort * 2.2e-11 / sharing, area / 3
        ),
        "tiled": Cost(tiles * 1.5e-6, 2e-8 + busy * effort * 5e-8, tiles * planes * 1000),
    }


def reference_cost(population: int) -> Cost:
    cells = float(min(population, LARGE))
    return Cost(cells * 2e-6, 1e-5 + cells * 3e-5, cells * 1000)


def choose(now: Situation) -> str:
    def wait(name: str) -> float:
        return 0 if name == now.current else _WAIT_SECONDS[now.readiness[name]]

    def total(name: str) -> float:
        cost = now.costs[name]
        running = cost.per_generation * min(now.horizon, LARGE)
        if name == now.current:
            return running
        return (cost.to_load + running) * (_WORTH_MOVING if now.current else 1) + wait(name)

    if not now.costs:
        return "hashlife"
    best = min(now.costs, key=total)
    allowance = HASHLIFE_SHARE * (now.spent + total(best)) - now.lag
    if now.current == "hashlife":
        return "hashlife" if allowance > 0 else best
    # Each new trial must be able to last twice as long as all the failed ones together.
    can_afford = allowance > now.hashlife_load + max(2 * now.lag, _MIN_TRIAL_SECONDS)
    per_call = now.costs[best].per_generation * min(now.left, LARGE)
    is_promising = per_call > _HASHLIFE_CALL_SECONDS and not now.is_settling
    return "hashlife" if can_afford and is_promising and total(best) > wait("hashlife") else best
