"""Clip: the frames of one or several worlds, with each thing chosen that the user left open."""

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from math import ceil, gcd, lcm
from typing import Any

from lifegame.analysis.repeats import find_repeat
from lifegame.errors import LifeError, TooLargeError
from lifegame.export.options import MAX_SIDE, Options
from lifegame.export.panels import cast, key_for
from lifegame.patterns import Pattern, as_area
from lifegame.render import camera
from lifegame.render.camera import Camera
from lifegame.render.colours import AGES
from lifegame.render.diagram import Diagram, Row
from lifegame.render.frame import Frame
from lifegame.render.layout import Layout, Plan
from lifegame.render.painters import Codes, Painter, off_board_as
from lifegame.render.tilings import SquareTiling
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import SQUARE, Lattice
from lifegame.util import memory
from lifegame.worlds.world import World

_USUAL_FRAMES, _LONGEST_LOOP, _USUAL_ROWS, _SHORT_FLIGHT = 150, 500, 100, 24
_USUAL_SIZE, _USUAL_PANELS_SIZE = (800, 600), (1040, 860)
_TINY_CELL, _MORE_ROOM = 3, 1.6
_PIXELS_PER_TEXT_SCALE = 800

Progress = Callable[[float], None]
"""It is told which share of the work is done."""
Scene = tuple[list[Codes], str, Point]
"""Each panel's codes, the caption, and the pixels to scroll."""


class Clip:
    """With `least_seconds`, a short loop is played several times over."""

    def __init__(
        self,
        subject: Any,
        options: Options,
        is_still: bool,
        progress: Progress | None = None,
        least_seconds: float = 0,
        usual_size: Size | None = None,
    ) -> None:
        self._options, self._progress = options, progress or (lambda _: None)
        given, self._world_of, panels = cast(subject, options)
        self._usual_size = usual_size or (_USUAL_SIZE if len(panels) == 1 else _USUAL_PANELS_SIZE)
        key = key_for(given) if options.mode == "fate" else ()
        longest = options.size if isinstance(options.size, int) else max(options.size or (0,))
        self._plan = Plan(panels, options.caption, key, max(1, longest // _PIXELS_PER_TEXT_SCALE))
        self.is_diagram = all(world.is_line for world in given)

        # Ages and trails need the frames before the first: those of `start`, or a turn of the loop.
        self._lead_in = min(2 * AGES, options.start // (options.step or 1)) * (
            options.mode == "age"
        )
        self._earlier = self._advanced(given, options.start - self._lead_in * (options.step or 1))
        self._worlds = self._advanced(self._earlier, self._lead_in * (options.step or 1))
        self.step = options.step or self._usual_step()
        self.length, is_loop = self._length(is_still)
        self.fps = options.fps or (4 if self.length <= 8 else 10 if self.length < 30 else 20)
        self._camera = self._for_diagram() if self.is_diagram else self._placed_camera(is_loop)
        self._turns_before = 0
        if is_loop:
            self._earlier, self._lead_in = self._worlds, 0
            if options.mode == "age":
                self._turns_before = ceil(2 * AGES / self.length) * self.length
            self.length *= max(1, ceil(least_seconds * self.fps / self.length))

        if self._camera.zoom and (options.mode != "state" or self.is_diagram):
            needs = "a line's diagram" if self.is_diagram else f"the mode {options.mode}"
            raise LifeError(f"{needs} needs a pixel for each cell: give a larger size, or none")
        self._mode = "density" if self._camera.zoom else options.mode
        self.layout = self._laid_out()

    def frames(self) -> Iterator[Frame]:
        return (self.layout.frame(*scene) for scene in self._scenes())

    def still(self) -> Frame:
        return self.layout.frame(*self._last_scene())

    def svg(self, metadata: str) -> str:
        codes, caption, _ = self._last_scene()
        return self.layout.svg(codes, caption, self._worlds[0].snapshot().name, metadata)

    def patterns(self, is_still: bool) -> list[Pattern]:
        """Each world as the still shows it, or the first frame or row, with no cell out of view."""
        later = self.step * (self.length - 1) if is_still and not self.is_diagram else 0
        patterns = [world.snapshot() for world in self._advanced(self._worlds, later)]
        if not self._options.viewport:
            return patterns
        view = as_area(self._options.viewport)
        if self.is_diagram:
            view = view._replace(y=self._worlds[0].bounds.y, height=1)
        return [each.crop(*view) for each in patterns]

    @property
    def coordinates(self) -> Rect | None:
        """The cells that a lone, still panel of squares covers. Down a diagram go generations."""
        tiling, zoom, (x, y), travel, _ = self._camera
        if tiling.lattice is not SQUARE or any(travel) or self.layout.size != tiling.size:
            return None
        if self.is_diagram:
            return Rect(x, self._worlds[0].generation, tiling.columns, self.length * self.step)
        return Rect(*(side << zoom for side in (x >> zoom, y >> zoom, tiling.columns, tiling.rows)))

    def _advanced(self, worlds: list[World], generations: int) -> list[World]:
        def report(now: int) -> None:
            self._progress(0.1 * (now - worlds[0].generation) / generations)

        return (
            [copy(world).advance(generations, progress=report) for world in worlds]
            if generations
            else worlds
        )

    def _usual_step(self) -> int:
        """About a pixel a frame at the speed of light; and odd, or blinkers would stand still."""
        first = self._worlds[0]
        if self._options.viewport or self.is_diagram or first.board.area:
            return 1
        return 1 << self._aimed(camera.extent(first, SQUARE), SQUARE)[1] | 1

    def _length(self, is_still: bool) -> tuple[int, bool]:
        """The number of frames, and whether they loop."""
        if self.is_diagram:
            width = self._worlds[0].board.width
            rows = max(min(width, 400) * 3 // 4, 8) if width else _USUAL_ROWS
            return self._options.frames or (self._options.viewport or (0, 0, 0, rows))[3], False
        if self._options.frames or is_still:
            return self._options.frames or 1, False
        repeats = [each for world in self._worlds if (each := find_repeat(world, _LONGEST_LOOP))]
        if len(repeats) < len(self._worlds):
            return _USUAL_FRAMES, False
        start = max(each.start for each in repeats) - self._worlds[0].generation
        period = lcm(*(each.period for each in repeats))
        length = period // gcd(period, self.step)
        if not any(each.dx or each.dy for each in repeats):
            if start == 0 and length <= _LONGEST_LOOP:
                return length, True
            # See it settle, and rest there for a moment.
            return min((start + period) // self.step + 12, 2 * _USUAL_FRAMES), False
        if start or len(set(repeats)) > 1 or self._options.viewport:
            return _USUAL_FRAMES, False
        return (length, True) if length > 1 else (_SHORT_FLIGHT, False)  # One frame cannot move.

    def _for_diagram(self) -> Camera:
        viewport = self._options.viewport and as_area(self._options.viewport)
        if self.length > MAX_SIDE or (viewport and viewport.y):
            raise LifeError(
                f"a line's diagram has up to {MAX_SIDE:,} rows, from a Y of "
                "0: use start and step for later ones"
            )
        x, _, width, _ = viewport or self._survey(SQUARE, is_loop=False)[0]
        tiling, zoom = self._aimed(Rect(x, 0, width, self.length), SQUARE)
        return Camera(tiling, zoom, (x, self._worlds[0].bounds.y), (0, 0), 1)

    def _placed_camera(self, is_loop: bool) -> Camera:
        lattices = {world.dynamics.lattice for world in self._worlds}
        lattice = lattices.pop() if len(lattices) == 1 else SQUARE
        if lattice.lean:
            view, (dx, dy), duration = self._survey(lattice, is_loop)
            tiling, _ = self._aimed(view, lattice)
            if tiling.lattice is lattice:  # Cells that are too small are drawn as squares.
                corner = view.x + lattice.row_shift(view.y), view.y
                return Camera(tiling, 0, corner, (dx + lattice.row_shift(dy), dy), duration)
        view, travel, duration = self._survey(SQUARE, is_loop)
        return Camera(*self._aimed(view, SQUARE), (view.x, view.y), travel, duration)

    def _survey(self, lattice: Lattice, is_loop: bool) -> tuple[Rect, Point, int]:
        """The view in the first frame, and how far it travels in how many frames."""
        first = self._worlds[0]
        if fixed := self._options.viewport or first.board.area:
            return camera.drawn_area(as_area(fixed), lattice), (0, 0), 1
        duration = self.length if is_loop else max(self.length - 1, 1)
        extents = []
        for frame, worlds in enumerate(self._run(self._worlds, self.length + is_loop)):
            extents += [(frame, camera.extent(world, lattice)) for world in worlds]
            self._progress(0.1 + 0.1 * frame / self.length)
        seen, travel = [area for _, area in extents[:: len(self._worlds)] if area.area], (0, 0)
        if seen and (is_loop or self._options.follow):
            (x, y, width, height), last = seen[0], seen[-1]
            travel = (
                last.x - x + (last.width - width) // 2,
                last.y - y + (last.height - height) // 2,
            )
        return (
            camera.with_margin(camera.steadied(extents, travel, duration), first),
            travel,
            duration,
        )

    def _aimed(self, view: Rect, lattice: Lattice) -> tuple[SquareTiling, int]:
        """The tiling and its zoom. With no size given, the image grows before cells get tiny."""
        size, cell, grid = self._options.size, self._options.cell_size, self._options.grid

        def within(page: Size, cell: int | None = cell) -> tuple[SquareTiling, int]:
            return camera.fitted(view, self._plan.room_in(page), cell, grid, lattice, bool(size))

        if size:
            return within((size, size) if isinstance(size, int) else size)
        (width, height), (tiling, zoom) = self._usual_size, within(self._usual_size)
        if zoom or tiling.cell < _TINY_CELL:
            tiling, zoom = within((int(width * _MORE_ROOM), int(height * _MORE_ROOM)))
        needs_cells = self.is_diagram or self._options.mode != "state"
        return within(self._usual_size, 1) if zoom and needs_cells else (tiling, zoom)

    def _laid_out(self) -> Layout:
        tiling, size = self._camera.tiling, self._options.size
        (columns, rows), (width, height) = self._plan.shape, tiling.size
        if max(columns * width, rows * height) > MAX_SIDE:
            problem = f"the image would be more than {MAX_SIDE:,} pixels a side"
            raise TooLargeError(f"{problem}: give a viewport, or a smaller cell size")
        memory.require(40 * columns * rows * width * height, "a frame")
        caption = _caption(self._worlds[0].generation + self.step * (self.length - 1))
        exact = None if isinstance(size, int) else size
        layout = Layout(
            self._plan, tiling, self._mode, exact, caption, bool(self._worlds[0].board.area)
        )
        if size and layout.text_width > (size if isinstance(size, int) else size[0]):
            raise LifeError(f"the caption or key needs an image {layout.text_width} pixels wide")
        return layout

    def _run(self, start: list[World], frames: int) -> Iterator[list[World]]:
        worlds = [copy(world) for world in start]
        for frame in range(frames):
            yield [world.advance(self.step if frame else 0) for world in worlds]

    def _blank_diagram(self, world: World) -> Diagram:
        area, _ = self._camera.at(0)
        return Diagram(area._replace(y=world.generation), self.step)

    def _last_scene(self) -> Scene:
        return deque(self._scenes(), maxlen=1)[0]

    def _scenes(self) -> Iterator[Scene]:
        painters = [Painter(self._mode) for _ in self._worlds]
        zoom, hidden = self._camera.zoom, self._lead_in + self._turns_before
        blanks = [len(panel.scheme.by_code(self._mode)) for panel in self._plan.panels]
        diagrams = [self._blank_diagram(world) for world in self._worlds if self.is_diagram]
        for frame, worlds in enumerate(self._run(self._earlier, hidden + self.length), -hidden):
            area, scroll = self._camera.at(frame + self._turns_before)
            codes = [
                painter.codes(world, area._replace(height=1) if diagrams else area, zoom)
                for painter, world in zip(painters, worlds, strict=True)
            ]
            if frame < 0:
                continue
            if diagrams:
                for diagram, world, (line,) in zip(diagrams, worlds, codes, strict=True):
                    diagram.add(Row(world.generation, area.x, line))
                codes = [diagram.cells for diagram in diagrams]
            shown = [codes[index] for index in self._world_of]
            if worlds[0].board.has_edges and not (diagrams or zoom):
                shown = [
                    off_board_as(*pair, area, worlds[0]) for pair in zip(blanks, shown, strict=True)
                ]
            self._progress(0.2 + 0.8 * frame / self.length)
            yield shown, _caption(self._worlds[0].generation + frame * self.step), scroll


def _caption(generation: int) -> str:
    return f"generation={generation}"
