"""Session: one world on a screen."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lifegame.app.session.appearance import Appearance
from lifegame.app.session.changes import Changes
from lifegame.app.session.current import CurrentWorld
from lifegame.app.session.editor import Editor
from lifegame.app.session.identify_result import IdentifyResult
from lifegame.app.session.jobs import Job
from lifegame.app.session.notices import Notices
from lifegame.app.session.pace import Clock, Pace
from lifegame.app.session.player import Player
from lifegame.app.session.stepper import Stepper
from lifegame.app.session.undo import History
from lifegame.app.session.viewport import Pixel, Viewport
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.rules import Rule, RuleFinder
from lifegame.space.geometry import Point, Rect
from lifegame.worlds.world import World

_UNWATCHED_SECONDS = 150
_MAX_RULES = 32
_LINE_CELLS, _LINE_CELL_DOTS = 120, 8


class Toast(NamedTuple):
    number: int
    text: str
    is_error: bool


class ReadingChoice(NamedTuple):
    """What there is to say about a file just read, and the other ways to read it, by label."""

    text: str
    options: dict[str, Callable[[], None]]


@dataclass
class Task:
    """Long work, such as making a video, that a host does aside while the session goes on."""

    work: Callable[[Callable[[float], None]], Any]
    then: Callable[[Any], None] | None = None
    """It takes the result, with the session held."""
    is_saving: bool = False
    """The app must not end in the middle of it."""
    share: float = 0
    is_cancelled: bool = False

    def run(self) -> Any:
        return self.work(self._report)

    def _report(self, share: float) -> None:
        if self.is_cancelled:
            raise LifeError("cancelled")
        self.share = share


class Session:
    """A host calls `commands.do`, runs each `next_job`, and redraws when `version` changes."""

    def __init__(self, world: World, clock: Clock, finder: RuleFinder | None = None) -> None:
        self.clock, self.finder = clock, finder or RuleFinder()
        self.version = 0
        self.viewport, self.appearance, self.is_following = Viewport(), Appearance(), False
        self.toast: Toast | None = None
        self.choice: ReadingChoice | None = None
        self.task: Task | None = None
        self.is_welcome = False
        """The world is the one that the app opens on."""
        self.has_work = False
        """The user has done something that is worth keeping."""
        self.save_problem = ""
        """Why autosave is failing, for as long as it is."""
        self.identified: IdentifyResult | None = None
        self.grip: Pixel | None = None
        """Where the pointer holds the view that it is dragging."""
        self.current = current = CurrentWorld(world, self._on_show)
        self.history, self.notices = History(current), Notices(current)
        stepper = Stepper(current, self.notices, clock)
        self.player = Player(current, self.history, stepper, Pace(clock))
        self.changes = Changes(current, self.history, self.player)
        self.editor = Editor(current, self.changes, self.player)
        self._has_screen, self._seen_at = False, -math.inf  # It waits for its first screen.
        self._was_in_view, self._last_view = False, self.viewport
        self.remember_rule(world.rule)
        self._frame_new_world()

    @property
    def world(self) -> World:
        """As it shows. Copy it before you change it."""
        return self.current.view.world

    def say(self, text: str, is_error: bool = False) -> None:
        if text:
            self.version += 1
            self.toast = Toast(self.version, text, is_error)

    def show_save_problem(self, problem: str) -> None:
        self.version += problem != self.save_problem
        self.save_problem = problem

    def start_task(self, task: Task) -> Task:
        """There is one at a time."""
        if self.task:
            self.task.is_cancelled = True
        self.task = task
        return task

    def end_task(self, task: Task, problem: str = "") -> None:
        self.task = None if self.task is task else self.task
        self.version += 1
        self.say(problem, is_error=True)

    def set_screen(
        self, width: int, height: int, density: float, is_dark: bool, margins: Point = (0, 0)
    ) -> None:
        """Pixels are this screen's from now on. Several can take turns, and share one middle."""
        self.viewport = self.viewport.resized(width, height, density, margins)
        self.appearance, self._seen_at = (
            replace(self.appearance, is_screen_dark=is_dark),
            self.clock(),
        )
        if not self._has_screen:
            self._has_screen = True
            self.fit()

    def begin(
        self,
        world: World,
        start: Pattern | None = None,
        keeps_view: bool = False,
        is_drawn: bool = False,
    ) -> None:
        """Put another world in place of this one."""
        was_line, replaced = self.current.view.is_line, self.current.document
        self.changes.begin(world, start, is_drawn)
        if self.has_work and not replaced.is_drawn:  # The player has kept a drawing itself.
            self.current.documents_to_keep.append(replaced)
        self.remember_rule(world.rule)
        self.editor.release()
        self.editor.selection = self.editor.stamp = self.choice = None
        self.is_welcome = False
        if not keeps_view or was_line != self.current.view.is_line:
            self._frame_new_world()

    def remember_rule(self, rule: Rule) -> None:
        """So that its name can be typed, or stand in a pattern, later."""
        if rule.transition.source or rule.colours or rule.label != str(rule):
            others = [each for each in self.finder.loaded[-_MAX_RULES:] if each.label != rule.label]
            self.finder = self.finder._replace(loaded=(*others, rule))

    def adopt(self, world: World) -> None:
        """Take in what a program has done to the world."""
        timeline, new = self.current.timeline, world.snapshot()
        is_same_game = world.settings == self.world.settings and all(
            getattr(new, name) == getattr(timeline.start, name)
            for name in ("rule", "board", "order", "seed")
        )
        if is_same_game and world.generation >= timeline.first:
            self.changes.edit(world, "program", is_drawn=False)
            self.find_cells()
        else:
            self.begin(world)

    def find_cells(self) -> None:
        """Fit the view to the cells, if there are some and none is in it."""
        view = self.current.view
        if view.population and not self.viewport.area.intersection(view.extent).area:
            self.fit()

    def fit(self, area: Rect | None = None) -> None:
        view, board = self.current.view, self.world.board
        if view.is_line:
            x, _, width, _ = view.extent if not board.width else board.span(view.extent)
            dots = self.viewport.width // self.viewport.dot
            margin = (
                0 if board.width else max(min(_LINE_CELLS, dots // _LINE_CELL_DOTS), width // 8)
            )
            self.viewport = self.viewport.fitted(Rect(x - margin, 0, width + 2 * margin, 1), 0.96)
            self.is_following = True
            self._on_show()
        elif area or not board.area:
            self.viewport = self.viewport.fitted(area or board.span(view.bounds))
        else:
            self.viewport = self.viewport.fitted(board.area, 0.96)

    def next_job(self) -> Job | None:
        """A world that nobody is looking at rests, unless it is on its way somewhere."""
        self.player.tick()
        if self.player.target is None and self.clock() - self._seen_at > _UNWATCHED_SECONDS:
            return None
        return self.player.next_job(self.viewport)

    def finish(self, job: Job) -> None:
        try:
            self.player.finish(job)
        except LifeError as error:
            self.say(str(error), is_error=True)

    def _frame_new_world(self) -> None:
        self.is_following = False
        self._on_show()
        self.fit()

    def _on_show(self) -> None:
        view, rule = self.current.view, self.world.rule
        self.version += 1
        self.editor.state = min(self.editor.state, rule.states - 1)
        self.viewport = self.viewport.on_lattice(rule.transition.lattice)
        is_in_view = self.viewport.area.intersection(view.extent).area > 0
        has_flown_off = self._was_in_view and view.population and not is_in_view
        if has_flown_off and self.player.is_running and self._last_view == self.viewport:
            self.is_following = True
        self._was_in_view, self._last_view = is_in_view, self.viewport
        if self.is_following and view.is_line:
            self.viewport = self.viewport.showing_row(view.generation, view.extent.y)
        elif self.is_following and not self.player.is_editing:
            self.viewport = self.viewport.following(view.bounds)
