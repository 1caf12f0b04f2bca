"""HashLife's memory: the arena and the hash table that the driver works in, and their growth."""

from collections import deque
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.quadtree import distinct
from lifegame.engines.hashlife import driver
from lifegame.engines.hashlife.heap import (
    BATCH,
    CHUNK_WORDS,
    HEADER_WORDS,
    LEVEL_SHIFT,
    NODE_WORDS,
    Heap,
    Lookup,
    Node,
)
from lifegame.engines.hashlife.leaves import LeafLayout
from lifegame.engines.native import Kernel, isolated_zeros
from lifegame.errors import TooLargeError
from lifegame.util import memory
from lifegame.util.threads import taken_from, with_helpers

Nodes = NDArray[np.uint32]

_MAX_LOAD = 0.625
_SMALL_TABLE = 1 << 25
_FIRST_ARENA_BYTES = 1 << 23
_MAX_ARENA_BYTES = 1 << 34  # A node is an index of 31 bits, and a word has 8 bytes.
_PART = 1 << 18  # So many records, or words, are handled between two chances for Ctrl-C.
_SPARE_RECORDS = driver.STEP_RECORDS + CHUNK_WORDS
"""What a thread can go past the limit by, with the chunks that it has not counted or filled."""
_NO_SLOTS = np.zeros(0, np.uint32)
_SHARED_FIELDS = (
    *("used_words", "records", "slot_mask", "node_mask"),
    *("leaf_level", "leaf_words", "kernel", "arena", "slots"),
)


class _Views(NamedTuple):
    """The arena as arrays that a node can index. Entries between two nodes mean nothing."""

    arena: NDArray[np.int64]
    records: NDArray[Any]
    children: Nodes
    cells: Nodes

    @classmethod
    def of(cls, arena: NDArray[np.int64], leaf_words: int) -> "_Views":
        def contents(words: int) -> Nodes:
            shape = len(arena) - HEADER_WORDS - words + 1, 2 * words
            return np.ndarray(shape, np.uint32, arena, 8 * HEADER_WORDS, strides=(8, 4))

        records = np.ndarray(len(arena) - NODE_WORDS + 1, Node.dtype, arena, strides=(8,))
        return cls(arena, records, contents(NODE_WORDS - HEADER_WORDS), contents(leaf_words))


class Store:
    """A `Heap` that grows. No node is freed: garbage is collected by copying the rest to a new one.

    KeyboardInterrupt can strike anywhere. The arena is always sound, and the table is only an
    index to it. `make_room` comes before each call of the driver, and finishes what was cut short.
    """

    def __init__(self, leaves: LeafLayout, kernel: Kernel, budget: int, threads: int) -> None:
        self.leaves, self._budget, self.threads = leaves, budget, threads
        # The most that a record takes, with its share of the waste at the end of a chunk.
        self._largest_record = 8 * CHUNK_WORDS // (CHUNK_WORDS // (HEADER_WORDS + leaves.words)) + 1
        self._has_table = False
        blank = np.zeros(CHUNK_WORDS, np.int64)  # The first chunk holds only the node 0.
        self.heap = self._new_heap(
            used_words=isolated_zeros(1),
            records=isolated_zeros(1),
            leaf_level=leaves.level,
            leaf_words=leaves.words,
            kernel=kernel,
            arena=blank,
        )
        self.heap.used_words[0] = len(blank)
        self._views = _Views.of(blank, leaves.words)

    def fresh(self) -> "Store":
        """An empty store for the same rule."""
        return Store(self.leaves, self.heap.kernel, self._budget, self.threads)

    def shared_heap(self) -> Heap:
        """The heap for one of several threads, until `make_room` is next called."""
        shared = {name: getattr(self.heap, name) for name in _SHARED_FIELDS}
        return self._new_heap(is_shared=1, **shared)

    @property
    def records(self) -> int:
        return int(self.heap.records[0]) + self.heap.new_records

    @property
    def used_bytes(self) -> int:
        return 8 * int(self.heap.used_words[0])

    def records_within(self, budget: int) -> int:
        """How many records like those so far fit in the budget, with their slots."""
        record_bytes = self.used_bytes / self.records if self.records else self._largest_record
        return int(min(budget, _MAX_ARENA_BYTES) / (record_bytes + 2 * 4 / _MAX_LOAD))

    def make_room(self, records: int) -> int:
        """Make room for so many more records, and return how many it may hold for now."""
        heap, spare = self.heap, self.threads * _SPARE_RECORDS
        held, used_bytes, wanted = self.records, self.used_bytes, records + spare
        if (size := used_bytes + wanted * self._largest_record) > self._views.arena.nbytes:
            self._grow_arena(size)
        if heap.arena is not self._views.arena:  # type: ignore[comparison-overlap]
            heap.update(arena=self._views.arena)
        is_roomy = self._has_table and held + wanted <= len(heap.slots) * _MAX_LOAD
        if not is_roomy or size > 8 * heap.node_mask:
            self._build_table(held + wanted)
        free_bytes = min(self._views.arena.nbytes, 8 * heap.node_mask) - used_bytes
        room = free_bytes // self._largest_record
        return min(held + room, int(len(heap.slots) * _MAX_LOAD)) - spare

    def drop_table(self) -> None:
        """Free the table's memory, until `make_room` is next called."""
        self._has_table = False
        self.heap.update(slots=_NO_SLOTS)

    def intern(self, level: int, contents: NDArray[np.unsignedinteger]) -> Nodes:
        """The nodes of one level with these children, or the leaves with these cells."""
        words = np.ascontiguousarray(contents).view(np.int64)
        nodes = np.empty(len(words), np.uint32)
        for start in range(0, len(nodes), _PART):
            part = slice(start, start + _PART)
            self.make_room(len(nodes[part]))
            driver.intern(self.heap, level, words[part], nodes[part])
        return nodes

    def with_border(self, node: int, level: int) -> int:
        """The node of the next level up that has this one in its middle, and is otherwise blank."""
        self.make_room(5)
        return driver.with_border(self.heap, node, level)

    def children_of(self, node: int) -> list[int]:
        children: list[int] = self._views.children[node].tolist()
        return children

    def children(self, nodes: Nodes) -> Nodes:
        """Each node's four, in reading order."""
        return self._views.children[nodes]

    def cells(self, leaves: Nodes) -> Nodes:
        """Each leaf's cells."""
        return self._views.cells[leaves]

    def levels(self, nodes: Nodes) -> Nodes:
        return self.tags[nodes] >> np.uint32(LEVEL_SHIFT)

    @property
    def results(self) -> Nodes:
        """The `result` of each node, as a view that is indexed by the node."""
        return self._views.records["result"]

    @property
    def tags(self) -> Nodes:
        """The `tag` of each node, likewise."""
        return self._views.records["tag"]

    def reachable(
        self,
        roots: Nodes,
        with_results: bool = False,
        limit: int | None = None,
        lowest: int | None = None,
    ) -> list[Nodes] | None:
        """For each level from the lowest up, 0 and the nodes that the roots need, in order.

        None if there are more than `limit`.
        """
        lowest = lowest or self.leaves.level
        levels, found, below = self.levels(roots), [], np.zeros(0, np.uint32)
        for level in range(int(levels.max(initial=lowest)), lowest - 1, -1):
            nodes = distinct(
                np.concatenate([np.zeros(1, np.uint32), below, roots[levels == level]])
            )
            found.append(nodes)
            if limit is not None and (limit := limit - len(nodes)) < 0:
                return None
            below = self.children(nodes).reshape(-1)
            if with_results:
                below = np.concatenate([below, self.results[nodes]])
        return found[::-1]

    def _new_heap(self, **fields: Any) -> Heap:
        new_leaves = isolated_zeros(BATCH * self.leaves.words)
        return Heap(lookups=isolated_zeros(BATCH, Lookup.dtype), new_leaves=new_leaves, **fields)

    def _build_table(self, records: int) -> None:
        self.drop_table()
        slots = 1 << int(records / _MAX_LOAD).bit_length()
        if 64 * slots < min(self._budget, _SMALL_TABLE):
            slots *= 4  # A small table grows in long strides, since its memory hardly counts.
        memory.require(4 * slots, "HashLife's table")
        end = self.used_bytes + int(slots * _MAX_LOAD - self.records) * self._largest_record
        node_mask = min((1 << (end // 8).bit_length()) - 1, 0x7FFFFFFF)
        self.heap.update(slots=np.zeros(slots, np.uint32), slot_mask=slots - 1, node_mask=node_mask)
        stop = self.used_bytes // 8
        parts = range(CHUNK_WORDS, stop, _PART)
        threads = max(1, min(self.threads, len(parts)))

        def index(waiting: deque[int], _: int) -> None:
            heap = self.shared_heap() if threads > 1 else self.heap
            for start in taken_from(waiting):
                driver.index_records(heap, start, min(stop, start + _PART))

        for first in range(0, len(parts), 8 * threads):
            with_helpers(partial(index, deque(parts[first : first + 8 * threads])), threads)
        self._has_table = True

    def _grow_arena(self, size: int) -> None:
        """A large arena takes the whole budget at once, since unused pages cost no memory."""
        memory.require(size, "the pattern")
        if size > _MAX_ARENA_BYTES:
            raise TooLargeError(
                f"HashLife is past its limit of {memory.describe(_MAX_ARENA_BYTES)}"
            )
        roomy = max(2 * size, self._budget) if size > _FIRST_ARENA_BYTES else _FIRST_ARENA_BYTES
        arena, used = np.empty(min(roomy, _MAX_ARENA_BYTES) // 8, np.int64), self.used_bytes // 8
        arena[:used] = self._views.arena[:used]
        self._views = _Views.of(arena, self.heap.leaf_words)
