"""HashLife's inner loop, compiled by Numba.

A *node* of level k is a square of 2^k cells, made of four nodes of level k - 1; a *leaf* is level
4. Equal squares are one node, found through a hash table. A node's *result* is its middle half
some generations later, 2^(k-2) at most. That depends on nothing outside the node, so it is worked
out once and kept:

    1. Cut the node into nine overlapping squares of half its size, and take their results.
    2. Join those into four overlapping squares, and take their results too; or, for a shorter
       jump, only their middles.
    3. Join the four.

At level 5 the rule's kernel gives the result. The recursion is written out with one frame for each
level, so it can stop anywhere, for Ctrl-C or to collect garbage, and later go on from there.

Memory is one arena of 32-bit words. A record is [result, level << 16 | jump, content...], and a
node is its record's offset in pairs of words. The content is four children, or a leaf's cells. The
node 0 is blank at every level. A slot of the table holds a node and, in the bits that are spare,
more of its hash, so that most wrong candidates are passed over without being fetched.
"""

from typing import NamedTuple

from lifegame.engines.native import (
    Pointer,
    call,
    entry_point,
    helper,
    int32s,
    int64s,
    prefetch,
    uint16s,
)

LEAF_LEVEL = 4
RESULT, TAG, CONTENT = 0, 1, 2
# The registers: what a call changes, then what it only reads.
USED, RECORDS, LEVEL, ARENA, TABLE, SLOT_MASK, NODE_MASK, LEAF_WORDS, KERNEL, SCRATCH = range(10)
TABLES = 10
# A frame: nine squares, four squares, the node that they come from, how many of the squares have
# been replaced by their results, and how many there are so far.
SECOND_ROUND, SQUARES, OWNER, DONE, STOP, FRAME_WORDS = 9, 13, 13, 14, 15, 16
ODD_PHASE = 1 << 15
STEP_RECORDS = 64
"""More records than are made between two looks at the limit."""


class Heap(NamedTuple):
    registers: Pointer
    words: Pointer
    slots: Pointer
    arena: int
    table: int
    slot_mask: int
    node_mask: int
    leaf_words: int
    kernel: int
    scratch: int


@helper
def _open(address: int) -> Heap:
    r = int64s(address)
    pointers = r, int32s(r[ARENA]), int32s(r[TABLE])
    return Heap(
        *pointers,
        r[ARENA],
        r[TABLE],
        r[SLOT_MASK],
        r[NODE_MASK],
        r[LEAF_WORDS],
        r[KERNEL],
        r[SCRATCH],
    )


@helper
def _mixed(code: int, pair: int) -> int:
    code = (code ^ pair) * 0x2545F4914F6CDD1D
    return code ^ (code >> 29 & 0x7FFFFFFFF)


@helper
def _hash(content: Pointer, pairs: int) -> int:
    code = 1
    for index in range(pairs):
        code = _mixed(code, content[index])
    return _mixed(code, 0)


@helper
def _hash_of_pairs(north: int, south: int) -> int:
    return _mixed(_mixed(_mixed(1, north), south), 0)


@helper
def _check_bits(heap: Heap, code: int) -> int:
    return code >> 32 & 0x7FFFFFFF & ~heap.node_mask


@helper
def _append(heap: Heap, slot: int, check: int, level: int, words: int) -> int:
    node: int = heap.registers[USED]
    heap.registers[USED] = node + (CONTENT + words) // 2
    heap.registers[RECORDS] += 1
    heap.slots[slot] = check | node
    int64s(heap.arena)[node] = level << 48
    return node


@helper
def _find_node(heap: Heap, level: int, north: int, south: int) -> int:
    """The node with these children, which come two to an integer."""
    if north | south == 0:
        return 0
    pairs, code = int64s(heap.arena), _hash_of_pairs(north, south)
    slot, check = code & heap.slot_mask, _check_bits(heap, code)
    while heap.slots[slot]:
        node: int = heap.slots[slot] ^ check
        if node <= heap.node_mask and (
            (pairs[node + 1] == north) & (pairs[node + 2] == south) & (pairs[node] >> 48 == level)
        ):
            return node
        slot = slot + 1 & heap.slot_mask
    node = _append(heap, slot, check, level, 4)
    pairs[node + 1], pairs[node + 2] = north, south
    return node


@helper
def _find_leaf(heap: Heap, address: int) -> int:
    pairs, cells, size = int64s(heap.arena), int64s(address), heap.leaf_words // 2
    anything = 0
    for index in range(size):
        anything |= cells[index]
    if not anything:
        return 0
    code = _hash(cells, size)
    slot, check = code & heap.slot_mask, _check_bits(heap, code)
    while heap.slots[slot]:
        node: int = heap.slots[slot] ^ check
        if node <= heap.node_mask and pairs[node] >> 48 == LEAF_LEVEL:
            differences = 0
            for index in range(size):
                differences |= pairs[node + 1 + index] ^ cells[index]
            if not differences:
                return node
        slot = slot + 1 & heap.slot_mask
    node = _append(heap, slot, check, LEAF_LEVEL, heap.leaf_words)
    for index in range(size):
        pairs[node + 1 + index] = cells[index]
    return node


@helper
def _pair(west: int, east: int) -> int:
    return west | east << 32


@helper
def _between(west_pair: int, east_pair: int) -> int:
    return west_pair >> 32 | east_pair << 32


@helper
def _find_nodes(heap: Heap, level: int, count: int) -> None:
    """Replace each of the first `count` pairs of children in the scratch area by their node.

    A lookup waits for memory twice, for the slot and for the record. Asking for all the slots and
    then for all the records lets those waits overlap.
    """
    keys = int64s(heap.scratch)
    for index in range(count):
        code = _hash_of_pairs(keys[2 * index], keys[2 * index + 1])
        keys[16 + index] = code & heap.slot_mask
        prefetch(heap.table + 4 * keys[16 + index])
    for index in range(count):
        prefetch(heap.arena + 8 * (heap.slots[keys[16 + index]] & heap.node_mask))
    for index in range(count):
        keys[index] = _find_node(heap, level, keys[2 * index], keys[2 * index + 1])


@helper
def _begin(heap: Heap, frame: Pointer, level: int, node: int) -> None:
    """Cut the node into its nine squares."""
    pairs, words, keys = int64s(heap.arena), heap.words, int64s(heap.scratch)
    first = 2 * node + CONTENT
    nw, ne, sw, se = words[first], words[first + 1], words[first + 2], words[first + 3]
    row0 = _between(pairs[nw + 1], pairs[ne + 1])
    row1 = _between(pairs[nw + 2], pairs[ne + 2])
    row2 = _between(pairs[sw + 1], pairs[se + 1])
    row3 = _between(pairs[sw + 2], pairs[se + 2])
    keys[0], keys[1] = row0, row1
    keys[2], keys[3] = pairs[nw + 2], pairs[sw + 1]
    keys[4], keys[5] = row1, row2
    keys[6], keys[7] = pairs[ne + 2], pairs[se + 1]
    keys[8], keys[9] = row2, row3
    _find_nodes(heap, level - 1, 5)
    frame[0], frame[1], frame[2] = nw, keys[0], ne
    frame[3], frame[4], frame[5] = keys[1], keys[2], keys[3]
    frame[6], frame[7], frame[8] = sw, keys[4], se
    frame[OWNER], frame[DONE], frame[STOP] = node, 0, SECOND_ROUND


@helper
def _second_round(heap: Heap, frame: Pointer, level: int, is_full_jump: bool) -> None:
    """Join the nine results into four squares; for a shorter jump, into only their middles."""
    pairs, keys = int64s(heap.arena), int64s(heap.scratch)
    are_leaves = level - 2 == LEAF_LEVEL
    for index in range(4):
        corner = index + index // 2
        nw, ne, sw, se = frame[corner], frame[corner + 1], frame[corner + 3], frame[corner + 4]
        if is_full_jump:
            keys[2 * index], keys[2 * index + 1] = _pair(nw, ne), _pair(sw, se)
        elif are_leaves:
            frame[SECOND_ROUND + index] = _middle_leaf(heap, nw, ne, sw, se)
        else:
            keys[2 * index] = _between(pairs[nw + 2], pairs[ne + 2])
            keys[2 * index + 1] = _between(pairs[sw + 1], pairs[se + 1])
    if is_full_jump or not are_leaves:
        _find_nodes(heap, level - 1 if is_full_jump else level - 2, 4)
        for index in range(4):
            frame[SECOND_ROUND + index] = keys[index]


@helper
def _cells(heap: Heap, leaf: int) -> int:
    return heap.arena + 8 * leaf + 4 * CONTENT


@helper
def _middle_leaf(heap: Heap, nw: int, ne: int, sw: int, se: int) -> int:
    middle = uint16s(heap.scratch)
    for row in range(2 * heap.leaf_words):
        west, east = (sw, se) if row & 8 else (nw, ne)
        middle[row] = (
            uint16s(_cells(heap, west))[row ^ 8] >> 8 | uint16s(_cells(heap, east))[row ^ 8] << 8
        )
    return _find_leaf(heap, heap.scratch)


@helper
def _step_leaves(heap: Heap, node: int, tag: int) -> int:
    words, first = heap.words, 2 * node + CONTENT
    north = _cells(heap, words[first]), _cells(heap, words[first + 1])
    south = _cells(heap, words[first + 2]), _cells(heap, words[first + 3])
    call(
        heap.kernel, north + south + (heap.scratch, tag & 15, tag >> 15 & 1, heap.registers[TABLES])
    )
    return _find_leaf(heap, heap.scratch)


@helper
def _tag(level: int, jump: int) -> int:
    """A jump is 1 to 8 generations as it stands, and 2^(jump - 5) beyond that."""
    return level << 16 | jump & ODD_PHASE | min(jump & ~ODD_PHASE, level + 3)


@entry_point
def run(registers: int, stack: int, root: int, jump: int, limit: int, effort: int) -> int:
    """Work on the root's result until it is known, and return it; or return -1 after `effort`
    steps or when the heap has `limit` records. Frames start at `stack`, one for each level.
    """
    heap = _open(registers)
    words, level = heap.words, heap.registers[LEVEL]
    top = words[2 * root + TAG] >> 16
    if level == 0:
        if words[2 * root + TAG] == _tag(top, jump):
            return int(words[2 * root + RESULT])
        level = top
        _begin(heap, int32s(stack + 4 * FRAME_WORDS * level), level, root)
    while effort > 0 and heap.registers[RECORDS] < limit:
        frame = int32s(stack + 4 * FRAME_WORDS * level)
        done, wanted, node = frame[DONE], _tag(level - 1, jump), 0
        stop = frame[STOP]
        while done < stop:
            node = frame[done]
            if node != 0 and words[2 * node + TAG] != wanted:
                if level - 1 > LEAF_LEVEL + 1:
                    break
                words[2 * node + RESULT] = _step_leaves(heap, node, wanted)
                words[2 * node + TAG] = wanted
                effort -= 1
            frame[done] = words[2 * node + RESULT]
            done += 1
        frame[DONE] = done
        effort -= 1
        if done < stop:
            level -= 1
            _begin(heap, int32s(stack + 4 * FRAME_WORDS * level), level, node)
        elif stop == SECOND_ROUND:
            is_full_jump = jump & ~ODD_PHASE >= level + 3
            _second_round(heap, frame, level, is_full_jump)
            frame[DONE], frame[STOP] = SECOND_ROUND if is_full_jump else SQUARES, SQUARES
        else:
            north, south = _pair(frame[9], frame[10]), _pair(frame[11], frame[12])
            result = _find_node(heap, level - 1, north, south)
            words[2 * frame[OWNER] + RESULT] = result
            words[2 * frame[OWNER] + TAG] = _tag(level, jump)
            if level == top:
                heap.registers[LEVEL] = 0
                return result
            level += 1
    heap.registers[LEVEL] = level
    return -1


@entry_point
def intern(registers: int, level: int, contents: int, count: int, nodes: int) -> int:
    """Write to `nodes` the node for each of the contents."""
    heap, pairs = _open(registers), int64s(contents)
    for index in range(count):
        if level == LEAF_LEVEL:
            int32s(nodes)[index] = _find_leaf(heap, contents + 4 * heap.leaf_words * index)
        else:
            int32s(nodes)[index] = _find_node(heap, level, pairs[2 * index], pairs[2 * index + 1])
    return 0


@entry_point
def index_records(registers: int, node: int, stop: int) -> int:
    """Enter the records from `node` up to `stop` in a new table, and return the next one."""
    heap = _open(registers)
    batch = int64s(heap.scratch)
    while node < stop:
        count = 0
        while node < stop and count < 16:
            is_leaf = heap.words[2 * node + TAG] >> 16 == LEAF_LEVEL
            size = heap.leaf_words // 2 if is_leaf else 2
            code = _hash(int64s(_cells(heap, node)), size)
            prefetch(heap.table + 4 * (code & heap.slot_mask))
            batch[2 * count], batch[2 * count + 1] = code, node
            node, count = node + 1 + size, count + 1
        for index in range(count):
            code = batch[2 * index]
            slot = code & heap.slot_mask
            while heap.slots[slot]:
                slot = slot + 1 & heap.slot_mask
            heap.slots[slot] = _check_bits(heap, code) | batch[2 * index + 1]
    return node
