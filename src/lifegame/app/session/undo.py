"""Undo and redo. Every state is a value, so one mechanism serves every command."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lifegame.app.session.timeline import Timeline
from lifegame.app.session.world_view import Rows
from lifegame.patterns import Pattern

MAX_STEPS = 500
MAX_BYTES = 256 * 10**6


class UndoState(NamedTuple):
    pattern: Pattern
    settings: dict[str, Any]
    rows: Rows
    timeline: Timeline
    is_drawn: bool


class History:
    def __init__(self) -> None:
        self.past: list[UndoState] = []
        self.future: list[UndoState] = []
        self._group: object = None

    def remember(self, state: Callable[[], UndoState], group: object = None) -> None:
        """Keep the state from before a change. Changes of one group in a row are one step."""
        if group is None or group != self._group:
            self.past.append(state())
            self._forget_oldest()
        self.future, self._group = [], group

    def undo(self, now: UndoState) -> None:
        """Once `past[-1]` has been put back."""
        self.past.pop()
        self.future.append(now)
        self._group = None

    def redo(self, now: UndoState) -> None:
        self.future.pop()
        self.past.append(now)
        self._group = None

    def _forget_oldest(self) -> None:
        """The last step stays, however large it is."""
        sizes: dict[int, int] = {}
        total = 0
        for kept, state in enumerate(reversed(self.past)):
            for part, size in _parts(state, sizes):
                sizes[id(part)], total = size, total + size
            if kept and (total > MAX_BYTES or kept == MAX_STEPS):
                del self.past[:-kept]
                return


def _parts(state: UndoState, counted: dict[int, int]) -> list[tuple[object, int]]:
    """What the state holds and others do not, with its bytes."""
    patterns = (
        state.pattern,
        state.timeline.start,
        *(key.pattern for key in state.timeline.keyframes),
    )
    trees = {each.cells for each in patterns if id(each.cells) not in counted}
    rows = [row.cells for row in state.rows if id(row.cells) not in counted]
    return [(part, part.nbytes) for part in trees] + [(part, part.nbytes) for part in rows]
