"""The engine that picks engines: it measures the one in use, and moves the world when that pays."""

from collections.abc import Mapping
from copy import copy

from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import Raster
from lifegame.compiler.lowering import circuit_for
from lifegame.engines.auto import choice
from lifegame.engines.base import Engine, Setup, SparseEngine, Workload
from lifegame.engines.registry import ENGINE_NAMES, new_engine, readiness
from lifegame.errors import TooLargeError
from lifegame.space.geometry import Point, Rect
from lifegame.util.clock import paused, work_time

_FIRST_REVIEW_SECONDS = 0.002
_LIFE_GATES, _LOOKUP_EFFORT = 15, 80
_HASHLIFE_LEAF_SECONDS = 4e-6
_SMALL_BYTES = 1 << 27
_SETTLING = 0.15  # A soup's activity falls faster than with this power of its age.


class _Parked(SparseEngine):
    """Holds a world that has not been stepped, since the choice depends on the first job."""

    _state: tuple[Cells, int]

    @property
    def generation(self) -> int:
        return self._state[1]

    def advance(self, limit: int) -> None:
        raise AssertionError("a parked world moves to a real engine before it is stepped")

    def _load(self, cells: Cells, generation: int) -> None:
        self._state = cells, generation

    def _export(self) -> Cells:
        return self._state[0]


class AutoEngine(Engine):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._engine: Engine = _Parked(setup)
        self._planes = setup.planes
        with paused():
            circuit = circuit_for(setup.dynamics.schedule.phases[0])
        self._effort = max(1, circuit.gates / _LIFE_GATES) if circuit else _LOOKUP_EFFORT
        self._readiness = {name: readiness(name) for name in ENGINE_NAMES}
        self._costs: dict[str, choice.Cost] = {}
        self._hashlife_load = 0.0
        self._too_large: set[str] = set()
        self._stepped = self._stepped_before = self._goal = self._planned_for = 0
        self._spent = self._lag = self._next_review = 0.0
        self._busy_share = 0.5
        self._slowness = 1.0
        """The measured time over the estimated one: it follows the machine and the rule."""
        self._since_review = 0.0, 0
        self._trend: tuple[int, int] | None = None
        self._is_settling = True

    @property
    def name(self) -> str:  # type: ignore[override]
        """The engine in use or, before the first step, the one that would take it."""
        if not self._current:
            self._estimate(self._engine.workload())
        return self._current or self._choice(1)

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        """Some engine can hold any pattern on the plane."""

    def load(self, cells: Cells, generation: int) -> None:
        # HashLife keeps what it has learnt; for the others an edit may change the choice.
        engine = self._engine if self._current == "hashlife" else _Parked(self.setup)
        engine.load(cells, generation)
        self._planned_for = 0
        self._engine = engine

    def fork(self) -> "AutoEngine":
        twin = copy(self)
        twin._readiness, twin._costs = dict(self._readiness), dict(self._costs)
        twin._too_large = set(self._too_large)
        if self._current in ("dense", "tiled"):
            twin._engine = self._engine.fork()
        else:
            twin._engine = _Parked(self.setup)
            twin.load(self.snapshot(), self.generation)
        return twin

    def advance(self, limit: int) -> None:
        if self.generation + limit != self._goal:
            self._goal, self._lag = self.generation + limit, max(self._lag, 0)
            self._stepped_before = self._stepped
        try:
            if self._spent >= self._next_review or limit > 4 * self._planned_for:
                self._review(limit)
            elif self._current == "hashlife":
                self._move_to(self._choice(limit))
            began, start = work_time(), self.generation
            self._engine.advance(limit)
            self._account(work_time() - began, self.generation - start)
        except TooLargeError:
            if self._current in (None, "hashlife") or self._engine.name in self._too_large:
                raise
            self._too_large.add(self._engine.name)
            self.load(self.snapshot(), self.generation)

    @property
    def generation(self) -> int:
        return self._engine.generation

    def snapshot(self) -> Cells:
        return self._engine.snapshot()

    def population(self) -> int:
        return self._engine.population()

    def bounds(self) -> Rect:
        return self._engine.bounds()

    def state_at(self, x: int, y: int) -> int:
        return self._engine.state_at(x, y)

    def edit(self, states: Mapping[Point, int]) -> None:
        is_near = self._current == "dense" and all(
            map(self.bounds().covers, (Rect(x, y, 1, 1) for x, y in states))
        )
        edit = self._engine.edit if is_near else super().edit
        edit(states)

    def raster(self, area: Rect, zoom: int) -> Raster:
        return self._engine.raster(area, zoom)

    @property
    def _current(self) -> str | None:
        return None if isinstance(self._engine, _Parked) else self._engine.name

    def _account(self, seconds: float, generations: int) -> None:
        self._spent += seconds
        self._stepped += generations
        if generations >= 16 or not generations:  # Short calls measure only their overhead.
            self._since_review = (
                self._since_review[0] + seconds,
                self._since_review[1] + generations,
            )
        if self._current == "hashlife" and self._costs:
            pace = min(cost.per_generation for cost in self._costs.values())
            # Past gains excuse only so much, since a pattern can turn from order to chaos.
            self._lag = max(
                self._lag + seconds - pace * min(generations, choice.LARGE), -self._spent
            )

    def _review(self, limit: int) -> None:
        began = work_time()
        workload = self._engine.workload()
        self._watch_activity(workload)
        self._estimate(workload)
        cost = work_time() - began
        self._account(cost if self._current == "hashlife" else 0, 0)
        self._next_review = self._spent + max(_FIRST_REVIEW_SECONDS, self._spent / 4, 12 * cost)
        self._move_to(self._choice(limit))
        self._planned_for = max(limit, self._stepped)

    def _watch_activity(self, workload: Workload) -> None:
        if not self._current:
            # A tree that shares most of its leaves is no soup.
            cells = self.snapshot()
            self._is_settling = cells.leaf_count < 4 * len(cells.leaves)
        if workload.busy_tiles is None or workload.changes is None:
            return
        self._busy_share = workload.busy_tiles / max(workload.tiles, 1)
        if self._trend and self._stepped > 1.2 * self._trend[0]:
            stepped, changes = self._trend
            self._is_settling = workload.changes < changes * (stepped / self._stepped) ** _SETTLING
            self._trend = None
        self._trend = self._trend or (self._stepped, workload.changes)

    def _estimate(self, workload: Workload) -> None:
        costs = choice.stepping_costs(
            workload, self._busy_share, self._planes, self.setup.threads, self._effort
        )
        if self._current in (None, "reference"):
            costs["reference"] = choice.reference_cost(self.population())
        seconds, generations = self._since_review
        self._since_review = 0.0, 0
        if generations and self._current in ("dense", "tiled"):
            expected = costs[self._engine.name].per_generation * min(generations, choice.LARGE)
            self._slowness = min(max(seconds / expected, 0.25), 20)
        is_small = max(cost.memory for cost in costs.values()) < _SMALL_BYTES
        budget = (self.setup.memory or _SMALL_BYTES) if is_small else self.setup.memory_budget()
        if max(workload.width, workload.height) > 10**17:
            costs = {}
        self._costs = {
            name: cost._replace(per_generation=cost.per_generation * self._slowness)
            for name, cost in costs.items()
            if cost.memory <= budget and name not in self._too_large
        }
        # There and back again, from a tree whose shared leaves count once.
        leaves = min(workload.tiles, choice.LARGE) if self._current else len(self.snapshot().leaves)
        self._hashlife_load = _HASHLIFE_LEAF_SECONDS * self._planes * leaves

    def _choice(self, limit: int) -> str:
        situation = choice.Situation(
            current=self._current,
            costs=self._costs,
            hashlife_load=self._hashlife_load,
            readiness=self._readiness,
            left=limit,
            horizon=max(limit, self._stepped_before),
            spent=self._spent,
            lag=self._lag,
            is_settling=self._is_settling,
        )
        return choice.choose(situation)

    def _move_to(self, name: str) -> None:
        if name == self._current:
            return
        began = work_time()
        engine, cells = new_engine(name, self.setup), self.snapshot()
        self._readiness[name] = "loaded"
        try:
            engine.check(self.setup, cells)
            engine.load(cells, self.generation)
        except TooLargeError:
            if name == "hashlife":
                raise
            self._too_large.add(name)
            self._costs.pop(name)
            self._move_to(self._choice(self._goal - self.generation))
            return
        if "hashlife" in (name, self._current):
            self._lag += work_time() - began
        self._engine, self._trend, self._since_review = engine, None, (0.0, 0)
        self._spent += work_time() - began
