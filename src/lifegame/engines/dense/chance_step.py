"""The calls that apply chance to one board that has a byte for each cell."""

from functools import cached_property

from lifegame.compiler.chance_plan import ChancePlan, chance_state
from lifegame.compiler.targets.native_kernels import chance_kernel, counting_kernel
from lifegame.engines.dense.byte_map import ByteMap
from lifegame.engines.dense.calls import Call, Stage
from lifegame.engines.profile import Setup
from lifegame.util import clock
from lifegame.util.addresses import Address

_PART_CELLS = 1 << 19  # One thread's share of a generation, at the least.


class ChanceStep:
    """Its `state` counts the generations, so that many can be stepped in one native call."""

    def __init__(self, setup: Setup, layout: ByteMap) -> None:
        chance = setup.dynamics.chance
        assert chance
        assert layout.boards == 1
        self._chance, self._layout, self._first_cell = chance, layout, setup.first_cell % 2**32
        self.plan = ChancePlan.of(chance, setup.dynamics.transition)
        self.state = chance_state(chance, 0)
        self.next_generation = Call(counting_kernel(), (self.state,))
        self.work = layout.area.area * (self.plan.states + 8 if self.plan.distributions else 2)

    @cached_property
    def numbers(self) -> Address:
        """Each cell's number, in the layout of a buffer."""
        return self._layout.numbers(self._first_cell)

    def start_at(self, generation: int) -> None:
        self.state.owner[:] = chance_state(self._chance, generation).owner

    def stage(self, before: Address, after: Address) -> Stage:
        """The calls that turn the outcomes in `after` into states."""
        layout, interior = self._layout, self._layout.interior
        with clock.paused():
            kernel = chance_kernel(self.plan)
        made = []
        for x, y, width, rows in interior.bands(max(1, _PART_CELLS // layout.area.width)):
            place = layout.first + y * layout.row_bytes + x
            numbering = self._first_cell + y * layout.area.width + x, layout.area.width
            shape = rows, width, layout.row_bytes, *numbering
            made.append(Call(kernel, (before.at(place), after.at(place), *shape, self.state)))
        return made if interior.area else []
