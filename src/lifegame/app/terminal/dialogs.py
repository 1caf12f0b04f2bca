"""The terminal's dialogs: a question with a one-line answer, and the list of keys."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.events import Key
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from lifegame.errors import LifeError, printable


class Prompt(ModalScreen[None]):
    """Asks a question, and passes the answer to `act`. A LifeError is shown, and it asks again."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]
    DEFAULT_CSS = """
    Prompt { align: center middle; }
    Prompt Vertical { width: 64; max-width: 100%; height: auto; padding: 1 2; background: $panel; }
    Prompt Label { width: 100%; padding: 0 1; }
    Prompt #problem { color: $text-error; }
    """

    def __init__(self, question: str, suggestion: str, act: Callable[[str], object]) -> None:
        super().__init__()
        self._question, self._suggestion, self._act = question, suggestion, act

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Label(self._question, markup=False)
            yield Input(self._suggestion)
            yield Label(id="problem", markup=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._act(event.value)
        except LifeError as error:
            self.query_one("#problem", Label).update(printable(str(error)))
        else:
            self.dismiss()


class Keys(ModalScreen[None]):
    """Lists the keys and what they do. Any key closes it."""

    DEFAULT_CSS = """
    Keys { align: center middle; }
    Keys Label { padding: 1 2; background: $panel; }
    """

    def __init__(self, keys: list[tuple[str, str]]) -> None:
        super().__init__()
        self._keys = keys

    def compose(self) -> ComposeResult:
        entries = [Text.assemble((f"{key:>6} ", "bold"), f"{what:20}") for key, what in self._keys]
        half = -(-len(entries) // 2)
        rows = [Text().join(entries[row::half]) for row in range(half)]
        mouse = Text("\nThe left button draws, the right one pans, the wheel zooms.", "dim")
        yield Label(Text("\n").join([*rows, mouse]))

    def on_key(self, event: Key) -> None:
        event.stop()
        self.dismiss()
