"""HashLife's nodes in native memory, and the hash table that finds each by its content.

The *arena* is an array of 64-bit words, in which records lie one after another. A node is the index
of its record's first word. A leaf's record has the same first word as a `Node`, and then its cells.
The node 0 is blank at every level.

A slot of the table holds a node and, in the bits that are spare, more of its hash. So most wrong
candidates are passed over without being fetched.
"""

from lifegame.engines.native import (
    Array,
    Constant,
    Kernel,
    Record,
    Registers,
    UInt32,
    prefetch,
    view,
)

LEAF_LEVEL = 4
LEVEL_SHIFT = 16
HEADER_WORDS, NODE_WORDS = 1, 3
BATCH = 16
"""The most look-ups that are made together."""


class Node(Record):
    """A square, and its result if that is known."""

    result: UInt32
    tag: UInt32
    """The level, shifted left by `LEVEL_SHIFT`, and the jump that the result is for."""
    north: int
    south: int
    """Each is a *pair* of children, with the western one in its low half."""


class Lookup(Record):
    """A node that is about to be looked for, or entered, in the table."""

    north: int
    south: int
    code: int
    node: int


class Heap(Registers):
    """All the nodes, and how far the current jump has come."""

    used_words: int
    records: int
    level: int
    """That of the frame being worked on, or 0 if no jump is under way."""

    slot_mask: Constant
    node_mask: Constant
    """The bits of a slot that hold the node."""
    leaf_words: Constant
    kernel: Kernel
    arena: Array[int]
    slots: Array[UInt32]
    lookups: Array[Lookup]
    new_leaf: Array[int]
    """Room for the cells of one leaf."""


def node_at(heap: Heap, node: int) -> Node:
    record: Node = view(heap.arena[node:], Node)[0]
    return record


def cells_of(heap: Heap, leaf: int) -> Array[int]:
    return heap.arena[leaf + HEADER_WORDS : leaf + HEADER_WORDS + heap.leaf_words]


def level_of(record: Node) -> int:
    return record.tag >> LEVEL_SHIFT


def pair(west: int, east: int) -> int:
    return west | east << 32


def west_of(children: int) -> int:
    return children & 0xFFFFFFFF


def east_of(children: int) -> int:
    return children >> 32


def between(west_pair: int, east_pair: int) -> int:
    """The pair in the middle of two that lie side by side."""
    return east_of(west_pair) | east_pair << 32


def hash_of(words: Array[int]) -> int:
    code = 1
    for index in range(len(words)):
        code = _mixed(code, words[index])
    return _mixed(code, 0)


def check_bits(heap: Heap, code: int) -> int:
    """The part of a hash that goes in a slot beside the node."""
    return code >> 32 & 0x7FFFFFFF & ~heap.node_mask


def find_node(heap: Heap, level: int, north: int, south: int) -> int:
    """The node with these two pairs of children, which is made if it is new."""
    if north | south == 0:
        return 0
    code = _hash_of_pairs(north, south)
    slot, check = code & heap.slot_mask, check_bits(heap, code)
    while heap.slots[slot]:
        node = heap.slots[slot] ^ check
        if node <= heap.node_mask:
            record = node_at(heap, node)
            if (record.north == north) & (record.south == south) & (level_of(record) == level):
                return node
        slot = slot + 1 & heap.slot_mask
    node = _append(heap, slot, check, level, NODE_WORDS)
    record = node_at(heap, node)
    record.north, record.south = north, south
    return node


def find_nodes(heap: Heap, level: int, count: int) -> None:
    """Find the node for the children in each of the first `count` of the heap's look-ups.

    A look-up waits for memory twice, for the slot and for the record. Asking for all the slots and
    then for all the records lets those waits overlap.
    """
    for index in range(count):
        lookup = heap.lookups[index]
        lookup.code = _hash_of_pairs(lookup.north, lookup.south)
        prefetch(heap.slots, lookup.code & heap.slot_mask)
    for index in range(count):
        prefetch(heap.arena, heap.slots[heap.lookups[index].code & heap.slot_mask] & heap.node_mask)
    for index in range(count):
        lookup = heap.lookups[index]
        lookup.node = find_node(heap, level, lookup.north, lookup.south)


def find_leaf(heap: Heap, cells: Array[int]) -> int:
    """The leaf with these cells, which is made if it is new."""
    anything = 0
    for index in range(len(cells)):
        anything |= cells[index]
    if not anything:
        return 0
    code = hash_of(cells)
    slot, check = code & heap.slot_mask, check_bits(heap, code)
    while heap.slots[slot]:
        leaf = heap.slots[slot] ^ check
        if leaf <= heap.node_mask and level_of(node_at(heap, leaf)) == LEAF_LEVEL:
            known, differences = cells_of(heap, leaf), 0
            for index in range(len(cells)):
                differences |= known[index] ^ cells[index]
            if not differences:
                return leaf
        slot = slot + 1 & heap.slot_mask
    leaf = _append(heap, slot, check, LEAF_LEVEL, HEADER_WORDS + len(cells))
    stored = cells_of(heap, leaf)
    for index in range(len(cells)):
        stored[index] = cells[index]
    return leaf


def _mixed(code: int, word: int) -> int:
    code = (code ^ word) * 0x2545F4914F6CDD1D
    return code ^ (code >> 29 & 0x7FFFFFFFF)


def _hash_of_pairs(north: int, south: int) -> int:
    """The same as `hash_of` for the two words."""
    return _mixed(_mixed(_mixed(1, north), south), 0)


def _append(heap: Heap, slot: int, check: int, level: int, words: int) -> int:
    """A new record with no result, whose content the caller fills in."""
    node = heap.used_words
    heap.used_words = node + words
    heap.records += 1
    heap.slots[slot] = check | node
    record = node_at(heap, node)
    record.result, record.tag = 0, level << LEVEL_SHIFT
    return node
