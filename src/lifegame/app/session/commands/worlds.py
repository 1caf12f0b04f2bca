"""Commands that choose another pattern, rule or board, and that save."""

from dataclasses import replace

from lifegame import library
from lifegame.app.session import conversions, downloads
from lifegame.app.session.commands.registry import Proportion, Text, command
from lifegame.app.session.editor import OUT_OF_STEP
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.app.session.world_view import Rows, view_of
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule
from lifegame.rules.rule import name_of_rule
from lifegame.space.boards import Board, as_board, split_board


@command
def choose(session: Session, name: Text, alone: bool = False) -> None:
    """Make a built-in pattern the stamp, or with `alone` open it in place of the world."""
    if alone:
        open_pattern(session, library.pattern(name))
    else:
        use_as_stamp(session, library.pattern(name))


@command
def open_stamp(session: Session) -> None:
    """Open the stamp in place of the world."""
    if (stamp := session.editor.stamp) is not None:
        open_pattern(session, stamp)


def open_pattern(session: Session, pattern: Pattern, keeps_rule: bool = True) -> None:
    """Stop, and replace the world.

    A pattern that names no rule takes the current rule, if that has enough states. Without
    `keeps_rule`, only a pattern of more than two states does so, and any other opens as Life.
    """
    top_state, old_rule = pattern.cells.top_state, session.world.rule
    if not pattern.rule and top_state < session.world.rule.states and (keeps_rule or top_state > 1):
        pattern = pattern.replace(rule=session.world.rule)
    session.begin(session.current.world_of(pattern))
    session.player.stop()
    session.board_before_line = None
    if pattern.rule not in (None, old_rule):
        _say_new_rule(session)


def use_as_stamp(session: Session, pattern: Pattern, is_own: bool = False) -> None:
    """Make the pattern the stamp if it suits the current rule, and otherwise open it alone.

    Life's patterns suit any rule, since many rules share them. So does one that `is_own`, which
    means that it was copied in this app. In an empty world, Life's patterns bring their rule.
    """
    rule = session.world.rule
    if (is_own or pattern.rule in (None, LIFE, rule)) and pattern.cells.top_state < rule.states:
        session.editor.set_stamp(pattern)
        is_empty = not session.current.view.population
        if is_empty and not is_own and pattern.rule == LIFE and not _acts_like_life(rule):
            change_rule(session, LIFE)
            session.editor.set_stamp(pattern)  # A new rule drops the stamp.
            _say_new_rule(session)
        elif pattern.rule and pattern.rule != rule:
            name = name_of_rule(pattern.rule)
            session.say(f"This pattern is for {name}. Open alone switches to that rule.")
        elif not session.editor.is_in_step(pattern):
            session.say(OUT_OF_STEP)
    else:
        open_pattern(session, pattern)
        name = name_of_rule(session.world.rule)
        session.say(f"That pattern needs the rule {name}, so it opened alone. Undo goes back.")


def _acts_like_life(rule: Rule) -> bool:
    """Whether it is Life, or Life with trails or colours."""
    live = rule.transition.live_view({1})
    return (Rule(live.rule) if live else rule) == LIFE


def _say_new_rule(session: Session) -> None:
    session.say(f"The rule is now {name_of_rule(session.world.rule)}, which this pattern is for.")


@command
def rule(session: Session, text: Text) -> None:
    """Change the rule, and the board too if the text has a suffix such as :T50,40."""
    spelling, suffix = split_board(text)
    change_rule(session, session.finder.named(spelling), suffix)


def change_rule(session: Session, new: Rule, suffix: Board | None = None) -> None:
    """Put the cells under another rule, and on the board `suffix` if one is given."""
    old, pattern = session.world, session.current.view.pattern
    board, board_note = conversions.board_for(new, old, session.board_before_line)
    pattern, note = conversions.with_rule(pattern, new, board)
    if suffix:
        pattern, board_note, _ = conversions.with_board(pattern, suffix, session.viewport.middle)
    # Rules that behave alike are equal, but an edited rule file may have new colours or names.
    is_edited = (new.colours, new.transition.source) != (
        old.rule.colours,
        old.rule.transition.source,
    )
    if (pattern.rule, pattern.board) != (old.rule, old.board) or is_edited:
        current, origin = session.current, session.current.origin
        _go_on_with(session, pattern, f"{note} {board_note}".strip())
        if pattern.board == old.board and old.is_line == session.world.is_line:
            current.timeline = replace(current.timeline, before_rule=origin)
        if not old.is_line:
            session.board_before_line = old.board


def start_again_from(session: Session, pattern: Pattern) -> None:
    """Begin a timeline with cells that were made under another rule, and keep the present rule."""
    pattern, note = conversions.with_rule(pattern, session.world.rule, session.world.board)
    session.begin(session.current.world_of(pattern), keeps_viewport=True)
    session.player.stop()
    session.say(note)


@command
def board(
    session: Session,
    text: Text,
    order: Text = "synchronous",
    alpha: Proportion = 1,
    noise: Proportion = 0,
) -> None:
    """Change the board, and how cells are updated. A line keeps to one row, and to its diagram."""
    view, new, note = session.current.view, as_board(text), ""
    if view.is_diagram and (row := conversions.one_row_of(new)) != new:
        new, note = row, f"A rule on a line has one row, so the board is {row}."
    old = view.world
    if (new, order, alpha, noise) != (old.board, old.order, old.alpha, old.noise):
        pattern, lost, (dx, _) = conversions.with_board(view.pattern, new, session.viewport.middle)
        rows = tuple(conversions.row_on(new, row._replace(x=row.x + dx)) for row in view.rows)
        pattern = pattern.replace(order=order, alpha=alpha, noise=noise)
        _go_on_with(session, pattern, f"{note} {lost}".strip(), rows)
        session.board_before_line = None
    else:
        session.say(note)


def _go_on_with(session: Session, pattern: Pattern, note: str, rows: Rows = ()) -> None:
    """Show the same cells under another rule or board. A drawing still counts as a drawing."""
    current, keeps_viewport = session.current, pattern.board == session.world.board
    view = view_of(current.world_of(pattern), rows, current.view.is_drawn)
    session.begin(view, keeps_viewport=keeps_viewport)
    session.navigator.find_cells()
    session.say(note)


@command
def save(session: Session, ending: Text, frames: int | None = None, view: bool = False) -> Task:
    """Start making a file with this ending. With `view`, a picture shows only what is in view."""
    return session.start_task(downloads.saving(session, ending, frames, view))
