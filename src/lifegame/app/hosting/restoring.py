"""Earlier work: finding it among the autosaves, describing it, and opening it again."""

import re
from contextlib import suppress
from typing import NamedTuple

from lifegame.app.hosting.store import SavedFile, all_saved
from lifegame.app.session.session import Session
from lifegame.errors import LifeError
from lifegame.formats.reading import reading_at
from lifegame.patterns import Pattern
from lifegame.rules.names import rule_name
from lifegame.util.integers import short

_HEAD_BYTES = 1 << 16
_ANY_STATES = "//256"


class Summary(NamedTuple):
    """How the list of earlier work describes a file."""

    name: str
    details: str
    """Such as '36 x 9, Life, generation 10'."""


def earlier_work() -> list[SavedFile]:
    """One file for each saved state, the newest first, except what a running app shows now."""
    files = [each for each in all_saved() if not each.is_in_use]
    # A start from version 0.1 lacks the update order, so it opens through the file that has it.
    hidden = {each.start for each in files if each.start and each.start.endswith(".start")}
    newest: dict[str, SavedFile] = {}
    for each in files:
        newest.setdefault(each.key, each)
    return [each for key, each in newest.items() if key not in hidden]


def summary_of(saved: SavedFile) -> Summary:
    """Describe a file from its first bytes, so that a large one is as quick as a small one."""
    head = ""
    with suppress(OSError), saved.path.open(encoding="utf-8", errors="replace") as file:
        head = file.read(_HEAD_BYTES)

    def found(expression: str) -> str:
        match = re.search(expression, head, re.MULTILINE)
        return " x ".join(match.groups())[:80] if match else ""

    generation = re.search(r"(?:^#G |^#CXRLE .*Gen=)(-?[0-9]{1,2000})", head, re.MULTILINE)
    size, rule = found(r"^x = (\d+), y = (\d+)"), found(r"(?:^#R|^x = .*, rule =) (.+)")
    spelling, colon, board = rule.partition(":")
    rule = f"{rule_name(spelling) or spelling}{colon}{board}"
    details = size, rule, f"generation {short(int(generation[1])) if generation else 0}"
    return Summary(found(r"^#N (.+)"), ", ".join(filter(None, details)))


def preview_of(saved: SavedFile) -> Pattern | None:
    """A file's cells. Its rule is ignored, since a rule table can be slow to read."""
    with suppress(LifeError):
        return reading_at(saved.path, _ANY_STATES).pattern
    return None


def restore(saved: SavedFile, session: Session, label: str = "") -> None:
    """Open a saved state with its start, and show the label.

    If either file is damaged, the other still opens.
    """
    patterns, problems = [], []
    for file in [saved, *(all_saved(saved.start)[:1] if saved.start else [])]:
        try:
            patterns.append(reading_at(file.path).pattern)
        except LifeError as error:
            problems.append(error)
    if not patterns:
        raise problems[0]
    state = patterns[0]
    start = patterns[-1].replace(order=state.order, seed=state.seed)
    session.begin(session.current.world_of(state), start)
    session.player.stop()
    if problems:
        opened = f"Only generation {short(state.generation)} could be opened"
        session.say(f"{opened}: {problems[0]}", is_error=True)
    elif session.current.is_at_start:
        session.say(label)
    else:
        label = label or f"This is generation {short(state.generation)}."
        session.say(f"{label} Reset goes back to the cells that it started from.")
