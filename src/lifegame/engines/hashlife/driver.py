"""HashLife's driver.

A *node* of level k is a square of 2^k cells, made of four nodes of level k - 1, or a *leaf*, which
holds the cells themselves. Equal squares are one node, found through a hash table. A node's
*result* is its middle half some generations later, 2^(k-2) at most. That depends on nothing outside
the node, so it is worked out once and kept:

    1. Cut the node into nine overlapping squares of half its size, and take their results.
    2. Join those into four overlapping squares, and take their results too; or, for a shorter
       jump, only their middles.
    3. Join the four.

Just above the leaves, the rule's kernel gives the result. The recursion is written out with one
`Frame` for each level, so it can stop anywhere, for Ctrl-C or to collect garbage, and later go on.

Several threads all run this same recursion from the root, and share their results through the
nodes. A thread *claims* a node as it goes down to it. The others put that node off for as long as
their frame has another, and then go down to help. So no thread ever waits, and a claim that is
never met does no harm.
"""

from typing import Annotated

from lifegame.engines.hashlife.heap import (
    BATCH,
    CHUNK_WORDS,
    HEADER_WORDS,
    LEVEL_SHIFT,
    NODE_WORDS,
    Heap,
    between,
    cells_of,
    check_bits,
    count_new_records,
    east_of,
    fill_slot,
    find_leaf,
    find_leaves,
    find_node,
    find_nodes,
    hash_of,
    level_of,
    new_leaf,
    node_at,
    pair,
    west_of,
)
from lifegame.engines.native import (
    Array,
    Constant,
    Driver,
    Record,
    Registers,
    UInt32,
    atomic_load,
    atomic_store,
    call,
    compare_and_swap,
    highest_bit,
    lowest_bit,
    prefetch,
)

DRIVER = Driver("hashlife")

UNFINISHED = -1
STEP_RECORDS = 64
"""More records than are made between two looks at the limit."""
_ODD_PHASE = 1 << 15
_CLAIMED = _ODD_PHASE - 1
"""It stands in a tag in place of a jump."""
_UNCLAIMED_LEVELS = 2
"""So many levels above the leaves are too little work to be worth a claim."""
_NINE, _NINE_AND_FOUR = 9, 13
_ALL_NINE, _ALL_FOUR = 0b1_1111_1111, 0b1111 << _NINE


class Frame(Record):
    """The work on one node's result."""

    squares: Annotated[Array[UInt32], _NINE_AND_FOUR]
    """The nine of step 1 and then the four of step 2, each in reading order."""
    node: UInt32
    count: UInt32
    """How many squares there are so far."""
    pending: UInt32
    """A bit for each square that has not been replaced by its result."""


class Stack(Registers):
    """How far one thread has come with a jump."""

    level: int
    """That of the frame being worked on, or 0 if it has not begun."""
    frames: Array[Frame]
    goes_backwards: Constant
    """Whether it takes the last square first, which keeps it away from a thread that does not."""
    must_return: Array[int]
    """One flag for all threads, which the first to return raises."""


def jump_code(generations: int, phase: int, leaf_level: int) -> int:
    """A jump as the driver takes it. What the kernel can take in one go stands for itself, and each
    doubling beyond that adds one.
    """
    most = kernel_jump(leaf_level)
    length = generations if generations <= most else most + generations.bit_length() - leaf_level
    return length | _ODD_PHASE if phase else length


def kernel_jump(leaf_level: int) -> int:
    """The kernel takes any number of generations up to this in one go."""
    return 1 << leaf_level - 1


@DRIVER.entry_point
def run(heap: Heap, stack: Stack, root: int, jump: int, limit: int, effort: int) -> int:
    """Work on the root's result until it is known, and return it.

    It returns `UNFINISHED` after `effort` steps, or when the heap has `limit` records.
    """
    top = level_of(node_at(heap, root))
    level, below = stack.level, 0  # `below` is a node to go down to, if there is one.
    if not level:
        level = top + 1
        below = 0 if _has_result(heap, root, _tag(heap, top, jump)) else root
    while level <= top or below:
        if below:
            level -= 1
            _cut_into_nine(heap, stack.frames[level], level, below)
        if effort <= 0 or heap.records[0] >= limit or atomic_load(stack.must_return, 0):
            break
        frame, tag = stack.frames[level], _tag(heap, level, jump)
        if heap.is_shared and _has_result(heap, frame.node, tag):
            level, below = level + 1, 0
            continue
        if level == heap.leaf_level + 2:
            effort -= _take_results_of_leaves(heap, frame, _tag(heap, level - 1, jump))
            below = 0
        else:
            below = _take_known_results(heap, stack, frame, level - 1, jump)
        effort -= 1
        if below:
            continue
        if frame.count == _NINE:
            _join_nine_into_four(heap, frame, level, jump)
        else:
            _join_four(heap, frame, level, tag)
            level += 1
    atomic_store(stack.must_return, 0, 1)
    count_new_records(heap)
    stack.level = level if level <= top else 0
    return UNFINISHED if stack.level else west_of(atomic_load(heap.arena, root))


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
    frame.node, frame.count, frame.pending = node, _NINE, _ALL_NINE


def _join_nine_into_four(heap: Heap, frame: Frame, level: int, jump: int) -> None:
    """Step 2. In a shorter jump no time is left, so the four middles are results already."""
    nine, four = frame.squares[:_NINE], frame.squares[_NINE:]
    is_full_jump = jump & ~_ODD_PHASE >= _full_jump(heap, level)
    are_leaves = level - 2 == heap.leaf_level
    for index in range(4):
        corner, lookup = index + index // 2, heap.lookups[index]
        nw, ne, sw, se = nine[corner], nine[corner + 1], nine[corner + 3], nine[corner + 4]
        if is_full_jump:
            lookup.north, lookup.south = pair(nw, ne), pair(sw, se)
        elif are_leaves:
            _step_leaves(heap, index, pair(nw, ne), pair(sw, se), 0)
        else:
            lookup.north = between(node_at(heap, nw).south, node_at(heap, ne).south)
            lookup.south = between(node_at(heap, sw).north, node_at(heap, se).north)
    if is_full_jump or not are_leaves:
        find_nodes(heap, level - 1 if is_full_jump else level - 2, 4)
    else:
        find_leaves(heap, 4)
    for index in range(4):
        four[index] = heap.lookups[index].node
    frame.count, frame.pending = _NINE_AND_FOUR, _ALL_FOUR if is_full_jump else 0


def _join_four(heap: Heap, frame: Frame, level: int, tag: int) -> None:
    """Step 3. The result is kept in the frame's node."""
    four = frame.squares[_NINE:]
    result = find_node(heap, level - 1, pair(four[0], four[1]), pair(four[2], four[3]))
    atomic_store(heap.arena, frame.node, pair(result, tag))


def _take_known_results(heap: Heap, stack: Stack, frame: Frame, level: int, jump: int) -> int:
    """Replace a frame's squares of this level by their results, as far as those are known.

    It returns the square to go down to next, or 0 if none is left.
    """
    wanted, claim = _tag(heap, level, jump), level << LEVEL_SHIFT | _CLAIMED
    pending = unseen = frame.pending
    below = 0
    while unseen:
        index = highest_bit(unseen) if stack.goes_backwards else lowest_bit(unseen)
        unseen ^= 1 << index
        square = frame.squares[index]
        header = atomic_load(heap.arena, square)
        if square == 0 or east_of(header) == wanted:
            frame.squares[index] = west_of(header)
            pending ^= 1 << index
            continue
        below = square
        if not heap.is_shared or level <= heap.leaf_level + _UNCLAIMED_LEVELS:
            break
        if east_of(header) != claim:
            compare_and_swap(heap.arena, square, header, pair(0, claim))
            break
    frame.pending = pending
    return below


def _take_results_of_leaves(heap: Heap, frame: Frame, tag: int) -> int:
    """Replace squares of four leaves by their results. It returns how many needed the kernel."""
    if not frame.pending:
        return 0
    unknown = count = 0
    for index in range(lowest_bit(frame.pending), frame.count):
        square = frame.squares[index]
        header = atomic_load(heap.arena, square)
        if square != 0 and east_of(header) != tag:
            _step_leaves(heap, count, node_at(heap, square).north, node_at(heap, square).south, tag)
            unknown, count = unknown | 1 << index, count + 1
        else:
            frame.squares[index] = west_of(header)
    find_leaves(heap, count)
    for each in range(count):
        index, result = lowest_bit(unknown), heap.lookups[each].node
        unknown &= unknown - 1
        atomic_store(heap.arena, frame.squares[index], pair(result, tag))
        frame.squares[index] = result
    frame.pending = 0
    return count


def _step_leaves(heap: Heap, index: int, north: int, south: int, tag: int) -> None:
    """Make the new leaf of this index the middle of two pairs of leaves, after the tag's jump."""
    nw, ne = cells_of(heap, west_of(north)), cells_of(heap, east_of(north))
    sw, se = cells_of(heap, west_of(south)), cells_of(heap, east_of(south))
    generations, phase = tag & _ODD_PHASE - 1, int(tag & _ODD_PHASE != 0)
    call(heap.kernel, (nw, ne, sw, se, new_leaf(heap, index), generations, phase))


def _has_result(heap: Heap, node: int, tag: int) -> bool:
    return east_of(atomic_load(heap.arena, node)) == tag


def _full_jump(heap: Heap, level: int) -> int:
    """The code of the longest jump that a node of this level can take."""
    return kernel_jump(heap.leaf_level) + level - heap.leaf_level - 1


def _tag(heap: Heap, level: int, jump: int) -> int:
    """The tag of a node whose result is for this jump, or for as much of it as its level allows."""
    length = min(jump & ~_ODD_PHASE, _full_jump(heap, level))
    return level << LEVEL_SHIFT | jump & _ODD_PHASE | length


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
        if level == heap.leaf_level:
            nodes[index] = find_leaf(heap, contents[size * index : size * (index + 1)])
        else:
            nodes[index] = find_node(heap, level, contents[2 * index], contents[2 * index + 1])
    return 0


@DRIVER.entry_point
def index_records(heap: Heap, node: int, stop: int) -> int:
    """Enter the records of the chunks from `node` up to `stop` in a new table."""
    while node < stop:
        count = 0
        while node < stop and count < BATCH:
            if not heap.arena[node]:
                node += CHUNK_WORDS - node % CHUNK_WORDS
                continue
            is_leaf = level_of(node_at(heap, node)) == heap.leaf_level
            end = node + (HEADER_WORDS + heap.leaf_words if is_leaf else NODE_WORDS)
            lookup = heap.lookups[count]
            lookup.code, lookup.node = hash_of(heap.arena[node + HEADER_WORDS : end]), node
            prefetch(heap.slots, lookup.code & heap.slot_mask)
            node, count = end, count + 1
        for index in range(count):
            lookup = heap.lookups[index]
            slot, entry = lookup.code & heap.slot_mask, check_bits(heap, lookup.code) | lookup.node
            while atomic_load(heap.slots, slot) or not fill_slot(heap, slot, entry):
                slot = slot + 1 & heap.slot_mask
    return 0
