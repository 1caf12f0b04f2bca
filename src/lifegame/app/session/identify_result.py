"""IdentifyResult: what Identify found, and whether that still applies to the screen."""

import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lifegame.analysis.clusters import name_of
from lifegame.analysis.identity import Identity
from lifegame.app.session.current import CurrentWorld
from lifegame.errors import LifeError
from lifegame.export.recording import notebook_picture
from lifegame.patterns import Pattern
from lifegame.rules import Rule
from lifegame.space.geometry import Rect

_LONGEST_CODE = 16
_MAX_MAP_BYTES = 30_000  # It is sent with every scene.


class IdentifyResult(NamedTuple):
    """An identity, with the run and the selection that were asked about."""

    found: Identity
    last_edit: Pattern
    selection: Rect | None
    generation: int
    """The generation that was on the screen when the user asked."""
    figures: Sequence[tuple[str, str]] = ()
    """Its statistics and its range of rules, each after its name."""
    period_map: str = ""
    """A picture of each cell's own period, as the address of a PNG."""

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


def details_of(found: Identity) -> tuple[list[tuple[str, str]], str]:
    """The `figures` and the `period_map` of a pattern that repeats, if they are quick to find."""
    if not (found.has_quick_statistics and (statistics := found.statistics)):
        return [], ""
    figures = statistics.in_words()
    with suppress(LifeError):  # Many rules have no range, and a long life would take too long.
        if not found.lifespan:
            figures.append(("rules", " to ".join(map(str, found.rule_range()))))
    picture = notebook_picture(statistics) if statistics.rotor else None
    if not picture or len(picture) > _MAX_MAP_BYTES:
        return figures, ""
    return figures, f"data:image/png;base64,{b64encode(picture).decode()}"


def label_of(code: str, rule: Rule) -> str:
    """An object's name, or else its apgcode, or if that is long what the code says of it."""
    if (label := name_of(code, rule) or code) != code or len(code) <= _LONGEST_CODE:
        return label
    if not (parts := re.match(r"(?:x|ov_)([spq])([0-9]+)", code)):
        return "unnamed"
    words = {"s": "still life of {}", "p": "period {}", "q": "spaceship of period {}"}
    return words[parts[1]].format(parts[2])
