"""Which kind of kernel steps a world. The choice is made here alone, whatever the target is."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

from lifegame.compiler.circuit import Circuit
from lifegame.compiler.lowering import circuit_for, tree_for
from lifegame.dynamics import Dynamics
from lifegame.rules import Transition
from lifegame.rules.forms import Sums, Tree
from lifegame.util import clock

_LIFE_GATES = 15
_LOOKUP_EFFORT = 150


class KernelKind(Enum):
    CIRCUIT = auto()
    """Gates on bit planes, many cells at once: for any rule of short range with a small circuit."""
    RUNNING_SUMS = auto()
    """A byte for each cell, whose neighbours are added up: for other rules that go by a sum.

    Chance is applied to bytes, so with it they all run in this way.
    """
    LOOKUP = auto()
    """A byte for each cell, looked up one at a time: for the rest, and for cells taken in turn."""


@dataclass(frozen=True)
class KernelPlan:
    """A kind of kernel, and the transitions that it applies in turn."""

    kind: KernelKind
    phases: tuple[Transition, ...]

    @property
    def circuits(self) -> list[Circuit]:
        """One for each phase. Only a plan of the kind `CIRCUIT` has them."""
        assert self.kind is KernelKind.CIRCUIT
        return [circuit for phase in self.phases if (circuit := circuit_for(phase))]

    @property
    def trees(self) -> list[Tree]:
        """One for each phase."""
        return [tree_for(phase) for phase in self.phases]

    @property
    def block_logic(self) -> list[Circuit] | list[Tree]:
        """What steps a block of 32x32 cells in each phase. A block is too small for sums to pay."""
        return self.circuits if self.kind is KernelKind.CIRCUIT else self.trees

    @property
    def steps_blocks(self) -> bool:
        """Whether it has any `block_logic`."""
        if self.kind is KernelKind.CIRCUIT:
            return True
        return all(phase.reach == 1 and not phase.has_parity for phase in self.phases)

    @cached_property
    def sideways(self) -> int:
        """How many cells to each side its `block_logic` sees."""
        if self.kind is not KernelKind.CIRCUIT:
            return 1
        return max(circuit.sideways for circuit in self.circuits)

    @cached_property
    def effort(self) -> float:
        """About how many times as long as Life's the kernel takes for a cell."""
        if self.kind is not KernelKind.CIRCUIT:
            return _LOOKUP_EFFORT
        usual = (each.shortcut.circuit if each.shortcut else each for each in self.circuits)
        return max(1, max(circuit.gates for circuit in usual) / _LIFE_GATES)

    def starting_at(self, generation: int) -> "KernelPlan":
        """The same plan, with the phase of this generation first."""
        first = generation % len(self.phases)
        return replace(self, phases=self.phases[first:] + self.phases[:first])


def plan_for(dynamics: Dynamics) -> KernelPlan:
    """The quickest kind of kernel that can step such a world."""
    return _plan_for(dynamics.schedule.phases, dynamics.is_synchronous, bool(dynamics.chance))


def byte_plan_for(dynamics: Dynamics) -> KernelPlan:
    """The quickest kind of kernel that has a byte for each cell."""
    return _plan_for(dynamics.schedule.phases, dynamics.is_synchronous, needs_bytes=True)


@lru_cache(maxsize=256)
def _plan_for(
    phases: tuple[Transition, ...], is_synchronous: bool, needs_bytes: bool
) -> KernelPlan:
    with clock.paused():
        if is_synchronous and not needs_bytes and all(map(circuit_for, phases)):
            return KernelPlan(KernelKind.CIRCUIT, phases)
        if is_synchronous and all(isinstance(phase.at(0, 0).form(), Sums) for phase in phases):
            return KernelPlan(KernelKind.RUNNING_SUMS, phases)
        return KernelPlan(KernelKind.LOOKUP, phases)
