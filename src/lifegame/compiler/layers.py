"""The circuit of a rule that lays further states over a two-state base, as History does."""

from functools import cache, reduce
from operator import and_, invert, or_

import numpy as np

from lifegame.cells.bits import planes_for
from lifegame.compiler.circuit import Circuit, Signal
from lifegame.compiler.rewiring import rewirer
from lifegame.compiler.states import state_functions
from lifegame.compiler.synthesis import Wire, synthesise, truth_of
from lifegame.rules.conditions import Combined, Condition, OnStates
from lifegame.rules.forms import Layered

_ATTEMPTS = 32


def layered_circuit(form: Layered, base: Circuit) -> Circuit:
    """The circuit of this rule, given that of its base."""
    states, planes = len(form.table), range(planes_for(len(form.table)))
    of_state = state_functions(states)

    @cache
    def is_in(chosen: tuple[int, ...], dx: int) -> Signal:
        return of_state(tuple(int(state in chosen) for state in range(states)), dx)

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
    for plane in planes:
        with_bit = tuple(state for state in range(states) if state >> plane & 1)
        wires.append(Wire(is_in(with_bit, 0).in_row(0), truth_of(own >> plane & 1)))
    targets = [truth_of(form.table.ravel() >> plane & 1) for plane in planes]
    outputs = list(synthesise(targets, wires, form.table.size, _ATTEMPTS))
    for plane, condition in form.further_bits:
        outputs[plane] |= signal_of(condition)
    return Circuit(tuple(outputs))
