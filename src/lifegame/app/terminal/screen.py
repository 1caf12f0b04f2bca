"""TerminalApp: the full-screen app in a terminal."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Footer, Static

from lifegame import library
from lifegame.app.hosting import restoring
from lifegame.app.hosting.host import Host
from lifegame.app.hosting.store import SavedFile
from lifegame.app.session import commands
from lifegame.app.session.downloads import file_stem
from lifegame.app.session.identify_result import IdentifyResult
from lifegame.app.session.scene import Scene, SceneBuilder
from lifegame.app.session.tasks import Task
from lifegame.app.session.viewport import Pixel
from lifegame.app.terminal.dialogs import Keys, Prompt
from lifegame.app.terminal.glyphs import DOTS_ACROSS, DOTS_DOWN, lines_of
from lifegame.errors import FileError, LifeError, printable
from lifegame.formats.reading import reading_at
from lifegame.rules import Rule
from lifegame.rules.names import NAMED_RULES
from lifegame.space.boards import as_board
from lifegame.util import atomic
from lifegame.util.integers import parse_count
from lifegame.util.paths import as_path

_FRAME_SECONDS = 1 / 30
_PAN_DOTS = 16


class Stale(Message):
    """The session has changed."""


class Canvas(Widget):
    """Shows the world. The left button draws, any other pans, and the wheel zooms."""

    ALLOW_SELECT = False
    app: "TerminalApp"
    strips: tuple[Strip, ...] = ()

    def render_line(self, y: int) -> Strip:
        return self.strips[y] if y < len(self.strips) else Strip.blank(self.size.width)

    def on_resize(self) -> None:
        self.app.draw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self.app.action_do("press" if event.button == 1 else "grab", {"at": _dot_of(event)})

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured:
            self.app.action_do("drag", {"path": [_dot_of(event)]})

    def on_mouse_up(self) -> None:
        self.release_mouse()
        self.app.action_do("release")

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.app.action_do("zoom", {"levels": 1, "at": _dot_of(event)})

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.app.action_do("zoom", {"levels": -1, "at": _dot_of(event)})


def _key(keys: str, label: str, command: str, shown: str = "", **arguments: Any) -> Binding:
    action = f"do({command!r}, {arguments!r})"
    return Binding(keys, action, label, show=bool(shown), key_display=shown or None)


class TerminalApp(App[None]):
    """Shows a host's session in the terminal, and turns keys into its commands."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #status { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
    #unsaved { display: none; padding: 0 1; background: $error; }
    Canvas { height: 1fr; }
    Footer.-compact FooterKey { margin-right: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("space", "Run", "run_or_stop", "space"),
        _key("n,full_stop,enter", "Step", "step", "n"),
        _key("b,comma", "Back", "back", "b"),
        _key("R", "Backwards", "run_backwards"),
        _key("home,0", "Reset", "reset"),
        _key("right_square_bracket", "Faster", "speed", "]", by=1),
        _key("left_square_bracket", "Slower", "speed", by=-1),
        _key("plus,equals_sign", "Zoom in", "zoom", "+", levels=1),
        _key("minus", "Zoom out", "zoom", levels=-1),
        _key("left", "Pan left", "pan", dx=_PAN_DOTS, dy=0),
        _key("right", "Pan right", "pan", dx=-_PAN_DOTS, dy=0),
        _key("up", "Pan up", "pan", dx=0, dy=_PAN_DOTS),
        _key("down", "Pan down", "pan", dx=0, dy=-_PAN_DOTS),
        _key("f", "Fit", "fit"),
        _key("F", "Follow", "follow"),
        _key("m", "Random", "random", "m"),
        _key("c", "Clear", "clear"),
        _key("z,ctrl+z", "Undo", "undo"),
        _key("Z,ctrl+y", "Redo", "redo"),
        _key("escape", "Cancel a long job", "cancel"),
        Binding("i", "identify", "Identify", show=False),
        Binding("t", "find_past", "Find a past", show=False),
        _key("T", "Make it stable", "make_stable"),
        Binding("g", "go_to", "Go to a generation", show=False),
        Binding("u", "rule", "Rule", show=False),
        Binding("B", "board", "Board", show=False),
        Binding("O,ctrl+o", "open", "Open a file", show=False),
        Binding("p", "pattern", "Built-in pattern", show=False),
        Binding("o", "restore", "Earlier work", show=False),
        Binding("s,ctrl+s", "save", "Save"),
        Binding("question_mark", "keys", "Keys"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "quit", show=False, priority=True, system=True),
    ]

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._canvas, self._status = host, Canvas(), Static(id="status", markup=False)
        self._is_stale, self._last_toast, self._to_replace = False, 0, Path()
        self._older_work: Iterator[SavedFile] | None = None
        self._unsaved = Static(id="unsaved", markup=False)
        with host.session() as session:
            session.navigator.viewport = replace(session.viewport, is_coarse=True)
            self._scenes = SceneBuilder(session)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._unsaved, self._canvas, Footer(compact=True))

    def on_mount(self) -> None:
        self._stop_listening = self._host.runner.listen(self._on_change)
        if self._host.is_welcome and restoring.earlier_work():
            self.notify("Press o to continue with your earlier work.")

    def on_unmount(self) -> None:
        self._stop_listening()

    def on_stale(self) -> None:
        self.set_timer(_FRAME_SECONDS, self.draw)

    def draw(self) -> None:
        """Redraw the world and the status line from the session's latest scene."""
        columns, rows = self._canvas.size
        self._is_stale = False
        if not (columns and rows):
            return
        with self._host.session() as session:
            session.set_screen(columns * DOTS_ACROSS, rows * DOTS_DOWN, 1, is_dark=True)
            scene = self._scenes.scene()
        self._canvas.strips = tuple(Strip(line, columns) for line in lines_of(scene))
        self._canvas.refresh()
        self._status.update(_status_line(scene), layout=False)
        if (problem := printable(scene.status["save_problem"])) != self._unsaved.content:
            self._unsaved.update(problem)
            self._unsaved.display = bool(problem)
        if (toast := scene.status["toast"]) and toast["number"] != self._last_toast:
            self._last_toast = toast["number"]
            if toast["text"]:
                self._say(toast["text"], toast["is_error"])

    def action_do(self, command: str, arguments: dict[str, Any] | None = None) -> None:
        """Carry out a command, and show its error if it fails."""
        try:
            if isinstance(result := self._do(command, **arguments or {}), Task):
                self._host.start(result, lambda _: None)
        except LifeError as error:
            self._say(str(error), is_error=True)

    def action_keys(self) -> None:
        """List the keys."""
        bindings = [
            each for each in self.BINDINGS if isinstance(each, Binding) and each.description
        ]
        keys = [(each.key.split(",")[0], each.description) for each in bindings]
        self.push_screen(Keys([(self.get_key_display(Binding(k, "")), what) for k, what in keys]))

    def action_identify(self) -> None:
        """Find out what the world becomes, and show the answer when it is ready."""

        def tell(result: IdentifyResult) -> None:
            with self._host.session() as session:
                session.say(str(result.found))

        self._host.start(self._do("identify"), tell)

    def action_find_past(self) -> None:
        """Ask how far back to go, and look for cells that become these."""

        def start(text: str) -> None:
            generations = parse_count(text, "the number of generations")
            self._host.start(self._do("find_past", generations=generations), lambda _: None)

        self.push_screen(Prompt("Find a past how many generations back?", "1", start))

    def action_go_to(self) -> None:
        """Ask for a generation, and go to it."""
        question = "Go to which generation? Such as 1000, 1e12 or +100."
        self.push_screen(Prompt(question, "", lambda text: self._do("go_to", generation=text)))

    def action_rule(self) -> None:
        """Ask for a rule, and change to it."""
        question = "Which rule? Such as B36/S23, or a name. Tab completes."
        names = [rule.name for rule in NAMED_RULES]
        self.push_screen(Prompt(question, "", lambda text: self._do("rule", text=text), names))

    def action_board(self) -> None:
        """Ask for a board, and change to it."""
        with self._host.session() as session:
            world = session.world
        updates = {"order": world.order, "alpha": world.alpha, "noise": world.noise}

        def change(text: str) -> None:
            self._do("board", text=text, **(updates if as_board(text).area else {}))

        self.push_screen(
            Prompt(
                "Which board? Such as plane, torus:80x40 or box:50x50.", str(world.board), change
            )
        )

    def action_open(self) -> None:
        """Ask for the name of a pattern file or a rule file, and open it."""
        self.push_screen(Prompt("Open which file?", "", self._open))

    def action_pattern(self) -> None:
        """Ask for a built-in pattern, and open it."""
        question = "Which built-in pattern? Tab completes."
        names = [entry.name for entry in library.entries_by_kind()]
        self.push_screen(
            Prompt(question, "", lambda text: self._do("choose", name=text, alone=True), names)
        )

    def action_restore(self) -> None:
        """Open the latest autosave. Each further press opens an older one."""
        if self._older_work is None:  # The list is taken once, since restoring adds to it.
            self._older_work = iter(restoring.earlier_work())
        with self._host.session() as session:
            if not (saved := next(self._older_work, None)):
                self._older_work = None
                session.say("There is no earlier work.")
                return
            try:
                restoring.restore(saved, session, f"{_label_of(saved)} Press o for earlier work.")
            except LifeError as error:
                session.say(f"{error}. Press o for earlier work.", is_error=True)

    def action_save(self) -> None:
        """Ask for a file's name, and save in the format of its ending."""
        with self._host.session() as session:
            suggestion = f"{file_stem(session.current.view.pattern)}.rle"
        self._to_replace = Path()
        self.push_screen(
            Prompt("Save as what? Such as .rle, .mc, .png, .gif or .mp4.", suggestion, self._save)
        )

    def _open(self, name: str) -> None:
        path = as_path(name.strip())
        if path.suffix.lower() == ".rule":
            rule = Rule(path)
            with self._host.session() as session:
                commands.worlds.change_rule(session, rule)
            return
        with self._host.session() as session:
            loaded = session.finder.loaded
        pattern, notes = reading_at(path, loaded=loaded)
        with self._host.session() as session:
            named = pattern.replace(name=pattern.name or path.stem)
            commands.worlds.open_pattern(session, named, keeps_rule=False)
            session.has_work = True
            session.say("; ".join(note.text for note in notes))

    def _save(self, name: str) -> None:
        path = as_path(name.strip())
        atomic.check_writable(path)
        if path.exists() and path != self._to_replace:
            self._to_replace = path
            raise FileError(f"{path} exists: press Enter again to replace it")

        task = self._do("save", ending=path.suffix[1:].lower())
        self._host.start(task, lambda download: self._host.save_download(download, path))

    def _do(self, command: str, /, **arguments: Any) -> Any:
        with self._host.session() as session:
            return commands.do(session, command, **arguments)

    def _say(self, text: str, is_error: bool) -> None:
        self.notify(printable(text), severity="error" if is_error else "information", markup=False)

    def _on_change(self) -> None:
        if not self._is_stale:
            self._is_stale = True
            self.post_message(Stale())


def _status_line(scene: Scene) -> Text:
    status = scene.status
    state = ("running", "bold green") if status["is_running"] else ("stopped", "bold yellow")
    facts: list[Any] = [
        status["target"] and f"on the way to {status['target']}",
        *(f"{task['label'].lower()} (Esc cancels)" for task in status["tasks"]),
        status["speed_label"],
        status["rule_name"],
        status["board"],
        status["is_far"] and status["scale"],
        status["name"],
        status["notice"],
    ]
    counts = ("  gen ", "dim"), (status["generation"], "bold"), ("  cells ", "dim")
    rest = printable("  " + " \N{MIDDLE DOT} ".join(filter(None, facts)))
    return Text.assemble(state, *counts, (status["population"], "bold"), rest)


def _label_of(saved: SavedFile) -> str:
    name, details = restoring.summary_of(saved)
    what = "your drawing" if saved.is_drawn else f'"{name}"' if name else "your world"
    when = time.strftime("%d %b %H:%M", time.localtime(saved.time))
    return f"Restored {what} from {when} ({details})."


def _dot_of(event: events.MouseEvent) -> Pixel:
    """The dot under the mouse. Most terminals give only the character: then it is its top left."""
    return event.pointer_x * DOTS_ACROSS + 0.5, event.pointer_y * DOTS_DOWN + 0.5
