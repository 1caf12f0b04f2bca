"""The engines by name. Each is imported on first use, since compilers are slow to import."""

import os
import sys
from importlib import import_module
from pathlib import Path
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
    """How far an engine's Numba driver is from running, told without importing Numba."""
    source = Path(__file__).parent / name / "driver.py"
    if f"lifegame.engines.{name}.driver" in sys.modules or not source.exists():
        return "loaded"
    index = f"driver.run-*.py{sys.version_info.major}{sys.version_info.minor}*.nbi"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        found = [*Path(chosen).glob(f"{name}_*/{index}")]
    elif not (found := [*source.parent.glob(f"__pycache__/{index}")]):
        from platformdirs import user_cache_path

        found = [*user_cache_path("numba", appauthor=False).glob(f"{name}_*/{index}")]
    is_fresh = any(path.stat().st_mtime >= source.stat().st_mtime for path in found)
    return "cached" if is_fresh else "cold"
