"""Kernels that step one 32x32 block in registers: a tile, and HashLife's base case.

A block's plane is 32 words of 32 bits, spread over n vectors so that row r is in vector r % n.
The rows above and below a vector's rows are then simply the vectors before and after it, and only
the first and last need a shuffle. A block lacks its outer neighbours, so with each
generation one more ring of its outer cells is wrong. Its first column and row are always even.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from llvmlite import ir

from lifegame.compiler.block_layout import (
    DIRECTIONS,
    INSIDE,
    PLANE_BYTES,
    RIM,
    SIDE,
    TILE,
    row_order,
)
from lifegame.compiler.circuit import Circuit
from lifegame.compiler.kernels import lookups
from lifegame.compiler.kernels.writer import I16, I32, I64, POINTER, Function, Value
from lifegame.rules.forms import Tree

_ODD_COLUMNS = 0xAAAAAAAA

Logic = Circuit | Tree
Block = list[Value]
"""Every vector of plane 0, then every vector of plane 1, and so on."""


def write_tile_kernel(phases: Sequence[Logic], vector_bytes: int) -> Function:
    """kernel(blocks, links, target, between) steps a tile by two generations.

    `links` holds nine 32-bit indices into `blocks`, whose rims are blank. The result goes to
    `target` and the generation between to `between`. It returns one bit for each direction that
    the change from two generations ago can reach. If the circuit takes parameters, a fifth argument
    points to a 32-bit word for each, for the first generation and then for the second.
    """
    wanted = phases[0].parameters if isinstance(phases[0], Circuit) else 0
    code = Function(*[POINTER] * (5 if wanted else 4))
    blocks, links, target, between = code.arguments[:4]
    planes, order = phases[0].planes, row_order(vector_bytes)
    vector, count = ir.VectorType(I32, vector_bytes // 4), PLANE_BYTES // vector_bytes
    tiles = [
        blocks.at(links.at(4 * index).load(I32).widened(I64) * (planes * PLANE_BYTES))
        for index in range(len(DIRECTIONS))
    ]

    def gathered(shift: int) -> Block:
        """The tile with its rim, or with a `shift` the block so many cells to the right of it."""

        def words(dy: int, offset: int, kind: ir.Type) -> Value:
            west, own, east = (tile.at(offset).load(kind) for tile in tiles[3 * dy + 3 :][:3])
            if shift > 0:
                return own >> shift | east << TILE - shift
            if shift < 0:
                return own << -shift | west >> TILE + shift
            return own + (west >> TILE) | east << TILE  # NEON shifts and adds in one instruction.

        block = [words(0, offset, vector) for offset in offsets]
        for plane in range(planes):
            for row in (*range(RIM), *range(SIDE - RIM, SIDE)):
                dy = -1 if row < RIM else 1
                word = words(dy, plane * PLANE_BYTES + 4 * order.index(row - dy * TILE), I32)
                index = plane * count + row % count
                block[index] = block[index].with_lane(row // count, word)
        return block

    def parameters(generation: int) -> list[Value]:
        places = range(generation * wanted, (generation + 1) * wanted)
        return [code.arguments[4].at(4 * at).load(I32).repeated(vector.count) for at in places]

    offsets = range(0, planes * PLANE_BYTES, vector_bytes)
    sideways = max(each.sideways if isinstance(each, Circuit) else 1 for each in phases)
    # The rim is too narrow for a wider rule, so then each half of the tile has a block to itself.
    shifts = [0] if sideways == 1 else [-RIM, RIM]
    parts = [_stepped(code, phases[0], gathered(shift), parameters(0)) for shift in shifts]
    for offset, value in zip(offsets, _joined_halves(parts), strict=True):
        between.at(offset).store(value)
    inside = [INSIDE * (RIM <= row < SIDE - RIM) for row in order]
    masks = [
        code.constant(inside[at : at + vector.count], vector) for at in range(0, SIDE, vector.count)
    ]
    block = _joined_halves([_stepped(code, phases[-1], part, parameters(1)) for part in parts])
    block = [value & masks[index % count] for index, value in enumerate(block)]
    for offset, value in zip(offsets, block, strict=True):
        target.at(offset).store(value)

    # Loading these again is quicker than holding them in registers all along.
    before = [tiles[len(tiles) // 2].at(offset).load(vector) for offset in offsets]
    changes = [old ^ new for old, new in zip(before, block, strict=True)]
    code.finish(_reached([_any(changes[index::count]) for index in range(count)], sideways))
    return code


def _joined_halves(parts: list[Block]) -> Block:
    """One block, or the left half of one that was shifted left and the right half of another."""
    if len(parts) == 1:
        return parts[0]
    halves = zip(*parts, strict=True)
    return [left >> RIM & 0x0000FFFF | right << RIM & 0xFFFF0000 for left, right in halves]


def write_leaf_kernel(phases: Sequence[Circuit], vector_bytes: int) -> Function:
    """kernel(nw, ne, sw, se, target, generations, phase) steps four 16x16 leaves.

    A leaf's plane is 16 words of 16 bits. The middle 16x16 cells, after 0 to 8 generations, go to
    `target`. Under a rule that sees two cells to each side, each generation is counted twice.
    """
    code = Function(*[POINTER] * 5, I64, I64)
    *leaves, target, generations, phase = code.arguments
    generations >>= max(circuit.sideways for circuit in phases) - 1
    half, lanes, order = ir.VectorType(I16, SIDE // 2), vector_bytes // 4, row_order(vector_bytes)
    offsets = range(0, phases[0].planes * SIDE, SIDE)
    block = []
    for offset in offsets:
        nw, ne, sw, se = (leaf.at(offset).load(half) for leaf in leaves)
        side_by_side = [index // 2 + index % 2 * 16 for index in range(SIDE)]
        words = ir.VectorType(I32, SIDE // 2)
        north, south = (w.shuffle(e, side_by_side).bits_as(words) for w, e in ((nw, ne), (sw, se)))
        block += [north.shuffle(south, order[at : at + lanes]) for at in range(0, SIDE, lanes)]

    def store_middle(block: Block) -> None:
        for plane, offset in enumerate(offsets):
            rows = _joined(block[plane * SIDE // lanes :][: SIDE // lanes])
            middle = rows.shuffle(rows, [order.index(row) for row in range(8, 24)]) >> 8
            target.at(offset).store(middle.narrowed(half))
        code.finish()

    with code.when(generations.compare("==", 0)):
        store_middle(block)
    with code.loop(generations, carried=block) as generation:
        steps = [
            partial(_by_shortcut_if_able, code, circuit, generation.carried) for circuit in phases
        ]
        is_odd = ((generation.index + phase) & 1).compare("==", 1)
        generation.carried = code.either(is_odd, *steps[::-1]) if steps[1:] else steps[0]()
    store_middle(generation.carried)
    return code


def _stepped(code: Function, logic: Logic, block: Block, parameters: list[Value]) -> Block:
    if isinstance(logic, Tree):
        return lookups.stepped_block(code, logic, block, row_order(4 * block[0].lanes))
    if parameters:
        return _through_circuit(logic, block, parameters)
    return _by_shortcut_if_able(code, logic, block)


@dataclass(frozen=True)
class _Beside:
    """The bits of the cells `dx` to the right. They are shifted only when another column needs it.

    So whatever is worked out from one cell's planes is worked out once, and serves its neighbours.
    """

    words: Value
    dx: int

    @property
    def shifted(self) -> Value:
        return (
            self.words << -self.dx
            if self.dx < 0
            else self.words >> self.dx
            if self.dx
            else self.words
        )

    def __and__(self, other: "_Beside") -> "_Beside":
        return self._with(other, operator.and_)

    def __or__(self, other: "_Beside") -> "_Beside":
        return self._with(other, operator.or_)

    def __xor__(self, other: "_Beside") -> "_Beside":
        return self._with(other, operator.xor)

    def __invert__(self) -> "_Beside":
        return _Beside(~self.words, self.dx)

    def _with(self, other: "_Beside", gate: Callable[[Value, Value], Value]) -> "_Beside":
        if self.dx == other.dx:
            return _Beside(gate(self.words, other.words), self.dx)
        return _Beside(gate(self.shifted, other.shifted), 0)


def _by_shortcut_if_able(code: Function, circuit: Circuit, block: Block) -> Block:
    if not (shortcut := circuit.shortcut):
        return _through_circuit(circuit, block)
    count = len(block) // circuit.planes
    used = shortcut.circuit.planes * count
    rare = _any([shortcut.finds_rare(block[index::count]) for index in range(count)])
    return code.either(
        rare.has_bits(),
        lambda: _through_circuit(circuit, block),
        lambda: _through_circuit(shortcut.circuit, block[:used]) + block[used:],
    )


def _through_circuit(circuit: Circuit, block: Block, parameters: Sequence[Value] = ()) -> Block:
    count, odd_columns = len(block) // circuit.planes, block[0].like(_ODD_COLUMNS)

    def features(index: int) -> list[Value]:
        def cells(plane: int, dx: int) -> _Beside:
            return _Beside(block[plane * count + index], dx)

        return [each.shifted for each in circuit.row(cells, [_Beside(odd_columns, 0)])]

    @cache
    def features_at(index: int) -> list[Value]:
        """Each is worked out only when it is first needed, so that few wait in registers."""
        if 0 <= index < count:
            return features(index)
        return [each.rolled(1 if index < 0 else -1) for each in features_at(index % count)]

    def combined(index: int) -> list[Value]:
        parity = odd_columns, odd_columns.like(-(index % 2))
        return circuit.combine(
            lambda feature, dy: features_at(index + dy)[feature], parity, parameters
        )

    outputs = [combined(index) for index in range(count)]
    return [output[plane] for plane in range(circuit.planes) for output in outputs]


def _reached(changes: list[Value], sideways: int) -> Value:
    """The bits of the directions in which changed cells can affect a tile in two generations."""

    def rows(first: int) -> Value:
        count = len(changes)
        return _any([changes[row % count].lane(row // count) for row in range(first, first + RIM)])

    everywhere = _any(changes)
    by_dy = rows(RIM), _any([everywhere.lane(i) for i in range(everywhere.lanes)]), rows(TILE)
    edge = (1 << RIM * sideways) - 1
    by_dx = edge << RIM, INSIDE, edge << RIM + TILE - RIM * sideways
    return _any(
        [
            (by_dy[dy + 1] & by_dx[dx + 1]).compare("!=", 0).widened(I64) << bit
            for bit, (dx, dy) in enumerate(DIRECTIONS)
        ]
    )


def _any(values: list[Value]) -> Value:
    middle = len(values) // 2
    return _any(values[:middle]) | _any(values[middle:]) if middle else values[0]


def _joined(vectors: list[Value]) -> Value:
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [a.shuffle(b, range(2 * a.lanes)) for a, b in pairs]
    return vectors[0]
