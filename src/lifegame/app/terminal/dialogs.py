"""The terminal's dialogs: a question with a one-line answer, and the list of keys."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.events import Key
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from lifegame.errors import LifeError, printable
from lifegame.rules.names import key_of

_LISTED_CHARACTERS = 300


class Prompt(ModalScreen[None]):
    """Asks a question, and passes the answer to `act`. A LifeError is shown, and it asks again.

    Any `names` are listed under the answer, and narrow as it is typed. Tab takes the first.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss", "Cancel"),
        ("tab", "complete", "Complete"),
    ]
    DEFAULT_CSS = """
    Prompt { align: center middle; }
    Prompt Vertical { width: 64; max-width: 100%; height: auto; padding: 1 2; background: $panel; }
    Prompt Label { width: 100%; padding: 0 1; }
    Prompt #names { height: 7; color: $text-muted; }
    Prompt #problem { color: $text-error; }
    """

    def __init__(
        self,
        question: str,
        suggestion: str,
        act: Callable[[str], object],
        names: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._question, self._suggestion, self._act = question, suggestion, act
        self._names = names

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Label(self._question, markup=False)
            yield Input(self._suggestion)
            yield Label(id="problem", markup=False)
            if self._names:
                yield Label(_listing(self._names), id="names", markup=False)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._names:
            self.query_one("#names", Label).update(_listing(self._matches(event.value)))

    def action_complete(self) -> None:
        """Replace the answer with the first name that is listed."""
        field = self.query_one(Input)
        if matches := self._matches(field.value):
            field.value = matches[0]
            field.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._act(event.value)
        except LifeError as error:
            self.query_one("#problem", Label).update(printable(str(error)))
        else:
            self.dismiss()

    def _matches(self, text: str) -> list[str]:
        """The names that contain the text: first the same, then those that start with it."""
        key = key_of(text)
        found = [name for name in self._names if key in key_of(name)]
        return sorted(
            found, key=lambda name: (key_of(name) != key, not key_of(name).startswith(key))
        )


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


def _listing(names: Sequence[str]) -> str:
    """As many of the names as there is room for, and how many more there are."""
    shown = list(names)
    while len(", ".join(shown)) > _LISTED_CHARACTERS:
        shown.pop()
    more = len(names) - len(shown)
    return ", ".join(shown) + (f", and {more} more" if more else "")
