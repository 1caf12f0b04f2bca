"""The kernel that applies chance to a generation, after the rule has given each cell's outcome.

    kernel(before, after, rows, width, row_bytes, first_cell, cells_in_row, state)

Cells are bytes, and those of `after` are changed in place. `first_cell` is the number of the first.
`state` is a `ChanceState`. The kernel may read, and write back, `CHANCE_LANES` bytes past a row.
"""

from typing import Any

import numpy as np
from llvmlite import ir

from lifegame.compiler.chance_plan import CHANCE_LANES, ChancePlan, ChanceState
from lifegame.compiler.kernels.writer import I8, I32, I64, POINTER, Function, Value
from lifegame.space.chance import Purpose, generation_key, hashed, steps_to_other_state


class Decider:
    """Writes the code that decides cells' new states, so many at a time; with 1, as scalars."""

    def __init__(self, code: Function, plan: ChancePlan, state: Value, lanes: int = 1) -> None:
        self._code, self._plan, self._lanes = code, plan, lanes
        fields = (state.at(8 * index).load(I64) for index in range(len(ChanceState._fields)))
        key, generation, turn_below, noise_below = fields
        self._turn_below, self._noise_below = self.spread(turn_below), self.spread(noise_below)
        keys = [generation_key(key, generation, purpose) for purpose in Purpose]
        self._keys = [(self.spread(each), self.spread(each >> 32)) for each in keys]

    def kind(self, element: Any) -> Any:
        return ir.VectorType(element, self._lanes) if self._lanes > 1 else element

    def spread(self, number: Value, element: Any = I32) -> Value:
        narrow = number.narrowed(element)
        return narrow.repeated(self._lanes) if self._lanes > 1 else narrow

    def new_states(self, old: Value, outcomes: Value, cells: Value) -> Value:
        """The bytes of the new states of the cells with these 32-bit numbers."""

        def draw(purpose: Purpose) -> Value:
            drawn: Value = hashed(cells, *self._keys[purpose])
            return drawn

        plan, new = self._plan, outcomes
        if plan.distributions:
            new = self._sampled(outcomes, draw(Purpose.RULE))
        if plan.has_noise:
            is_hit = draw(Purpose.NOISE).compare("<=", self._noise_below - 1, signed=False)
            new = is_hit.select(self._other_state(new, draw(Purpose.OTHER_STATE)), new)
        if plan.has_alpha:
            new = draw(Purpose.TURN).compare("<", self._turn_below, signed=False).select(new, old)
        return new

    def _other_state(self, states: Value, draw: Value) -> Value:
        count = self._plan.states
        if count == 2:
            return states ^ 1
        moved = states.widened(self.kind(I32)) + steps_to_other_state(draw, count)
        other: Value = moved.compare("<", count).select(moved, moved - count)
        return other.narrowed(self.kind(I8))

    def _sampled(self, outcome: Value, draw: Value) -> Value:
        """The state is the number of its outcome's thresholds that the draw has reached."""
        code, thresholds = self._code, self._plan.thresholds
        row = code.table(thresholds).at(outcome.widened(I64) * thresholds.strides[0])
        with code.loop(code.constant(thresholds.shape[1]), carried=[code.constant(0, I8)]) as each:
            is_reached = draw.widened(I64).compare(">=", row.entry(each.index, I64))
            each.carried = [each.carried[0] + is_reached.widened(I8)]
        return each.carried[0]


def write_kernel(plan: ChancePlan) -> Function:
    code = Function(POINTER, POINTER, I64, I64, I64, I64, I64, POINTER)
    before, after, rows, width, row_bytes, first_cell, cells_in_row, state = code.arguments
    lanes = 1 if plan.distributions else CHANCE_LANES  # Each cell looks up its own distribution.
    decider = Decider(code, plan, state, lanes)
    states = decider.kind(I8)

    def lane_numbers(element: Any, dtype: Any) -> Value:
        return code.table(np.arange(lanes, dtype=dtype)).load(decider.kind(element))

    as_bytes, as_words = lane_numbers(I8, np.uint8), lane_numbers(I32, np.uint32)
    with code.loop(rows) as row:
        first = decider.spread(first_cell + row.index * cells_in_row) + as_words
        with code.loop(width, step=lanes, carried=[first]) as block:
            place, (cells,) = row.index * row_bytes + block.index, block.carried
            outcomes = after.at(place).load(states)
            new = decider.new_states(before.at(place).load(states), outcomes, cells)
            left = decider.spread((width - block.index).minimum(lanes), I8)
            after.at(place).store(as_bytes.compare("<", left).select(new, outcomes))
            block.carried = [cells + lanes]
    code.finish()
    return code


def write_counting_kernel() -> Function:
    """kernel(state) moves a `ChanceState` on to the next generation."""
    code = Function(POINTER)
    generation = code.arguments[0].at(8 * ChanceState._fields.index("generation"))
    generation.store(generation.load(I64) + 1)
    code.finish()
    return code
