"""What the user saves, as bytes: a pattern, a picture, a clip or a page. The host decides where."""

import re
import tempfile
from collections.abc import Callable
from math import gcd
from pathlib import Path
from typing import Any, NamedTuple

from lifegame.analysis.repeats import find_repeat
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.errors import FormatError, quoted
from lifegame.export.encoders import ENCODERS
from lifegame.export.options import MIN_FPS, Options
from lifegame.export.page.document import page_of
from lifegame.export.page.settings import MAX_FPS
from lifegame.export.recording import recorded
from lifegame.export.timing import LONGEST_LOOP
from lifegame.formats.registry import WRITERS
from lifegame.formats.writing import encoded
from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

ENDINGS = (*WRITERS, *ENCODERS, "html")
_CLIP_ROWS = 100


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
    name, label = f"{file_stem(view.pattern)}.{ending}", f"Making the {ending.upper()}"
    if ending in WRITERS:
        return Task(
            label,
            lambda _: Download(name, *encoded(view.pattern, ending)),
            is_saving=True,
            must_finish=True,
        )
    if ending == "html":
        world, options = view.world, _page_options(session, is_view)
        return Task(label, lambda _: Download(name, page_of(world, options, None)), is_saving=True)
    if ending not in ENCODERS:
        raise FormatError(f"cannot save as {quoted(ending)}: use one of {', '.join(ENDINGS)}")

    is_still, step = not ENCODERS[ending].max_fps, session.player.pace.speed.step
    world = view.picture if is_still else view.world
    colours: dict[str, Any] = {**session.appearance.colours_for(view.world.rule.transition)}
    options = Options(
        frames=None if is_still else frames,
        viewport=_area_to_show(session, is_view, is_still),
        grid=None if session.appearance.has_grid else False,
        mode=session.mode,
        **colours,
    )

    def work(report: Callable[[float], None]) -> Download:
        options.step = None if is_still else _lively_step(world, step)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"picture.{ending}")
            return Download(name, recorded(world, path, options, report, view.past or ()).data)

    return Task(label, work, is_saving=True)


def file_stem(pattern: Pattern) -> str:
    """The pattern's name, made safe for use as a file name."""
    return re.sub(r"[\W_]+", "-", pattern.name)[:60].strip("-") or "pattern"


def _page_options(session: Session, is_view: bool) -> Options:
    """The page opens as the screen is now, but "auto" colours follow its reader's screen."""
    appearance, speed = session.appearance, session.player.pace.speed
    colours: dict[str, Any] = {**appearance.colours_for(session.world.rule.transition)}
    return Options(
        viewport=None if session.current.view.is_diagram else _area_to_show(session, is_view, True),
        grid=appearance.has_grid,
        step=speed.step,
        fps=min(max(1 / speed.interval, MIN_FPS), MAX_FPS),
        **({} if appearance.theme == "auto" else colours),
    )


def _area_to_show(session: Session, is_view: bool, is_still: bool) -> Rect | None:
    view, selection, seen = session.current.view, session.editor.selection, session.viewport.area
    seen = seen.intersection(view.board_in_picture(seen))
    if not view.is_diagram:
        return selection or (seen if is_view else None)
    # A line's selection gives the columns. A still has the diagram's rows, and a clip later ones.
    x, top, width, height = view.extent
    rows = Rect(0, top, 1, height).intersection(seen._replace(x=0, width=1))
    if is_view:
        x, width = seen.x, seen.width
        top, height = (rows.y, rows.height) if rows.area else (top, height)
    if selection:
        x, width = selection.x, selection.width
    if is_still:
        return Rect(x, top, width, height)
    return Rect(x, 0, width, _CLIP_ROWS) if selection or is_view else None


def _lively_step(world: World, step: int) -> int | None:
    """About the screen's generations for each frame, but such that oscillators are seen to move."""
    if step == 1:
        return None
    repeat = find_repeat(world, LONGEST_LOOP)
    is_loop = repeat and repeat.start == world.generation and not (repeat.dx or repeat.dy)
    if is_loop:
        return 1
    # An oscillator stands still if its period divides the step. Common ones have these factors.
    return next(fewer for fewer in range(step, 0, -1) if gcd(fewer, 2 * 3 * 5) == 1)
