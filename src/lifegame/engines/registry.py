"""The engines by name. Each is imported on first use, since compilers are slow to import."""

from importlib import import_module
from typing import Literal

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

Readiness = Literal["loaded", "cached", "cold"]


def engine_class(name: str) -> type[Engine]:
    if name not in _CLASSES:
        raise EngineError(f"unknown engine {quoted(name)}: use one of {', '.join(ENGINE_NAMES)}")
    module, _, attribute = _CLASSES[name].rpartition(".")
    with clock.paused():
        engine: type[Engine] = getattr(import_module(f"lifegame.engines.{module}"), attribute)
    return engine


def new_engine(name: str, setup: Setup) -> Engine:
    with clock.paused():
        return engine_class(name)(setup)


def readiness(name: str) -> Readiness:
    """How far an engine's driver is from running."""
    if name not in ("tiled", "hashlife"):
        return "loaded"
    driver = import_module(f"lifegame.engines.{name}.driver").DRIVER
    return "loaded" if driver.is_loaded else "cached" if driver.is_cached() else "cold"
