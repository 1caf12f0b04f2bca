"""The engine that picks engines: it measures the one in use, and moves the world when that pays.

It knows no engine by name. Each declares what it can run and what that costs, in its profile.
"""

from collections.abc import Mapping
from copy import copy

from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import Raster
from lifegame.engines.auto import choice
from lifegame.engines.auto.activity import Activity, variety_of
from lifegame.engines.auto.estimates import Estimates
from lifegame.engines.auto.timing import Timing
from lifegame.engines.base import Engine, SparseEngine
from lifegame.engines.profile import LARGE, Setup, Workload
from lifegame.engines.registry import engine_class, new_engine, profiles_for
from lifegame.errors import EngineError, TooLargeError
from lifegame.space.geometry import Point, Rect
from lifegame.util.clock import work_time

_SECONDS_BEFORE_MEASURING = 0.5
"""By then the engine in use has been timed, and the job has shown that it is a large one."""


def engine_for(name: str, setup: Setup, cells: Cells) -> Engine:
    """A new engine of this name, or for "auto", that can take these cells."""
    if name == "auto":
        suitable = profiles_for(setup.dynamics)
        # With no population given, an engine that suits only tiny jobs offers no cost.
        nothing = Workload(0, 0, 0)
        rivals = [each for each in suitable if suitable[each].cost(setup, nothing)]
        name, *others = rivals or list(suitable)[:1]
        may_be_quicker = any(each.best_pace(setup, nothing) for each in suitable.values())
        if may_be_quicker:  # It starts on this one, so a board that is too large is refused now.
            engine_class(name).check(setup, cells)
        if others or may_be_quicker:
            return AutoEngine(setup)
    engine_class(name).check(setup, cells)
    return new_engine(name, setup)


class _Unstarted(SparseEngine):
    """Holds a world that has not been stepped, since the choice depends on the first job."""

    _state: tuple[Cells, int]

    @property
    def generation(self) -> int:
        return self._state[1]

    def advance(self, limit: int) -> None:
        raise AssertionError("the world moves to a real engine before it is stepped")

    def workload(self) -> Workload:
        cells = self.snapshot()
        measures = {"population": cells.population, "distinct_tiles": len(cells.leaves)}
        return super().workload()._replace(**measures, variety=variety_of(cells))

    def _load(self, cells: Cells, generation: int) -> None:
        self._state = cells, generation

    def _export(self) -> Cells:
        return self._state[0]


class AutoEngine(Engine):
    """Passes each call on to the engine that holds the world."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._engine: Engine = _Unstarted(setup)
        self._timing, self._activity, self._estimates = Timing(), Activity(), Estimates(setup)

    @property
    def name(self) -> str:  # type: ignore[override]
        """The engine in use or, before the first step, the one that would take it."""
        if self._current:
            return self._current.name
        self._estimate(self._engine.workload())
        return self._choice(1)

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return self._engine.learns

    def load(self, cells: Cells, generation: int) -> None:
        # An edit may change the choice, but what an engine has learnt is worth keeping.
        engine = self._engine if self.learns else _Unstarted(self.setup)
        engine.load(cells, generation)
        self._timing.call_for_review()
        self._engine = engine

    def fork(self) -> "AutoEngine":
        twin = copy(self)
        twin._timing, twin._activity = copy(self._timing), copy(self._activity)
        twin._estimates = copy(self._estimates)
        if self._current and self._current.is_compiled and not self.learns:
            twin._engine = self._engine.fork()
        else:  # A copy would gain nothing by starting on this engine.
            twin._engine = _Unstarted(self.setup)
            twin.load(self.snapshot(), self.generation)
        return twin

    def advance(self, limit: int) -> None:
        start = self.generation
        self._timing.head_for(start + limit, limit)
        try:
            if self._is_review_due(limit):
                self._review(limit)
                if self.generation != start:
                    return
            began = work_time()
            self._engine.advance(limit)
            self._account(work_time() - began, self.generation - start)
        except (TooLargeError, EngineError) as error:
            if not (self._current and self._estimates.rule_out(self._current.name)):
                raise
            if isinstance(error, EngineError):
                import logging

                logging.getLogger("lifegame").warning("lifegame: %s; another engine goes on", error)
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

    def back_up(self) -> None:
        self._engine.back_up()

    def edit(self, states: Mapping[Point, int]) -> None:
        if self._engine.edits_in_place(states):
            self._engine.edit(states)
        else:
            super().edit(states)

    def raster(self, area: Rect, zoom: int) -> Raster:
        return self._engine.raster(area, zoom)

    @property
    def _current(self) -> Engine | None:
        return None if isinstance(self._engine, _Unstarted) else self._engine

    @property
    def _best_pace(self) -> float:
        """The seconds that the best stepping engine would take for a generation, if any can."""
        return min(choice.paces_of(self._estimates.costs).values(), default=0)

    def _is_review_due(self, limit: int) -> bool:
        """A learning engine is slow to measure, so that waits until it seems to fall behind."""
        is_early = self._timing.spent <= _SECONDS_BEFORE_MEASURING
        if self._current and self.setup.dynamics.board.area and is_early:
            return False  # On a finite board, the only rivals are those that must be measured.
        if not self.learns:
            return self._timing.is_review_due(limit)
        return self._timing.is_job_longer(limit) or self._choice(limit) != self._engine.name

    def _account(self, seconds: float, generations: int) -> None:
        self._timing.add(seconds, generations)
        if self.learns and (pace := self._best_pace):
            self._timing.add_lag(seconds - pace * min(generations, LARGE))

    def _review(self, limit: int) -> None:
        """Measure the world, and move it if another engine suits it better."""
        began, timing, old_pace = work_time(), self._timing, self._best_pace
        workload = self._engine.workload()
        self._activity.observe(workload, timing.stepped)
        if self._current and not self.learns and timing.spent > _SECONDS_BEFORE_MEASURING:
            self._estimates.measure_promising(workload, old_pace, max(limit, timing.likely_future))
        self._estimate(workload)
        seconds = work_time() - began
        if self.learns:  # Its reviews are slow, and part of what its trial costs.
            self._account(seconds, 0)
            # If the world has grown since the last one, stepping would have been slower too.
            growth = max(0, self._best_pace - old_pace)
            timing.add_lag(-growth / 2 * min(timing.generations_since_review(), LARGE))
        name = self._choice(limit)
        is_learner = self._estimates.costs[name].per_generation is None
        sampler = choice.engine_to_sample(self._situation(limit)) if is_learner else None
        self._move_to(sampler or name)
        if not sampler:
            timing.plan_next_review(limit, seconds)
            return
        # The sample counts busy tiles, and is too short to be timed. The next call reviews it.
        self._engine.advance(choice.SAMPLE_GENERATIONS)

    def _estimate(self, workload: Workload) -> None:
        workload = self._activity.completed(workload.on(self.setup.dynamics.board))
        self._estimates.update(workload, self._current, self._timing.take_sample())

    def _choice(self, limit: int) -> str:
        name = choice.choose(self._situation(limit))
        return self._choice(limit) if self._estimates.finds_uncached(name) else name

    def _situation(self, limit: int) -> choice.Situation:
        estimates, timing = self._estimates, self._timing
        return choice.Situation(
            current=self._current.name if self._current else None,
            costs=estimates.costs,
            readiness={name: estimates.readiness(name) for name in estimates.costs},
            left=limit,
            horizon=max(limit, timing.likely_future),
            spent=timing.spent,
            lag=timing.lag,
            is_settling=self._activity.is_settling,
            under_way=self._engine.generations_under_way,
        )

    def _move_to(self, name: str) -> None:
        if self._current and name == self._current.name:
            return
        began, timing = work_time(), self._timing
        cells = self.snapshot()
        try:
            engine = new_engine(name, self.setup)
            engine.check(self.setup, cells)
            engine.load(cells, self.generation)
        except (TooLargeError, EngineError):
            if not self._estimates.rule_out(name):
                raise
            self._move_to(self._choice(timing.goal - self.generation))
            return
        if engine.learns or self.learns:
            timing.lag += work_time() - began
        self._engine = engine
        self._activity.forget_trend()
        if engine.learns:  # Its count of tiles is compared with the busy ones that were just seen.
            self._activity.observe(engine.workload(), timing.stepped)
        timing.take_sample()  # It measured the engine that has been left.
        timing.spent += work_time() - began
