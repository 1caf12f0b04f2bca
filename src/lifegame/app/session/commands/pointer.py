"""Commands for the tools and the pointer. Positions are in the screen's pixels."""

from typing import Annotated

from pydantic import Field

from lifegame.app.session.commands.registry import Pixel, command
from lifegame.app.session.commands.view import zoom_to_cells
from lifegame.app.session.conversions import nudged_onto
from lifegame.app.session.editor import Tool
from lifegame.app.session.session import Session
from lifegame.space.geometry import Point, Rect

Direction = Annotated[int, Field(ge=-1, le=1)]
_PANS_PER_SCREEN = 8
_FAR_STRIDE = 8


@command
def tool(session: Session, name: Tool, state: int | None = None) -> None:
    """Choose a tool, and optionally the state that Draw paints. The stamp is dropped."""
    session.editor.release()
    if state is not None:
        session.world.rule.check_state(state)
        session.editor.state = state or session.editor.state
    session.editor.tool, session.editor.stamp = name, None
    if name == "select" and (selection := session.current.selection):
        session.current.selection = selection._replace(is_automatic=False)


@command
def press(session: Session, at: Pixel) -> None:
    """Press the pointer. When zoomed out too far to see cells, Draw and Erase pan instead."""
    session.pointer.move_to(at)
    if _is_panning(session):
        grab(session, at)
    else:
        session.editor.press(session.viewport.cell_at(at))


@command
def grab(session: Session, at: Pixel) -> None:
    """Start dragging the picture, whichever tool is chosen."""
    session.navigator.dragged_from = at


@command
def drag(
    session: Session, path: Annotated[list[Pixel], Field(min_length=1, max_length=512)]
) -> None:
    """Move the pointer along a path, whether or not it is pressed."""
    if session.pointer.cursor:  # The mouse does not go on with what the keyboard began.
        session.editor.release()
    session.pointer.move_to(path[-1])
    if session.navigator.dragged_from:
        session.navigator.drag_to(path[-1])
    else:
        if _is_panning(session):
            session.editor.release()  # The view was zoomed out in the middle of a stroke.
        session.editor.drag(list(map(session.viewport.cell_at, path)))


@command
def release(session: Session, keeps_stamp: bool = False) -> None:
    """Release the pointer, and place the stamp if there is one."""
    end_drag(session)
    if session.editor.stamp is not None:
        session.editor.put_stamp(keeps_stamp)


@command
def end_drag(session: Session) -> None:
    """End a stroke or a drag, and leave the stamp as it is."""
    session.navigator.dragged_from = None
    session.editor.release()


@command
def take_back(session: Session) -> None:
    """Undo the stroke or drag that is under way, since it was only the start of a pinch."""
    session.editor.take_back()
    leave(session)


@command
def leave(session: Session) -> None:
    """Note that the pointer has left the screen, and end its stroke or drag."""
    end_drag(session)
    session.pointer.leave()


@command
def move_cursor(session: Session, dx: Direction, dy: Direction, is_pressed: bool = False) -> None:
    """Move the keyboard's cursor, or pan if the tool would. `is_pressed` makes it a drag."""
    editor, pointer, viewport = session.editor, session.pointer, session.viewport
    if _is_panning(session):
        distance = viewport.square if is_pressed else min(viewport.size) / _PANS_PER_SCREEN
        session.navigator.pan(-dx * distance, -dy * distance)
        return
    x, y = start = _cursor_or_first_place(session)
    pointer.put_cursor(start)
    if not is_pressed:
        editor.release()
    elif not editor.is_dragging:
        editor.press(start)
    stride = _FAR_STRIDE << viewport.zoom if viewport.zoom else 1
    cell = _on_board(session, (x + dx * stride, y + dy * stride))
    pointer.put_cursor(cell)
    session.navigator.reveal(cell)
    editor.drag([cell])


@command
def click_cursor(session: Session, keeps_stamp: bool = False) -> None:
    """Click at the keyboard's cursor. If the tool would pan, zoom in on the nearest cells."""
    if _is_panning(session):
        zoom_to_cells(session, (session.viewport.width / 2, session.viewport.height / 2))
        return
    session.pointer.put_cursor(cell := _cursor_or_first_place(session))
    session.editor.press(cell)
    release(session, keeps_stamp)


@command
def cancel(session: Session) -> None:
    """Drop the stamp, or the selection, whose cells go back; or else cancel the task under way."""
    editor = session.editor
    end_drag(session)
    session.outlined = None
    if editor.stamp is not None or editor.selection:
        editor.stamp = None
        editor.deselect(puts_back=True)
    elif session.tasks:
        cancel_task(session, session.tasks[0].number)


@command
def cancel_task(session: Session, number: int) -> None:
    """Cancel the task that has this number, unless it is over."""
    for task in session.tasks:
        if task.number == number:
            task.is_cancelled = True
            session.say(f"{task.label} was cancelled.")


def _is_panning(session: Session) -> bool:
    editor = session.editor
    is_too_far = bool(session.viewport.zoom) and editor.tool in ("draw", "erase")
    return editor.stamp is None and (editor.tool == "pan" or is_too_far)


def _cursor_or_first_place(session: Session) -> Point:
    """The cursor starts from the stamp's preview, or else from the mouse, or else in the middle."""
    pointer = session.pointer
    if session.editor.stamp is None:
        pointer.forget_last()
    return _on_board(session, pointer.last_cell)


def _on_board(session: Session, cell: Point) -> Point:
    """The nearest cell of the picture that can be edited."""
    view = session.current.view
    x, y, _, _ = view.area_in_picture(
        nudged_onto(view.world.board, Rect(*view.cell_in_world(cell), 1, 1))
    )
    return x, y
