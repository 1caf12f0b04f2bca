"""HashLife's memory: the arena and the hash table that the driver works in, and their growth."""

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.quadtree import distinct
from lifegame.compiler.targets.native import NativeFunction
from lifegame.engines.hashlife import driver
from lifegame.engines.hashlife.driver import CONTENT, LEAF_LEVEL, RESULT, TAG
from lifegame.errors import TooLargeError
from lifegame.util import memory

Nodes = NDArray[np.uint32]

_MAX_LOAD = 0.625
_SMALL_TABLE = 1 << 27
_FIRST_ARENA_BYTES = 1 << 25
_MAX_ARENA_BYTES = 1 << 34  # Nodes are 31-bit offsets in pairs of words.
_CHUNK = 1 << 19  # So many records take a moment, between two chances for Ctrl-C.


class Store:
    """Nodes that are never freed: garbage is collected by copying the rest to a new store.

    KeyboardInterrupt can strike anywhere. The arena is always sound, and the table is only an
    index to it, which `make_room` builds again if it is incomplete.
    """

    def __init__(self, planes: int, kernel: NativeFunction, budget: int) -> None:
        self.planes, self._kernel, self._budget = planes, kernel, budget
        self._leaf_words = 8 * planes
        self._scratch = np.zeros(32 + self._leaf_words, np.int64)
        self._arena = np.zeros(CONTENT + self._leaf_words, np.uint32)  # The blank node.
        self._table: Nodes | None = None
        self._largest_record = self._arena.nbytes
        self.registers = np.zeros(11, np.int64)
        self.registers[driver.USED] = len(self._arena) // 2
        self.address: int = self.registers.ctypes.data

    def fresh(self) -> "Store":
        return Store(self.planes, self._kernel, self._budget)

    @property
    def records(self) -> int:
        return int(self.registers[driver.RECORDS])

    @property
    def used_bytes(self) -> int:
        return 8 * int(self.registers[driver.USED])

    def records_within(self, budget: int) -> int:
        """How many records like those so far fit in the budget, with their slots."""
        record_bytes = self.used_bytes / self.records if self.records else self._largest_record
        return int(min(budget, _MAX_ARENA_BYTES) / (record_bytes + 2 * 4 / _MAX_LOAD))

    def make_room(self, records: int) -> int:
        """Make room for so many more records, and return how many it may hold for now."""
        records += driver.STEP_RECORDS
        if (size := self.used_bytes + records * self._largest_record) > self._arena.nbytes:
            self._grow_arena(size)
        if self._table is None or self.records + records > len(self._table) * _MAX_LOAD:
            self._table = None
            self._table = self._new_table(self.records + records)
        self.registers[driver.ARENA] = self._arena.ctypes.data
        room = (self._arena.nbytes - self.used_bytes) // self._largest_record
        return min(self.records + room, int(len(self._table) * _MAX_LOAD)) - driver.STEP_RECORDS

    def drop_table(self) -> None:
        self._table = None

    def intern(self, level: int, contents: NDArray[np.unsignedinteger]) -> Nodes:
        """The nodes of one level with these children, or the leaves with these cells."""
        contents = np.ascontiguousarray(contents)
        nodes = np.empty(len(contents), np.uint32)
        for start in range(0, len(nodes), _CHUNK):
            part, found = contents[start : start + _CHUNK], nodes[start:]
            self.make_room(len(part))
            driver.intern(self.address, level, part.ctypes.data, len(part), found.ctypes.data)
        return nodes

    def contents(self, level: int, nodes: Nodes) -> Nodes:
        """Each node's four children, or each leaf's words."""
        size = self._leaf_words if level == LEAF_LEVEL else 4
        return self._words(nodes, CONTENT, size)

    def levels(self, nodes: Nodes) -> Nodes:
        return self._words(nodes, TAG, 1)[:, 0] >> 16  # type: ignore[return-value]

    def memos(self, nodes: Nodes) -> Nodes:
        """Each node's result, and the tag that tells of which jump."""
        return self._words(nodes, RESULT, 2)

    def set_memos(self, nodes: Nodes, memos: Nodes) -> None:
        self._arena.reshape(-1, 2)[nodes] = memos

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
            below = self.contents(level, nodes).reshape(-1)
            if with_results:
                below = np.concatenate([below, self.memos(nodes)[:, RESULT]])
        return found[::-1]

    def _words(self, nodes: Nodes, first: int, count: int) -> Nodes:
        shape = (len(self._arena) - first - count) // 2 + 1, count
        records: Nodes = np.ndarray(shape, np.uint32, self._arena, 4 * first, (8, 4))
        return records[nodes]

    def _new_table(self, records: int) -> Nodes:
        slots = 1 << int(records / _MAX_LOAD).bit_length()
        if 64 * slots < min(self._budget, _SMALL_TABLE):
            slots *= 4  # Long strides, while they cost next to no memory.
        memory.require(4 * slots, "HashLife's table")
        table = np.zeros(slots, np.uint32)
        end = self.used_bytes + int(slots * _MAX_LOAD - self.records) * self._largest_record
        node_mask = min((1 << (end // 8).bit_length()) - 1, 0x7FFFFFFF)
        arrays = self._arena.ctypes.data, table.ctypes.data
        fixed = (
            self._leaf_words,
            self._kernel.address,
            self._scratch.ctypes.data,
            self._kernel.tables,
        )
        self.registers[driver.ARENA :] = *arrays, slots - 1, node_mask, *fixed
        node, stop = self._largest_record // 8, self.used_bytes // 8
        while node < stop:
            node = driver.index_records(self.address, node, min(stop, node + 4 * _CHUNK))
        return table

    def _grow_arena(self, size: int) -> None:
        """Pages count only once they are used, so a large arena is taken whole, in one move."""
        memory.require(size, "the pattern")
        if size > _MAX_ARENA_BYTES:
            raise TooLargeError(
                f"HashLife is past its limit of {memory.describe(_MAX_ARENA_BYTES)}"
            )
        roomy = max(2 * size, self._budget) if size > _FIRST_ARENA_BYTES else _FIRST_ARENA_BYTES
        arena = np.empty(min(roomy, _MAX_ARENA_BYTES) // 8 * 2, np.uint32)
        arena[: self.used_bytes // 4] = self._arena[: self.used_bytes // 4]
        self._arena = arena
