"""What the user saves: the bytes of a pattern, a picture or a clip. The host finds the place."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lifegame.export.recording import record
from lifegame.formats import dumps
from lifegame.formats.writing import what_is_lost
from lifegame.geometry import Rect
from lifegame.patterns import Pattern
from lifegame.session.session import Session, Task
from lifegame.world import World

Ending = Literal["rle", "mc", "cells", "png", "svg", "gif", "mp4"]
_STILLS = ("png", "svg")


class Download(NamedTuple):
    name: str
    data: bytes
    note: str = ""


def saving(session: Session, ending: Ending, frames: int | None, is_view: bool) -> Task:
    """A task whose result is a Download. Pictures show the selection, the view, or everything."""
    moment = session.player.moment
    name = f"{file_stem(moment.pattern)}.{ending}"
    if ending in ("rle", "mc", "cells"):
        return Task(lambda _: _pattern_file(moment.pattern, name, ending))

    world, speed, is_still = moment.world, session.player.speed, ending in _STILLS
    options: dict[str, Any] = {**session.look.colours_for(world.rule.transition)}
    options["grid"] = None if session.look.has_grid else False
    if moment.is_line and is_still and len(moment.rows) > 1:
        world = moment.picture
        options["viewport"] = _in_view(session, world) if is_view else moment.extent
    elif not moment.is_line:
        options["mode"] = session.look.mode
        options["viewport"] = session.editor.selection or (is_view and _in_view(session, world))
        options["viewport"] = options["viewport"] or None
    if not is_still:
        options |= {"frames": frames, "step": speed.step if speed.step > 1 else None}
    return Task(lambda report: _picture(world, name, options, report))


def file_stem(pattern: Pattern) -> str:
    return re.sub(r"[\W_]+", "-", pattern.name)[:60].strip("-") or "pattern"


def _in_view(session: Session, world: World) -> Rect:
    area = session.viewport.area
    return area.intersection(world.board.span(area))


def _pattern_file(pattern: Pattern, name: str, ending: str) -> Download:
    note = what_is_lost(pattern, ending)
    kept = Pattern(pattern.cells, name=pattern.name, comments=pattern.comments) if note else pattern
    return Download(name, dumps(kept, ending).encode(), note)


def _picture(
    world: World, name: str, options: dict[str, Any], report: Callable[[float], None]
) -> Download:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"picture{Path(name).suffix}")
        return Download(name, record(world, path, progress=report, **options).data)
