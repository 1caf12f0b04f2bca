"""Other patterns, rules and boards, and saving."""

from lifegame import library
from lifegame.app.session import conversions, downloads
from lifegame.app.session.commands.registry import Text, command
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule
from lifegame.space.boards import Board, as_board, split_board


@command
def choose(session: Session, name: Text, alone: bool = False) -> None:
    """A built-in pattern, as the stamp or `alone`."""
    (open_pattern if alone else use_as_stamp)(session, library.pattern(name))


@command
def open_stamp(session: Session) -> None:
    if (stamp := session.editor.stamp) is not None:
        open_pattern(session, stamp)


def open_pattern(session: Session, pattern: Pattern) -> None:
    """A pattern that names no rule takes the one in use, as a drawing would."""
    is_drawing = not pattern.rule and pattern.cells.top_state < session.world.rule.states
    pattern = pattern.replace(rule=session.world.rule) if is_drawing else pattern
    session.begin(session.current.world_of(pattern))


def use_as_stamp(session: Session, pattern: Pattern, is_own: bool = False) -> None:
    """Life's patterns are building parts in many rules. Another rule's would make no sense here."""
    rule = session.world.rule
    if (is_own or pattern.rule in (None, LIFE, rule)) and pattern.cells.top_state < rule.states:
        session.editor.set_stamp(pattern)
        session.editor.pointer = session.viewport.middle
        if pattern.rule not in (None, rule):
            session.say(f"This pattern is for {pattern.rule}. Open alone switches to that rule.")
    else:
        open_pattern(session, pattern)
        session.say(f"That pattern needs the rule {session.world.rule}, so it opened alone.")


@command
def rule(session: Session, text: Text) -> None:
    spelling, suffix = split_board(text)
    change_rule(session, session.finder.named(spelling), suffix)


def change_rule(session: Session, new: Rule, suffix: Board | None = None) -> None:
    old = session.world
    pattern, note = conversions.with_rule(session.current.view.pattern, new)
    if suffix:
        pattern, lost = conversions.with_board(pattern, suffix, session.viewport.middle)
        note = f"{note} {lost}".strip()
    if (pattern.rule, pattern.board) != (old.rule, old.board) or new.colours != old.rule.colours:
        _go_on_with(session, pattern, note)


@command
def board(session: Session, text: Text, order: Text = "synchronous") -> None:
    old, new = session.world, as_board(text)
    if (new, order) != (old.board, old.order):
        pattern, note = conversions.with_board(
            session.current.view.pattern, new, session.viewport.middle
        )
        _go_on_with(session, pattern.replace(order=order), note)


def _go_on_with(session: Session, pattern: Pattern, note: str) -> None:
    """The same cells under another rule or board. A drawing is still a drawing."""
    current, keeps_viewport = session.current, pattern.board == session.world.board
    session.begin(
        current.world_of(pattern), keeps_viewport=keeps_viewport, is_drawn=current.view.is_drawn
    )
    session.say(note)


@command
def save(session: Session, ending: Text, frames: int | None = None, view: bool = False) -> Task:
    return session.start_task(downloads.saving(session, ending, frames, view))
