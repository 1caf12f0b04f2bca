"""IdentifyResult: what Identify found, and whether that still applies to the screen."""

import re
from typing import NamedTuple

from lifegame.analysis.identity import Identity
from lifegame.analysis.objects import name_of
from lifegame.app.session.current import CurrentWorld
from lifegame.patterns import Pattern
from lifegame.rules import Rule
from lifegame.space.geometry import Rect

_LONGEST_CODE = 16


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


def label_of(code: str, rule: Rule) -> str:
    """An object's name, or else its apgcode, or if that is long what the code says of it."""
    if (label := name_of(code, rule) or code) != code or len(code) <= _LONGEST_CODE:
        return label
    if not (parts := re.match(r"(?:x|ov_)([spq])([0-9]+)", code)):
        return "unnamed"
    words = {"s": "still life of {}", "p": "period {}", "q": "spaceship of period {}"}
    return words[parts[1]].format(parts[2])
