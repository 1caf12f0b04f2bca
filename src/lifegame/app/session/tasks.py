"""Task: long work that a command starts, such as making a video."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lifegame.errors import LifeError


@dataclass
class Task:
    """Work that a host does in a thread of its own, while the session goes on."""

    work: Callable[[Callable[[float], None]], Any]
    """It is given a function to call with its progress, which raises once it is cancelled."""
    then: Callable[[Any], None] | None = None
    """It is called with the result, while the session's lock is held."""
    is_saving: bool = False
    """Whether the app must wait for it before ending."""
    progress: float = 0
    """From 0 to 1."""
    is_cancelled: bool = False

    def run(self) -> Any:
        """Do the work, and return its result."""
        return self.work(self._report)

    def _report(self, progress: float) -> None:
        if self.is_cancelled:
            raise LifeError("cancelled")
        self.progress = progress
