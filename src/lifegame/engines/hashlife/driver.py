"""HashLife's driver.

A *node* of level k is a square of 2^k cells, made of four nodes of level k - 1; a *leaf* is level
4. Equal squares are one node, found through a hash table. A node's *result* is its middle half
some generations later, 2^(k-2) at most. That depends on nothing outside the node, so it is worked
out once and kept:

    1. Cut the node into nine overlapping squares of half its size, and take their results.
    2. Join those into four overlapping squares, and take their results too; or, for a shorter
       jump, only their middles.
    3. Join the four.

At level 5 the rule's kernel gives the result. The recursion is written out with one `Frame` for
each level, so it can stop anywhere, for Ctrl-C or to collect garbage, and later go on from there.
"""

from typing import Annotated

import numpy as np

from lifegame.engines.hashlife.heap import (
    BATCH,
    HEADER_WORDS,
    LEAF_LEVEL,
    LEVEL_SHIFT,
    NODE_WORDS,
    Heap,
    between,
    cells_of,
    check_bits,
    east_of,
    find_leaf,
    find_node,
    find_nodes,
    hash_of,
    level_of,
    node_at,
    pair,
    west_of,
)
from lifegame.engines.native import Array, Driver, Record, UInt32, call, prefetch, view

DRIVER = Driver("hashlife")

KERNEL_JUMP = 8
"""The kernel takes any number of generations up to this in one go."""
UNFINISHED = -1
STEP_RECORDS = 64
"""More records than are made between two looks at the limit."""
_ODD_PHASE = 1 << 15
_NINE, _NINE_AND_FOUR = 9, 13


class Frame(Record):
    """The work on one node's result."""

    squares: Annotated[Array[UInt32], _NINE_AND_FOUR]
    """The nine of step 1 and then the four of step 2, each in reading order."""
    node: UInt32
    count: UInt32
    """How many squares there are so far."""
    done: UInt32
    """How many of them have been replaced by their results."""


def jump_code(generations: int, phase: int) -> int:
    """A jump as the driver takes it: up to 8 generations as they are, and 2^n as n + 5."""
    length = generations if generations <= KERNEL_JUMP else generations.bit_length() + 4
    return length | _ODD_PHASE if phase else length


@DRIVER.entry_point
def run(heap: Heap, stack: Array[Frame], root: int, jump: int, limit: int, effort: int) -> int:
    """Work on the root's result until it is known, and return it.

    It returns `UNFINISHED` after `effort` steps, or when the heap has `limit` records.
    """
    level, top = heap.level, level_of(node_at(heap, root))
    if level == 0:
        if node_at(heap, root).tag == _tag(top, jump):
            return node_at(heap, root).result
        level = top
        _cut_into_nine(heap, stack[level], level, root)
    while effort > 0 and heap.records < limit:
        frame = stack[level]
        effort -= 1 + _take_results(heap, frame, level - 1, jump)
        if frame.done < frame.count:  # The next square's result is not known, so go down to it.
            level -= 1
            _cut_into_nine(heap, stack[level], level, frame.squares[frame.done])
        elif frame.count == _NINE:
            _join_nine_into_four(heap, frame, level, jump)
        else:
            result = _join_four(heap, frame, level, jump)
            if level == top:
                heap.level = 0
                return result
            level += 1
    heap.level = level
    return UNFINISHED


def _cut_into_nine(heap: Heap, frame: Frame, level: int, node: int) -> None:
    """Step 1. The corners are the node's own children, and five squares lie between them."""
    north, south = node_at(heap, node).north, node_at(heap, node).south
    nw, ne = node_at(heap, west_of(north)), node_at(heap, east_of(north))
    sw, se = node_at(heap, west_of(south)), node_at(heap, east_of(south))
    upper_middle, lower_middle = between(nw.south, ne.south), between(sw.north, se.north)
    top, left, centre = heap.lookups[0], heap.lookups[1], heap.lookups[2]
    right, bottom = heap.lookups[3], heap.lookups[4]
    top.north, top.south = between(nw.north, ne.north), upper_middle
    left.north, left.south = nw.south, sw.north
    centre.north, centre.south = upper_middle, lower_middle
    right.north, right.south = ne.south, se.north
    bottom.north, bottom.south = lower_middle, between(sw.south, se.south)
    find_nodes(heap, level - 1, 5)
    nine = frame.squares
    nine[0], nine[1], nine[2] = west_of(north), top.node, east_of(north)
    nine[3], nine[4], nine[5] = left.node, centre.node, right.node
    nine[6], nine[7], nine[8] = west_of(south), bottom.node, east_of(south)
    frame.node, frame.count, frame.done = node, _NINE, 0


def _join_nine_into_four(heap: Heap, frame: Frame, level: int, jump: int) -> None:
    """Step 2. In a shorter jump no time is left, so the four middles are results already."""
    nine, four = frame.squares[:_NINE], frame.squares[_NINE:]
    is_full_jump = jump & ~_ODD_PHASE >= level + 3
    are_leaves = level - 2 == LEAF_LEVEL
    for index in range(4):
        corner, lookup = index + index // 2, heap.lookups[index]
        nw, ne, sw, se = nine[corner], nine[corner + 1], nine[corner + 3], nine[corner + 4]
        if is_full_jump:
            lookup.north, lookup.south = pair(nw, ne), pair(sw, se)
        elif are_leaves:
            lookup.node = _middle_leaf(heap, nw, ne, sw, se)
        else:
            lookup.north = between(node_at(heap, nw).south, node_at(heap, ne).south)
            lookup.south = between(node_at(heap, sw).north, node_at(heap, se).north)
    if is_full_jump or not are_leaves:
        find_nodes(heap, level - 1 if is_full_jump else level - 2, 4)
    for index in range(4):
        four[index] = heap.lookups[index].node
    frame.count, frame.done = _NINE_AND_FOUR, _NINE if is_full_jump else _NINE_AND_FOUR


def _join_four(heap: Heap, frame: Frame, level: int, jump: int) -> int:
    """Step 3. The result is kept in the frame's node, and returned."""
    four = frame.squares[_NINE:]
    result = find_node(heap, level - 1, pair(four[0], four[1]), pair(four[2], four[3]))
    record = node_at(heap, frame.node)
    record.result, record.tag = result, _tag(level, jump)
    return result


def _take_results(heap: Heap, frame: Frame, level: int, jump: int) -> int:
    """Replace a frame's squares of this level by their results, up to one that is not known.

    The kernel finds those of the lowest level at once. It returns how many times that was.
    """
    done, count, wanted, kernel_calls = frame.done, frame.count, _tag(level, jump), 0
    while done < count:
        square = frame.squares[done]
        record = node_at(heap, square)
        if square != 0 and record.tag != wanted:
            if level > LEAF_LEVEL + 1:
                break
            record.result, record.tag = (
                _step_leaves(heap, record.north, record.south, wanted),
                wanted,
            )
            kernel_calls += 1
        frame.squares[done] = record.result
        done += 1
    frame.done = done
    return kernel_calls


def _step_leaves(heap: Heap, north: int, south: int, tag: int) -> int:
    """The result of two pairs of leaves."""
    nw, ne = cells_of(heap, west_of(north)), cells_of(heap, east_of(north))
    sw, se = cells_of(heap, west_of(south)), cells_of(heap, east_of(south))
    generations, phase = tag & 2 * KERNEL_JUMP - 1, int(tag & _ODD_PHASE != 0)
    call(heap.kernel, (nw, ne, sw, se, heap.new_leaf, generations, phase))
    return find_leaf(heap, heap.new_leaf)


def _middle_leaf(heap: Heap, nw: int, ne: int, sw: int, se: int) -> int:
    """The leaf in the middle of four. A leaf's plane is 16 rows of 16 bits."""
    middle = view(heap.new_leaf, np.uint16)
    for row in range(len(middle)):
        west, east = (sw, se) if row & 8 else (nw, ne)
        left, right = view(cells_of(heap, west), np.uint16), view(cells_of(heap, east), np.uint16)
        middle[row] = left[row ^ 8] >> 8 | right[row ^ 8] << 8
    return find_leaf(heap, heap.new_leaf)


def _tag(level: int, jump: int) -> int:
    """The tag of a node whose result is for this jump, or for as much of it as its level allows."""
    return level << LEVEL_SHIFT | jump & _ODD_PHASE | min(jump & ~_ODD_PHASE, level + 3)


@DRIVER.entry_point
def with_border(heap: Heap, node: int, level: int) -> int:
    """Each of the node's children becomes the inner corner of a square that is otherwise blank."""
    north, south = node_at(heap, node).north, node_at(heap, node).south
    nw, ne, sw, se = heap.lookups[0], heap.lookups[1], heap.lookups[2], heap.lookups[3]
    nw.north, nw.south = 0, pair(0, west_of(north))
    ne.north, ne.south = 0, pair(east_of(north), 0)
    sw.north, sw.south = pair(0, west_of(south)), 0
    se.north, se.south = pair(east_of(south), 0), 0
    find_nodes(heap, level, 4)
    return find_node(heap, level + 1, pair(nw.node, ne.node), pair(sw.node, se.node))


@DRIVER.entry_point
def intern(heap: Heap, level: int, contents: Array[int], nodes: Array[UInt32]) -> int:
    """Write to `nodes` the node for each two pairs of children, or for each leaf's cells."""
    size = heap.leaf_words
    for index in range(len(nodes)):
        if level == LEAF_LEVEL:
            nodes[index] = find_leaf(heap, contents[size * index : size * (index + 1)])
        else:
            nodes[index] = find_node(heap, level, contents[2 * index], contents[2 * index + 1])
    return 0


@DRIVER.entry_point
def index_records(heap: Heap, node: int, stop: int) -> int:
    """Enter the records from `node` up to `stop` in a new table, and return the next one."""
    while node < stop:
        count = 0
        while node < stop and count < BATCH:
            is_leaf = level_of(node_at(heap, node)) == LEAF_LEVEL
            end = node + (HEADER_WORDS + heap.leaf_words if is_leaf else NODE_WORDS)
            lookup = heap.lookups[count]
            lookup.code, lookup.node = hash_of(heap.arena[node + HEADER_WORDS : end]), node
            prefetch(heap.slots, lookup.code & heap.slot_mask)
            node, count = end, count + 1
        for index in range(count):
            lookup = heap.lookups[index]
            slot = lookup.code & heap.slot_mask
            while heap.slots[slot]:
                slot = slot + 1 & heap.slot_mask
            heap.slots[slot] = check_bits(heap, lookup.code) | lookup.node
    return node
