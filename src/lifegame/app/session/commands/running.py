"""Commands that run, step, go back and undo."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from lifegame.app.session.commands.registry import Proportion, Text, command
from lifegame.app.session.commands.worlds import start_again_from
from lifegame.app.session.session import Session
from lifegame.app.session.speeds import SPEEDS
from lifegame.rules.rule import name_of_rule
from lifegame.util.integers import parse_count


@command
def run(session: Session) -> None:
    """Start running, unless nothing could happen."""
    if session.player.is_over:
        session.say("Nothing is alive, so there is nothing to run. Draw some cells first.")
    else:
        session.player.run()


@command
def run_backwards(session: Session) -> None:
    """Start running backwards under a reversible rule, or stop if it is doing so."""
    if session.player.is_backwards:
        session.player.stop()
    else:
        session.player.run(backwards=True)


@command
def stop(session: Session) -> None:
    """Stop at the generation on the screen."""
    session.player.stop()


@command
def run_or_stop(session: Session) -> None:
    """Stop if the world is moving, and otherwise run."""
    if session.player.is_busy:
        stop(session)
    else:
        run(session)


@command
def step(session: Session) -> None:
    """Go forward one generation."""
    session.player.step(1)


@command
def back(session: Session) -> None:
    """Go back one generation."""
    session.player.step(-1)


@command
def reset(session: Session) -> None:
    """Go back to the latest edit, and from there to where this rule and board began.

    If the rule was changed during a run, a further Reset puts that run's start under this rule.
    """
    current, before_rule = session.current, session.current.timeline.before_rule
    if before_rule and current.is_at_start:
        start_again_from(session, before_rule)
    else:
        session.changes.reset()
        if before_rule and current.is_at_start:
            name = name_of_rule(session.world.rule)
            session.say(
                f"The rule changed here. Reset again puts your starting cells under {name}."
            )
    session.navigator.find_cells()
    session.identified = None


@command
def go_to(session: Session, generation: Text) -> None:
    """Go to a generation. A number with + or - before it counts from the current one."""
    text = generation.strip()
    if text.startswith(("+", "-")):
        distance = parse_count(text[1:], "the generation")
        goal = session.world.generation + (distance if text[0] == "+" else -distance)
    else:
        goal = parse_count(text, "the generation")
    session.player.go_to(goal)


@command
def scrub(session: Session, share: Proportion) -> None:
    """Go to a point on the timeline, from 0 at its first generation to 1 at its last."""
    timeline, (part, whole) = session.current.timeline, share.as_integer_ratio()
    # Rounded in whole numbers, since a generation can be too large for a float.
    offset = (2 * (timeline.last - timeline.first) * part + whole) // (2 * whole)
    session.player.go_to(timeline.first + offset, is_replay=True)


@command
def scrub_by(session: Session, hundredths: Annotated[int, Field(ge=-100, le=100)]) -> None:
    """Go along the timeline by some hundredths of it, each of which is at least a generation."""
    first, last = session.current.timeline.first, session.current.timeline.last
    goal = session.player.heading_for(last - first) + hundredths * max((last - first) // 100, 1)
    session.player.go_to(min(max(goal, first), last), is_replay=True)


@command
def speed(session: Session, notch: int | None = None, by: int = 0) -> None:
    """Set the speed slider to a position, or move it `by` some positions."""
    notch = (session.player.pace.speed.notch if notch is None else notch) + by
    session.player.set_speed(SPEEDS[min(max(notch, 0), len(SPEEDS) - 1)])


@command
def undo(session: Session) -> None:
    """Undo the last change."""
    _through_history(session, session.changes.undo)


@command
def redo(session: Session) -> None:
    """Apply the last undone change again."""
    _through_history(session, session.changes.redo)


def _through_history(session: Session, move: Callable[[], None]) -> None:
    session.editor.release()
    session.give_up_soup()
    before = session.current.view
    move()
    session.editor.stamp = None
    if before.world.board != session.world.board or not session.navigator.has_same_axes(before):
        session.navigator.fit()
    session.navigator.find_cells()
