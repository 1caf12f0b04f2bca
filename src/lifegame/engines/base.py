"""The one protocol that every engine follows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lifegame.cells import algebra, bits, convert
from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import Raster, raster_of
from lifegame.dynamics import Dynamics
from lifegame.errors import EngineError
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory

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

    @property
    def needs_dense(self) -> str | None:
        """Why the tiled engine and HashLife cannot run this, if they cannot."""
        if self.dynamics.board.has_edges:
            return f"runs only on the plane, not on {self.dynamics.board}"
        if self.dynamics.reach > 1:
            return f"runs only rules of range 1, and this one has range {self.dynamics.reach}"
        return None

    def memory_budget(self) -> int:
        """The bytes to work in: as the user chose, but never more than there is."""
        free = memory.available()
        return (
            min(self.memory, free * 3 // 4) if self.memory else min(_MAX_DEFAULT_BUDGET, free // 3)
        )


class Workload(NamedTuple):
    """Rough measures of a world, from which the cost of each engine is estimated."""

    width: int
    height: int
    tiles: int
    """Blocks of about a thousand cells that hold any."""
    busy_tiles: int | None = None
    """Those that differ from two generations ago."""
    changes: int | None = None
    """Any measure that falls while a pattern settles."""


class Engine(ABC):
    """Cells and their generation, which always belong together, even after KeyboardInterrupt."""

    name: ClassVar[str]

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @classmethod
    @abstractmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        """Raise a LifeError that says why, if this engine cannot run these cells."""

    @abstractmethod
    def load(self, cells: Cells, generation: int) -> None:
        """Replace the cells. They lie on the board, and `check` has passed."""

    @abstractmethod
    def advance(self, limit: int) -> None:
        """Do a moment's work towards `limit` more generations, and go no further than that."""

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

    def replace(self, cells: Cells) -> None:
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

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        if reason := setup.needs_dense:
            raise EngineError(f"the {cls.name} engine {reason}: use 'dense' or 'auto'")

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
