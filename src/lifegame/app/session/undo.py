"""Undo and redo. They store whole states, so no command needs code to reverse it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.selection import Selection
from lifegame.app.session.timeline import Timeline
from lifegame.app.session.world_view import Rows
from lifegame.patterns import Pattern

MAX_STEPS = 500
MAX_BYTES = 256 * 10**6


class UndoState(NamedTuple):
    """Everything needed to show an earlier world again."""

    pattern: Pattern
    settings: dict[str, Any]
    rows: Rows
    timeline: Timeline
    is_drawn: bool
    selection: Selection | None


class History:
    """The states that Undo and Redo lead to, within `MAX_STEPS` and `MAX_BYTES`."""

    def __init__(self, current: CurrentWorld) -> None:
        self._current = current
        self.past: list[UndoState] = []
        self.future: list[UndoState] = []
        self._group: object = None
        self._future_before: list[UndoState] = []
        """What Redo led to before the latest step, in case that step is forgotten."""

    def remember(self, group: object = None) -> None:
        """Record the state before a change. Consecutive changes of one `group` are one step."""
        if group is None or group != self._group:
            self.past.append(self._state())
            self._forget_oldest()
            self._future_before = self.future
        self.future, self._group = [], group

    def forget(self, group: object) -> UndoState | None:
        """Remove the latest step and return the state before it, if that step is of this group."""
        if not (self.past and group is self._group):
            return None
        self._group, self.future = None, self._future_before
        return self.past.pop()

    def undo(self, restore: Callable[[UndoState], None]) -> None:
        """Pass the previous state, if any, to `restore`. If that raises, the history is kept."""
        self._move(self.past, self.future, restore)

    def redo(self, restore: Callable[[UndoState], None]) -> None:
        """Pass the next state, if any, to `restore`. If that raises, the history is kept."""
        self._move(self.future, self.past, restore)

    def _move(
        self, source: list[UndoState], other: list[UndoState], restore: Callable[[UndoState], None]
    ) -> None:
        if source:
            now = self._state()
            restore(source[-1])
            source.pop()
            other.append(now)
            self._group = None

    def _state(self) -> UndoState:
        view, timeline = self._current.view, self._current.timeline.without_cache()
        settings, selection = view.world.settings, self._current.selection
        return UndoState(view.pattern, settings, view.rows, timeline, view.is_drawn, selection)

    def _forget_oldest(self) -> None:
        """Keep within the limits, but always keep the latest step, however large it is."""
        sizes: dict[int, int] = {}
        total = 0
        for kept, state in enumerate(reversed(self.past)):
            for part, size in _parts(state, sizes):
                sizes[id(part)], total = size, total + size
            if kept and (total > MAX_BYTES or kept == MAX_STEPS):
                del self.past[:-kept]
                return


def _parts(state: UndoState, counted: dict[int, int]) -> list[tuple[object, int]]:
    """The state's cells and rows that are not in `counted` yet, each with its size in bytes."""
    timeline = state.timeline
    floating = (state.selection and state.selection.floating) or ()
    keyframes = (each.pattern for each in timeline.keyframes)
    patterns = state.pattern, timeline.start, *keyframes, *floating
    if timeline.before_rule:
        patterns += (timeline.before_rule,)
    trees = {each.cells for each in patterns if id(each.cells) not in counted}
    rows = [row.cells for row in state.rows if id(row.cells) not in counted]
    return [(part, part.nbytes) for part in trees] + [(part, part.nbytes) for part in rows]
