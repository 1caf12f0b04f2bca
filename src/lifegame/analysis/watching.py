"""Stepping a world while looking at every generation.

On the plane the tiled engine does that in native code, and on a finite board the dense engine does.
Any other world is stepped one generation at a time from Python, which is far slower if it is small.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from lifegame.analysis.points import MAX_CELLS, MAX_SPAN, Index, Numbers, Points, points_of
from lifegame.cells.bits import Words
from lifegame.engines.tiled.profile import TiledProfile
from lifegame.errors import TooLargeError
from lifegame.rules.shapes import Shape
from lifegame.space.geometry import Point, Rect
from lifegame.util.clock import work_time
from lifegame.worlds.world import World, engine_of

if TYPE_CHECKING:
    from lifegame.engines.dense.engine import DenseEngine
    from lifegame.engines.tiled.engine import TiledEngine

HUGE_POPULATION = 1 << 60
"""Larger populations are reported as this one, so that they fit in an array."""
_COMPILE_SECONDS = 1
_SINGLE_STEPS = 16
_SMALL_AREA = 1 << 16
_UNMERGED_POSITIONS = 1 << 16


class Outline(NamedTuple):
    """What is quick to compare about a generation, and is the same wherever its cells lie."""

    population: int
    width: int
    height: int


Landmark = Outline | Words
"""What an engine compares each generation with. Only one that matches can be a repeat."""


class _Process:
    seconds_lost = 0.0
    """The time spent on other engines because the tiled engine's driver was not compiled."""


def prefer_tiled(world: World) -> World:
    """Move a world from "auto" to the tiled engine if that can run it, and return the world.

    If the engine's driver must be compiled first, that waits until this process has lost
    about as much time for want of it.
    """
    if _suits_tiled(world) and is_listable(world):
        driver = TiledProfile.driver()
        assert driver
        if driver.is_loaded or _Process.seconds_lost > _COMPILE_SECONDS or driver.is_cached():
            with suppress(TooLargeError):
                world.engine = "tiled"
    return world


def landmark_of(world: World, outline: Outline) -> Landmark:
    """The form in which `watch` needs this generation, whose outline is given."""
    return engine.bitmap if (engine := _dense_engine(world)) else outline


def watch(
    world: World,
    limit: int,
    landmarks: Sequence[Landmark],
    max_population: int,
    check: Callable[[], None],
) -> Numbers:
    """Step by at least one generation and at most `limit`, and return the population of each.

    It never goes past a generation that matches a landmark, or has more than `max_population`. On a
    finite board it may return only the last population.
    """
    if dense := _dense_engine(world):
        start = world.generation
        while world.generation == start:
            check()
            dense.advance_to_landmark(limit, cast(Sequence[Words], landmarks))
        return np.array([world.population])
    outlines = cast(Sequence[Outline], landmarks)
    max_population = min(max_population, HUGE_POPULATION)
    while tiled := _tiled_engine(world):
        check()
        if len(populations := tiled.watch(limit, outlines, max_population)):
            return populations
    began, stops, counts = work_time(), {each.population for each in outlines}, list[int]()
    while len(counts) < min(limit, _SINGLE_STEPS):
        counts.append(population := world.advance(progress=lambda _: check()).population)
        if population in stops or population > min(max_population, MAX_CELLS):
            break
    if _suits_tiled(world) and population <= MAX_CELLS:
        _Process.seconds_lost += work_time() - began
        if _Process.seconds_lost > _COMPILE_SECONDS:
            prefer_tiled(world)
    return np.array([min(count, HUGE_POPULATION) for count in counts])


def footprint_of(
    world: World, origin: Point, steps: int, check: Callable[[], None]
) -> Numbers | None:
    """Step the world, and return the x and y of every position that holds a cell on the way.

    A position may be listed more than once. None if the world dies out, or is too large to list.
    """
    if area := _small_board(world):
        return _footprint_on_board(world, area, origin, steps, check)
    goal, parts, merged = world.generation + steps, [np.zeros((2, 0), np.int64)], 0
    while left := goal - world.generation:
        check()
        if engine := _tiled_engine(world):
            populations, cells = engine.footprint(left, origin)
            if not (populations.all() and populations.max(initial=0) <= MAX_CELLS):
                return None
            parts.append(cells[:2])
        elif world.advance().population and is_listable(world):
            parts.append(np.array(points_in(world, origin)[:2]))
        else:
            return None
        if sum(part.shape[1] for part in parts) > 4 * merged + _UNMERGED_POSITIONS:
            positions = np.concatenate(parts, axis=1)
            parts = [positions[:, Index(*positions).distinct]]
            merged = parts[0].shape[1]
    return np.concatenate(parts, axis=1)


def _footprint_on_board(
    world: World, area: Rect, origin: Point, steps: int, check: Callable[[], None]
) -> Numbers | None:
    goal, is_used = world.generation + steps, np.zeros((area.height, area.width), np.bool_)
    while left := goal - world.generation:
        world.advance(left if is_used.all() else 1, progress=lambda _: check())
        if not (is_alive := world.raster(area).pixels != 0).any():
            return None
        is_used |= is_alive
    ys, xs = np.nonzero(is_used)
    return np.array([xs - origin[0], ys - origin[1]])


def is_listable(world: World) -> bool:
    """Whether the cells are few enough, and close enough together, for `points_in`."""
    area = _small_board(world) or world.bounds
    return world.population <= MAX_CELLS and max(area.size) <= MAX_SPAN


def points_in(world: World, origin: Point) -> Points:
    """The world's cells in reading order, with their coordinates relative to `origin`."""
    if engine := _tiled_engine(world):
        cells = engine.points(origin)
        return Points(*cells[:, np.lexsort(cells[:2])])
    area = _small_board(world) or world.bounds
    if not 0 < area.area <= _SMALL_AREA:
        return points_of(world.snapshot().cells, origin)
    states = world.raster(area).pixels
    ys, xs = np.divmod(np.flatnonzero(states != 0), area.width)
    x, y = area.x - origin[0], area.y - origin[1]
    return Points(xs + x, ys + y, states[ys, xs].astype(np.int64))


def shape_in(world: World) -> Shape:
    """The world's cells as a dictionary. They must be few enough to list."""
    left, top, _, _ = world.board.area or world.bounds
    cells = zip(*(each.tolist() for each in points_in(world, (left, top))), strict=True)
    return {(left + x, top + y): state for x, y, state in cells}


def _small_board(world: World) -> Rect | None:
    """The board, if it is quicker to read all of it than to find where the cells are."""
    area = world.board.area
    return area if area and area.area <= _SMALL_AREA else None


def _suits_tiled(world: World) -> bool:
    return world.settings["engine"] == "auto" and not TiledProfile.why_unsuitable(world.dynamics)


def _tiled_engine(world: World) -> "TiledEngine | None":
    """The world's engine, if it is the tiled one and can take the next step by itself."""
    if world.settings["engine"] != "tiled":
        return None
    if world.dynamics.schedule.first_step and not world.generation:
        return None
    return cast("TiledEngine", engine_of(world))


def _dense_engine(world: World) -> "DenseEngine | None":
    """The world's engine, if it is the dense one and can compare the board with a landmark."""
    if not (world.board.area and world.dynamics.is_deterministic):
        return None
    from lifegame.engines.dense.engine import DenseEngine

    return engine if isinstance(engine := engine_of(world), DenseEngine) else None
