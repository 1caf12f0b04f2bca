"""Kernels for rules with no small circuit. Each cell is a byte, whose next state is looked up."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from llvmlite import ir

from lifegame.compiler.block_layout import BYTE_LEAF_SIDE, SIDE
from lifegame.compiler.chance_plan import ChancePlan
from lifegame.compiler.kernels.chance import Decider
from lifegame.compiler.kernels.writer import I8, I32, I64, POINTER, Function, Value
from lifegame.compiler.row_layout import MIRRORED_PLACE
from lifegame.rules.conditions import Combined, Condition, OnStates
from lifegame.rules.forms import Form, Layered, Sums, Tree

_ROW = ir.VectorType(I8, SIDE)


def _walk(code: Function, tree: Tree, state_at: Callable[[int], Value]) -> Value:
    """The next state, given the state at each of the tree's offsets by its index."""
    states = tree.levels[0].shape[1]
    starts = np.cumsum([level.size for level in tree.levels])
    linked = [
        level * states + start for level, start in zip(tree.levels[:-1], starts, strict=False)
    ]
    table = code.table(np.concatenate([*linked, tree.levels[-1]], dtype=np.int32, casting="unsafe"))
    node = code.constant(0)
    for index in range(len(tree.offsets)):
        node = table.entry(node + state_at(index), I32)
    return node.narrowed(I8)


def _from_table(code: Function, form: Sums, state: Value, total: Value) -> Value:
    return code.table(form.table).at(state * form.table.shape[1] + total - form.lowest).load(I8)


def write_lookup_kernel(form: Form, chance: ChancePlan | None) -> Function:
    """kernel(source, target, where, places, count, taps, tap_count, numbers, chance_state)

    It updates cells one by one. With `chance`, `numbers` has the number of each cell of `source`.

    `where` is a map of the board with a rim round it, and holds each position's index in `source`.
    `places` are the positions to visit; `taps` are pairs of an offset in `where` and its weight.
    A place that has the bit `MIRRORED_PLACE` takes as many other taps, which follow the first.
    With the source as the target, each cell sees those that were visited before it.
    """
    code = Function(POINTER, POINTER, POINTER, POINTER, I64, POINTER, I64, POINTER, POINTER)
    source, target, where, places, count, all_taps, tap_count, numbers, inputs = code.arguments
    decider = chance and Decider(code, chance, inputs)
    with code.loop(count) as visit:
        entry = places.entry(visit.index, I32)
        place = entry & MIRRORED_PLACE - 1
        taps = all_taps.at((entry >> MIRRORED_PLACE.bit_length() - 1) * tap_count * 16)

        def state_at(tap: Value | int) -> Value:
            return source.entry(where.entry(place + taps.at(tap * 16).load(I64), I32))

        def total_of(values: Sequence[int]) -> Value:
            table = code.table(np.array(values, np.int64))
            with code.loop(tap_count, carried=[code.constant(0)]) as tap:
                weight = taps.at(tap.index * 16 + 8).load(I64)
                tap.carried = [tap.carried[0] + weight * table.entry(state_at(tap.index), I64)]
            return tap.carried[0]

        cell = where.entry(place, I32)
        if isinstance(form, Tree):
            state = _walk(code, form, state_at)
        elif isinstance(form, Sums):
            state = _from_table(code, form, source.entry(cell), total_of(form.values))
        else:
            with code.loop(tap_count, carried=[code.constant(0)]) as each:
                each.carried = [each.carried[0] | code.constant(1) << state_at(each.index)]
            state = _by_conditions(code, form, source.entry(cell), each.carried[0], total_of)
        if decider:
            number = numbers.at(cell * 4).load(I32)
            state = decider.new_states(source.at(cell).load(I8), state, number)
        target.at(cell).store(state)
    code.finish()
    return code


def _by_conditions(
    code: Function,
    form: Layered,
    state: Value,
    present: Value,
    total_of: Callable[[Sequence[int]], Value],
) -> Value:
    """The next state. `present` has a bit for each state that some neighbour is in."""

    @cache
    def holds(condition: Condition) -> Value:
        if isinstance(condition, Combined):
            first, *others = map(holds, condition.parts)
            if condition.operation == "not":
                return first ^ 1
            return first & others[0] if condition.operation == "and" else first | others[0]
        assert isinstance(condition, OnStates)
        chosen = code.constant(sum(1 << each for each in condition.states))
        if condition.subject == "neighbour":
            return (present & chosen).compare("!=", 0).widened(I64)
        if condition.subject == "cell":
            return chosen >> state & 1
        values = [form.base.values[each in condition.states] for each in range(len(form.table))]
        return _from_table(code, form.base, chosen >> state & 1, total_of(values)).widened(I64)

    place = state * form.table.shape[1]
    for bit, condition in enumerate(form.conditions):
        place += holds(condition) << bit
    result = code.table(form.table).entry(place)
    for bit, condition in form.further_bits:
        result |= holds(condition) << bit
    return result.narrowed(I8)


def stepped_block(
    code: Function, tree: Tree, block: Sequence[Value], rows: Sequence[int]
) -> list[Value]:
    """One generation of a block of bit planes, whose words hold these rows; see `blocks.py`.

    Only cells with a neighbour that is not dead are looked up: empty space must stay empty.
    """
    planes, row_of = range(tree.planes), code.table(np.array(rows, np.int64))
    words, is_filled = code.local(4 * SIDE * len(planes)), code.local(4 * SIDE)
    before, after = code.local(SIDE * SIDE), code.local(SIDE * SIDE)
    bits, blank = ir.VectorType(ir.IntType(1), SIDE), code.constant(0, _ROW)
    vectors = [words.at(index * 4 * value.lanes) for index, value in enumerate(block)]
    for address, value in zip(vectors, block, strict=True):
        address.store(value)

    with code.loop(code.constant(SIDE)) as each:
        row, cells, filled = row_of.entry(each.index, I64), blank, code.constant(0, I32)
        for plane in planes:
            word = words.at((each.index + plane * SIDE) * 4).load(I32)
            cells, filled = (
                cells | word.bits_as(bits).select(blank.like(1 << plane), blank),
                filled | word,
            )
        before.at(row * SIDE).store(cells)
        after.at(row * SIDE).store(blank)
        is_filled.at(row * 4).store(filled | filled << 1 | filled >> 1)

    with code.loop(code.constant(SIDE - 2)) as each:
        above, here, below = (is_filled.entry(each.index + dy, I32) for dy in range(3))
        wanted = (above | here | below) & (1 << SIDE - 1) - 2
        with (
            code.when(wanted.compare("!=", 0)),
            code.loop(wanted.bit_count(), carried=[wanted]) as bit,
        ):
            cell = (each.index + 1) * SIDE + bit.carried[0].lowest_bit()
            offsets = [dy * SIDE + dx for dx, dy in tree.offsets]
            after.at(cell).store(
                _walk(code, tree, lambda index: before.entry(cell + offsets[index]))
            )
            bit.carried = [bit.carried[0] & bit.carried[0] - 1]

    with code.loop(code.constant(SIDE)) as each:
        cells = after.at(row_of.entry(each.index, I64) * SIDE).load(_ROW)
        for plane in planes:
            word = (cells & 1 << plane).compare("!=", 0).bits_as(I32)
            words.at((each.index + plane * SIDE) * 4).store(word)
    return [address.load(value.ir.type) for address, value in zip(vectors, block, strict=True)]


def write_leaf_kernel(phases: Sequence[Tree]) -> Function:
    """kernel(nw, ne, sw, se, target, generations, phase) steps four leaves of a byte for each cell.

    Their middle goes to `target`, after any number of generations up to half a leaf's side.
    """
    code, side = Function(*[POINTER] * 5, I64, I64), BYTE_LEAF_SIDE
    *leaves, target, generations, phase = code.arguments
    row, width = ir.IntType(8 * side), 2 * side
    squares = code.local(2 * width * width)  # Even generations are in one, and odd in the other.
    for index, leaf in enumerate(leaves):
        corner = squares.at(index // 2 * side * width + index % 2 * side)
        for y in range(side):
            corner.at(y * width).store(leaf.at(y * side).load(row))

    def square_for(generation: Value) -> Value:
        return squares.at((generation & 1) * (width * width))

    def step(tree: Tree, before: Value, after: Value, margin: Value) -> None:
        """Look up the cells that lie at least `margin` from the edge."""
        count = margin * -2 + width
        with code.loop(count) as y, code.loop(count, step=2) as x:
            first = (y.index + margin) * width + x.index + margin
            source, offsets = before.at(first), [dy * width + dx for dx, dy in tree.offsets]
            pair = [
                _walk(code, tree, lambda i, dx=dx: source.at(offsets[i] + dx).load(I8).widened(I64))  # type: ignore[misc]
                for dx in range(2)
            ]
            for dx, state in enumerate(pair):
                after.at(first + dx).store(state)

    with code.when(generations.compare(">", 0)), code.loop(generations) as generation:
        before, after = square_for(generation.index), square_for(generation.index + 1)
        margin = generation.index - generations + (side // 2 + 1)
        for case in code.switch((generation.index + phase) & 1, len(phases)):
            step(phases[case], before, after, margin)
    middle = square_for(generations).at(side // 2 * (width + 1))
    for y in range(side):
        target.at(y * side).store(middle.at(y * width).load(row))
    code.finish()
    return code


def write_graph_kernel(form: Sums) -> Function:
    """kernel(source, target, values, starts, neighbours, running, first, count) steps some nodes.

    `values` is what each node counts for: a bit if 1 is the most, so that it stays in the cache,
    and otherwise a byte. Node n's neighbours are those from `starts[n]` up to `starts[n + 1]`. One
    running sum over all their edges spares a mispredicted branch at the end of each node's.
    """
    code = Function(*[POINTER] * 6, I64, I64)
    source, target, values, starts, neighbours, running, first, count = code.arguments
    start = starts.entry(first, I64)
    edges = starts.entry(first + count, I64) - start
    running.store(code.constant(0, I32))
    with code.when(edges.compare(">", 0)), code.loop(edges, carried=[code.constant(0)]) as edge:
        other = neighbours.entry(start + edge.index, I32)
        is_bit = max(form.values) == 1
        value = values.entry(other >> 6, I64) >> (other & 63) & 1 if is_bit else values.entry(other)
        edge.carried = [edge.carried[0] + value]
        running.at(edge.index * 4 + 4).store(edge.carried[0].narrowed(I32))
    with code.loop(count) as each:
        node = first + each.index
        before, after = (
            running.entry(starts.entry(node + end, I64) - start, I32) for end in (0, 1)
        )
        target.at(node).store(
            _from_table(code, form, source.entry(node), (after - before) & 0xFFFFFFFF)
        )
    code.finish()
    return code


def write_graph_turns_kernel(form: Sums, chance: ChancePlan | None) -> Function:
    """kernel(source, target, starts, neighbours, nodes, count, chance_state) steps nodes in turn.

    With the source as the target, each node sees those that were visited before it.
    """
    code = Function(*[POINTER] * 5, I64, POINTER)
    source, target, starts, neighbours, nodes, count, inputs = code.arguments
    decider, values = chance and Decider(code, chance, inputs), code.table(np.array(form.values))
    with code.loop(count) as each:
        node = nodes.entry(each.index, I32)
        start = starts.entry(node, I64)
        degree = starts.entry(node + 1, I64) - start

        def total() -> list[Value]:
            with code.loop(degree, carried=[code.constant(0)]) as edge:
                state = source.entry(neighbours.entry(start + edge.index, I32))
                edge.carried = [edge.carried[0] + values.entry(state, I64)]
            return edge.carried

        (added,) = code.either(degree.compare(">", 0), total, lambda: [code.constant(0)])
        new = _from_table(code, form, source.entry(node), added)
        if decider:
            new = decider.new_states(source.at(node).load(I8), new, node.narrowed(I32))
        target.at(node).store(new)
    code.finish()
    return code
