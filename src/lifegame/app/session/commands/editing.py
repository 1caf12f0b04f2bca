"""Commands for the selection, the clipboard, Clear and Random."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lifegame.app.session.commands.registry import Proportion, command
from lifegame.app.session.editor import Turn
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.app.session.world_view import WorldView, view_of
from lifegame.errors import LifeError, TooLargeError
from lifegame.formats import dumps
from lifegame.formats.writing import lossless_format
from lifegame.patterns import Pattern, evolution_of
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

_LARGEST_SOUP, _USUAL_SOUP, _LARGEST_FILL = 2048, 256, 8192
_QUICK_CELLS = 2048**2
Made = TypeVar("Made")


@command
def select_all(session: Session) -> None:
    """Select a finite board, or else all the cells."""
    session.editor.select_all()


@command
def copy(session: Session) -> str:
    """Copy the selection, or else everything, and return it as text for the system's clipboard."""
    part = session.editor.selected()
    if session.editor.selection:
        # Where there are two phases, the generation says whose turn it is.
        generation = part.generation if session.world.dynamics.schedule.period > 1 else 0
        part = Pattern(part.cells, rule=part.rule, generation=generation)
    if not part:
        raise LifeError("there are no cells to copy")
    text = dumps(part, lossless_format(part))
    session.editor.clipboard = part
    return text


@command
def cut(session: Session) -> str:
    """Copy the selection, or else everything, and delete it."""
    text = copy(session)
    session.editor.delete()
    return text


@command
def delete(session: Session) -> None:
    """Delete the selection's cells, if there is a selection."""
    if session.editor.selection:
        session.editor.delete()


@command
def turn(session: Session, way: Turn) -> None:
    """Rotate or flip the stamp, or else the selection, or else everything."""
    session.editor.turn(way)


@command
def clear(session: Session) -> None:
    """Start an empty world with the same rule and board, ready to be drawn on."""
    session.begin(_world_maker(session)(Pattern()), keeps_viewport=True)
    session.player.stop()
    session.editor.tool, session.navigator.is_following = "draw", session.current.view.is_diagram
    viewport = session.viewport
    is_board_seen = session.current.view.board_in_picture(viewport.area).intersection(viewport.area)
    if viewport.square < 4 * viewport.dot or not is_board_seen.area:
        session.navigator.viewport = viewport.around((0, 0), viewport.level)
        session.navigator.fit()


@command
def random(session: Session, density: Proportion = 0.2, seed: int | None = None) -> Task | None:
    """Fill at random a selection that is in view, or else a finite board, or else the view."""
    if session.current.selection and session.current.selection.is_automatic:
        session.editor.deselect()
    view, selection, seen = session.current.view, session.editor.selection, session.viewport.area
    if selection and view.area_in_picture(selection).intersection(seen).area:
        if selection.area > _LARGEST_FILL**2:
            limit = f"{_LARGEST_FILL} by {_LARGEST_FILL}"
            raise TooLargeError(f"Random fills a selection of up to {limit}")
        soup = partial(_soup, selection, density, seed)
        return _made(session, selection, soup, partial(session.editor.fill, selection))

    is_vast = max(seen.size) > _LARGEST_SOUP
    area = view.area_to_fill(
        Rect(*session.viewport.middle).grown(_USUAL_SOUP // 2) if is_vast else seen
    )
    world_of = _world_maker(session)

    def make() -> WorldView:
        made = view_of(world_of(_soup(area, density, seed).replace(name="Random soup")))
        _ = made.pattern.population  # The snapshot and its count are slow, and are kept for later.
        return made

    def begin(made: WorldView) -> None:
        session.begin(made, keeps_viewport=True)
        session.navigator.find_cells()
        if is_vast and not session.world.board.area:
            session.navigator.fit()

    return _made(session, area, make, begin)


def _soup(area: Rect, density: float, seed: int | None) -> Pattern:
    return Pattern.random(*area.size, density, seed).shift(area.x, area.y)


def _made(
    session: Session, area: Rect, make: Callable[[], Made], use: Callable[[Made], None]
) -> Task | None:
    """Make something and use it: at once, or for a large area in a task."""
    session.give_up_soup()
    if area.area <= _QUICK_CELLS:
        use(make())
        return None
    session.note_work()
    session.soup_task = Task("Making the soup", lambda _: make(), use)
    return session.start_task(session.soup_task)


def _world_maker(session: Session) -> Callable[[Pattern], World]:
    """Gives worlds with other cells, but the rule, board and order that the screen has now."""
    old, settings = session.current.timeline.start, session.world.settings

    def world_of(new: Pattern) -> World:
        return World(Pattern(new.cells, name=new.name, **evolution_of(old)), **settings)

    return world_of
