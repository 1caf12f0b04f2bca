"""The page's commands that need more than a session: lists to choose from, autosaves and Quit."""

from collections.abc import Callable
from typing import Any

from pydantic import NonNegativeInt

from lifegame.app.hosting import restoring
from lifegame.app.hosting.host import Host
from lifegame.app.hosting.store import SavedFile
from lifegame.app.web import catalog
from lifegame.errors import LifeError


def choices(host: Host) -> catalog.Choices:
    """What the page's menus offer."""
    return catalog.choices()


def patterns(host: Host) -> list[catalog.LibraryEntry]:
    """The built-in patterns."""
    return catalog.patterns()


def earlier_work(
    host: Host,
    first: NonNegativeInt = 0,
    count: NonNegativeInt = catalog.MAX_LISTED_SAVES,
    only_drawings: bool = False,
) -> catalog.SaveListing:
    """Part of the list of autosaves, which has the newest first."""
    return catalog.earlier_work(first, count, only_drawings)


def restore(host: Host, key: str) -> None:
    """Open the autosave that has this key in the list. A page can never give a path."""
    with host.session() as session:
        restoring.restore(_saved_as(key), session)


def thumbnail(host: Host, key: str) -> str | None:
    """The picture of an autosave that the list gave without one."""
    return catalog.thumbnail_of(_saved_as(key))


def quit(host: Host) -> None:
    """End the app."""
    host.ended.set()


def _saved_as(key: str) -> SavedFile:
    if saved := next((each for each in restoring.earlier_work() if each.key == key), None):
        return saved
    raise LifeError("that work is no longer there")


HOST_COMMANDS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (choices, patterns, earlier_work, restore, thumbnail, quit)
}
