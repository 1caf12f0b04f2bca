"""Stepping a field, in dispatches that are short enough for Ctrl-C and for a desktop."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lifegame.compiler.circuit import Circuit
from lifegame.compiler.targets.wgsl.step import THREADS, WORD_CELLS, Variant, step_shader
from lifegame.engines.gpu.device import MAX_GROUPS, Buffer, Device, Dispatch, Shader
from lifegame.engines.gpu.fields import Field
from lifegame.space.boards import Board, Edges
from lifegame.util.clock import work_time

RUN_SECONDS = 0.1
"""The most that the GPU should be given at once."""
_FIRST_GATES_PER_SECOND = 10**10
"""Counted for each cell, and low enough for a software adapter."""
_MAX_SPEED_UP = 8
_MAX_DISPATCHES = 512
_ENOUGH_THREADS = 1 << 16
_USUAL_SHADER_GATES = 300


class Tiling(NamedTuple):
    """How the work is cut up. `tuning.py` finds the best for a GPU and a rule."""

    words: int
    depth: int
    has_subgroups: bool
    strip_rows: int = 256


def usual_tiling(circuits: Sequence[Circuit], has_subgroups: bool) -> Tiling:
    """The default tiling: the deepest whose shader compiles quickly."""
    words, gates = 2 if has_subgroups else 4, max(each.gates for each in circuits)
    depth = next((each for each in (8, 4) if each * words * gates <= _USUAL_SHADER_GATES), 2)
    return Tiling(words, depth, has_subgroups)


class Stepper:
    """Applies these circuits in turn. A field's edges wrap as the board's do, or else are dead."""

    def __init__(self, device: Device, circuits: Sequence[Circuit], board: Board) -> None:
        self.device, self.circuits = device, list(circuits)
        is_wrapped = board.edges is Edges.WRAPPED
        self._wraps = is_wrapped and board.width > 0, is_wrapped and board.height > 0
        self.tiling = usual_tiling(circuits, bool(device.subgroup_size))
        self.cells_per_second = _FIRST_GATES_PER_SECOND / max(1, *(each.gates for each in circuits))
        """Cell updates, as measured so far."""
        self.seconds, self.is_tuned = 0.0, False
        self._shaders: dict[tuple[int, Variant], Shader] = {}
        self._used_pipelines: set[object] = set()
        self._waiting: list[Dispatch] = []
        self._waiting_cells = 0.0

    def affordable(self, field: Field) -> int:
        """About how many generations take `RUN_SECONDS`, and at least one whole pass."""
        passes = int(self.cells_per_second * RUN_SECONDS / (field.cells * self.tiling.depth))
        return min(max(passes, 1), _MAX_DISPATCHES) * self.tiling.depth

    def advanced(
        self, field: Field, generation: int, generations: int, rules: Buffer | None = None
    ) -> Field:
        """A new field, so many generations later. `rules` has each board's parameters, if any."""
        self._waiting, self._waiting_cells = [], 0  # Ctrl-C may have left some.
        spare: list[Field] = []
        end, source = generation + generations, field
        while generation < end:
            target = spare.pop() if spare else field.blank_copy()
            generation += self.add_pass(source, target, generation, end - generation, rules)
            spare += [] if source is field else [source]
            source = target
        self.finish()
        return source

    def add_pass(
        self, source: Field, target: Field, generation: int, limit: int, rules: Buffer | None
    ) -> int:
        """Queue one pass of at most `limit` generations, and return how many it takes."""
        tiling, phase = self._tiling_for(source), generation % len(self.circuits)
        # A shader is compiled for one depth and one first phase, so there are few of them.
        if phase or limit < tiling.depth:
            tiling = tiling._replace(depth=1)
        for dispatch, cells in self._dispatches(source, target, phase, tiling, rules):
            self.add([dispatch], cells * tiling.depth)
        return tiling.depth

    def add(self, dispatches: list[Dispatch], cells: float) -> None:
        """Queue work that is worth so many cell updates. What is queued runs once it is enough."""
        is_full = self._waiting_cells + cells > self.cells_per_second * RUN_SECONDS
        if is_full or len(self._waiting) >= _MAX_DISPATCHES:
            self.finish()
        self._waiting += dispatches
        self._waiting_cells += cells

    def finish(self) -> None:
        """Run all that is queued."""
        waiting, cells = self._waiting, self._waiting_cells
        self._waiting, self._waiting_cells = [], 0
        if not waiting:
            return
        began = work_time()
        self.device.run(waiting)
        seconds = max(work_time() - began, 1e-6)
        pipelines = {each.shader.pipeline for each in waiting}
        is_warm = pipelines <= self._used_pipelines
        self._used_pipelines |= pipelines
        self.seconds += seconds if is_warm else 0
        # A short run is mostly overhead, and a driver may compile during a shader's first. Those
        # can show only that the GPU is at least so fast.
        if (is_warm and seconds > RUN_SECONDS) or cells / seconds > self.cells_per_second:
            self.cells_per_second = min(cells / seconds, _MAX_SPEED_UP * self.cells_per_second)

    def _tiling_for(self, field: Field) -> Tiling:
        tiling = self.tiling
        if tiling.has_subgroups and 2 * field.words < self.device.subgroup_size * tiling.words:
            tiling = usual_tiling(self.circuits, has_subgroups=False)  # Most lanes would be idle.
        # Shorter strips waste more on their ends, but give a small board enough threads.
        strip_rows = field.cells // (WORD_CELLS * tiling.words * _ENOUGH_THREADS)
        return tiling._replace(strip_rows=min(max(strip_rows, 4 * tiling.depth), tiling.strip_rows))

    def _dispatches(
        self, source: Field, target: Field, phase: int, tiling: Tiling, rules: Buffer | None
    ) -> Iterator[tuple[Dispatch, float]]:
        """Those of one pass, each with the number of cells that it steps."""
        slabs, (width, height) = source.slabs, source.area.size
        has_whole_words = width % WORD_CELLS == 0 or not self._wraps[0]
        variant = Variant(*tiling[:3], *self._wraps, has_whole_words, is_split=len(slabs) > 1)
        lanes = self.device.subgroup_size if tiling.has_subgroups else 1
        span = (lanes * tiling.words - 2) * (THREADS // lanes if tiling.has_subgroups else 1)
        columns = -(-source.words // span)
        for index, slab in enumerate(slabs):
            above, below = slabs[index - 1], slabs[(index + 1) % len(slabs)]
            buffers = [target.slabs[index].buffer, slab.buffer]
            buffers += [above.buffer, below.buffer] * variant.is_split + [rules] * bool(rules)
            strips = -(-slab.rows // tiling.strip_rows)
            groups = -(
                -source.boards * strips * columns // (1 if tiling.has_subgroups else THREADS)
            )
            arguments = {"boards": source.boards, "width": width, "height": height}
            arguments |= {"words": source.words, "top": slab.top, "rows": slab.rows}
            arguments |= {"rows_above": above.rows, "rows_below": below.rows, "span": span}
            arguments |= {"columns": columns, "strip_rows": tiling.strip_rows, "strips": strips}
            group_cells, first = source.cells * slab.rows / height / groups, 0
            while first < groups:
                affordable = int(self.cells_per_second * RUN_SECONDS / (group_cells * tiling.depth))
                count = min(max(affordable, 1), groups - first, MAX_GROUPS)
                shader, given = self._shader(phase, variant), arguments | {"first_group": first}
                yield Dispatch(shader, buffers, (count, 1), given), count * group_cells
                first += count

    def _shader(self, phase: int, variant: Variant) -> Shader:
        if (phase, variant) not in self._shaders:
            circuits = self.circuits[phase:] + self.circuits[:phase]
            self._shaders[phase, variant] = self.device.shader(step_shader(circuits, variant))
        return self._shaders[phase, variant]
