"""IdentifyResult: what Identify found, and whether that still applies to the screen."""

from typing import NamedTuple

from lifegame.analysis.identity import Identity
from lifegame.app.session.current import CurrentWorld
from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect


class IdentifyResult(NamedTuple):
    """An identity, with the run and the selection that were asked about."""

    found: Identity
    last_edit: Pattern
    selection: Rect | None
    generation: int
    """The generation that was on the screen when the user asked."""

    @property
    def settles_at(self) -> int | None:
        """The generation at which the whole world settles, if that is known."""
        found = self.found
        return found.start + found.lifespan if found.lifespan and not self.selection else None

    def is_about(self, current: CurrentWorld, selection: Rect | None) -> bool:
        """Whether the screen still shows the run and the selection that were asked about."""
        earliest = min(self.generation, self.settles_at or self.generation)
        is_same_run = current.last_edit is self.last_edit and current.view.generation >= earliest
        return is_same_run and selection == self.selection
