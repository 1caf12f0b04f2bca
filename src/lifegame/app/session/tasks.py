"""Task: long work that a command starts, such as making a video."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from lifegame.errors import LifeError


@dataclass(eq=False)
class Task:
    """Work that a host does in another thread, in its turn, while the session goes on."""

    label: str
    """What it does, such as "Making the GIF"."""
    work: Callable[[Callable[[float], None]], Any]
    """It is given a function to call with its progress, which raises once it is cancelled."""
    then: Callable[[Any], None] | None = None
    """It is called with the result, while the session's lock is held."""
    is_saving: bool = False
    """Whether the app must wait for it before ending."""
    must_finish: bool = False
    """Whether it is finished, and not cancelled, when the app ends."""
    progress: float = 0
    """From 0 to 1."""
    is_cancelled: bool = False
    number: int = field(default_factory=count().__next__)

    def run(self) -> Any:
        """Do the work, and return its result."""
        self._report(0)
        return self.work(self._report)

    def _report(self, progress: float) -> None:
        if self.is_cancelled:
            raise LifeError("cancelled")
        self.progress = progress
