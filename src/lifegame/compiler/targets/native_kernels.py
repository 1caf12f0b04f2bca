"""Each kernel compiled for this machine's CPU, and kept for the next world with the same rule.

A command needs few of them, so each kernel's writer is imported when it is first used.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.compiler.block_layout import row_order
from lifegame.compiler.plan import KernelKind, KernelPlan
from lifegame.compiler.targets.kernel_cache import native_kernel
from lifegame.compiler.targets.native import NativeFunction, host
from lifegame.rules.forms import Sums
from lifegame.rules.transition import Uniform

if TYPE_CHECKING:
    from lifegame.compiler.chance_plan import ChancePlan
    from lifegame.compiler.sum_methods import Method

_SMALL_CIRCUIT = 25


class RowKernel(NamedTuple):
    """The dense engine's kernel for a circuit, and the layout that it was compiled for."""

    run: NativeFunction
    cell_bytes: int
    vector_bytes: int
    planes: int
    phases: int
    has_shortcut: bool


class TileKernel(NamedTuple):
    """The tiled engine's kernel, and the layout that it was compiled for."""

    run: NativeFunction
    word_of_row: NDArray[np.int64]
    """Where in a stored plane each row is."""
    sideways: int
    """How many cells to each side a change can spread in a generation."""


class SumKernels(NamedTuple):
    """The dense engine's two kernels for running sums, and the method that they follow."""

    prepare: Callable[[int], NativeFunction]
    """The kernel for so many interleaved boards."""
    apply: NativeFunction
    method: "Method"


@lru_cache(maxsize=128)
def row_kernel(plan: KernelPlan, cell_bytes: int = 1) -> RowKernel:
    from lifegame.compiler.kernels import rows

    circuits, vector_bytes = plan.circuits, host().vector_bytes
    if host().has_spare_registers and max(circuit.gates for circuit in circuits) < _SMALL_CIRCUIT:
        vector_bytes *= 2  # Two vectors at once keep the pipelines fuller.
    function = native_kernel(rows.write_kernel, circuits, cell_bytes, vector_bytes)
    planes, has_shortcut = circuits[0].planes, circuits[0].shortcut is not None
    return RowKernel(function, cell_bytes, vector_bytes, planes, len(circuits), has_shortcut)


@cache
def lifelike_kernel() -> RowKernel:
    """The row kernel for any Life-like rules, with one for each bit of a cell of 8 bytes."""
    from lifegame.compiler.kernels import rows
    from lifegame.compiler.lifelike import lifelike_circuit

    vector_bytes = host().vector_bytes
    function = native_kernel(rows.write_kernel, [lifelike_circuit()], 8, vector_bytes)
    return RowKernel(function, 8, vector_bytes, planes=1, phases=1, has_shortcut=False)


@cache
def slicing_kernels() -> tuple[NativeFunction, NativeFunction]:
    """The kernel from a bitmap to sliced cells, and the one back."""
    from lifegame.compiler.kernels import slicing

    return (
        native_kernel(slicing.write_kernel, host().vector_bytes, to_sliced=True),
        native_kernel(slicing.write_kernel, host().vector_bytes, to_sliced=False),
    )


@lru_cache(maxsize=64)
def tile_kernel(plan: KernelPlan) -> TileKernel:
    from lifegame.compiler.kernels import blocks

    vector_bytes = host().vector_bytes
    function = native_kernel(blocks.write_tile_kernel, plan.block_logic, vector_bytes)
    word_of_row = np.argsort(row_order(vector_bytes)).astype(np.int64)
    return TileKernel(function, word_of_row, plan.sideways)


@lru_cache(maxsize=64)
def leaf_kernel(plan: KernelPlan) -> NativeFunction:
    from lifegame.compiler.kernels import blocks, lookups

    if plan.kind is KernelKind.CIRCUIT:
        return native_kernel(blocks.write_leaf_kernel, plan.circuits, host().vector_bytes)
    return native_kernel(lookups.write_leaf_kernel, plan.trees)


@lru_cache(maxsize=64)
def lookup_kernel(transition: Uniform, chance: "ChancePlan | None") -> NativeFunction:
    from lifegame.compiler.kernels import lookups

    return native_kernel(lookups.write_lookup_kernel, transition.form(), chance)


@lru_cache(maxsize=64)
def chance_kernel(plan: "ChancePlan") -> NativeFunction:
    from lifegame.compiler.kernels import chance

    return native_kernel(chance.write_kernel, plan)


@cache
def counting_kernel() -> NativeFunction:
    from lifegame.compiler.kernels import chance

    return native_kernel(chance.write_counting_kernel)


@cache
def recording_kernel() -> NativeFunction:
    from lifegame.compiler.kernels import copying

    return native_kernel(copying.write_recording_kernel)


@lru_cache(maxsize=64)
def sum_kernels(transition: Uniform) -> SumKernels:
    from lifegame.compiler.kernels import running_sums
    from lifegame.compiler.sum_methods import method_for

    form = transition.form()
    assert isinstance(form, Sums)
    method = method_for(form)

    @cache
    def prepare(boards: int) -> NativeFunction:
        return native_kernel(running_sums.write_prepare, form, method, boards)

    return SumKernels(prepare, native_kernel(running_sums.write_apply, form, method), method)


@cache
def calling_kernel() -> NativeFunction:
    from lifegame.compiler.kernels import calls

    return native_kernel(calls.write_kernel)


@cache
def copying_kernel() -> NativeFunction:
    from lifegame.compiler.kernels import copying

    return native_kernel(copying.write_kernel)


@cache
def merging_kernel() -> NativeFunction:
    from lifegame.compiler.kernels import copying

    return native_kernel(copying.write_merging_kernel)


@cache
def stitch_kernel() -> NativeFunction:
    from lifegame.compiler.kernels import rows

    return native_kernel(rows.write_stitch_kernel)


@cache
def comparing_kernel(by_bytes: bool) -> NativeFunction:
    from lifegame.compiler.kernels import comparing

    return native_kernel(comparing.write_kernel, by_bytes)


def graph_kernel(form: Sums) -> NativeFunction:
    from lifegame.compiler.kernels import lookups

    return native_kernel(lookups.write_graph_kernel, form)


def graph_turns_kernel(form: Sums, chance: "ChancePlan | None") -> NativeFunction:
    from lifegame.compiler.kernels import lookups

    return native_kernel(lookups.write_graph_turns_kernel, form, chance)
