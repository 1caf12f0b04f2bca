"""Notices: what is known about how a run ends, such as that it has died or repeats."""

from typing import NamedTuple

from lifegame.analysis.ash import Ash
from lifegame.app.session.current import CurrentWorld
from lifegame.patterns import Pattern

DIED = "Everything has died. Reset goes back."


class Notice(NamedTuple):
    """A fact about a run that is true from `generation` on, until the world is edited."""

    generation: int
    text: str
    ash: Ash | None = None
    """The objects that the world settles into, if they are known."""


class Notices:
    """Keeps the latest notice, and knows whether it applies to what the screen shows."""

    def __init__(self, current: CurrentWorld) -> None:
        self._current = current
        self._last_edit: Pattern | None = None
        self._notice: Notice | None = None

    @property
    def applicable(self) -> Notice | None:
        """The notice, if the screen shows its run and has reached its generation."""
        current, notice = self._current, self._notice
        if notice is None or self._last_edit is not current.last_edit:
            return None
        return notice if notice.generation <= current.view.generation else None

    @property
    def has_died(self) -> bool:
        """Whether nothing on the screen lives or can be born. A History rule's trail may remain."""
        notice = self.applicable
        return self._current.view.stays_empty or bool(notice and notice.text == DIED)

    def add(self, last_edit: Pattern, notice: Notice) -> None:
        """Record a notice about the run that began with `last_edit`.

        Two notices about one run are both true, so they are merged, from the earlier generation.
        """
        if (old := self._notice) and self._last_edit is last_edit:
            since = min(old.generation, notice.generation)
            notice = Notice(since, notice.text or old.text, notice.ash or old.ash)
        self._last_edit, self._notice = last_edit, notice
