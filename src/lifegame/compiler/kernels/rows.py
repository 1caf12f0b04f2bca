"""The kernel that steps a rectangle of sliced cells for many generations in one call.

A *sliced* cell is a byte or a word whose bits belong to separate layers. Its neighbours are whole
cells too, so the inner loop has loads, gates and stores, and no shifts.

The kernel knows nothing of boards. Before each generation it applies a list of *stitches*, which
copy bits into the ring of cells around the rectangle; a torus and a box differ only in that list.
Then it walks down each column of vectors, carrying the features of two rows in registers.

    kernel(a, b, line_bytes, vectors, rows, stitches, stitch_count, odd_layers,
           generations, phase, comparison, parameters)

`a` and `b` are the addresses of the cell (0, 0) in two buffers of one layout, which swap roles each
generation. A row is one line for each plane. Each buffer needs `SPARE_ROWS` rows above and below.
`odd_layers` is a word in which the bits are set of each layer that begins with an odd row.
`comparison` is 0, or the state with which `comparing.py` looks at each new generation.
`parameters` has a word for each that the circuit takes, with a bit for each layer.
"""

from collections.abc import Sequence
from copy import copy
from functools import partial
from itertools import zip_longest

import numpy as np
from llvmlite import ir

from lifegame.compiler.circuit import Circuit
from lifegame.compiler.kernels.comparing import write_comparison
from lifegame.compiler.kernels.writer import I64, POINTER, Function, Value
from lifegame.compiler.row_layout import TURN_ROWS, Stitch

# A column is walked this far, which is about as many rows as a processor can prefetch. It is even.
_STRIP_ROWS = 18


def write_kernel(circuits: Sequence[Circuit], cell_bytes: int, vector_bytes: int) -> Function:
    code = Function(POINTER, POINTER, I64, I64, I64, POINTER, I64, I64, I64, I64, POINTER, POINTER)
    a, b, line_bytes, vectors, rows, stitches, stitch_count, odd_layers = code.arguments[:-4]
    generations, phase, comparison, parameters = code.arguments[-4:]
    with code.loop(generations, carried=[a, b, phase]) as generation:
        source, target, phase = generation.carried
        _write_stitching(code, source, source, stitches, stitch_count)
        for case in code.switch(phase, len(circuits)):
            writer = _GenerationWriter(
                code, circuits[case], cell_bytes, vector_bytes, line_bytes, odd_layers, parameters
            )
            writer.write(source, target, vectors, rows)
        with code.when(comparison.compare("!=", code.constant(None, POINTER))):
            write_comparison(code, target, comparison)
        generation.carried = [target, source, (phase + 1) & (len(circuits) - 1)]
    code.finish()
    return code


def write_stitch_kernel() -> Function:
    """kernel(target, source, stitches, stitch_count) stitches from one buffer to another."""
    code = Function(POINTER, POINTER, POINTER, I64)
    _write_stitching(code, *code.arguments)
    code.finish()
    return code


def _write_stitching(
    code: Function, targets: Value, sources: Value, stitches: Value, stitch_count: Value
) -> None:
    size = len(Stitch._fields)
    with code.loop(stitch_count) as each:
        stitch = stitches.at(each.index * (8 * size))
        target, source, words, target_step, source_step, rotation, keep, take = (
            stitch.at(8 * field).load(I64) for field in range(size)
        )
        with code.loop(words, carried=[targets.at(target), sources.at(source)]) as repeat:
            target, source = repeat.carried
            word = source.load(I64)
            rotated = word << rotation | word >> ((code.constant(0) - rotation) & 63)
            target.store(target.load(I64) & keep | rotated & take)
            repeat.carried = [target.at(target_step), source.at(source_step)]


class _GenerationWriter:
    """Writes one generation."""

    def __init__(
        self,
        code: Function,
        circuit: Circuit,
        cell_bytes: int,
        vector_bytes: int,
        line: Value,
        odd_layers: Value,
        parameters: Value,
    ) -> None:
        self._code, self._circuit, self._odd_layers = code, circuit, odd_layers
        self._cell_bytes, self._vector_bytes = cell_bytes, vector_bytes
        self._vector = ir.VectorType(I64, vector_bytes // 8)
        self._plane_offsets = [line * plane for plane in range(circuit.planes)]
        self._row_bytes = line * circuit.planes
        words = (parameters.at(8 * index).load(I64) for index in range(circuit.parameters))
        self._parameters = [word.repeated(self._vector.count) for word in words]

    def write(self, source: Value, target: Value, vectors: Value, rows: Value) -> None:
        if self._circuit.reads_one_row and not self._circuit.has_parity:
            self._write_rows(source, target, vectors, rows)
            return
        with self._code.loop(rows, step=_STRIP_ROWS) as strip:
            height = (rows - strip.index).minimum(_STRIP_ROWS)
            with self._code.loop(vectors) as column:
                left = column.index * self._vector_bytes
                top = strip.index * self._row_bytes + left
                self._write_strip(source.at(top), target.at(top), height, self._parity_at(left))

    def _write_strip(
        self, source: Value, target: Value, height: Value, parity: list[Value]
    ) -> None:
        """One vector's width of some rows, by the circuit's shortcut if that serves."""
        if not (shortcut := self._circuit.shortcut):
            self._write_column(source, target, height, parity)
            return
        with self._code.loop(height + 2, carried=[self._code.constant(0, self._vector)]) as scan:
            row, reach = source.at((scan.index - 1) * self._row_bytes), self._circuit.sideways
            spacing = min(max(self._vector_bytes // self._cell_bytes, 1), 2 * reach)
            for dx in range(-reach, reach + 1, spacing):
                planes = [self._cells(row, plane, dx) for plane in range(self._circuit.planes)]
                scan.carried = [scan.carried[0] | shortcut.finds_rare(planes)]
        simpler = copy(self)
        simpler._circuit = shortcut.circuit
        is_rare = scan.carried[0].has_bits()
        for writer, is_chosen in ((self, is_rare), (simpler, ~is_rare)):
            with self._code.when(is_chosen):
                writer._write_column(source, target, height, parity)

    def _write_rows(self, source: Value, target: Value, vectors: Value, rows: Value) -> None:
        """A rule on a line has nothing to carry down a column."""
        with self._code.loop(rows) as row, self._code.loop(vectors) as column:
            place = row.index * self._row_bytes + column.index * self._vector_bytes
            self._store(target.at(place), [[], self._features(source.at(place), []), []], [])

    def _parity_at(self, left: Value) -> list[Value]:
        """The odd columns and the odd rows in the first vector of a strip, if the circuit asks."""
        if not self._circuit.has_parity:
            return []
        period = 2 * max(self._cell_bytes, self._vector_bytes)
        columns = self._code.table(
            (np.arange(period) // self._cell_bytes % 2 * 255).astype(np.uint8)
        )
        odd_columns = columns.at(left & period - 1).load(self._vector)
        return [odd_columns, self._odd_layers.repeated(self._vector.count)]

    def _write_column(
        self, source: Value, target: Value, height: Value, parity: list[Value]
    ) -> None:
        above = self._features(source.at(self._row_bytes * -1), parity)
        here = self._features(source, parity)
        odd_columns, odd_rows, count = parity[:1], parity[1:], len(here)
        carried = [source, target, *above, *here, *odd_rows]
        # A feature is used by three rows, so with three in a turn it can keep its register.
        with self._code.loop(height, step=TURN_ROWS, carried=carried) as turn:
            source, target, *carried = turn.carried
            above, here, odd_rows = (
                carried[:count],
                carried[count : 2 * count],
                carried[2 * count :],
            )
            for _ in range(TURN_ROWS):
                source = source.at(self._row_bytes)
                below = self._features(source, odd_columns)
                self._store(target, [above, here, below], odd_columns + odd_rows)
                above, here, target = here, below, target.at(self._row_bytes)
                odd_rows = [~each for each in odd_rows]
            turn.carried = [source, target, *above, *here, *odd_rows]

    def _store(self, target: Value, rows: list[list[Value]], parity: list[Value]) -> None:
        planes = self._circuit.combine(
            lambda feature, dy: rows[dy + 1][feature], parity, self._parameters
        )
        blank = self._code.constant(0, self._vector)
        for offset, value in zip_longest(self._plane_offsets, planes, fillvalue=blank):
            target.at(offset).store(value)

    def _features(self, row: Value, parity: list[Value]) -> list[Value]:
        return self._circuit.row(partial(self._cells, row), parity)

    def _cells(self, row: Value, plane: int, dx: int) -> Value:
        return row.at(self._plane_offsets[plane]).at(dx * self._cell_bytes).load(self._vector)
