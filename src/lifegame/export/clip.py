"""Clip: the frames of one or several worlds.

Whatever the user left open is chosen by `timing` and `framing`.
"""

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from math import ceil
from typing import Any, NamedTuple

from lifegame.export.framing import Framing
from lifegame.export.options import Options
from lifegame.export.panels import panels_of
from lifegame.export.timing import Timing, animation_timing, diagram_timing, worlds_by_frame
from lifegame.patterns import Pattern
from lifegame.render.ages import Past, frames_with_past
from lifegame.render.colours import AGES
from lifegame.render.diagram import Diagram, Row
from lifegame.render.frame import Frame
from lifegame.render.painters import Codes, Painter, off_board_as
from lifegame.render.tilings import SquareTiling
from lifegame.space.geometry import Point, Rect, Size
from lifegame.worlds.world import World

Progress = Callable[[float], None]
"""Called with the share of the work that is done.

Reaching the first frame takes it to 0.1, placing the camera to 0.2, and drawing the frames to 1.
"""


class _Content(NamedTuple):
    """What changes on the page from frame to frame."""

    codes: list[Codes]
    """One array for each panel."""
    caption: str
    scroll: Point
    tiling: SquareTiling


class Clip:
    """A picture or an animation, whose frames are drawn when they are asked for.

    A loop is repeated until it lasts `least_seconds`. `usual_size` is the image size to aim for
    if the options give none. `past` is what came before a subject that is one world, for its ages.
    """

    def __init__(
        self,
        subject: Any,
        options: Options,
        is_still: bool,
        progress: Progress | None = None,
        least_seconds: float = 0,
        usual_size: Size | None = None,
        past: Past = (),
    ) -> None:
        self._options, self._progress = options, progress or (lambda _: None)
        given, self._world_of_panel, self._panels = panels_of(subject, options)
        self.is_diagram = all(world.is_line for world in given)

        # Ages and trails depend on the last few generations before the start.
        start = options.start or 0
        recent = min(AGES, start) if options.mode == "age" else 0
        earlier = self._advanced(given, start - recent)
        self._worlds, self._pasts = earlier, [past] * len(given)
        if recent:
            runs = [list(frames_with_past(world, past, recent, 2))[-1] for world in earlier]
            self._worlds, self._pasts = [run[0] for run in runs], [run[1] for run in runs]

        framing = Framing(
            self._worlds,
            self._panels,
            options,
            self.is_diagram,
            usual_size,
            progress=lambda share: self._progress(0.1 + 0.1 * share),
        )
        timing = self._timing(options.step or framing.usual_step(), is_still)
        self.step, self.fps = timing.step, options.fps or timing.usual_fps
        self.length = timing.length_for(least_seconds, self.fps)
        self._camera, self._hidden_frames = framing.camera(timing), 0
        if timing.is_loop:
            # Whole turns of the loop pass unseen, until the ages repeat too. The camera moves on.
            turns = ceil(AGES / (timing.length * timing.step)) if options.mode == "age" else 0
            self._hidden_frames = turns * timing.length

        self._mode = "density" if self._camera.zoom else options.mode
        self.layout = framing.layout(
            self._camera.tiling, self._mode, self._caption(self.length - 1)
        )

    def frames(self) -> Iterator[Frame]:
        """Each frame in turn. Every call runs the worlds again from the start."""
        return (self.layout.frame(*content) for content in self._contents())

    def still(self) -> Frame:
        """The last frame."""
        return self.layout.frame(*self._last_content())

    def svg(self, metadata: str) -> str:
        """The last frame as an SVG document."""
        codes, caption, _, tiling = self._last_content()
        return self.layout.svg(codes, caption, tiling, self._worlds[0].snapshot().name, metadata)

    def patterns(self, is_still: bool) -> list[Pattern]:
        """The patterns to store in the file, one for each world, cropped to any viewport.

        They are those that a still shows, or an animation's first frame, or a diagram's first row.
        """
        later = self.step * (self.length - 1) if is_still and not self.is_diagram else 0
        patterns = [world.snapshot() for world in self._advanced(self._worlds, later)]
        if not self._options.viewport:
            return patterns
        view = self._options.viewport
        if self.is_diagram:
            view = view._replace(y=self._worlds[0].bounds.y, height=1)
        return [each.crop(*view) for each in patterns]

    @property
    def coordinates(self) -> Rect | None:
        """The cells that the image covers. In a diagram, y is the generation.

        None unless the image is a single panel of squares, with a fixed camera and nothing else.
        """
        tiling, zoom, (x, y), travel, _ = self._camera
        if not tiling.lattice.has_squares or any(travel) or self.layout.size != tiling.size:
            return None
        if self.is_diagram:
            return Rect(x, self._worlds[0].generation, tiling.columns, self.length * self.step)
        return Rect(*(side << zoom for side in (x >> zoom, y >> zoom, tiling.columns, tiling.rows)))

    def _timing(self, step: int, is_still: bool) -> Timing:
        if self.is_diagram:
            return diagram_timing(self._worlds[0], self._options, step)
        if is_still:
            return Timing(step, self._options.frames or 1)
        return animation_timing(self._worlds, self._options, step)

    def _advanced(self, worlds: list[World], generations: int) -> list[World]:
        """The worlds this many generations later. Those given do not change."""
        if not generations:
            return worlds

        def report(now: int) -> None:
            self._progress(0.1 * (now - worlds[0].generation) / generations)

        return [copy(world).advance(generations, progress=report) for world in worlds]

    def _caption(self, frame: int) -> str:
        return f"generation={self._worlds[0].generation + frame * self.step}"

    def _blank_diagram(self, world: World) -> Diagram:
        area, _ = self._camera.at(0)
        return Diagram(area._replace(y=world.generation), self.step)

    def _last_content(self) -> _Content:
        return deque(self._contents(), maxlen=1)[0]

    def _run(self, frames: int) -> Iterator[tuple[list[World], list[Past]]]:
        """The worlds in each frame, and their pasts if ages are shown."""
        if self._mode != "age":
            for worlds in worlds_by_frame(self._worlds, self.step, frames):
                yield worlds, self._pasts
            return
        starts = zip(self._worlds, self._pasts, strict=True)
        runs = [frames_with_past(world, past, self.step, frames) for world, past in starts]
        for each in zip(*runs, strict=True):
            yield [world for world, _ in each], [past for _, past in each]

    def _contents(self) -> Iterator[_Content]:
        painters = [Painter(self._mode) for _ in self._worlds]
        zoom, hidden = self._camera.zoom, self._hidden_frames
        off_board_codes = [len(panel.scheme.by_code(self._mode)) for panel in self._panels]
        diagrams = [self._blank_diagram(world) for world in self._worlds if self.is_diagram]
        for frame, (worlds, pasts) in enumerate(self._run(hidden + self.length), start=-hidden):
            if frame < 0:
                continue
            area, scroll = self._camera.at(frame + hidden)
            codes = [
                painter.codes(world, area._replace(height=1) if diagrams else area, zoom, past)
                for painter, world, past in zip(painters, worlds, pasts, strict=True)
            ]
            if diagrams:
                for diagram, world, (line,) in zip(diagrams, worlds, codes, strict=True):
                    diagram.add(Row(world.generation, area.x, line))
                codes = [diagram.cells for diagram in diagrams]
            shown = [codes[index] for index in self._world_of_panel]
            if worlds[0].board.has_edges and not (diagrams or zoom):
                shown = [
                    off_board_as(code, each, area, worlds[0])
                    for code, each in zip(off_board_codes, shown, strict=True)
                ]
            self._progress(0.2 + 0.8 * frame / self.length)
            tiling = self._camera.tiling.placed(area[:2], worlds[0].generation)
            yield _Content(shown, self._caption(frame), scroll, tiling)
