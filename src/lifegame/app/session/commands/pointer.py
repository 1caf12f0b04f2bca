"""Commands for the tools and the pointer. Positions are in the screen's pixels."""

from typing import Annotated

from pydantic import Field

from lifegame.app.session.commands.registry import Pixel, command
from lifegame.app.session.editor import Tool
from lifegame.app.session.session import Session


@command
def tool(session: Session, name: Tool, state: int | None = None) -> None:
    """Choose a tool, and optionally the state that Draw paints. The stamp is dropped."""
    if state is not None:
        session.world.rule.check_state(state)
        session.editor.state = state or session.editor.state
    session.editor.tool, session.editor.stamp = name, None


@command
def press(session: Session, at: Pixel) -> None:
    """Press the pointer. When zoomed out too far to see cells, Draw and Erase pan instead."""
    editor = session.editor
    is_too_far = session.viewport.zoom and editor.tool in ("draw", "erase")
    if editor.stamp is None and (editor.tool == "pan" or is_too_far):
        grab(session, at)
    else:
        editor.press(session.viewport.cell_at(at))


@command
def grab(session: Session, at: Pixel) -> None:
    """Start dragging the picture, whichever tool is chosen."""
    session.navigator.dragged_from = at


@command
def drag(
    session: Session, path: Annotated[list[Pixel], Field(min_length=1, max_length=512)]
) -> None:
    """Move the pointer along a path, whether or not it is pressed."""
    if session.navigator.dragged_from:
        session.navigator.drag_to(path[-1])
    else:
        if session.viewport.zoom and session.editor.tool in ("draw", "erase"):
            session.editor.release()  # The view was zoomed out in the middle of a stroke.
        session.editor.drag(list(map(session.viewport.cell_at, path)))


@command
def release(session: Session, keeps_stamp: bool = False) -> None:
    """Release the pointer, and place the stamp if there is one."""
    editor, session.navigator.dragged_from = session.editor, None
    editor.release()
    if editor.stamp is not None:
        editor.put_stamp(keeps_stamp)


@command
def leave(session: Session) -> None:
    """Note that the pointer has left the screen, and end its stroke or drag."""
    session.navigator.dragged_from = None
    session.editor.release()
    if session.editor.stamp is None:
        session.editor.pointer = None


@command
def cancel(session: Session) -> None:
    """Drop the stroke, the stamp and the selection, and cancel any task."""
    leave(session)
    session.editor.stamp = session.editor.selection = None
    if session.task:
        session.task.is_cancelled = True
