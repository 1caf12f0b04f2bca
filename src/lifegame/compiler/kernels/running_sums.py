"""Kernels that step a wide neighbourhood in time that does not grow with its area.

`prepare` writes each cell's value into a board with a rim, and turns those into running sums along
one or two directions. A neighbourhood's total is then a sum of a few of those, weighted by the
differences of its weights: four for a square. `apply` adds up these *taps* for each cell, and
picks its next state. Sums are as narrow as the neighbourhood allows: they wrap round, but their
differences are exact.

    prepare(source, sums, first_sum, rim, rim_count, width, height, pitch, stride, count, lags)
    apply(source, target, first_sum, width, rows, pitch, stride, offsets)

Rows are `pitch` cells apart in `source` and `target`, and `stride` sums apart. `rim` holds pairs of
a place among the sums and its cell. `lags` and `offsets` are the method's, counted in sums.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from lifegame.compiler.kernels.writer import I8, I32, I64, POINTER, Function, Value
from lifegame.rules.forms import Sums, Weights, taps_of
from lifegame.space.geometry import Point

VECTOR_BYTES = 64
_ALONG_ROWS = 1, 0
_DIRECTIONS = ((), ((0, 1),), (_ALONG_ROWS, (0, 1)), ((1, 1), (-1, 1)))
_MAX_COMPARISONS = 24


class Method(NamedTuple):
    """One way to add up a neighbourhood."""

    own: int
    """The weight given to the cell itself, to close the hole in a shape. It is taken off again."""
    directions: tuple[Point, ...]
    """Those along which running sums are made."""
    taps: NDArray[np.int64]
    """Rows of (dx, dy, weight), in order of weight."""
    sum_bytes: int

    @property
    def work(self) -> float:
        """About how many operations a vector of cells takes."""
        work: float = len(self.taps) + 2 * len(self.directions)
        if _ALONG_ROWS in self.directions:  # That sum alone cannot be done in vectors.
            work += 40 / self.sum_bytes
        return work

    @property
    def vector(self) -> ir.VectorType:
        return ir.VectorType(ir.IntType(8 * self.sum_bytes), VECTOR_BYTES // self.sum_bytes)


def method_for(form: Sums) -> Method:
    """The method that takes the least work."""
    sum_bytes = next(size for size in (1, 2, 4) if form.table.shape[1] <= 256**size)
    methods = (
        Method(own, directions, _taps(form.weights, own, directions), sum_bytes)
        for own in (0, 1)
        for directions in _DIRECTIONS
    )
    return min(methods, key=lambda method: method.work)


def _taps(weights: Weights, own: int, directions: tuple[Point, ...]) -> NDArray[np.int64]:
    differences = np.pad(weights, 2)
    differences[len(differences) // 2, len(differences) // 2] = own
    for dx, dy in directions:
        differences = differences - np.roll(differences, (-dy, -dx), axis=(0, 1))
    taps = taps_of(differences)
    return taps[np.argsort(taps[:, 2], kind="stable")]


def _values(code: Function, form: Sums, states: Value, kind: ir.Type) -> Value:
    if form.values == tuple(range(len(form.values))):
        return states.widened(kind)
    values = code.constant(0, kind)
    for state, value in enumerate(form.values):
        values = states.compare("==", state).select(values.like(value), values) if value else values
    return values


def write_prepare(form: Sums, method: Method) -> Function:
    vector = method.vector
    code = Function(POINTER, POINTER, POINTER, POINTER, I64, I64, I64, I64, I64, I64, POINTER)
    source, sums, first, rim, rim_count, width, height, pitch, stride, count, lags = code.arguments
    one, size = vector.element, vector.element.width // 8
    with code.loop(height) as row, code.loop(width, step=vector.count) as column:
        states = source.at(row.index * pitch + column.index).load(ir.VectorType(I8, vector.count))
        first.at((row.index * stride + column.index) * size).store(
            _values(code, form, states, vector)
        )
    with code.loop(rim_count) as each:
        place, cell = (rim.entry(each.index * 2 + field, I32) for field in (0, 1))
        sums.at(place * size).store(_values(code, form, source.at(cell).load(I8), one))
    for index, direction in enumerate(method.directions):
        if direction == _ALONG_ROWS:
            with code.loop(count, carried=[code.constant(0, one)]) as each:
                each.carried = [each.carried[0] + sums.at(each.index * size).load(one)]
                sums.at(each.index * size).store(each.carried[0])
            continue
        lag = lags.at(8 * index).load(I64)
        with code.loop(count - lag, step=vector.count) as each:
            earlier, later = sums.at(each.index * size), sums.at((each.index + lag) * size)
            later.store(later.load(vector) + earlier.load(vector))
    code.finish()
    return code


def write_apply(form: Sums, method: Method) -> Function:
    vector = method.vector
    code = Function(POINTER, POINTER, POINTER, I64, I64, I64, I64, POINTER)
    source, target, sums, width, rows, pitch, stride, offsets = code.arguments
    size, zero = vector.element.width // 8, code.constant(0, vector)
    weights, starts = np.unique(method.taps[:, 2], return_index=True)
    groups = code.table(
        np.stack([starts, np.diff(starts, append=len(method.taps)), weights], axis=1).astype(
            np.int64
        )
    )
    with code.loop(rows) as row, code.loop(width, step=vector.count) as column:
        here, cell = (
            sums.at((row.index * stride + column.index) * size),
            row.index * pitch + column.index,
        )
        with code.loop(code.constant(len(weights)), carried=[zero]) as group:
            first, count, weight = (
                groups.entry(group.index * 3 + field, I64) for field in range(3)
            )
            with code.loop(count, carried=[zero]) as tap:
                tap.carried = [
                    tap.carried[0]
                    + here.at(offsets.entry(first + tap.index, I64) * size).load(vector)
                ]
            scale = weight.narrowed(vector.element).repeated(vector.count)
            group.carried = [group.carried[0] + tap.carried[0] * scale]
        states = source.at(cell).load(ir.VectorType(I8, vector.count))
        own = _values(code, form, states, vector) if method.own else zero
        _store_next_states(
            code, form, states, group.carried[0] - own - form.lowest, target.at(cell)
        )
    code.finish()
    return code


def _store_next_states(
    code: Function, form: Sums, states: Value, columns: Value, target: Value
) -> None:
    """Look up `table[states, columns]`: by comparing, if the table is a few runs."""
    table, following = form.table, np.arange(1, len(form.table) + 1, dtype=np.uint8)[:, None]
    is_start = np.ones(table.shape, np.bool_)
    is_start[:, 1:] = table[:, 1:] != table[:, :-1]
    is_start[(table == following).all(axis=1)] = False  # A dying state just becomes the next.
    if np.count_nonzero(is_start) <= _MAX_COMPARISONS:
        result = states + 1
        for state, start in np.argwhere(is_start).tolist():
            is_reached = states.compare("==", state) & columns.compare(">=", start, signed=False)
            result = is_reached.select(states.like(int(table[state, start])), result)
        target.store(result)
        return
    spilt, entries = code.local(VECTOR_BYTES), code.table(table)
    spilt.store(columns)
    target.store(states)
    with code.loop(code.constant(states.lanes)) as lane:
        # Lanes past the end of a row hold anything.
        column = spilt.entry(lane.index, columns.ir.type.element).minimum(table.shape[1] - 1)
        row = target.entry(lane.index)
        target.at(lane.index).store(entries.at(row * table.shape[1] + column).load(I8))
