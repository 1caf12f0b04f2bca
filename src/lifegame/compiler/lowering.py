"""From a rule to a circuit, where a small one exists.

A rule of short range is first made a decision tree, so that only its behaviour matters: Life is as
fast from a rule file or a Python function as from `B3/S23`. States that act alike as neighbours
form one *kind*. There are then three cases:

1. The sum of the neighbours' kinds decides. Adders make that sum, and synthesis finds the rest.
2. There are only two kinds. Synthesis takes the neighbours as eight inputs, first turned to a
   standard orientation if the rule is the same in every orientation.
3. Otherwise the tree itself becomes multiplexers, unless there would be too many.

A rule with parity, or with layers of further states, is built from the circuits of its parts.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import planes_for
from lifegame.compiler.adders import oriented, sum_of
from lifegame.compiler.circuit import MAX_SIDEWAYS, Cell, Circuit, Signal, choose
from lifegame.compiler.layers import layered_circuit
from lifegame.compiler.rewiring import by_parity
from lifegame.compiler.synthesis import Wire, synthesise, truth_of
from lifegame.rules import Transition
from lifegame.rules.forms import Layered, Sums, Tree
from lifegame.rules.transition import MOORE
from lifegame.rules.varying import ByParity
from lifegame.space.geometry import Point

_MAX_CASES = 1 << 20
_MAX_MULTIPLEXERS = 250
_ATTEMPTS = 16

Array = NDArray[Any]
StateFunction = Callable[[tuple[int, ...], int], Signal]


@lru_cache(maxsize=256)
def tree_for(transition: Transition) -> Tree:
    """A uniform rule as a decision tree. It must have a form that can be one."""
    (variant,) = transition.variants
    form = variant.form()
    assert not isinstance(form, Layered)
    return form.as_tree() if isinstance(form, Sums) else form


@lru_cache(maxsize=256)
def circuit_for(phase: Transition) -> Circuit | None:
    """The circuit of a rule that has one phase, or None if it has no small one."""
    if _is_too_wide(phase):
        return None
    if isinstance(phase, ByParity):
        circuits = [circuit for each in phase.variants if (circuit := circuit_for(each.rule))]
        signs = [(each.x_sign, each.y_sign) for each in phase.variants]
        return by_parity(circuits, signs) if len(circuits) == len(signs) else None
    form = phase.at(0, 0).form()
    if isinstance(form, Layered):
        base = _circuit_of(form.base.as_tree(), 2)
        return base and layered_circuit(form, base)
    if phase.states > 16 and not (isinstance(form, Sums) and len(set(form.values)) == 2):
        return None
    return _circuit_of(tree_for(phase), phase.states)


def why_no_circuit(rule: Transition) -> str:
    """For a rule that has no circuit, the cause: as words to follow "the rule"."""
    if not any(map(_is_too_wide, rule.phases)):
        return "is too large a table"
    # On triangles, each step of the range goes two cells along a row.
    return f"has range {rule.reach // 2 if rule.lattice.has_triangles else rule.reach}"


def _is_too_wide(phase: Transition) -> bool:
    return phase.reach > MAX_SIDEWAYS or any(abs(dy) > 1 for _, dy in phase.neighbourhood)


def _circuit_of(tree: Tree, states: int) -> Circuit | None:
    offsets, kinds = _neighbours_that_matter(tree), _kinds(tree)
    of_state = _state_functions(states)
    if states * (int(kinds.max()) + 1) ** len(offsets) <= _MAX_CASES:
        cases = _Cases(tree, offsets, kinds)
        value_bits = [
            tuple((kinds >> bit & 1).tolist()) for bit in range(planes_for(int(kinds.max()) + 1))
        ]
        if cases.is_decided_by_sum():
            sums = sum_of(offsets, lambda dx: [of_state(bit, dx) for bit in value_bits])
            return cases.circuit(sums, of_state)
        if kinds.max() == 1 and len(offsets) <= len(MOORE):
            cells = {
                (dx, dy): of_state(value_bits[0], dx).in_row(dy) for dx, dy in (*MOORE, *offsets)
            }
            in_block = {offset: cells[offset] for offset in MOORE}
            choices = [[cells[offset] for offset in offsets], oriented(in_block)]
            circuits = [
                cases.circuit(each, of_state) for each in choices if cases.is_decided_by(each)
            ]
            return min(circuits, key=lambda circuit: circuit.gates)
    return _multiplexers(tree, of_state)


def _neighbours_that_matter(tree: Tree) -> list[Point]:
    pairs = zip(tree.offsets, tree.levels, strict=True)
    return sorted(
        offset for offset, level in pairs if any(offset) and (level != level[:, :1]).any()
    )


def _kinds(tree: Tree) -> Array:
    """A number for each state, from 0, that is equal for those that no neighbour can tell apart."""
    levels = [level for offset, level in zip(tree.offsets, tree.levels, strict=True) if any(offset)]
    seen: dict[bytes, int] = {}
    columns = np.concatenate([np.zeros_like(tree.levels[0]), *levels]).T
    return np.array([seen.setdefault(column.tobytes(), len(seen)) for column in columns])


def _state_functions(states: int) -> StateFunction:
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


class _Cases:
    """Every state of the cell with every kind of each neighbour, and the next state for each."""

    def __init__(self, tree: Tree, offsets: list[Point], kinds: Array) -> None:
        self._states = len(kinds)
        count = int(kinds.max()) + 1
        centre, *around = np.indices((self._states, *[count] * len(offsets)), np.uint8).reshape(
            len(offsets) + 1, -1
        )
        examples = np.array([kinds.tolist().index(kind) for kind in range(count)], np.uint8)
        self._cells = {(0, 0): centre} | {
            o: examples[k] for o, k in zip(offsets, around, strict=True)
        }
        self._sums = sum(around, np.zeros(len(centre), np.int64))
        self._next = tree.next_state([self._cell(offset) for offset in tree.offsets])

    def is_decided_by_sum(self) -> bool:
        return self._is_function_of(self._sums)

    def is_decided_by(self, inputs: Sequence[Signal]) -> bool:
        return self._is_function_of((1 << np.arange(len(inputs))) @ self._values(inputs))

    def circuit(self, inputs: Sequence[Signal], of_state: StateFunction) -> Circuit:
        """The circuit that gives the next states from these inputs and the cell's own state."""
        planes, states = range(planes_for(self._states)), np.arange(self._states)
        own = [of_state(tuple((states >> plane & 1).tolist()), 0).in_row(0) for plane in planes]
        by_state = self._next.reshape(self._states, -1)
        dependent = (by_state != by_state[:, :1]).any(axis=1)
        if np.count_nonzero(~dependent) < 4 or not dependent.any():
            return Circuit(self._synthesised([*inputs, *own], np.ones(self._states, np.bool_)))
        # Most states of Generations ignore their neighbours, and alone need a far smaller circuit.
        wires = [Wire(own[plane], truth_of(states[~dependent] >> plane & 1)) for plane in planes]
        targets = [truth_of(by_state[~dependent, 0] >> plane & 1) for plane in planes]
        regardless = synthesise(targets, wires, int(np.count_nonzero(~dependent)), _ATTEMPTS)
        by_neighbours = self._synthesised([*inputs, *own], dependent)
        is_dependent = of_state(tuple(dependent.tolist()), 0).in_row(0)
        return Circuit(
            tuple(
                choose(is_dependent, *pair) for pair in zip(by_neighbours, regardless, strict=True)
            )
        )

    def _synthesised(self, inputs: list[Signal], states: Array) -> tuple[Signal, ...]:
        values = self._values(inputs)
        # Cases that give the inputs the same values are one situation.
        chosen = np.flatnonzero(states[self._cell((0, 0))])
        codes = (1 << np.arange(len(inputs))) @ values[:, chosen]
        chosen = chosen[np.unique(codes, return_index=True)[1]]
        wires = [
            Wire(each, truth_of(value[chosen])) for each, value in zip(inputs, values, strict=True)
        ]
        targets = [
            truth_of(self._next[chosen] >> plane & 1) for plane in range(planes_for(self._states))
        ]
        return synthesise(targets, wires, len(chosen), _ATTEMPTS if len(chosen) < 400 else 3)

    def _values(self, inputs: Sequence[Signal]) -> Array:
        probe = Circuit(tuple(inputs))
        rows = {dy: probe.row(self._reader(dy)) for dy in (-1, 0, 1)}
        return np.array(probe.combine(lambda feature, dy: rows[dy][feature]))

    def _is_function_of(self, numbers: Array) -> bool:
        table = np.zeros((self._states, int(numbers.max()) + 1), self._next.dtype)
        table[self._cell((0, 0)), numbers] = self._next
        return bool((table[self._cell((0, 0)), numbers] == self._next).all())

    def _reader(self, dy: int) -> Callable[[int, int], Array]:
        return lambda plane, dx: self._cell((dx, dy)) >> plane & 1 != 0

    def _cell(self, offset: Point) -> Array:
        return self._cells.get(offset, np.zeros_like(self._cells[0, 0]))


def _multiplexers(tree: Tree, of_state: StateFunction) -> Circuit | None:
    if sum(map(len, tree.levels)) > _MAX_MULTIPLEXERS:
        return None
    states = tree.levels[0].shape[1]

    @cache
    def picked(children: tuple[Signal | bool, ...], dx: int, dy: int) -> Signal | bool:
        """The child that the state of one cell picks."""
        result, *others = sorted(dict.fromkeys(children), key=lambda child: -children.count(child))
        for child in others:
            is_picked = of_state(tuple(each is child for each in children), dx).in_row(dy)
            result = _choice(is_picked, child, result)
        return result

    outputs = []
    for plane in range(planes_for(states)):
        nodes: list[Signal | bool] = [bool(state >> plane & 1) for state in range(states)]
        for offset, level in zip(tree.offsets[::-1], tree.levels[::-1], strict=True):
            nodes = [
                picked(tuple(nodes[child] for child in row), *offset) for row in level.tolist()
            ]
        root = nodes[0]
        outputs.append(of_state((root,) * states, 0).in_row(0) if isinstance(root, bool) else root)
    circuit = Circuit(tuple(outputs))
    return circuit if circuit.gates <= _MAX_MULTIPLEXERS else None


def _choice(condition: Signal, if_set: Signal | bool, if_clear: Signal | bool) -> Signal:
    if isinstance(if_set, bool):
        if isinstance(if_clear, bool):
            return condition if if_set else ~condition
        return condition | if_clear if if_set else ~condition & if_clear
    if isinstance(if_clear, bool):
        return ~condition | if_set if if_clear else condition & if_set
    return choose(condition, if_set, if_clear)
