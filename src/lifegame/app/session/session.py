"""Session: the whole state of one running app, apart from its threads and its screens."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypedDict

from lifegame.app.session.appearance import Appearance, Mode
from lifegame.app.session.changes import Changes
from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.editor import Editor
from lifegame.app.session.identify_result import IdentifyResult
from lifegame.app.session.jobs import Job
from lifegame.app.session.navigator import Navigator
from lifegame.app.session.notices import Notices
from lifegame.app.session.pace import Clock, Pace
from lifegame.app.session.player import Player
from lifegame.app.session.pointer import Pointer
from lifegame.app.session.stepper import Stepper
from lifegame.app.session.tasks import Task
from lifegame.app.session.undo import History
from lifegame.app.session.viewport import Viewport
from lifegame.app.session.world_view import WorldView, view_of
from lifegame.errors import LifeError
from lifegame.patterns import Pattern, evolution_of
from lifegame.rules import Rule, RuleFinder
from lifegame.space.boards import Board
from lifegame.space.geometry import Point, Rect
from lifegame.worlds.world import World

_UNWATCHED_SECONDS = 150
_MAX_RULES = 32
_MAX_FATE_CELLS = 1 << 19
_MAX_AGED_CELLS = 1 << 27  # Ages keep many copies of a board.


class Toast(TypedDict):
    """A message that a screen shows once, for a few seconds. An empty one hides the last."""

    number: int
    """It differs for each toast, so that a screen can tell a new one."""
    text: str
    is_error: bool


class ReadingChoice(NamedTuple):
    """A note about the file just read, and the other ways to read it, each under its label."""

    text: str
    options: dict[str, Callable[[], None]]


class Session:
    """One world, with everything needed to show, run and edit it.

    A host passes commands to `commands.do`, runs each `next_job`, and redraws when `version`
    changes. A session is not thread-safe: the host holds a lock round every use.
    """

    def __init__(self, world: World, clock: Clock, finder: RuleFinder | None = None) -> None:
        self.clock, self.finder = clock, finder or RuleFinder()
        self.version = 0
        """It goes up whenever anything that a screen shows may have changed."""
        self.appearance = Appearance()
        self.toast: Toast | None = None
        self.choice: ReadingChoice | None = None
        self._tasks: list[Task] = []
        self.is_welcome = False
        """Whether the world is still the one that the app opens on."""
        self.has_work = False
        """Whether the user has done anything that autosave should keep."""
        self.save_problem = ""
        """Why autosave is failing, for as long as it is."""
        self.identified: IdentifyResult | None = None
        self.outlined: tuple[Pattern, list[Rect]] | None = None
        """Some cells, and the areas to outline while they show, such as the copies of a part."""
        self.identify_task: Task | None = None
        """The latest one, even if it is over."""
        self.solving_task: Task | None = None
        """The latest search for a past or a still life, even if it is over."""
        self.soup_task: Task | None = None
        """The latest large Random, even if it is over."""
        self.board_before_line: Board | None = None
        """The board that gave way to one row for a rule on a line."""
        self.current = current = CurrentWorld(world, self._on_show)
        self.history, self.notices = History(current), Notices(current)
        stepper = Stepper(current, self.notices, clock)
        self.player = Player(current, self.history, self.notices, stepper, Pace(clock))
        self.changes = Changes(current, self.history, self.player)
        self.navigator = Navigator(current, self.player)
        self.pointer = Pointer(self.navigator)
        self.editor = Editor(current, self.changes, self.player, self.pointer)
        self._has_screen, self._seen_at = False, -math.inf  # A run waits for the first screen.
        self.remember_rule(world.rule)
        self.navigator.fit_new_world()

    @property
    def viewport(self) -> Viewport:
        return self.navigator.viewport

    @property
    def world(self) -> World:
        """The world on the screen. Copy it before you change it."""
        return self.current.view.world

    @property
    def tasks(self) -> list[Task]:
        """The task that is under way, and then those that wait for it."""
        return [task for task in self._tasks if not task.is_cancelled]

    @property
    def mode(self) -> Mode:
        """How cells are coloured: as the user chose, if that can be shown here."""
        view, mode = self.current.view, self.appearance.mode
        if self.viewport.zoom or view.is_diagram:
            return "state"
        if mode == "fate" and (
            view.world.why_unexplained or self.near_cells.area > _MAX_FATE_CELLS
        ):
            return "state"
        board = view.world.board.area
        return "state" if mode == "age" and board and board.area > _MAX_AGED_CELLS else mode

    @property
    def near_cells(self) -> Rect:
        """The area in view that holds the cells and any that they may bring to life."""
        near = self.current.view.bounds.grown(self.world.rule.transition.reach)
        return self.viewport.area.intersection(self.world.board.span(near))

    def note_work(self) -> None:
        """Record that the user has made something, so the welcome is over and autosave keeps it."""
        self.is_welcome, self.has_work = False, True

    def say(self, text: str, is_error: bool = False) -> None:
        """Show a toast, unless the text is empty."""
        if text:
            self.version += 1
            self.toast = Toast(number=self.version, text=text, is_error=is_error)

    def show_save_problem(self, problem: str) -> None:
        """Show why autosave is failing, or with "" that it works."""
        if problem != self.save_problem:
            self.version += 1
            self.save_problem = problem

    def start_task(self, task: Task) -> Task:
        """Queue a task. The host runs it."""
        self._tasks.append(task)
        return task

    def end_task(self, task: Task, problem: str = "") -> None:
        """Note that a task is over, and show its problem if it had one."""
        self._tasks.remove(task)
        self.version += 1
        self.say(problem, is_error=True)

    def give_up_soup(self) -> None:
        """Cancel a soup that is being made, since the world that it was meant for is going."""
        if self.soup_task:
            self.soup_task.is_cancelled = True

    def set_screen(
        self, width: int, height: int, density: float, is_dark: bool, margins: Point = (0, 0)
    ) -> None:
        """Use this screen's size for the commands and scenes that follow.

        Several screens can take turns. They share one position and zoom.
        """
        self.navigator.viewport = self.viewport.resized(width, height, density, margins)
        self.appearance = replace(self.appearance, is_screen_dark=is_dark)
        self._seen_at = self.clock()
        if not self._has_screen:
            self._has_screen = True
            self.navigator.fit()

    def begin(
        self, world: World | WorldView, start: Pattern | None = None, keeps_viewport: bool = False
    ) -> None:
        """Replace the world with another, and drop the selection, the stamp and any message.

        Reset leads to `start`, or else to the new world.
        """
        before, replaced = self.current.view, self.current.document
        self.give_up_soup()
        self.changes.begin(view_of(world) if isinstance(world, World) else world, start)
        if self.has_work and not replaced.is_drawn:  # `changes` has queued a drawing already.
            self.current.documents_to_keep.append(replaced)
        self.remember_rule(self.world.rule)
        self.editor.release()
        self.current.selection = self.editor.stamp = self.choice = None
        self.version += 1
        self.toast = Toast(number=self.version, text="", is_error=False)
        self.is_welcome = False
        if not (keeps_viewport and self.navigator.has_same_axes(before)):
            self.navigator.fit_new_world()

    def remember_rule(self, rule: Rule) -> None:
        """Keep a rule that came from a file, so that the user or a pattern can name it later."""
        if rule.transition.source or rule.colours or rule.label != str(rule):
            others = [each for each in self.finder.loaded[-_MAX_RULES:] if each.label != rule.label]
            self.finder = self.finder._replace(loaded=(*others, rule))

    def adopt(self, world: World) -> None:
        """Show a world that a program has changed: as an edit if possible, or else afresh."""
        timeline, new = self.current.timeline, world.snapshot()
        evolves_alike = evolution_of(new) == evolution_of(timeline.start)
        is_same_kind = evolves_alike and world.settings == self.world.settings
        if is_same_kind and world.generation >= timeline.first:
            self.changes.edit(world, "program", is_drawn=False)
            self.navigator.find_cells()
        else:
            self.begin(world)

    def next_job(self) -> Job | None:
        """Show the waiting frame if it is due, and return the job to run now, if there is one.

        A run pauses when no screen has asked for a scene for a while. Going to a target does not.
        """
        self.player.tick()
        if self.player.target is None and self.clock() - self._seen_at > _UNWATCHED_SECONDS:
            return None
        return self.player.next_job(self.viewport, needs_past=self.mode == "age")

    def finish(self, job: Job) -> None:
        """Take the result of a job that has run, and show its error if it failed."""
        watches_jump = self.player.target is not None and self.navigator.shows_cells()
        try:
            self.player.finish(job)
        except LifeError as error:
            self.say(str(error), is_error=True)
        if watches_jump:
            self.navigator.find_cells()

    def _on_show(self) -> None:
        self.version += 1
        self.editor.state = min(self.editor.state, self.world.rule.states - 1)
        self.navigator.keep_up()
