"""How the dense engine steps its bitmap, for each kind of kernel."""

from typing import Protocol

from lifegame.cells import bits
from lifegame.cells.bits import Words
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.targets.native_kernels import row_kernel, slicing_kernels
from lifegame.engines.dense import bands
from lifegame.engines.dense.comparison import Comparison
from lifegame.engines.dense.stitches import seams_of
from lifegame.engines.profile import Setup
from lifegame.space.boards import Edges
from lifegame.util import clock


class Stepper(Protocol):
    """Anything that steps a bitmap without changing it."""

    def advance(
        self,
        width: int,
        words: Words,
        generation: int,
        limit: int,
        comparison: Comparison | None = None,
    ) -> tuple[Words, int]:
        """A new bitmap, up to `limit` generations later, and how many. It never takes long.

        On a finite board, each of those generations can be compared with a landmark.
        """


def stepper_for(setup: Setup) -> Stepper:
    with clock.paused():
        if plan_for(setup.dynamics).kind is KernelKind.CIRCUIT:
            return _CircuitStepper(setup)
        from lifegame.engines.dense.bytewise import ByteStepper

        return ByteStepper(setup)


def working_bytes(setup: Setup, width: int, height: int) -> int:
    """The memory that a step takes, with the bitmap before it and the one after."""
    row_bytes = 8 * bits.words_for(width) * setup.planes
    if plan_for(setup.dynamics).kind is not KernelKind.CIRCUIT:
        from lifegame.engines.dense import bytewise

        return 2 * row_bytes * height + bytewise.working_bytes(setup, width, height)
    # Counting takes a word for each row, which on a narrow board is as much as a third copy.
    copies = 3 if width <= 64 else 2
    if setup.dynamics.edges in (Edges.FOLDED, Edges.FROZEN):
        copies *= 3
    return row_bytes * (copies * height + 200 * min(setup.threads, 1 + height // 8))


class _CircuitStepper:
    def __init__(self, setup: Setup) -> None:
        self._kernel = row_kernel(plan_for(setup.dynamics))
        self._seams, self._threads = seams_of(setup.dynamics), setup.threads
        slicing_kernels()  # They are compiled now, while the clock is paused.

    def advance(
        self,
        width: int,
        words: Words,
        generation: int,
        limit: int,
        comparison: Comparison | None = None,
    ) -> tuple[Words, int]:
        kernel, seams, threads = self._kernel, self._seams, self._threads
        phase = generation % kernel.phases
        return bands.advance(kernel, words, width, seams, phase, limit, threads, comparison)
