"""Generations that take several kernels each, run with as little Python between them as can be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifegame.compiler.row_layout import CALL_ARGUMENTS
from lifegame.compiler.targets.native import NativeFunction
from lifegame.compiler.targets.native_kernels import calling_kernel
from lifegame.util import clock
from lifegame.util.addresses import address_of
from lifegame.util.threads import in_parallel

_MIN_NATIVE_CALLS = 16  # Fewer are quicker to make from Python than to list.


class Call(NamedTuple):
    """A kernel and its arguments. As `Address`es, those keep their arrays alive."""

    kernel: NativeFunction
    arguments: tuple[int, ...]

    def make(self) -> None:
        self.kernel(*self.arguments)


Stage = Sequence[Call]
"""Calls that can be made in any order, or all at once."""


def run(cycle: Sequence[Sequence[Stage]], generations: int, threads: int = 1) -> None:
    """Step so many generations. `cycle` has the stages of the first few, which then repeat.

    Each generation has the same number of stages.
    """
    stages = [stage for generation in cycle for stage in generation]
    count = generations * len(cycle[0])
    # One generation of a large board can be long, and Ctrl-C has to get in between its calls.
    is_worth_listing = generations > 1 and count >= _MIN_NATIVE_CALLS
    if not is_worth_listing or any(len(stage) != 1 for stage in stages):
        for index in range(count):
            in_parallel(Call.make, stages[index % len(stages)], threads)
        return
    entries = np.zeros((len(stages), 1 + CALL_ARGUMENTS), np.int64)
    for entry, ((kernel, arguments),) in zip(entries, stages, strict=True):
        entry[: len(arguments) + 2] = kernel.address, *arguments, kernel.tables
    with clock.paused():
        caller = calling_kernel()
    caller(address_of(entries), len(entries), count)
