"""PeriodClip: the picture of each cell's own period. It offers encoders what a `Clip` does."""

from collections.abc import Iterator

import numpy as np

from lifegame.analysis.statistics import Statistics
from lifegame.errors import LifeError
from lifegame.export.options import Options
from lifegame.patterns import Pattern
from lifegame.render.camera import fitted_tiling
from lifegame.render.colours import scheme_for
from lifegame.render.frame import Frame
from lifegame.render.layout import Layout, PagePlan, Panel
from lifegame.rules import Rule
from lifegame.space.geometry import Size
from lifegame.space.lattices import SQUARE

_USUAL_SIZE, _LARGEST_SIZE = (560, 480), (4000, 4000)
_MAX_COLOURS = 200


class PeriodClip:
    """A still, with a colour for each period and a key to them. The stator has the live colour."""

    is_diagram, coordinates, length, step, fps = False, None, 1, 1, 1.0

    def __init__(self, statistics: Statistics, options: Options, usual_size: Size | None) -> None:
        if not (by_cell := statistics.cell_periods):
            raise LifeError("a spaceship's cells have no periods of their own, so there is no map")
        periods = [1, *sorted(set(by_cell.values()) - {1}, reverse=True)]
        codes = {period: min(code, _MAX_COLOURS) for code, period in enumerate(periods, start=1)}
        cells = Pattern.from_cells({cell: codes[period] for cell, period in by_cell.items()})
        theme = options.theme if isinstance(options.theme, str) else None
        scheme = scheme_for(Rule(f"Species/C={max(codes.values()) + 1}").transition, theme)
        used = sorted(set(by_cell.values()))
        key = [(codes[period], f"p{period}" if period > 1 else "stator") for period in used]
        plan, area, size = PagePlan([Panel(scheme)], key=key), cells.bounds.grown(1), options.size
        page = (size, size) if isinstance(size, int) else size or usual_size or _USUAL_SIZE
        for room in (page, _LARGEST_SIZE):
            self._tiling, zoom = fitted_tiling(
                area, plan.room_in(room), options.cell_size, options.grid, SQUARE, bool(size)
            )
            if not zoom:
                break
        else:
            raise LifeError(f"a map of periods is limited to {_LARGEST_SIZE[0]:,} cells a side")
        self._codes = [np.asarray(cells.to_numpy(area))]
        self.layout = Layout(plan, self._tiling.size, "state", None, "", has_edges=False)

    def frames(self) -> Iterator[Frame]:
        yield self.still()

    def still(self) -> Frame:
        return self.layout.frame(self._codes, "", (0, 0), self._tiling)

    def svg(self, metadata: str) -> str:
        return self.layout.svg(self._codes, "", self._tiling, "", metadata)

    def patterns(self, is_still: bool) -> list[Pattern]:
        """A map is no pattern, so its picture stores none."""
        return []
