"""Commands that open or paste a pattern, and choose among the ways to read it."""

import re
from collections.abc import Callable
from functools import partial

from lifegame.app.session.commands.registry import Text, command
from lifegame.app.session.commands.worlds import change_rule, open_pattern, use_as_stamp
from lifegame.app.session.session import ReadingChoice, Session
from lifegame.errors import LifeError
from lifegame.formats.header import AmbiguousError, Note
from lifegame.formats.reading import reading_of
from lifegame.patterns import Pattern, is_same_shape

_RULE_FILE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*+)*+@RULE\s")
_LABELS = {
    "table": "A table of states",
    "positions": "A list of positions",
    "picture": "One mark a cell",
    "dblife": "Repeat counts",
    "image": "Read its pixels",
    "pixels": "One pixel a cell",
    "dark": "Dark is alive",
    "light": "Light is alive",
}


@command
def open_file(session: Session, name: Text, data: bytes, is_alone: bool = True) -> None:
    """Open a file's bytes. The name is never used as a path.

    A rule file's rule is kept for patterns that name it, and is switched to if the file `is_alone`.
    """
    stem = name.removesuffix(".gz")

    def use(pattern: Pattern) -> None:
        title = pattern.name or stem.rpartition(".")[0] or stem
        open_pattern(session, pattern.replace(name=title), keeps_rule=False)

    try:
        if name.lower().endswith(".rule") or _RULE_FILE.match(data):
            _read_rule(session, data, is_alone)
        else:
            _read(session, data, use)
    except LifeError as error:
        raise error.within(name) from None


@command
def paste(session: Session, data: bytes | None = None) -> None:
    """Stop, and make a pattern's text, or else the last copy, the stamp.

    It is opened instead if the world is empty or it needs another rule, unless it was copied here.
    The text of a rule file changes the rule.
    """
    is_empty = not (session.current.view.population or session.world.board.has_edges)

    def use(pattern: Pattern) -> None:
        copied = session.editor.clipboard
        is_own = copied is not None and is_same_shape(pattern, copied)
        if is_empty and not is_own:
            open_pattern(session, pattern)
        else:
            use_as_stamp(session, pattern, is_own)
            session.player.stop()  # In a running world it would not stay selected.

    if data is not None and _RULE_FILE.match(data):
        _read_rule(session, data, switches=True)
    elif data is not None:
        _read(session, data, use)
    elif session.editor.clipboard is not None:
        use(session.editor.clipboard)
    else:
        raise LifeError("nothing has been copied here: press Ctrl+V to paste from another program")


@command
def choose_reading(session: Session, label: Text | None = None) -> None:
    """Read the last file in the way that has this label. With no label, dismiss the choice."""
    if session.choice and label in session.choice.options:
        session.choice.options[label]()
    else:
        session.choice = None


def _read_rule(session: Session, data: bytes, switches: bool) -> None:
    session.remember_rule(found := session.finder.from_file(data))
    if switches:
        change_rule(session, found)


def _read(
    session: Session,
    data: bytes,
    use: Callable[[Pattern], None],
    format: str | None = None,
    pick: int | None = None,
    count: int = 0,
) -> None:
    """Pass the pattern to `use`, and offer the other readings. The file has `count` patterns."""
    again = partial(_read, session, data, use)
    try:
        pattern, notes = reading_of(data, session.finder, format=format, pick=pick)
    except AmbiguousError as error:
        notes = [error.note]
    else:
        use(pattern)
    if pick:
        notes.insert(0, Note(f"this is pattern {pick:,} of {count:,}", patterns=count))
    options: dict[str, Callable[[], None]] = {}
    for note in notes:
        options |= {_LABELS[name]: partial(again, name, pick, count) for name in note.formats}
        for label, step in (("Previous", -1), ("Next", 1)):
            if 1 <= (number := (pick or 1) + step) <= note.patterns:
                options[label] = partial(again, format, number, note.patterns)
    text = " ".join(f"{note.text[:1].upper()}{note.text[1:]}." for note in notes)
    session.choice = ReadingChoice(text, options) if notes else None
