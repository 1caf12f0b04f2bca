"""Many boards of one size, stepped together on the GPU."""

import numpy as np

from lifegame.cells import bits
from lifegame.cells.bits import States
from lifegame.compiler.plan import plan_for
from lifegame.engines.gpu.device import device
from lifegame.engines.gpu.engine import GpuEngine
from lifegame.engines.gpu.fields import Field
from lifegame.engines.gpu.repeats import PeriodFinder
from lifegame.engines.gpu.stepper import Stepper
from lifegame.engines.gpu.tuning import tune_if_worthwhile
from lifegame.engines.profile import Setup
from lifegame.space.geometry import Rect


def advance(boards: States, setup: Setup, generations: int, start: int = 0) -> States:
    """A new array [board, y, x] of the boards, so many generations after the generation `start`."""
    GpuEngine.check_suits(setup.dynamics)
    stepper = Stepper(device(), plan_for(setup.dynamics).circuits, setup.dynamics.board)
    shape, result = boards.shape, np.empty_like(boards, order="C")
    if not len(boards):
        return result
    if setup.dynamics.lattice.is_line:  # Rows evolve apart, so the lines can be one tall board.
        boards, result = (each.reshape(1, -1, shape[-1]) for each in (boards, result))
    area = Rect(0, 0, boards.shape[2], boards.shape[1])
    size = Field.most_boards(stepper.device, area, setup.planes)
    for first in range(0, len(boards), size):
        group = boards[first : first + size]
        words = bits.pack(group.reshape(-1, area.width), setup.planes)
        field = Field(stepper.device, area, setup.planes, len(group), words)
        field = _advanced(stepper, field, PeriodFinder(setup.dynamics), start, start + generations)
        result[first : first + size] = bits.unpack(field.download(), area.width).reshape(
            group.shape
        )
    return result.reshape(shape)


def _advanced(stepper: Stepper, field: Field, repeats: PeriodFinder, now: int, end: int) -> Field:
    while left := (end - now) % repeats.period if repeats.period else end - now:
        tune_if_worthwhile(stepper, field.cells * left)
        generations = min(left, repeats.stride(stepper.affordable(field)))
        field, now = stepper.advanced(field, now, generations), now + generations
        repeats.look_at(field, now, left // generations)
    return field
