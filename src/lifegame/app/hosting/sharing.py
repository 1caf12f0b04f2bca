"""Sharing: keeps a World that a program holds the same as the one that a session shows."""

from collections.abc import Callable
from copy import copy

from lifegame.app.session.session import Session
from lifegame.worlds.guard import guard_of
from lifegame.worlds.world import World


class Sharing:
    """Copies changes both ways.

    `on_change` is called, in the program's thread, each time that it has changed its world.
    """

    def __init__(self, world: World, session: Session, on_change: Callable[[], None]) -> None:
        self._world, self._on_change = world, on_change
        self._view, self._is_changed, self._is_own_change = session.current.view, False, False
        self._guard = guard_of(world)
        self._guard.watchers += (self._watch,)

    def exchange(self, session: Session) -> bool:
        """Bring each up to date with the other. Returns False if the program is using its world.

        If both have changed, the program's change wins, and Undo leads back to the session's.
        """
        if not self._guard.lock.acquire(blocking=False):
            return False
        try:
            if self._is_changed:
                self._is_changed = False
                session.adopt(copy(self._world))
            elif session.current.view is not self._view:
                self._is_own_change = True
                self._world.become(session.world)
        finally:
            self._view, self._is_own_change = session.current.view, False
            self._guard.lock.release()
        return True

    def close(self) -> None:
        """Stop watching the program's world."""
        self._guard.watchers = tuple(each for each in self._guard.watchers if each != self._watch)

    def _watch(self) -> None:
        if not self._is_own_change:
            self._is_changed = True
            self._on_change()
