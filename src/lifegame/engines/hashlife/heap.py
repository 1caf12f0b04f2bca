"""HashLife's nodes in native memory, and the hash table that finds each by its content.

The *arena* is an array of 64-bit words, in which records lie one after another. A node is the index
of its record's first word, the *header*. A leaf's record has a header like a `Node`'s, and then its
cells. The node 0 is blank at every level.

A slot of the table holds a node and, in the bits that are spare, more of its hash. So most wrong
candidates are passed over without being fetched.

Threads share all this without a lock. Each writes its new records in a *chunk* of the arena that is
its own, and then publishes each by claiming a slot. After that, only a record's header changes.
"""

from lifegame.engines.native import (
    Array,
    Constant,
    Kernel,
    Record,
    Registers,
    UInt32,
    atomic_add,
    atomic_load,
    compare_and_swap,
    prefetch,
    view,
)

LEVEL_SHIFT = 16
HEADER_WORDS, NODE_WORDS = 1, 3
CHUNK_WORDS = 256
"""A chunk starts at a multiple of this, and has zeros after its last record."""
BATCH = 16
"""The most look-ups that are made together."""


class Node(Record):
    """A square, and its result if that is known. The first two fields are the header."""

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
    """All the nodes, as one thread sees them. The arrays of one element are shared counters."""

    free: int
    chunk_end: int
    """What is left of this thread's chunk."""
    new_records: int
    """Those in its chunk, which `records` does not count yet."""
    lookups: Array[Lookup]
    new_leaves: Array[int]
    """Room for the cells of a leaf for each look-up."""

    is_shared: Constant
    """Whether other threads may be at work."""
    used_words: Array[int]
    records: Array[int]
    slot_mask: Constant
    node_mask: Constant
    """The bits of a slot that hold the node."""
    leaf_level: Constant
    leaf_words: Constant
    kernel: Kernel
    arena: Array[int]
    slots: Array[UInt32]


def node_at(heap: Heap, node: int) -> Node:
    record: Node = view(heap.arena[node:], Node)[0]
    return record


def cells_of(heap: Heap, leaf: int) -> Array[int]:
    return heap.arena[leaf + HEADER_WORDS : leaf + HEADER_WORDS + heap.leaf_words]


def new_leaf(heap: Heap, index: int) -> Array[int]:
    """The cells for the look-up of this index."""
    return heap.new_leaves[index * heap.leaf_words : (index + 1) * heap.leaf_words]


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
    return code


def check_bits(heap: Heap, code: int) -> int:
    """The part of a hash that goes in a slot beside the node."""
    return code >> 32 & 0x7FFFFFFF & ~heap.node_mask


def fill_slot(heap: Heap, slot: int, entry: int) -> bool:
    """Fill a slot that was free, and return whether no other thread has done so first."""
    if heap.is_shared:
        return compare_and_swap(heap.slots, slot, 0, entry)
    heap.slots[slot] = entry
    return True


def find_nodes(heap: Heap, level: int, count: int) -> None:
    """Find the node for the children in each of the first `count` of the heap's look-ups."""
    lookups = heap.lookups[:count]
    for index in range(count):
        lookups[index].code = _hash_of_pairs(lookups[index].north, lookups[index].south)
    _prefetch(heap, lookups)
    for index in range(count):
        lookup = lookups[index]
        lookup.node = _find_node(heap, level, lookup.north, lookup.south, lookup.code)


def find_leaves(heap: Heap, count: int) -> None:
    """Find the leaf for each of the first `count` of the heap's new leaves, as its look-up."""
    lookups = heap.lookups[:count]
    for index in range(count):
        lookups[index].code = hash_of(new_leaf(heap, index))
    _prefetch(heap, lookups)
    for index in range(count):
        lookups[index].node = _find_leaf(heap, new_leaf(heap, index), lookups[index].code)


def find_node(heap: Heap, level: int, north: int, south: int) -> int:
    """The node with these two pairs of children, which is made if it is new."""
    return _find_node(heap, level, north, south, _hash_of_pairs(north, south))


def find_leaf(heap: Heap, cells: Array[int]) -> int:
    """The leaf with these cells, which is made if it is new."""
    return _find_leaf(heap, cells, hash_of(cells))


def _prefetch(heap: Heap, lookups: Array[Lookup]) -> None:
    """A look-up waits for memory twice, for the slot and for the record. Asking for all the slots
    and then for all the records lets those waits overlap.
    """
    for index in range(len(lookups)):
        prefetch(heap.slots, lookups[index].code & heap.slot_mask)
    for index in range(len(lookups)):
        prefetch(heap.arena, heap.slots[lookups[index].code & heap.slot_mask] & heap.node_mask)


def _find_node(heap: Heap, level: int, north: int, south: int, code: int) -> int:
    if north | south == 0:
        return 0
    slot, check = code & heap.slot_mask, check_bits(heap, code)
    while True:
        entry = atomic_load(heap.slots, slot)
        if not entry:
            node = _new_record(heap, level, NODE_WORDS)
            record = node_at(heap, node)
            record.north, record.south = north, south
            if _publish(heap, slot, check, NODE_WORDS):
                return node
            continue
        node = entry ^ check
        if node <= heap.node_mask:
            record = node_at(heap, node)
            if (record.north == north) & (record.south == south) & (level_of(record) == level):
                return node
        slot = slot + 1 & heap.slot_mask


def _find_leaf(heap: Heap, cells: Array[int], code: int) -> int:
    anything = 0
    for index in range(len(cells)):
        anything |= cells[index]
    if not anything:
        return 0
    words = HEADER_WORDS + len(cells)
    slot, check = code & heap.slot_mask, check_bits(heap, code)
    while True:
        entry = atomic_load(heap.slots, slot)
        if not entry:
            leaf = _new_record(heap, heap.leaf_level, words)
            stored = cells_of(heap, leaf)
            for index in range(len(cells)):
                stored[index] = cells[index]
            if _publish(heap, slot, check, words):
                return leaf
            continue
        leaf = entry ^ check
        if leaf <= heap.node_mask and level_of(node_at(heap, leaf)) == heap.leaf_level:
            known, differences = cells_of(heap, leaf), 0
            for index in range(len(cells)):
                differences |= known[index] ^ cells[index]
            if not differences:
                return leaf
        slot = slot + 1 & heap.slot_mask


def count_new_records(heap: Heap) -> None:
    atomic_add(heap.records, 0, heap.new_records)
    heap.new_records = 0


def _mixed(code: int, word: int) -> int:
    code = (code ^ word) * 0x2545F4914F6CDD1D
    return code ^ (code >> 29 & 0x7FFFFFFFF)


def _hash_of_pairs(north: int, south: int) -> int:
    """The same as `hash_of` for the two words."""
    return _mixed(_mixed(1, north), south)


def _new_record(heap: Heap, level: int, words: int) -> int:
    """A record with no result, which the caller fills in and then publishes."""
    if heap.free + words > heap.chunk_end:
        count_new_records(heap)
        heap.free = atomic_add(heap.used_words, 0, CHUNK_WORDS)
        heap.chunk_end = heap.free + CHUNK_WORDS
        _erase(heap, CHUNK_WORDS)
    heap.arena[heap.free] = pair(0, level << LEVEL_SHIFT)
    return heap.free


def _publish(heap: Heap, slot: int, check: int, words: int) -> bool:
    """Enter the new record in a free slot. If another thread was first, the record is dropped."""
    if not fill_slot(heap, slot, check | heap.free):
        _erase(heap, words)
        return False
    heap.free += words
    heap.new_records += 1
    return True


def _erase(heap: Heap, count: int) -> None:
    words = heap.arena[heap.free : heap.free + count]
    for index in range(count):
        words[index] = 0
