"""Changes: every way in which the world on the screen is replaced, other than by stepping."""

from dataclasses import replace

from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.player import Player
from lifegame.app.session.timeline import Timeline
from lifegame.app.session.undo import History, UndoState
from lifegame.app.session.world_view import WorldView, view_of
from lifegame.patterns import Pattern
from lifegame.worlds.world import World


class Changes:
    """Applies edits, new worlds, Reset, Undo and Redo.

    Each records an undo step, and queues for autosave a drawing that would otherwise be lost.
    """

    def __init__(self, current: CurrentWorld, history: History, player: Player) -> None:
        self._current, self._history, self._player = current, history, player

    def edit(self, world: World, group: object = None, is_drawn: bool = True) -> None:
        """Show this world as an edit of the current one, on the same timeline.

        Consecutive edits of one `group` are one undo step. An edit that `is_drawn` continues the
        drawing on the screen; any other replaces it.
        """
        current, player = self._current, self._player
        past = current.view.past if world.generation == current.view.generation else None
        view = view_of(world, current.view.rows, is_drawn, past)
        timeline = current.timeline.edited(view.pattern)
        self._history.remember(group)
        if not is_drawn:
            current.keep_drawing()
        if player.target is not None and player.target <= view.generation:
            player.target = None
        player.jump(view, timeline)

    def take_back(self, group: object) -> bool:
        """Leave no trace of the latest edits if they are of this group, and say if they were."""
        if state := self._history.forget(group):
            self._show(state)
        return state is not None

    def begin(self, view: WorldView, start: Pattern | None = None) -> None:
        """Show another world, on a new timeline. Reset leads to `start`, or else to this world."""
        timeline = Timeline.of(view.pattern)
        if start is not None and start.generation < view.generation:
            timeline = Timeline(start, timeline.keyframes, timeline.last, timeline.samples)
        self._history.remember()
        self._player.target = None
        self._current.keep_drawing()
        self._player.jump(view, timeline)

    def reset(self) -> None:
        """Stop, and go back to the latest edit. From an edit, go back to the timeline's start."""
        self._player.stop()
        current, timeline = self._current, self._current.timeline
        if current.is_at_start:
            return
        is_at_edit = current.last_edit.generation == current.view.generation
        target = timeline.start if is_at_edit else current.last_edit
        if current.view.is_diagram and not is_at_edit and target.generation > timeline.first:
            self._player.go_to(target.generation)  # The rows above the edit must be computed.
            return
        world = current.world_of(target)
        self._history.remember()
        current.keep_drawing()
        if target is timeline.start and timeline.keyframes[0].pattern is not target:
            timeline = replace(Timeline.of(timeline.start), before_rule=timeline.before_rule)
        self._player.jump(view_of(world, current.view.rows), timeline)

    def undo(self) -> None:
        """Stop, and go back to before the last change, if there is one."""
        self._history.undo(self._restore)

    def redo(self) -> None:
        """Stop, and apply the last undone change again, if there is one."""
        self._history.redo(self._restore)

    def _restore(self, state: UndoState) -> None:
        self._player.stop()
        # The half-finished drawings that repeated Undo passes through are not worth a file each.
        if not self._current.is_from_history:
            self._current.keep_drawing()
        self._show(state)

    def _show(self, state: UndoState) -> None:
        view = view_of(World(state.pattern, **state.settings), state.rows, state.is_drawn)
        self._player.jump(view, state.timeline, is_from_history=True)
        self._current.selection = state.selection
