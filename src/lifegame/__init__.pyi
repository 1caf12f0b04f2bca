# Every public name. Type checkers read this file, and `__init__.py` imports from it on demand.

from .analysis.identifying import identify as identify
from .analysis.identity import Identity as Identity
from .analysis.populations import populations as populations
from .app.beginner import GUILifeGame as GUILifeGame
from .app.launch import show as show
from .errors import BoardError as BoardError
from .errors import EngineError as EngineError
from .errors import FileError as FileError
from .errors import FormatError as FormatError
from .errors import LifeError as LifeError
from .errors import LifeWarning as LifeWarning
from .errors import RuleError as RuleError
from .errors import TooLargeError as TooLargeError
from .export.plots import animate as animate
from .export.plots import plot as plot
from .export.plots import save_populations as save_populations
from .export.recording import record as record
from .formats import dumps as dumps
from .formats import load as load
from .formats import parse as parse
from .formats import save as save
from .library import pattern as pattern
from .patterns import Pattern as Pattern
from .rules import Rule as Rule
from .rules.fates import Fate as Fate
from .search.census.result import Census as Census
from .search.census.running import census as census
from .search.sweeps.result import Sweep as Sweep
from .search.sweeps.running import sweep as sweep
from .space.boards import Board as Board
from .space.boards import Plane as Plane
from .space.boards.box import Box as Box
from .space.boards.box import Channel as Channel
from .space.boards.cross_surface import CrossSurface as CrossSurface
from .space.boards.fixed import Fixed as Fixed
from .space.boards.klein_bottle import KleinBottle as KleinBottle
from .space.boards.sphere import Sphere as Sphere
from .space.boards.torus import Torus as Torus
from .space.boards.torus import Tube as Tube
from .space.geometry import Rect as Rect
from .worlds.arrays import evolve as evolve
from .worlds.graph import GraphWorld as GraphWorld
from .worlds.trajectories import trajectory as trajectory
from .worlds.world import World as World

__version__: str
