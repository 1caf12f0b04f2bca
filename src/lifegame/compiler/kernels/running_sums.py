"""Kernels that step a wide neighbourhood by one of the methods in `sum_methods.py`.

    prepare(source, sums, count, lags)
    apply(source, target, sums, count, rows, row_bytes, offsets)

`prepare` makes the running sums of so many cells. `apply` adds up the taps of so many cells in each
of so many rows, and picks their next states. Each position of a board and its rim has a sum, and
a count may run on into later rows. Several boards are interleaved: a position holds a cell of each.

`lags` and `offsets` tell how far away a sum is, in sums: the one that is added to it in each of the
method's far directions, and each tap. A lag is at least `SUM_STEP_BYTES` long. The sums before the
first must be 0.
"""

from collections.abc import Callable

import numpy as np
from llvmlite import ir

from lifegame.compiler.kernels.writer import I8, I64, POINTER, Function, Value
from lifegame.compiler.row_layout import BLOCK_BYTES
from lifegame.compiler.sum_methods import SUM_STEP_BYTES, Method, Run, fades, runs_of
from lifegame.rules.forms import Sums

_MAX_UNROLLED_TAPS = 16


def write_prepare(form: Sums, method: Method, boards: int) -> Function:
    code = Function(POINTER, POINTER, I64, POINTER)
    source, sums, count, lags = code.arguments
    size, vector = method.sum_bytes, _sums_in(SUM_STEP_BYTES, method)
    distances = [lags.entry(code.constant(index), I64) * -size for index in range(2)]
    distances = distances[: len(method.far_directions(boards))]
    with code.loop(count, step=BLOCK_BYTES // size, carried=[code.constant(0, vector)]) as block:
        cells, here = source.at(block.index), sums.at(block.index * size)
        earlier = [here.at(distance) for distance in distances[:1]]
        for first in range(0, BLOCK_BYTES // size, vector.count):
            states = cells.at(first).load(ir.VectorType(I8, vector.count))
            total = _values(code, form, states, vector)
            if method.sums_within_vectors(boards):
                total = block.carried[0] = _summed_along(total, block.carried[0], boards)
            for address in earlier:
                total += address.at(first * size).load(vector)
            here.at(first * size).store(total)
    for distance in distances[1:]:
        with code.loop(count * size, step=BLOCK_BYTES) as block:
            for first in range(0, BLOCK_BYTES, SUM_STEP_BYTES):
                here = sums.at(block.index).at(first)
                here.store(here.load(vector) + here.at(distance).load(vector))
    code.finish()
    return code


def _summed_along(values: Value, before: Value, boards: int) -> Value:
    """Each board's running sums in a vector, which go on from those in the vector before."""
    lanes, shift = values.lanes, boards
    while shift < lanes:
        values += values.like(0).shuffle(values, range(lanes - shift, 2 * lanes - shift))
        shift *= 2
    last = [lanes - boards + lane % boards for lane in range(lanes)]
    return values + before.shuffle(before, last)


def write_apply(form: Sums, method: Method) -> Function:
    code = Function(POINTER, POINTER, POINTER, I64, I64, I64, POINTER)
    source, target, sums, count, rows, row_bytes, offsets = code.arguments
    vector, runs = _sums_in(BLOCK_BYTES, method), runs_of(form.table)
    adder = _unrolled_adder if len(method.taps) <= _MAX_UNROLLED_TAPS else _looping_adder
    total_at = adder(code, method, offsets)
    with code.loop(rows) as row, code.loop(count, step=vector.count) as block:
        cell = row.index * row_bytes + block.index
        totals = total_at(sums.at(cell * method.sum_bytes))
        states = source.at(cell).load(ir.VectorType(I8, vector.count))
        if runs is not None:
            target.at(cell).store(_compared(form, method, runs, states, totals))
        else:
            if method.own:
                totals -= _values(code, form, states, vector)
            _look_up(code, form, states, totals - form.lowest, target.at(cell))
    code.finish()
    return code


def _unrolled_adder(code: Function, method: Method, offsets: Value) -> Callable[[Value], Value]:
    """What adds up a few taps round an address. Their offsets stay in registers."""
    vector, weights = _sums_in(BLOCK_BYTES, method), method.taps[:, 2].tolist()
    distances = [offsets.at(8 * tap).load(I64) * method.sum_bytes for tap in range(len(weights))]

    def total_at(here: Value) -> Value:
        total = code.constant(0, vector)
        for weight, distance in zip(weights[::-1], distances[::-1], strict=True):
            total += here.at(distance).load(vector) * _wrapped(weight, method)
        return total

    return total_at


def _looping_adder(code: Function, method: Method, offsets: Value) -> Callable[[Value], Value]:
    """What adds up any number of taps round an address, in groups of equal weight."""
    vector = _sums_in(BLOCK_BYTES, method)
    weights, starts = np.unique(method.taps[:, 2], return_index=True)
    counts = np.diff(starts, append=len(method.taps))
    groups = code.table(np.stack([starts, counts, weights], axis=1).astype(np.int64))

    def total_at(here: Value) -> Value:
        zero = code.constant(0, vector)
        with code.loop(code.constant(len(weights)), carried=[zero]) as group:
            first, count, weight = (groups.entry(group.index * 3 + each, I64) for each in range(3))
            with code.loop(count, carried=[zero]) as tap:
                distance = offsets.entry(first + tap.index, I64) * method.sum_bytes
                tap.carried = [tap.carried[0] + here.at(distance).load(vector)]
            scale = weight.narrowed(vector.element).repeated(vector.count)
            group.carried = [group.carried[0] + tap.carried[0] * scale]
        return group.carried[0]

    return total_at


def _compared(form: Sums, method: Method, runs: list[Run], states: Value, totals: Value) -> Value:
    """The next states, by comparing each total with the ends of each run."""
    result = dead = states.like(0)
    is_fading = fades(form.table)
    if is_fading.any():
        result = states + 1
    for state in np.flatnonzero(~is_fading).tolist():
        found = dead
        for run in (run for run in runs if run.state == state):
            first = _wrapped(run.start + form.lowest + method.own * form.values[state], method)
            is_within = (totals - first).compare("<=", run.length - 1, signed=False)
            found |= is_within.select(states.like(run.next_state), dead)
        result = found if result is dead and not state else _if_in(states, state, found, result)
    return result


def _if_in(states: Value, state: int, if_so: Value, if_not: Value) -> Value:
    return states.compare("==", state).select(if_so, if_not)


def _look_up(code: Function, form: Sums, states: Value, columns: Value, target: Value) -> None:
    """Store `table[states, columns]`, one cell at a time."""
    width = form.table.shape[1]
    spilt, entries = code.local(BLOCK_BYTES), code.table(form.table)
    # The totals of the rim's own positions may be anything.
    is_in_table = columns.compare("<=", width - 1, signed=False)
    spilt.store(is_in_table.select(columns, columns.like(0)))
    target.store(states)
    with code.loop(code.constant(states.lanes)) as lane:
        column = spilt.entry(lane.index, columns.ir.type.element)
        target.at(lane.index).store(entries.at(target.entry(lane.index) * width + column).load(I8))


def _values(code: Function, form: Sums, states: Value, kind: ir.Type) -> Value:
    if form.values == tuple(range(len(form.values))):
        return states.widened(kind)
    values = code.constant(0, kind)
    for state, value in enumerate(form.values):
        values = _if_in(states, state, values.like(value), values) if value else values
    return values


def _sums_in(size: int, method: Method) -> ir.VectorType:
    """The vector of sums that is so many bytes long."""
    return ir.VectorType(ir.IntType(8 * method.sum_bytes), size // method.sum_bytes)


def _wrapped(number: int, method: Method) -> int:
    return number % (1 << 8 * method.sum_bytes)
