"""Running, stepping, going back and undoing."""

from collections.abc import Callable

from lifegame.app.session.commands.registry import Proportion, Text, command
from lifegame.app.session.session import Session
from lifegame.app.session.speeds import SPEEDS
from lifegame.util.integers import parse_count


@command
def run(session: Session) -> None:
    session.player.run()


@command
def stop(session: Session) -> None:
    session.player.stop()


@command
def run_or_stop(session: Session) -> None:
    (stop if session.player.is_busy else run)(session)


@command
def step(session: Session) -> None:
    session.player.step(1)


@command
def back(session: Session) -> None:
    session.player.step(-1)


@command
def reset(session: Session) -> None:
    session.changes.reset()
    session.identified = None


@command
def go_to(session: Session, generation: Text) -> None:
    """A number, or with + or - before it so many generations from now."""
    sign = {"+": 1, "-": -1}.get(generation.strip()[:1])
    number = parse_count(generation.strip()[bool(sign) :], "the generation")
    session.player.go_to(session.world.generation + sign * number if sign else number)


@command
def scrub(session: Session, share: Proportion) -> None:
    timeline, (part, whole) = session.current.timeline, share.as_integer_ratio()
    offset = (2 * (timeline.last - timeline.first) * part + whole) // (2 * whole)
    session.player.go_to(timeline.first + offset, is_replay=True)


@command
def speed(session: Session, notch: int | None = None, by: int = 0) -> None:
    notch = (session.player.pace.speed.notch if notch is None else notch) + by
    session.player.set_speed(SPEEDS[min(max(notch, 0), len(SPEEDS) - 1)])


@command
def undo(session: Session) -> None:
    _through_history(session, session.changes.undo)


@command
def redo(session: Session) -> None:
    _through_history(session, session.changes.redo)


def _through_history(session: Session, move: Callable[[], None]) -> None:
    session.editor.release()
    before = session.current.view
    move()
    session.editor.selection = session.editor.stamp = None
    if before.world.board != session.world.board or not session.navigator.has_same_axes(before):
        session.navigator.fit()
    session.navigator.find_cells()
