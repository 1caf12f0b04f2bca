"""Commands for the selection, the clipboard, Clear and Random."""

from lifegame.app.session.commands.registry import Proportion, command
from lifegame.app.session.editor import Turn
from lifegame.app.session.session import Session
from lifegame.errors import LifeError, TooLargeError
from lifegame.formats import dumps
from lifegame.formats.writing import lossless_format
from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect

_LARGEST_SOUP, _USUAL_SOUP, _LARGEST_FILL = 2048, 256, 8192


@command
def select_all(session: Session) -> None:
    """Select a finite board, or else all the cells."""
    session.editor.select_all()


@command
def copy(session: Session) -> str:
    """Copy the selection, or else everything, and return it as text for the system's clipboard."""
    part = session.editor.selected()
    if session.editor.selection:
        # Where endless space comes alive, the generation decides whether stored cells are inverted.
        needs_generation = session.world.dynamics.fills_space and not session.world.board.area
        generation = part.generation if needs_generation else 0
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
    _replace_cells(session, Pattern())
    session.player.stop()
    session.editor.tool = "draw"
    if session.viewport.square < 4 * session.viewport.dot and not session.world.board.area:
        session.navigator.fit()


@command
def random(session: Session, density: Proportion = 0.2, seed: int | None = None) -> None:
    """Fill the selection at random, or else a finite board, or else what is in view."""
    if area := session.editor.selection:
        if area.area > _LARGEST_FILL**2:
            raise TooLargeError(
                f"Random fills a selection of up to {_LARGEST_FILL} by {_LARGEST_FILL}"
            )
        session.editor.fill(Pattern.random(*area.size, density, seed))
        return
    seen, (x, y) = session.viewport.area, session.viewport.middle
    is_vast = max(seen.size) > _LARGEST_SOUP
    if is_vast:
        seen = Rect(x, y).grown(_USUAL_SOUP // 2)
    area = session.current.view.area_to_fill(seen)
    _replace_cells(session, Pattern.random(*area.size, density, seed).shift(area.x, area.y))
    if is_vast and not session.world.board.area:
        session.navigator.fit()


def _replace_cells(session: Session, cells: Pattern) -> None:
    old = session.current.timeline.start
    pattern = Pattern(cells.cells, rule=old.rule, board=old.board, order=old.order, seed=old.seed)
    session.begin(session.current.world_of(pattern), keeps_viewport=True)
