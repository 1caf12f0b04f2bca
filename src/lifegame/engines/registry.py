"""The engines by name. Each is imported when it is first needed."""

import sys
from functools import cache
from importlib import import_module
from typing import Any

from lifegame.dynamics import Dynamics
from lifegame.engines.base import Engine
from lifegame.engines.profile import Profile, Setup
from lifegame.errors import EngineError, quoted
from lifegame.util import clock

# Each engine's class, and then its profile's if that is in another file.
_CLASSES = {
    "reference": ["reference.ReferenceEngine"],
    "dense": ["dense.engine.DenseEngine", "dense.profile.DenseProfile"],
    "tiled": ["tiled.engine.TiledEngine", "tiled.profile.TiledProfile"],
    "hashlife": ["hashlife.engine.HashLifeEngine", "hashlife.profile.HashLifeProfile"],
    "gpu": ["gpu.engine.GpuEngine", "gpu.profile.GpuProfile"],
}
ENGINE_NAMES = ("auto", *_CLASSES)


def engine_class(name: str) -> type[Engine]:
    if name not in _CLASSES:
        raise EngineError(f"unknown engine {quoted(name)}: use one of {', '.join(ENGINE_NAMES)}")
    engine: type[Engine] = _imported(_CLASSES[name][0])
    return engine


def new_engine(name: str, setup: Setup) -> Engine:
    """An engine with no cells yet. Compiling its kernels does not count as work."""
    with clock.paused():
        return engine_class(name)(setup)


def is_imported(name: str) -> bool:
    """Whether the engine's own module has been imported, which takes milliseconds."""
    return f"lifegame.engines.{_CLASSES[name][0].rpartition('.')[0]}" in sys.modules


def profiles_for(dynamics: Dynamics) -> dict[str, type[Profile]]:
    """The profile of every engine that can run such a world."""
    profiles = {name: _imported(classes[-1]) for name, classes in _CLASSES.items()}
    return {name: each for name, each in profiles.items() if not each.why_unsuitable(dynamics)}


@cache
def _imported(path: str) -> Any:
    module, _, name = path.rpartition(".")
    with clock.paused():
        return getattr(import_module(f"lifegame.engines.{module}"), name)
