"""The one protocol that every engine follows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

from lifegame.cells import algebra, bits, convert
from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import Raster, raster_of
from lifegame.dynamics import Dynamics
from lifegame.errors import EngineError
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory

LARGE = 10**30
"""Beyond this all jobs are alike, and floats still hold their products."""
_MAX_DEFAULT_BUDGET = 4 * 10**9


@dataclass(frozen=True)
class Setup:
    """What stays the same for the whole life of an engine."""

    dynamics: Dynamics
    threads: int
    memory: int | None = None

    @property
    def planes(self) -> int:
        """The bits that a cell's state takes."""
        return bits.planes_for(self.dynamics.transition.states)

    def memory_budget(self) -> int:
        """The bytes to work in: as the user chose, but never more than there is."""
        free = memory.available()
        return (
            min(self.memory, free * 3 // 4) if self.memory else min(_MAX_DEFAULT_BUDGET, free // 3)
        )


class Workload(NamedTuple):
    """Rough measures of a world, from which the cost of each engine is estimated.

    Each engine gives those that it can find quickly, and None for the rest.
    """

    width: int
    height: int
    tiles: int
    """Blocks of about a thousand cells that hold any."""
    busy_tiles: float | None = None
    """Those that differ from two generations ago."""
    changes: int | None = None
    """Any measure that falls while a pattern settles."""
    distinct_tiles: int | None = None
    population: int | None = None

    def limited(self) -> "Workload":
        """With no number past `LARGE`."""
        return Workload._make(each and min(each, LARGE) for each in self)

    @property
    def fits_64_bits(self) -> bool:
        """Whether its coordinates fit machine integers, with room to grow."""
        return max(self.width, self.height) <= 10**17


class Cost(NamedTuple):
    """What an engine would take for a world, in seconds on a typical core and in bytes."""

    to_load: float
    per_generation: float | None
    """None for an engine that learns, whose pace cannot be foreseen."""
    memory: float

    def slowed(self, factor: float) -> "Cost":
        return self._replace(per_generation=self.per_generation and self.per_generation * factor)


class Loadable(Protocol):
    """What an engine needs to know of a `native.Driver`."""

    @property
    def is_loaded(self) -> bool: ...
    def is_cached(self) -> bool: ...
    def load(self) -> object: ...


class Engine(ABC):
    """Cells and their generation, which always belong together, even after KeyboardInterrupt.

    The class declares what the engine can run and what that costs, which is all that `auto` knows
    of it. Those parts must be quick to import, so LLVM is imported only when an engine is made.
    """

    name: ClassVar[str]
    driver: ClassVar[Loadable | None] = None
    """Native code that takes seconds to compile, unless it is in the cache."""
    is_compiled: ClassVar[bool] = True
    learns: ClassVar[bool] = False
    """Whether it keeps results, and so gets quicker as it goes, even after a new `load`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        if self.driver:
            self.driver.load()

    @classmethod
    def why_unsuitable(cls, dynamics: Dynamics) -> str | None:
        """What stops it from running such a world, as words to follow "the ... engine"."""
        return None

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost | None:
        """None if `auto` should not consider it."""
        return None

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        """Raise a LifeError that says why, if this engine cannot run these cells."""
        if reason := cls.why_unsuitable(setup.dynamics):
            raise EngineError(f"the {cls.name} engine {reason}")

    @abstractmethod
    def load(self, cells: Cells, generation: int) -> None:
        """Replace the cells. They lie on the board, and `check` has passed."""

    @abstractmethod
    def advance(self, limit: int) -> None:
        """Step towards `limit` more generations, and no further. It returns within a fraction of a
        second, perhaps with none done.
        """

    @property
    @abstractmethod
    def generation(self) -> int: ...

    @abstractmethod
    def snapshot(self) -> Cells: ...

    def population(self) -> int:
        return self.snapshot().population

    def bounds(self) -> Rect:
        return self.snapshot().bounds

    def state_at(self, x: int, y: int) -> int:
        return self.snapshot().state_at(x, y)

    def edit(self, states: Mapping[Point, int]) -> None:
        """Give some cells of the board these states."""
        kept = algebra.difference(self.snapshot(), convert.from_points(dict.fromkeys(states, 1)))
        self.replace(algebra.union(kept, convert.from_points(states)))

    def edits_in_place(self, states: Mapping[Point, int]) -> bool:
        """Whether this edit needs no new `load`, and leaves the workload much as it was."""
        return False

    def replace(self, cells: Cells) -> None:
        """Take other cells, at the same generation."""
        self.check(self.setup, cells)
        self.load(cells, self.generation)

    def fork(self) -> "Engine":
        """Another engine with the same cells, which shares nothing that either will change."""
        twin = type(self)(self.setup)
        twin.load(self.snapshot(), self.generation)
        return twin

    def raster(self, area: Rect, zoom: int) -> Raster:
        """Pixels of 2^zoom cells a side that cover the area; at zoom 0, its states."""
        return raster_of(self.snapshot(), area, zoom)

    def workload(self) -> Workload:
        cells = self.snapshot()
        return Workload(*cells.bounds.size, cells.leaf_count)


class SparseEngine(Engine):
    """An engine that holds only live cells. It keeps each snapshot until the world moves on."""

    _snapshot: tuple[int, Cells] | None = None

    def load(self, cells: Cells, generation: int) -> None:
        self._snapshot = None
        self._load(cells, generation)
        self._snapshot = generation, cells

    def snapshot(self) -> Cells:
        if not (self._snapshot and self._snapshot[0] == self.generation):
            self._snapshot = self.generation, self._export()
        return self._snapshot[1]

    @abstractmethod
    def _load(self, cells: Cells, generation: int) -> None: ...

    @abstractmethod
    def _export(self) -> Cells: ...


def why_not_in_blocks(dynamics: Dynamics) -> str | None:
    """What stops an engine that steps blocks of 32x32 cells from running such a world."""
    advice = "use 'dense' or 'auto'"
    if dynamics.board.has_edges:
        return f"runs only on the plane, not on {dynamics.board}: {advice}"
    if dynamics.reach > 1:
        return f"runs only rules of range 1, and this one has range {dynamics.reach}: {advice}"
    return None
