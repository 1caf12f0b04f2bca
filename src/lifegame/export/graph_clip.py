"""GraphClip: the frames of a GraphWorld. It offers encoders what a `Clip` does."""

from collections import deque
from collections.abc import Iterator
from copy import copy

from lifegame.analysis.graphs import cycle_of
from lifegame.cells.bits import States
from lifegame.errors import LifeError
from lifegame.export.clip import Progress
from lifegame.export.framing import check_text_fits, plan_of, usual_size_for
from lifegame.export.options import Options
from lifegame.export.timing import LONGEST_LOOP, Timing, timing_for_cycles
from lifegame.patterns import Pattern
from lifegame.render.colours import scheme_for
from lifegame.render.frame import Frame
from lifegame.render.graphs import GraphDrawing, GraphLayout, laid_out
from lifegame.render.layout import Panel
from lifegame.util import memory
from lifegame.worlds.adjacency import as_positions
from lifegame.worlds.graph import GraphWorld


class GraphClip:
    """A picture or an animation, with a panel for each setting that is given as a list."""

    is_diagram, coordinates = False, None

    def __init__(
        self,
        world: GraphWorld,
        options: Options,
        is_still: bool,
        progress: Progress | None,
        least_seconds: float,
    ) -> None:
        if options.viewport or options.follow or options.grid or options.mode != "state":
            raise LifeError("a picture of a graph has no viewport, follow or grid, and only states")
        if not world.nodes:
            raise LifeError("the graph has no nodes to draw")
        self._progress = progress or (lambda _: None)
        self._worlds, panels = [], []
        for settings, label in options.panels():
            theme, colormap = settings.pop("theme"), settings.pop("colormap")
            own = world.replace(**settings)
            own = own if own.seed is None else own.replace(seed=options.seed)
            self._worlds.append(own.advance(options.start or 0))
            panels.append(Panel(scheme_for(own.rule.transition, theme, colormap), label))
        timing = self._timing(options, is_still)
        self.step, self.fps = timing.step, options.fps or timing.usual_fps
        self.length = timing.length_for(least_seconds, self.fps)
        plan, page = plan_of(panels, options), options.largest_size or usual_size_for(panels)
        memory.require(40 * page[0] * page[1], "a frame")
        given, edges = options.positions, world.edges
        positions = world.positions if given is None else as_positions(given, world.nodes)
        if positions is None:
            positions = laid_out(len(world.nodes), edges)
        self._drawing = GraphDrawing(positions, edges, plan.room_in(page), options.cell_size)
        if any(
            side > room for side, room in zip(self._drawing.size, plan.room_in(page), strict=True)
        ):
            raise LifeError("the nodes are too large for the image")
        size, caption = options.exact_size, self._caption(self.length - 1)
        self.layout = GraphLayout(plan, self._drawing.size, "state", size, caption, has_edges=False)
        check_text_fits(self.layout, options)

    def frames(self) -> Iterator[Frame]:
        """Each frame in turn. Every call runs the worlds again from the start."""
        return (self.layout.frame(*each, (0, 0), self._drawing) for each in self._contents())

    def still(self) -> Frame:
        """The last frame."""
        return self.layout.frame(*deque(self._contents(), maxlen=1)[0], (0, 0), self._drawing)

    def svg(self, metadata: str) -> str:
        """The last frame as an SVG document."""
        return self.layout.svg(*deque(self._contents(), maxlen=1)[0], self._drawing, "", metadata)

    def patterns(self, is_still: bool) -> list[Pattern]:
        """A graph is no pattern, so its picture stores none."""
        return []

    def _timing(self, options: Options, is_still: bool) -> Timing:
        step = options.step or 1
        if options.frames or is_still:
            return Timing(step, options.frames or 1)
        return timing_for_cycles([cycle_of(each, LONGEST_LOOP) for each in self._worlds], step)

    def _caption(self, frame: int) -> str:
        return f"generation={self._worlds[0].generation + frame * self.step}"

    def _contents(self) -> Iterator[tuple[list[States], str]]:
        worlds = list(map(copy, self._worlds))
        for frame in range(self.length):
            self._progress(frame / self.length)
            states = [each.advance(self.step if frame else 0).to_numpy() for each in worlds]
            yield states, self._caption(frame)
