"""What the user saves: the bytes of a pattern, a picture or a clip. The host decides where."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.errors import FormatError, quoted
from lifegame.export.encoders import ENCODERS
from lifegame.export.recording import record
from lifegame.formats.registry import WRITERS
from lifegame.formats.writing import encoded
from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

ENDINGS = (*WRITERS, *ENCODERS)


class Download(NamedTuple):
    """A file's suggested name and its bytes, with a note of what its format could not keep."""

    name: str
    data: bytes
    note: str = ""


def saving(session: Session, ending: str, frames: int | None, is_view: bool) -> Task:
    """The task that makes a Download of the world, in the format of this file ending.

    A picture shows the selection, or else with `is_view` what is in view, or else everything.
    """
    view = session.current.view
    name = f"{file_stem(view.pattern)}.{ending}"
    if ending in WRITERS:
        return Task(lambda _: Download(name, *encoded(view.pattern, ending)), is_saving=True)
    if ending not in ENCODERS:
        raise FormatError(f"cannot save as {quoted(ending)}: use one of {', '.join(ENDINGS)}")

    world, speed, is_still = view.world, session.player.pace.speed, not ENCODERS[ending].max_fps
    options: dict[str, Any] = {**session.appearance.colours_for(world.rule.transition)}
    options["grid"] = None if session.appearance.has_grid else False
    if not view.is_diagram:
        options["mode"] = _mode(session)
        seen = _in_view(session, world) if is_view else None
        options["viewport"] = session.editor.selection or seen
    elif is_still and len(view.rows) > 1:
        world = view.picture
        options["viewport"] = _in_view(session, world) if is_view else view.extent
    if not is_still:
        options |= {"frames": frames, "step": speed.step if speed.step > 1 else None}
    return Task(lambda report: _picture(world, name, options, report), is_saving=True)


def file_stem(pattern: Pattern) -> str:
    """The pattern's name, made safe for use as a file name."""
    return re.sub(r"[\W_]+", "-", pattern.name)[:60].strip("-") or "pattern"


def _mode(session: Session) -> str:
    """The chosen way to colour cells, unless it cannot be shown at this zoom or in this world."""
    mode = session.appearance.mode
    if session.viewport.zoom or (mode == "fate" and session.world.why_unexplained):
        return "state"
    return mode


def _in_view(session: Session, world: World) -> Rect:
    area = session.viewport.area
    return area.intersection(world.board.span(area))


def _picture(
    world: World, name: str, options: dict[str, Any], report: Callable[[float], None]
) -> Download:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"picture{Path(name).suffix}")
        return Download(name, record(world, path, progress=report, **options).data)
