"""CurrentWorld: the generation that is on the screen, and the timeline that it belongs to."""

from collections.abc import Callable
from copy import copy

from lifegame.app.session.document import Document
from lifegame.app.session.selection import Selection
from lifegame.app.session.timeline import Timeline
from lifegame.app.session.world_view import WorldView, view_of
from lifegame.patterns import Pattern
from lifegame.render.ages import Past
from lifegame.worlds.world import World


class CurrentWorld:
    """What the screen shows. Every command starts from `view`, however far a job has run ahead.

    `on_show` is called each time the view is replaced.
    """

    def __init__(self, world: World, on_show: Callable[[], None]) -> None:
        self._on_show = on_show
        self.view = view_of(copy(world))
        self.timeline = Timeline.of(self.view.pattern)
        self.selection: Selection | None = None
        self.is_from_history = False
        """Whether Undo or Redo put the view there."""
        self.documents_to_keep: list[Document] = []
        """Drawings and replaced worlds that have left the screen, until autosave takes them."""

    @property
    def last_edit(self) -> Pattern:
        """The latest edit, or else the start, from which the view's cells evolved.

        Compare it with `is`: two views belong to one unedited run if it is the same object.
        """
        return self.timeline.edit_for(self.view.generation)

    @property
    def is_at_start(self) -> bool:
        """Whether the view is the start of its timeline."""
        start = self.timeline.start
        return self.view.generation == start.generation and self.last_edit is start

    @property
    def origin(self) -> Pattern | None:
        """The edit that ran to give the view, even under an earlier rule. An edit has none."""
        edit, timeline = self.last_edit, self.timeline
        if edit is timeline.start and timeline.before_rule:
            return timeline.before_rule
        return edit if edit.generation < self.view.generation else None

    @property
    def is_reversible(self) -> bool:
        """Whether generations before the timeline's first can be worked out."""
        return not self.view.world.dynamics.why_irreversible

    @property
    def document(self) -> Document:
        """The view, in the form that autosave stores."""
        return Document(self.view.pattern, self.timeline.start, self.view.is_drawn)

    def show(self, view: WorldView, is_from_history: bool = False) -> None:
        """Put another view on the screen, and extend the timeline to its generation.

        Cells that floated over the old view are put down.
        """
        self.selection = self.selection and self.selection.put_down()
        self.view, self.is_from_history = view, is_from_history
        if view.generation < self.timeline.first:
            self.timeline = self.timeline.with_first(view.pattern)
        self.timeline = self.timeline.reached(view.generation, view.population)
        self._on_show()

    def add_past(self, past: Past | None) -> None:
        """Give the view the generations before it, which a job has computed."""
        self.view.past = past
        self._on_show()

    def keep_drawing(self) -> None:
        """Queue the view for autosave if it is a drawing. Call this before replacing it."""
        if self.view.is_drawn:
            self.documents_to_keep.append(self.document)

    def world_of(self, pattern: Pattern) -> World:
        """A new world of the pattern, with the engine settings of the one on the screen."""
        return World(pattern, **self.view.world.settings)
