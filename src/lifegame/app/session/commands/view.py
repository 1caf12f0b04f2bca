"""Commands that move the viewport and choose the colours."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from lifegame.app.session import overview
from lifegame.app.session.appearance import THEME_NAMES, Mode
from lifegame.app.session.commands.registry import Coordinate, Pixel, Proportion, Text, command
from lifegame.app.session.session import Session
from lifegame.errors import LifeError, quoted

_CLOSE_LEVEL = 3
_AIM_DOTS, _OVERVIEW_AIM = 24, 4
"""How far a click may be from what it means: on the screen, and in the overview's pixels."""


@command
def pan(session: Session, dx: Coordinate, dy: Coordinate) -> None:
    """Move the picture by this many pixels."""
    session.navigator.pan(dx, dy)


@command
def zoom(
    session: Session, levels: Annotated[float, Field(ge=-64, le=64)], at: Pixel | None = None
) -> None:
    """Magnify by 2^levels about a pixel, or else about the middle."""
    session.navigator.zoom(levels, at)


@command
def zoom_to_cells(session: Session, at: Pixel) -> None:
    """Zoom in on the cells that are nearest to a pixel, until single ones can be seen."""
    viewport = session.viewport
    slack = _AIM_DOTS << viewport.zoom if viewport.zoom else 0
    session.navigator.go_near(viewport.cell_at(at), slack, max(viewport.level, _CLOSE_LEVEL))


@command
def look_at(session: Session, across: Proportion, down: Proportion) -> None:
    """Pan to the cells that are nearest to a point of the overview."""
    if found := overview.square_for(session):
        square, zoom = found
        place = overview.cell_at(square, across, down)
        session.navigator.go_near(place, _OVERVIEW_AIM << zoom, session.viewport.level)


@command
def fit(session: Session) -> None:
    """Show the whole selection if it holds cells, or else everything."""
    editor = session.editor
    session.navigator.fit(editor.selection if editor.selection and editor.selected() else None)


@command
def follow(session: Session) -> None:
    """Start or stop keeping the cells in view as they move."""
    navigator, view = session.navigator, session.current.view
    navigator.is_following = not navigator.is_following
    if navigator.is_following:
        navigator.fit(view.bounds if view.population else None)


@command
def appearance(
    session: Session,
    theme: Text | None = None,
    mode: Mode | None = None,
    has_grid: bool | None = None,
    has_names: bool | None = None,
) -> None:
    """Change the parts of the appearance that are given."""
    if theme not in (None, *THEME_NAMES):
        raise LifeError(f"unknown theme {quoted(theme)}: use one of {', '.join(THEME_NAMES)}")
    given: dict[str, Any] = {
        "theme": theme,
        "mode": mode,
        "has_grid": has_grid,
        "has_names": has_names,
    }
    session.appearance = replace(
        session.appearance, **{k: v for k, v in given.items() if v is not None}
    )
