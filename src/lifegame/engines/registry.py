"""The engines by name. Each is imported when it is first needed."""

from importlib import import_module

from lifegame.dynamics import Dynamics
from lifegame.engines.base import Engine, Setup
from lifegame.errors import EngineError, quoted
from lifegame.util import clock

_CLASSES = {
    "reference": "reference.ReferenceEngine",
    "dense": "dense.engine.DenseEngine",
    "tiled": "tiled.engine.TiledEngine",
    "hashlife": "hashlife.engine.HashLifeEngine",
}
ENGINE_NAMES = ("auto", *_CLASSES)


def engine_class(name: str) -> type[Engine]:
    if name not in _CLASSES:
        raise EngineError(f"unknown engine {quoted(name)}: use one of {', '.join(ENGINE_NAMES)}")
    module, _, attribute = _CLASSES[name].rpartition(".")
    with clock.paused():
        engine: type[Engine] = getattr(import_module(f"lifegame.engines.{module}"), attribute)
    return engine


def engines_for(dynamics: Dynamics) -> dict[str, type[Engine]]:
    """Every engine that can run such a world."""
    engines = {name: engine_class(name) for name in _CLASSES}
    return {name: each for name, each in engines.items() if not each.why_unsuitable(dynamics)}


def new_engine(engine: type[Engine], setup: Setup) -> Engine:
    """An engine with no cells yet. Compiling its kernels does not count as work."""
    with clock.paused():
        return engine(setup)
