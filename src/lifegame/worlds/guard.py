"""What lets the app share a World with a program that runs in another thread."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, Concatenate, ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Method = Callable[Concatenate[Any, Parameters], Result]


class Guard:
    """One world's lock, and who is told when that world changes."""

    def __init__(self) -> None:
        self.lock = RLock()
        """Held during each call of the world."""
        self.watchers: tuple[Callable[[], None], ...] = ()
        """Each is called after a change."""


def guard_of(world: Any) -> Guard:
    """A world's guard, which is no part of what users see of it."""
    guard: Guard = world._guard
    return guard


def reading(method: Method[Parameters, Result]) -> Method[Parameters, Result]:
    """Marks a method of World that must not run while another thread changes the world."""

    @wraps(method)
    def locked(world: Any, /, *arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        with world._guard.lock:
            return method(world, *arguments, **options)

    return locked


def changing(method: Method[Parameters, Result]) -> Method[Parameters, Result]:
    """Marks a method of World that changes it. The watchers are told even if it is interrupted."""

    @wraps(method)
    def watched(world: Any, /, *arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        guard = world._guard
        with guard.lock:
            try:
                return method(world, *arguments, **options)
            finally:
                for watcher in guard.watchers:
                    watcher()

    return watched
