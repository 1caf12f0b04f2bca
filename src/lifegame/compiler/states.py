"""Signals that tell something about one cell's state."""

from collections.abc import Callable
from functools import cache

import numpy as np

from lifegame.cells.bits import planes_for
from lifegame.compiler.circuit import Cell, Signal
from lifegame.compiler.synthesis import Wire, synthesise, truth_of

StateFunction = Callable[[tuple[int, ...], int], Signal]


def state_functions(states: int) -> StateFunction:
    @cache
    def cell(plane: int, dx: int) -> Signal:
        return Cell(plane, dx)

    @cache
    def of_state(truth: tuple[int, ...], dx: int) -> Signal:
        """The signal that is `truth[state]` for the cell dx to the right."""
        planes = range(planes_for(states))
        wires = [Wire(cell(p, dx), truth_of(np.arange(states) >> p & 1)) for p in planes]
        return synthesise([truth_of(np.array(truth))], wires, states, attempts=4)[0]

    return of_state
