"""Where the screen looks, and in which colours."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from lifegame.app.session.appearance import THEME_NAMES, Mode
from lifegame.app.session.commands.registry import Coordinate, Pixel, Text, command
from lifegame.app.session.session import Session
from lifegame.errors import LifeError, quoted


@command
def pan(session: Session, dx: Coordinate, dy: Coordinate) -> None:
    session.viewport, session.is_following = session.viewport.panned(dx, dy), False


@command
def zoom(
    session: Session, levels: Annotated[float, Field(ge=-64, le=64)], at: Pixel | None = None
) -> None:
    session.viewport = session.viewport.zoomed(levels, at)
    session.is_following &= session.current.view.is_line or levels < 0 or at is None


@command
def fit(session: Session) -> None:
    session.fit(session.editor.selection)


@command
def follow(session: Session) -> None:
    session.is_following = not session.is_following
    if session.is_following:
        session.fit(session.current.view.bounds if session.current.view.population else None)


@command
def appearance(
    session: Session,
    theme: Text | None = None,
    mode: Mode | None = None,
    has_grid: bool | None = None,
    has_names: bool | None = None,
) -> None:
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
