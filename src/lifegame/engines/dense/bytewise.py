"""Stepping with a byte for each cell: wide rules, large tables, cells in turn, and chance."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States, Words
from lifegame.compiler.plan import KernelKind, byte_plan_for
from lifegame.compiler.row_layout import BLOCK_BYTES, MIRRORED_PLACE
from lifegame.compiler.sum_methods import SUM_STEP_BYTES, runs_of
from lifegame.compiler.targets.native_kernels import (
    copying_kernel,
    lookup_kernel,
    merging_kernel,
    recording_kernel,
    sum_kernels,
)
from lifegame.engines.dense import calls
from lifegame.engines.dense.byte_map import ByteMap
from lifegame.engines.dense.calls import Call, Stage
from lifegame.engines.dense.chance_step import ChanceStep
from lifegame.engines.dense.comparison import ALL_BITS, Comparer, Comparison
from lifegame.engines.profile import Setup
from lifegame.rules import Transition
from lifegame.rules.forms import Sums, Tree, taps_of
from lifegame.rules.transition import Uniform
from lifegame.util import clock
from lifegame.util.addresses import Address, address_of

# Work is counted in reads of one neighbour, or in operations on a vector.
_CALL_WORK = 1 << 26  # One call, between two chances for Ctrl-C.
_PART_WORK = 1 << 21  # One thread's share of a generation, at the least.
_GENERATION_WORK = 200  # What a generation costs, however small the board is.
_SHUFFLE_WORK = 100_000  # The same in a random order, for which Python arranges the cells.


def working_bytes(setup: Setup, width: int, height: int) -> int:
    """The memory that a step takes, beside the bitmaps. On a thin board most of it is the rim's."""
    layout, cells = ByteMap(setup.dynamics, width, height), width * height
    buffers = 12 if setup.dynamics.transition.has_parity or setup.dynamics.chance else 6
    return buffers * layout.size + 14 * cells + 24 * (width + height) * setup.dynamics.reach


class _LookupStep:
    """One generation, in which cells are looked up one at a time."""

    def __init__(self, phase: Transition, layout: ByteMap, chance: ChanceStep | None) -> None:
        even, *odd = _by_checkerboard(phase)
        self._kernel, self._layout = lookup_kernel(even, chance and chance.plan), layout
        self._chance = chance
        taps, self.places = _lookup_taps(even), layout.places
        self._tap_count = len(taps)
        if odd:
            taps = np.concatenate([taps, taps * [1, -1, 1]])
            self.places = self.places | (layout.odd_cells[self.places] > 0) * np.uint32(
                MIRRORED_PLACE
            )
        self._taps = address_of(np.stack([layout.distances(taps), taps[:, 2]], axis=1))
        self.work = layout.area.area * layout.boards * (self._tap_count + 8)

    def stages(self, source: Address, target: Address) -> list[Stage]:
        return [self.visits(self.places, source, target)]

    def visits(self, places: NDArray[np.uint32], source: Address, target: Address) -> list[Call]:
        """The calls that update these cells. Made in turn, they do so in the order given."""
        first, taps = address_of(places), (self._taps, self._tap_count)
        shared, size = (source, target, self._layout.where), max(1, _PART_WORK // taps[1])
        rest = *taps, *((self._chance.numbers, self._chance.state) if self._chance else (0, 0))
        return [
            Call(self._kernel, (*shared, first.at(4 * at), min(size, places.size - at), *rest))
            for at in range(0, places.size, size)
        ]


class _SumStep:
    """One generation, in which neighbours are added up from running sums."""

    def __init__(self, transition: Uniform, layout: ByteMap) -> None:
        prepare, self._apply, method = sum_kernels(transition)
        self._prepare = prepare(min(layout.boards, SUM_STEP_BYTES))
        self._copy, self._layout = copying_kernel(), layout
        lags = np.zeros((2, 2), np.int64)
        for index, direction in enumerate(method.far_directions(layout.boards)):
            lags[index] = direction
        self._lags = address_of(layout.distances(lags))
        self._offsets = address_of(layout.distances(method.taps))
        # Taps reach up to two rows and two cells past the rim.
        margin, self._sum_bytes = 2 * (layout.row_bytes + layout.boards), method.sum_bytes
        sums = np.zeros((margin + layout.size + BLOCK_BYTES) * method.sum_bytes, np.uint8)
        self._sums = address_of(sums).at(margin * method.sum_bytes)
        cell_work = (method.work + 12) * method.sum_bytes / 16 + 4 * _looks_up(transition)
        self.work = int(layout.area.height * layout.row_bytes * cell_work)
        self._parts = layout.parts(int(_PART_WORK / cell_work) + 1)

    def stages(self, source: Address, target: Address) -> list[Stage]:
        layout = self._layout

        def copy(to: Address, runs: Address) -> Call:
            return Call(self._copy, (to, source, runs, len(runs.owner), layout.boards))

        def sums_at(index: int) -> Address:
            return self._sums.at(index * self._sum_bytes)

        def apply(at: int, count: int, rows: int) -> Call:
            arrays = source.at(at), target.at(at), sums_at(at)
            return Call(self._apply, (*arrays, count, rows, layout.row_bytes, self._offsets))

        top = layout.row_bytes
        prepare = source.at(top), sums_at(top), layout.size - top, self._lags
        stages: list[Stage] = [
            [copy(source, layout.rim_runs)],
            [Call(self._prepare, prepare)],
            [apply(*part) for part in self._parts],
        ]
        return [*stages, [copy(target, layout.frozen_runs)]] if layout.frozen_runs else stages


class _CheckeredSumStep:
    """One generation on triangles: every cell is stepped in both ways, and keeps the right one."""

    def __init__(self, even: Uniform, odd: Uniform, layout: ByteMap) -> None:
        self._even, self._odd = _SumStep(even, layout), _SumStep(odd, layout)
        self._mask, self._spare = map(address_of, (layout.odd_cells, layout.odd_cells.copy()))
        self._merge, self._size = merging_kernel(), layout.size
        self.work = 2 * self._even.work

    def stages(self, source: Address, target: Address) -> list[Stage]:
        merge = Call(self._merge, (target, self._spare, self._mask, self._size))
        return [*self._even.stages(source, target), *self._odd.stages(source, self._spare), [merge]]


def _step_for(
    kind: KernelKind, phase: Transition, layout: ByteMap, chance: ChanceStep | None
) -> _LookupStep | _SumStep | _CheckeredSumStep:
    if kind is KernelKind.LOOKUP:
        return _LookupStep(phase, layout, chance)
    even, *odd = _by_checkerboard(phase)
    return _CheckeredSumStep(even, odd[0], layout) if odd else _SumStep(even, layout)


def _by_checkerboard(phase: Transition) -> tuple[Uniform, ...]:
    """The variant for all cells, or those for an even and an odd x + y, which are upside down."""
    assert phase.is_same_after(1, 1), "Margolus rules always have a circuit"
    return phase.variants[:2]


@lru_cache(maxsize=64)
def _lookup_taps(transition: Uniform) -> NDArray[np.int64]:
    form = transition.form()
    if isinstance(form, Tree):
        return np.array([(*offset, 1) for offset in form.offsets], np.int64)
    if isinstance(form, Sums):
        return taps_of(form.weights)
    weights, middle = form.base.weights, len(form.base.weights) // 2
    return np.array([(x, y, weights[middle + y, middle + x]) for x, y in form.offsets], np.int64)


@lru_cache(maxsize=64)
def _looks_up(transition: Uniform) -> bool:
    """Whether the kernel for running sums takes each next state from a table."""
    form = transition.form()
    return not isinstance(form, Sums) or runs_of(form.table) is None


class ByteBoards:
    """Steps boards of one size together, as states [y, x, board]. They number a power of two."""

    def __init__(self, setup: Setup, width: int, height: int, boards: int = 1) -> None:
        self._dynamics, self._threads = setup.dynamics, setup.threads
        self._layout = layout = ByteMap(setup.dynamics, width, height, boards)
        plan = byte_plan_for(setup.dynamics)
        with clock.paused():
            self._chance = chance = setup.dynamics.chance and ChanceStep(setup, layout)
            self._phases = [_step_for(plan.kind, phase, layout, chance) for phase in plan.phases]
        self._is_shuffled = setup.dynamics.order.seed is not None
        work = self._phases[0].work + (chance.work if chance else 0)
        work += _SHUFFLE_WORK if self._is_shuffled else _GENERATION_WORK
        self._generations_per_call = max(1, _CALL_WORK // work)

    def advance(
        self, cells: NDArray[Any], generation: int, limit: int, comparison: Comparison | None
    ) -> tuple[NDArray[Any], int]:
        """The cells up to `limit` generations later, and how many."""
        done = min(limit, self._generations_per_call)
        look = self._comparer(comparison, done) if comparison else None
        later = self._run(self._buffer_of(cells), generation, done, look and look.call)
        return self._cells_in(later), done

    def record(self, frames: States, generation: int, step: int) -> None:
        """Fill the frames [t, y, x] of one board, which are `step` generations apart.

        The first is given. They must lie together in memory.
        """
        layout, buffer = self._layout, self._layout.buffer_of(frames[0, ..., None])
        state = address_of(np.array([address_of(frames[1:]), step], np.uint64))
        shape = layout.area.height, layout.area.width, layout.row_bytes

        def copy(cells: Address) -> Call:
            return Call(recording_kernel(), (cells.at(layout.first), *shape, step, state))

        end = generation + (len(frames) - 1) * step
        for now in range(generation, end, self._generations_per_call):
            buffer = self._run(buffer, now, min(end - now, self._generations_per_call), copy)

    def _run(
        self, cells: States, generation: int, count: int, look: Callable[[Address], Call] | None
    ) -> States:
        """The buffer that holds the cells so much later. `look` gives a call for each new one."""
        even = address_of(cells)
        odd = address_of(cells.copy()) if self._dynamics.is_synchronous else even
        if self._chance:
            self._chance.start_at(generation)

        def stages(now: int, source: Address, target: Address) -> list[Stage]:
            return [*self._stages(now, source, target), *([[look(target)]] if look else [])]

        if self._is_shuffled:  # No two generations make the same calls.
            for now in range(generation, generation + count):
                calls.run([stages(now, even, even)], 1)
        else:
            second = stages(generation + 1, odd, even) if count > 1 else []
            calls.run([stages(generation, even, odd), second], count, self._threads)
        return (odd if count % 2 else even).owner

    def _stages(self, generation: int, source: Address, target: Address) -> list[Stage]:
        phase, chance = self._phases[generation % len(self._phases)], self._chance
        if self._dynamics.is_synchronous:
            stages = phase.stages(source, target)
        else:  # Each cell sees the new states of those before it.
            assert isinstance(phase, _LookupStep)
            places = self._dynamics.order.arranged(phase.places, generation)
            stages = [[call] for call in phase.visits(places, source, source)]
        if not chance:
            return stages
        # The look-up kernel applies chance itself, cell by cell.
        applied = [] if isinstance(phase, _LookupStep) else [chance.stage(source, target)]
        return [*stages, *applied, [chance.next_generation]]

    def _buffer_of(self, cells: NDArray[Any]) -> States:
        return self._layout.buffer_of(cells)

    def _cells_in(self, buffer: States) -> NDArray[Any]:
        return self._layout.cells_in(buffer)

    def _comparer(self, comparison: Comparison, generations: int) -> Comparer:
        boards = self._layout.boards
        first_bits = ALL_BITS // ((1 << boards) - 1)  # A block has one bit for each of its bytes.
        comparison.begin(generations, [first_bits << board for board in range(boards)])
        landmark = address_of(self._buffer_of(comparison.landmark))
        return comparison.comparer(landmark, self._layout.pieces, by_bytes=boards > 1)


class _ByteBitmap(ByteBoards):
    """One board, which it takes and gives as a bitmap."""

    def _buffer_of(self, cells: Words) -> States:
        return super()._buffer_of(bits.unpack(cells, self._layout.area.width)[..., None])

    def _cells_in(self, buffer: States) -> Words:
        planes = bits.planes_for(self._dynamics.transition.states)
        return bits.pack(super()._cells_in(buffer)[..., 0], planes)


class ByteStepper:
    """Steps a bitmap where no circuit can: under a large rule, with chance, or cell by cell."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._board: _ByteBitmap | None = None
        self._size = 0, 0

    def advance(
        self,
        width: int,
        words: Words,
        generation: int,
        limit: int,
        comparison: Comparison | None = None,
    ) -> tuple[Words, int]:
        size = width, len(words)
        if not self._board or self._size != size:
            self._board, self._size = _ByteBitmap(self._setup, *size), size
        return self._board.advance(words, generation, limit, comparison)
