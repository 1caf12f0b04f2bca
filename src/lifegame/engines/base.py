"""What every engine must do. Reading, editing and copying follow from a few methods."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from lifegame.cells import algebra, convert
from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import Raster, raster_of
from lifegame.engines.profile import Profile, Setup, Workload
from lifegame.space.geometry import Point, Rect


class Engine(Profile, ABC):
    """Cells and their generation, which always belong together, even after KeyboardInterrupt."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        if driver := self.driver():
            driver.load()

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        """Raise a LifeError that says why, if this engine cannot run these cells."""
        cls.check_suits(setup.dynamics)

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
    def generation(self) -> int:
        """The generation that the cells are in."""

    @property
    def generations_under_way(self) -> int:
        """Those that it is working on all at once, and that `generation` does not count yet."""
        return 0

    @abstractmethod
    def snapshot(self) -> Cells:
        """The cells as a quadtree, which later steps leave unchanged."""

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

    def back_up(self) -> None:
        """Make sure that no failure of a device can take the world back before this generation."""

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
        """Rough measures of the world, for `auto`."""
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
