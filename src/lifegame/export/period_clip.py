"""PeriodClip: the picture of each cell's own period. It offers encoders what a `Clip` does."""

from collections.abc import Iterator

import numpy as np

from lifegame.analysis.statistics import Statistics
from lifegame.errors import LifeError
from lifegame.export.framing import check_text_fits, plan_of
from lifegame.export.options import Options
from lifegame.export.panels import rule_for_showing
from lifegame.patterns import Pattern
from lifegame.render.camera import fitted_tiling
from lifegame.render.colours import scheme_for
from lifegame.render.frame import Frame
from lifegame.render.layout import CellLayout, Panel
from lifegame.rules import Rule
from lifegame.space.geometry import Size
from lifegame.space.lattices import SQUARE

_USUAL_SIZE, _LARGEST_SIZE = (560, 480), (4000, 4000)
_MAX_COLOURS = 200
_UNSUITED_OPTIONS = [
    *["start", "frames", "step", "fps", "viewport", "follow", "caption", "mode"],
    *["rule", "order", "alpha", "noise", "seed", "positions"],
]


class PeriodClip:
    """A still, with a colour for each period and a key to them. The stator has the live colour."""

    is_diagram, coordinates, length, step, fps = False, None, 1, 1, 1.0

    def __init__(self, statistics: Statistics, options: Options, usual_size: Size | None) -> None:
        if not (by_cell := statistics.cell_periods):
            raise LifeError("a spaceship's cells have no periods of their own, so there is no map")
        options.refuse("a map of periods", *_UNSUITED_OPTIONS)
        (colours, _), *more_panels = options.panels()
        if more_panels:
            raise LifeError("a map of periods has one set of colours, so it takes no lists")
        periods = [1, *sorted(set(by_cell.values()) - {1}, reverse=True)]
        codes = {period: min(code, _MAX_COLOURS) for code, period in enumerate(periods, start=1)}
        cells = Pattern.from_cells({cell: codes[period] for cell, period in by_cell.items()})
        rule = Rule(rule_for_showing(max(codes.values())))
        scheme = scheme_for(rule.transition, colours["theme"], colours["colormap"])
        used = sorted(set(by_cell.values()))
        key = [(codes[period], f"p{period}" if period > 1 else "stator") for period in used]
        plan, area = plan_of([Panel(scheme)], options, key), cells.bounds.grown(1)
        size = options.largest_size
        for room in [size] if size else [usual_size or _USUAL_SIZE, _LARGEST_SIZE]:
            self._tiling, zoom = fitted_tiling(
                area, plan.room_in(room), options.cell_size, options.grid, SQUARE, bool(size)
            )
            if not zoom:
                break
        else:
            needs = f"a map of periods needs a pixel for each of its {area.width} by {area.height}"
            raise LifeError(f"{needs} cells: give a larger size")
        self._codes = [np.asarray(cells.to_numpy(area))]
        self.layout = CellLayout(
            plan, self._tiling.size, "state", options.exact_size, "", has_edges=False
        )
        check_text_fits(self.layout, options)

    def frames(self) -> Iterator[Frame]:
        yield self.still()

    def still(self) -> Frame:
        return self.layout.frame(self._codes, "", (0, 0), self._tiling)

    def svg(self, metadata: str) -> str:
        return self.layout.svg(self._codes, "", self._tiling, "", metadata)

    def patterns(self, is_still: bool) -> list[Pattern]:
        """A map is no pattern, so its picture stores none."""
        return []
