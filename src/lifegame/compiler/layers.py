"""The circuit of a rule that lays further states over a two-state base, as History does."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from operator import and_, invert, or_

import numpy as np

from lifegame.cells.bits import planes_for
from lifegame.compiler.circuit import Cell, Circuit, Shortcut, Signal
from lifegame.compiler.rewiring import rewirer
from lifegame.compiler.synthesis import Wire, synthesise, truth_of
from lifegame.rules.conditions import Combined, Condition, OnStates
from lifegame.rules.forms import Layered

_ATTEMPTS = 32


def layered_circuit(form: Layered, base: Circuit) -> Circuit:
    """The circuit of this rule, given that of its base."""
    states, planes = len(form.table), range(planes_for(len(form.table)))
    with_bit = [tuple(state for state in range(states) if state >> plane & 1) for plane in planes]
    conditions = [*form.conditions, *(condition for _, condition in form.further_bits)]
    is_in = _decoder([*with_bit, *_sets_in(conditions)], states)

    @cache
    def any_in(chosen: tuple[int, ...], dxs: tuple[int, ...]) -> Signal:
        """One row's share. The cell between comes last, so that the rows can share the rest."""
        *others, last = dxs
        return (
            any_in(chosen, tuple(others)) | is_in(chosen, last) if others else is_in(chosen, last)
        )

    @cache
    def signal_of(condition: Condition) -> Signal:
        if isinstance(condition, Combined):
            gate = {"and": and_, "or": or_, "not": invert}[condition.operation]
            return gate(*map(signal_of, condition.parts))  # type: ignore[operator, no-any-return]
        assert isinstance(condition, OnStates)
        chosen = condition.states
        if condition.subject == "cell":
            return is_in(chosen, 0).in_row(0)
        if condition.subject == "base":
            return rewirer(lambda _, dx: is_in(chosen, dx))(base.outputs[0])
        rows = {dy: [dx for dx, y in form.offsets if y == dy] for dy in (-1, 0, 1)}
        ordered = {
            dy: tuple(sorted(dxs, key=lambda dx: dx == 0)) for dy, dxs in rows.items() if dxs
        }
        return reduce(or_, (any_in(chosen, dxs).in_row(dy) for dy, dxs in ordered.items()))

    own, cases = np.indices(form.table.shape).reshape(2, -1)
    wires = [
        Wire(signal_of(condition), truth_of(cases >> bit & 1))
        for bit, condition in enumerate(form.conditions)
    ]
    wires += [Wire(is_in(with_bit[n], 0).in_row(0), truth_of(own >> n & 1)) for n in planes]
    targets = [truth_of(form.table.ravel() >> plane & 1) for plane in planes]
    outputs = list(synthesise(targets, wires, form.table.size, _ATTEMPTS))
    for plane, condition in form.further_bits:
        outputs[plane] |= signal_of(condition)
    if not form.simpler:
        return Circuit(tuple(outputs))
    simpler = layered_circuit(form.simpler, base) if isinstance(form.simpler, Layered) else base
    rare = tuple(range(len(form.simpler.table), states))
    return Circuit(tuple(outputs), Shortcut(_decoder([rare], states)(rare, 0), simpler))


def _sets_in(conditions: Iterable[Condition]) -> Iterator[tuple[int, ...]]:
    for condition in conditions:
        if isinstance(condition, Combined):
            yield from _sets_in(condition.parts)
        elif isinstance(condition, OnStates):
            yield condition.states


def _decoder(sets: list[tuple[int, ...]], states: int) -> Callable[[tuple[int, ...], int], Signal]:
    """What tells whether the cell dx to the right is in one of these sets of states.

    They are worked out together, and share their gates.
    """
    sets, numbers = list(dict.fromkeys(sets)), np.arange(states)
    wires = [Wire(Cell(n, 0), truth_of(numbers >> n & 1)) for n in range(planes_for(states))]
    targets = [truth_of(np.isin(numbers, chosen)) for chosen in sets]
    signals = dict(zip(sets, synthesise(targets, wires, states, _ATTEMPTS), strict=True))
    in_column = cache(lambda dx: rewirer(lambda plane, _: Cell(plane, dx)))
    return lambda chosen, dx: in_column(dx)(signals[chosen])
