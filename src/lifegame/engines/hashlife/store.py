"""HashLife's memory: the arena and the hash table that the driver works in, and their growth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.quadtree import distinct
from lifegame.engines.hashlife import driver
from lifegame.engines.hashlife.heap import (
    BATCH,
    HEADER_WORDS,
    LEAF_LEVEL,
    LEVEL_SHIFT,
    NODE_WORDS,
    Heap,
    Lookup,
    Node,
)
from lifegame.engines.native import Kernel
from lifegame.errors import TooLargeError
from lifegame.util import memory

Nodes = NDArray[np.uint32]

_MAX_LOAD = 0.625
_SMALL_TABLE = 1 << 27
_FIRST_ARENA_BYTES = 1 << 25
_MAX_ARENA_BYTES = 1 << 34  # A node is an index of 31 bits, and a word has 8 bytes.
_CHUNK = 1 << 19  # So many records are handled between two chances for Ctrl-C.
_NO_SLOTS = np.zeros(0, np.uint32)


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

    def __init__(self, planes: int, kernel: Kernel, budget: int) -> None:
        self.planes, self._budget = planes, budget
        leaf_words = 4 * planes
        blank_leaf = np.zeros(HEADER_WORDS + leaf_words, np.int64)
        self._largest_record = blank_leaf.nbytes
        self._has_table = False
        self.heap = Heap(
            used_words=len(blank_leaf),
            leaf_words=leaf_words,
            kernel=kernel,
            arena=blank_leaf,
            lookups=np.zeros(BATCH, Lookup.dtype),
            new_leaf=np.zeros(leaf_words, np.int64),
        )
        self._views = _Views.of(blank_leaf, leaf_words)

    def fresh(self) -> "Store":
        """An empty store for the same rule."""
        return Store(self.planes, self.heap.kernel, self._budget)

    @property
    def records(self) -> int:
        return self.heap.records

    @property
    def used_bytes(self) -> int:
        return 8 * self.heap.used_words

    def records_within(self, budget: int) -> int:
        """How many records like those so far fit in the budget, with their slots."""
        record_bytes = self.used_bytes / self.records if self.records else self._largest_record
        return int(min(budget, _MAX_ARENA_BYTES) / (record_bytes + 2 * 4 / _MAX_LOAD))

    def make_room(self, records: int) -> int:
        """Make room for so many more records, and return how many it may hold for now."""
        heap, wanted = self.heap, records + driver.STEP_RECORDS
        held, used_bytes = heap.records, self.used_bytes
        if (size := used_bytes + wanted * self._largest_record) > self._views.arena.nbytes:
            self._grow_arena(size)
        if heap.arena is not self._views.arena:  # type: ignore[comparison-overlap]
            heap.update(arena=self._views.arena)
        if not self._has_table or held + wanted > len(heap.slots) * _MAX_LOAD:
            self._build_table(held + wanted)
        room = (self._views.arena.nbytes - used_bytes) // self._largest_record
        return min(held + room, int(len(heap.slots) * _MAX_LOAD)) - driver.STEP_RECORDS

    def drop_table(self) -> None:
        """Free the table's memory, until `make_room` is next called."""
        self._has_table = False
        self.heap.update(slots=_NO_SLOTS)

    def intern(self, level: int, contents: NDArray[np.unsignedinteger]) -> Nodes:
        """The nodes of one level with these children, or the leaves with these cells."""
        words = np.ascontiguousarray(contents).view(np.int64)
        nodes = np.empty(len(words), np.uint32)
        for start in range(0, len(nodes), _CHUNK):
            part = slice(start, start + _CHUNK)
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
        lowest: int = LEAF_LEVEL,
    ) -> list[Nodes] | None:
        """For each level from the lowest up, 0 and the nodes that the roots need, in order.

        None if there are more than `limit`.
        """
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

    def _build_table(self, records: int) -> None:
        self.drop_table()
        slots = 1 << int(records / _MAX_LOAD).bit_length()
        if 64 * slots < min(self._budget, _SMALL_TABLE):
            slots *= 4  # A small table grows in long strides, since its memory hardly counts.
        memory.require(4 * slots, "HashLife's table")
        end = self.used_bytes + int(slots * _MAX_LOAD - self.records) * self._largest_record
        node_mask = min((1 << (end // 8).bit_length()) - 1, 0x7FFFFFFF)
        self.heap.update(slots=np.zeros(slots, np.uint32), slot_mask=slots - 1, node_mask=node_mask)
        node, stop = self._largest_record // 8, self.heap.used_words
        while node < stop:
            node = driver.index_records(self.heap, node, min(stop, node + 4 * _CHUNK))
        self._has_table = True

    def _grow_arena(self, size: int) -> None:
        """A large arena takes the whole budget at once, since unused pages cost no memory."""
        memory.require(size, "the pattern")
        if size > _MAX_ARENA_BYTES:
            raise TooLargeError(
                f"HashLife is past its limit of {memory.describe(_MAX_ARENA_BYTES)}"
            )
        roomy = max(2 * size, self._budget) if size > _FIRST_ARENA_BYTES else _FIRST_ARENA_BYTES
        arena, used = np.empty(min(roomy, _MAX_ARENA_BYTES) // 8, np.int64), self.heap.used_words
        arena[:used] = self._views.arena[:used]
        self._views = _Views.of(arena, self.heap.leaf_words)
