"""Conway's Game of Life and other cellular automata.

>>> import lifegame as lg
>>> lg.World(lg.parse(".OO\\nOO.\\n.O.")).advance(1103).population
116
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lifegame.analysis.identifying import identify as identify
    from lifegame.analysis.identity import Identity as Identity
    from lifegame.analysis.populations import populations as populations
    from lifegame.app.beginner import GUILifeGame as GUILifeGame
    from lifegame.app.launch import show as show
    from lifegame.arrays import evolve as evolve
    from lifegame.boards import Board as Board
    from lifegame.boards import Box as Box
    from lifegame.boards import Channel as Channel
    from lifegame.boards import CrossSurface as CrossSurface
    from lifegame.boards import Fixed as Fixed
    from lifegame.boards import KleinBottle as KleinBottle
    from lifegame.boards import Plane as Plane
    from lifegame.boards import Sphere as Sphere
    from lifegame.boards import Torus as Torus
    from lifegame.boards import Tube as Tube
    from lifegame.errors import BoardError as BoardError
    from lifegame.errors import EngineError as EngineError
    from lifegame.errors import FileError as FileError
    from lifegame.errors import FormatError as FormatError
    from lifegame.errors import LifeError as LifeError
    from lifegame.errors import LifeWarning as LifeWarning
    from lifegame.errors import RuleError as RuleError
    from lifegame.errors import TooLargeError as TooLargeError
    from lifegame.export.plots import animate as animate
    from lifegame.export.plots import plot as plot
    from lifegame.export.plots import save_populations as save_populations
    from lifegame.export.recording import record as record
    from lifegame.fates import Fate as Fate
    from lifegame.formats import dumps as dumps
    from lifegame.formats import load as load
    from lifegame.formats import parse as parse
    from lifegame.formats import save as save
    from lifegame.geometry import Rect as Rect
    from lifegame.graph import GraphWorld as GraphWorld
    from lifegame.library import pattern as pattern
    from lifegame.patterns import Pattern as Pattern
    from lifegame.rules import Rule as Rule
    from lifegame.search.result import Census as Census
    from lifegame.search.running import census as census
    from lifegame.world import World as World

# Each name is imported on first use, so that a command pays only for what it needs.
_EXPORTS = {
    "analysis.identifying": ["identify"],
    "analysis.identity": ["Identity"],
    "analysis.populations": ["populations"],
    "app.beginner": ["GUILifeGame"],
    "app.launch": ["show"],
    "arrays": ["evolve"],
    "export.plots": ["animate", "plot", "save_populations"],
    "export.recording": ["record"],
    "boards": [
        "Board",
        "Box",
        "Channel",
        "CrossSurface",
        "Fixed",
        "KleinBottle",
        "Plane",
        "Sphere",
        "Torus",
        "Tube",
    ],
    "fates": ["Fate"],
    "graph": ["GraphWorld"],
    "errors": [
        "BoardError",
        "EngineError",
        "FileError",
        "FormatError",
        "LifeError",
        "LifeWarning",
        "RuleError",
        "TooLargeError",
    ],
    "formats": ["dumps", "load", "parse", "save"],
    "geometry": ["Rect"],
    "library": ["pattern"],
    "patterns": ["Pattern"],
    "rules": ["Rule"],
    "search.result": ["Census"],
    "search.running": ["census"],
    "world": ["World"],
}
_HOME_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOME_OF)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            from importlib.metadata import version

            return version("lifegame")
        if name not in _HOME_OF:
            raise AttributeError(f"module 'lifegame' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"lifegame.{_HOME_OF[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
