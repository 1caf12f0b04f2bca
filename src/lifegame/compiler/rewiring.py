"""Building circuits from other circuits, by giving them other inputs."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from lifegame.compiler.circuit import (
    ODD_COLUMN,
    ODD_ROW,
    Cell,
    Circuit,
    Gate,
    InRow,
    Signal,
    choose,
    evaluate,
)
from lifegame.compiler.synthesis import Wire, synthesise, truth_of
from lifegame.space.geometry import Point

_MAX_TESTED_INPUTS = 18

Rewire = Callable[[Signal], Signal]


def rewirer(
    cell: Callable[[int, int], Signal], in_row: Callable[[Signal, int], Signal] = InRow
) -> Rewire:
    """What copies signals, with `cell(plane, dx)` and `in_row(feature, dy)` as their inputs.

    Equal parts of the signals that it copies become one.
    """
    cell, in_row, gate = cache(cell), cache(in_row), cache(Gate)

    @cache
    def copied(signal: Signal) -> Signal:
        if isinstance(signal, Gate):
            return gate(signal.operation, tuple(map(copied, signal.inputs)))
        if isinstance(signal, InRow):
            return in_row(copied(signal.feature), signal.dy)
        return cell(signal.plane, signal.dx) if isinstance(signal, Cell) else signal

    return copied


def by_parity(circuits: Sequence[Circuit], signs: Sequence[Point]) -> Circuit:
    """One circuit from those of the four parities, each of whose offsets take these signs."""
    x_signs, y_signs = zip(*signs, strict=True)
    assert x_signs[:2] == x_signs[2:], "a feature serves odd and even rows alike"
    mirrors_x, mirrors_y = _where_negative(x_signs), _where_negative(y_signs)
    plain_cell, plain_row = cache(Cell), cache(InRow)

    def cell(plane: int, dx: int) -> Signal:
        if dx and mirrors_x:
            return choose(mirrors_x, plain_cell(plane, -dx), plain_cell(plane, dx))
        return plain_cell(plane, dx)

    def in_row(feature: Signal, dy: int) -> Signal:
        if dy and mirrors_y and feature not in symmetric:
            return choose(mirrors_y, plain_row(feature, -dy), plain_row(feature, dy))
        return plain_row(feature, dy)

    def either(is_odd: Signal, if_even: Signal, if_odd: Signal) -> Signal:
        return if_even if if_even is if_odd else choose(is_odd, if_odd, if_even)

    copied, in_column = rewirer(cell, in_row), cache(either)
    symmetric = (
        set(map(copied, _symmetric_features(circuits[0]))) if len(set(circuits)) == 1 else set()
    )
    shortcuts = [circuit.shortcut for circuit in circuits if circuit.shortcut]
    simpler = by_parity([each.circuit for each in shortcuts], signs) if shortcuts else None
    planes = zip(*(map(copied, circuit.outputs) for circuit in circuits), strict=True)
    return Circuit(
        tuple(
            either(ODD_ROW, in_column(ODD_COLUMN, *plane[:2]), in_column(ODD_COLUMN, *plane[2:]))
            for plane in planes
        ),
        shortcuts[0]._replace(circuit=simpler) if simpler else None,
    )


def _symmetric_features(circuit: Circuit) -> Iterator[Signal]:
    """The features for which the rows above and below can swap, and so need no mirror."""
    inputs = list(dict.fromkeys((each.feature, each.dy) for each in circuit.row_inputs))
    if len(inputs) > _MAX_TESTED_INPUTS:
        return
    cases = np.arange(1 << len(inputs))
    truths = {each: truth_of(cases >> bit & 1) for bit, each in enumerate(inputs)}

    def outputs(swapped: Signal | None) -> list[int]:
        def read(row: InRow) -> int:
            return truths[row.feature, -row.dy if row.feature is swapped else row.dy]

        return evaluate(circuit.outputs, read)

    for feature, dy in inputs:
        if dy == 1 and (feature, -1) in truths and outputs(feature) == outputs(None):
            yield feature


def _where_negative(signs: Sequence[int]) -> Signal | None:
    """The signal that is set for the parities whose sign is -1, if there are any."""
    truth = sum(1 << parity for parity, sign in enumerate(signs) if sign < 0)
    inputs = [Wire(ODD_COLUMN, 0b1010), Wire(ODD_ROW, 0b1100)]
    return synthesise([truth], inputs, len(signs), attempts=1)[0] if truth else None
