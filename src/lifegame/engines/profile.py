"""What an engine declares about itself: what it can run, and what that would cost.

This is all that `auto` knows of an engine. It asks every engine, so a profile must be quick to
import, and a large engine keeps its own in a file apart.
"""

import sys
from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar, NamedTuple, Protocol

from lifegame.cells import bits
from lifegame.dynamics import Dynamics
from lifegame.errors import EngineError
from lifegame.space.boards import Board
from lifegame.util import memory

LARGE = 10**30
"""Larger sizes are cut down to this, which changes no choice and keeps floats from overflowing."""
MAX_DEFAULT_BUDGET = 4 * 10**9


@dataclass(frozen=True)
class Setup:
    """What stays the same for the whole life of an engine."""

    dynamics: Dynamics
    threads: int
    memory: int | None = None
    first_cell: int = 0
    """The number of the cell (0, 0). It gives each board of a batch its own random numbers."""

    @property
    def planes(self) -> int:
        """The bits that a cell's state takes."""
        return bits.planes_for(self.dynamics.transition.states)

    def memory_budget(self) -> int:
        """The bytes to work in: as the user chose, but never more than there is."""
        free = memory.available()
        return (
            min(self.memory, free * 3 // 4) if self.memory else min(MAX_DEFAULT_BUDGET, free // 3)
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
    variety: float | None = None
    """Near 1 for random cells, and near 0 for a pattern that is made of a few shapes."""

    def on(self, board: Board) -> "Workload":
        """As costs take it: with the board's size where it has edges, and nothing past `LARGE`."""
        spanned = self._replace(width=board.width or self.width, height=board.height or self.height)
        return Workload._make(each and min(each, LARGE) for each in spanned)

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


class Profile:
    """The declarations. Each engine inherits from its profile."""

    name: ClassVar[str]
    driver_module: ClassVar[str | None] = None
    """Where its native driver is, if it has one. That takes seconds to compile."""
    is_compiled: ClassVar[bool] = True
    learns: ClassVar[bool] = False
    """Whether it keeps results, and so gets quicker as it goes, even after a new `load`."""

    @classmethod
    def why_unsuitable(cls, dynamics: Dynamics) -> str | None:
        """What stops it from running such a world, as words to follow "the ... engine"."""
        return None

    @classmethod
    def check_suits(cls, dynamics: Dynamics) -> None:
        """Raise EngineError if it cannot run such a world."""
        if reason := cls.why_unsuitable(dynamics):
            raise EngineError(f"the {cls.name} engine {reason}")

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost | None:
        """What it would take for this world, or None if `auto` should not consider it."""
        return None

    @classmethod
    def best_pace(cls, setup: Setup, workload: Workload) -> float | None:
        """For an engine that gives no cost until `measure`: a generation's seconds at best."""
        return None

    @classmethod
    def measure(cls, setup: Setup) -> None:
        """Find out what it costs on this machine. That may take seconds."""

    @classmethod
    def driver(cls) -> Loadable | None:
        """The `DRIVER` of its `driver_module`."""
        return import_module(cls.driver_module).DRIVER if cls.driver_module else None

    @classmethod
    def is_loaded(cls) -> bool:
        """Whether it has no driver to wait for. Nothing is imported to find that out."""
        if cls.driver_module is None:
            return True
        driver: Loadable | None = getattr(sys.modules.get(cls.driver_module), "DRIVER", None)
        return driver is not None and driver.is_loaded
