"""Estimates: what each engine would cost a world, corrected by what has been measured."""

from lifegame.engines.auto.choice import Readiness
from lifegame.engines.profile import LARGE, MAX_DEFAULT_BUDGET, Cost, Profile, Setup, Workload
from lifegame.engines.registry import is_imported, profiles_for
from lifegame.util import clock, memory

_WORTH_MEASURING_SECONDS = 10
_LEAST_SLOWNESS, _MOST_SLOWNESS = 0.25, 20


class Estimates:
    """Its collections are replaced and never changed, so a shallow copy is a separate one."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._profiles = profiles_for(setup.dynamics)
        self.costs: dict[str, Cost] = {}
        """Those of the engines that can hold the world."""
        self._ruled_out = frozenset[str]()
        self._is_cached: dict[str, bool] = {}
        self._slowness: dict[str, float] = {}
        """Each engine's measured time over its estimated one: it follows the machine and rule."""

    def update(
        self, workload: Workload, current: Profile | None, sample: tuple[float, int]
    ) -> None:
        """`sample` is the seconds that the current engine took for so many generations."""
        offers = {name: each.cost(self._setup, workload) for name, each in self._profiles.items()}
        costs = {name: cost for name, cost in offers.items() if cost}
        seconds, generations = sample
        own = costs.get(current.name) if current and current.is_compiled else None
        if current and own and own.per_generation and generations:
            slowness = seconds / (own.per_generation * min(generations, LARGE))
            slowness = min(max(slowness, _LEAST_SLOWNESS), _MOST_SLOWNESS)
            self._slowness = self._slowness | {current.name: slowness}
        # What slows one engine may or may not slow one that is unmeasured, so guess halfway.
        guess = min(self._slowness.values(), default=1) ** 0.5
        budget: float = self._setup.memory or MAX_DEFAULT_BUDGET
        if any(memory.ALWAYS_FITS <= cost.memory <= budget for cost in costs.values()):
            budget = self._setup.memory_budget()
        costs = {name: cost for name, cost in costs.items() if name not in self._ruled_out}
        # If none is within the budget, the one that needs the least memory may still try.
        budget = max(budget, min((cost.memory for cost in costs.values()), default=0))
        self.costs = {
            name: cost.slowed(self._slowness.get(name, guess))
            for name, cost in costs.items()
            if cost.memory <= budget
        }

    def measure_promising(self, workload: Workload, pace: float, generations: int) -> None:
        """Measure each engine that must be, if at best it would save enough of so long a job."""
        for profile in self._profiles.values():
            best = profile.best_pace(self._setup, workload)
            if best and (pace - best) * min(generations, LARGE) > _WORTH_MEASURING_SECONDS:
                with clock.paused():
                    profile.measure(self._setup)

    def rule_out(self, name: str) -> bool:
        """Note that an engine has refused the world, or has failed. True if another might do."""
        if self._profiles[name].learns or name in self._ruled_out:
            return False
        self._ruled_out |= {name}
        self.costs = {other: cost for other, cost in self.costs.items() if other != name}
        return True

    def readiness(self, name: str) -> Readiness:
        """A driver is taken to be cached until `finds_uncached` has looked."""
        if is_imported(name) and self._profiles[name].is_loaded():
            return "loaded"
        return "cached" if self._is_cached.get(name, True) else "cold"

    def finds_uncached(self, name: str) -> bool:
        """Look in the cache, which takes milliseconds. True if that changes the readiness."""
        profile = self._profiles[name]
        if profile.is_loaded() or name in self._is_cached:
            return False
        with clock.paused():  # This is part of loading an engine, and no measure of stepping.
            driver = profile.driver()
            self._is_cached = self._is_cached | {name: driver is None or driver.is_cached()}
        return not self._is_cached[name]
