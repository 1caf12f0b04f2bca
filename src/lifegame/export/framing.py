"""Framing: choosing the part of the world that a clip shows, its scale, and the page round it."""

from collections.abc import Callable, Sequence
from typing import Any

from lifegame.errors import LifeError, TooLargeError
from lifegame.export.options import MAX_SIDE, Options
from lifegame.export.panels import fate_key
from lifegame.export.timing import Timing, worlds_by_frame
from lifegame.render.camera import (
    Camera,
    covering_view,
    drawn_area,
    drawn_bounds,
    fitted_tiling,
    with_margin,
)
from lifegame.render.layout import CellLayout, Page, PagePlan, Panel
from lifegame.render.tilings import SquareTiling
from lifegame.rules.fates import Fate
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import SQUARE, Lattice
from lifegame.util import memory
from lifegame.worlds.world import World

_USUAL_SIZE, _USUAL_PANELS_SIZE = (800, 600), (1040, 860)
_TINY_CELL, _ENLARGEMENT = 3, 1.6
_PIXELS_PER_TEXT_SCALE, _WIDTH_FOR_LONG_KEY = 800, 700
_LONG_FATE_NAMES: dict[int, str] = {
    Fate.BORN: "will be born",
    Fate.ISOLATED: "dies: isolated",
    Fate.CROWDED: "dies: crowded",
}


class Framing:
    """Chooses the camera and the layout for worlds as they are in a clip's first frame.

    `usual_size` is the image size to aim for if the options give none. `progress` is called with
    the share that is done of a trial run, which finds where the cells go.
    """

    def __init__(
        self,
        worlds: list[World],
        panels: Sequence[Panel],
        options: Options,
        is_diagram: bool,
        usual_size: Size | None,
        progress: Callable[[float], None],
    ) -> None:
        self._worlds, self._options, self._is_diagram = worlds, options, is_diagram
        self._usual_size = usual_size or usual_size_for(panels)
        self._progress = progress
        self._plan = plan_of(panels, options)
        if options.mode == "fate":
            size, key = options.largest_size, fate_key(worlds)
            if not size or size[0] >= _WIDTH_FOR_LONG_KEY * self._plan.scale:
                key = [(fate, _LONG_FATE_NAMES.get(fate, name)) for fate, name in key]
            self._plan = self._plan._replace(key=key)

    def usual_step(self) -> int:
        """The generations between frames if the user gives none.

        In a zoomed-out view of an endless board, the speed of light is about one pixel a frame.
        The step is odd, or blinkers would seem to stand still.
        """
        first = self._worlds[0]
        if self._options.viewport or self._is_diagram or first.board.area:
            return 1
        _, zoom = self._tiling_for(drawn_bounds(first, SQUARE), SQUARE)
        return (1 << zoom) | 1

    def camera(self, timing: Timing) -> Camera:
        """The camera that shows the viewport, or a finite board, or every cell of every frame."""
        if self._is_diagram:
            camera = self._diagram_camera(timing)
        else:
            camera = self._two_dimensional_camera(timing)
        if camera.zoom and self._needs_each_cell:
            needs = "a line's diagram" if self._is_diagram else f"the mode {self._options.mode}"
            raise LifeError(f"{needs} needs a pixel for each cell: give a larger size, or none")
        return camera

    def layout(self, tiling: SquareTiling, mode: str, last_caption: str) -> CellLayout:
        """The page for this tiling, checked against the limits on size and memory."""
        (columns, rows), (width, height) = self._plan.shape, tiling.size
        if max(columns * width, rows * height) > MAX_SIDE:
            problem = f"the image would be more than {MAX_SIDE:,} pixels a side"
            raise TooLargeError(f"{problem}: give a viewport, or a smaller cell size")
        memory.require(40 * columns * rows * width * height, "a frame")
        exact_size, is_finite = self._options.exact_size, bool(self._worlds[0].board.area)
        layout = CellLayout(self._plan, tiling.size, mode, exact_size, last_caption, is_finite)
        check_text_fits(layout, self._options)
        return layout

    @property
    def _needs_each_cell(self) -> bool:
        """Whether the picture cannot be zoomed out, since densities would not show its subject."""
        return self._is_diagram or self._options.mode != "state"

    def _diagram_camera(self, timing: Timing) -> Camera:
        viewport = self._options.viewport
        if timing.length > MAX_SIDE or (viewport and viewport.y):
            raise LifeError(
                f"a line's diagram has up to {MAX_SIDE:,} rows, from a Y of "
                "0: use start and step for later ones"
            )
        x, _, width, _ = viewport or self._moving_view(SQUARE, timing)[0]
        tiling, zoom = self._tiling_for(Rect(x, 0, width, timing.length), SQUARE)
        return Camera(tiling, zoom, (x, self._worlds[0].bounds.y), (0, 0), 1)

    def _two_dimensional_camera(self, timing: Timing) -> Camera:
        lattices = {world.dynamics.lattice for world in self._worlds}
        lattice = lattices.pop() if len(lattices) == 1 else SQUARE
        if not lattice.has_squares:
            view, (dx, dy), duration = self._moving_view(lattice, timing)
            tiling, _ = self._tiling_for(view, lattice)
            if tiling.lattice == lattice:  # Cells that are too small are drawn as squares.
                corner = view.x + lattice.row_shift(view.y), view.y
                return Camera(tiling, 0, corner, (dx + lattice.row_shift(dy), dy), duration)
        view, travel, duration = self._moving_view(SQUARE, timing)
        tiling, zoom = self._tiling_for(view, lattice if lattice.has_blocks else SQUARE)
        return Camera(tiling, zoom, (view.x, view.y), travel, duration)

    def _moving_view(self, lattice: Lattice, timing: Timing) -> tuple[Rect, Point, int]:
        """The view in the first frame, how far it moves, and in how many frames."""
        first = self._worlds[0]
        if fixed := self._options.viewport or first.board.area:
            return drawn_area(fixed, lattice), (0, 0), 1
        # A loop is run for one more frame, which is its first again, to see how far it moves.
        frames = timing.length + 1 if timing.is_loop else timing.length
        areas = []
        for frame, worlds in enumerate(worlds_by_frame(self._worlds, timing.step, frames)):
            areas += [(frame, drawn_bounds(world, lattice)) for world in worlds]
            self._progress(frame / timing.length)
        travel, duration = (0, 0), max(frames - 1, 1)
        first_worlds_areas = [area for _, area in areas[:: len(self._worlds)] if area.area]
        if first_worlds_areas and (timing.is_loop or self._options.follow):
            travel = _centre_to_centre(first_worlds_areas[0], first_worlds_areas[-1])
        return with_margin(covering_view(areas, travel, duration), first), travel, duration

    def _tiling_for(self, view: Rect, lattice: Lattice) -> tuple[SquareTiling, int]:
        """The tiling and zoom that show a view. By default, tiny cells get a larger page."""
        size, cell, grid = self._options.largest_size, self._options.cell_size, self._options.grid

        def within(page: Size, cell: int | None = cell) -> tuple[SquareTiling, int]:
            return fitted_tiling(view, self._plan.room_in(page), cell, grid, lattice, bool(size))

        if size:
            return within(size)
        tiling, zoom = within(self._usual_size)
        if zoom or tiling.cell < _TINY_CELL:
            width, height = self._usual_size
            tiling, zoom = within((int(width * _ENLARGEMENT), int(height * _ENLARGEMENT)))
        if zoom and self._needs_each_cell:
            return within(self._usual_size, cell=1)
        return tiling, zoom


def usual_size_for(panels: Sequence[Panel]) -> Size:
    """The image size to aim for if none is given."""
    return _USUAL_SIZE if len(panels) == 1 else _USUAL_PANELS_SIZE


def plan_of(
    panels: Sequence[Panel], options: Options, key: Sequence[tuple[int, str]] = ()
) -> PagePlan:
    """What the page holds. Its text is larger in a large image."""
    scale = max(1, max(options.largest_size or (0,)) // _PIXELS_PER_TEXT_SCALE)
    return PagePlan(panels, options.caption, key, scale)


def check_text_fits(page: Page[Any], options: Options) -> None:
    """Raise LifeError if the caption or the key is wider than the size that was asked for."""
    if options.largest_size and page.text_width > options.largest_size[0]:
        raise LifeError(f"the caption or key needs an image {page.text_width} pixels wide")


def _centre_to_centre(start: Rect, end: Rect) -> Point:
    return (
        end.x - start.x + (end.width - start.width) // 2,
        end.y - start.y + (end.height - start.height) // 2,
    )
