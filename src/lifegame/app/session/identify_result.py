"""Answer: what Identify found, and for how long that is about what the screen shows."""

from typing import NamedTuple

from lifegame.analysis.identity import Identity
from lifegame.app.session.current import CurrentWorld
from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect


class IdentifyResult(NamedTuple):
    found: Identity
    last_edit: Pattern
    selection: Rect | None
    generation: int
    """The one that showed when it was asked."""

    @property
    def settles_at(self) -> int | None:
        """The generation that the whole world can be taken to, to see it settle."""
        found = self.found
        return found.start + found.lifespan if found.lifespan and not self.selection else None

    def is_about(self, current: CurrentWorld, selection: Rect | None) -> bool:
        earliest = min(self.generation, self.settles_at or self.generation)
        is_same_run = current.last_edit is self.last_edit and current.view.generation >= earliest
        return is_same_run and selection == self.selection
