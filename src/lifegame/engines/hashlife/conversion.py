"""Copying whole trees, a level at a time: into a store, out of it, and from one to another."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from lifegame.cells.algebra import with_planes
from lifegame.cells.bits import live_bits
from lifegame.cells.quadtree import LEAF_LOG, Cells, Leaves, pruned
from lifegame.engines.hashlife.leaves import ByteLeaves
from lifegame.engines.hashlife.store import Nodes, Store

Renumbering = Callable[[Nodes], list[int]]
"""Gives the nodes in a new store for those of an old one."""


def root_of(cells: Cells, store: Store) -> int:
    """Enter a quadtree's nodes in the store, and return its root."""
    leaves = store.leaves
    # Cutting a block into small leaves is slow, and a machine read from RLE repeats most blocks.
    is_slow = isinstance(leaves, ByteLeaves)
    blocks, places = _distinct(cells.leaves) if is_slow else (cells.leaves, slice(None))
    contents = leaves.cut(with_planes(blocks, leaves.planes))
    nodes = store.intern(leaves.level, contents.reshape(-1, 8 * leaves.words))
    for level in range(leaves.level + 1, LEAF_LOG + 1):
        across = 1 << LEAF_LOG - level
        fours = nodes.reshape(-1, across, 2, across, 2).swapaxes(2, 3)
        nodes = store.intern(level, fours.reshape(-1, 4))
    nodes = nodes[places]
    for level, children in enumerate(cells.levels, start=LEAF_LOG + 1):
        nodes = store.intern(level, nodes[children])
    return int(nodes[cells.root])


def _distinct(blocks: Leaves) -> tuple[Leaves, list[int]]:
    """The distinct blocks, and each block's index among them."""
    seen: dict[bytes, int] = {}
    places = [seen.setdefault(block.tobytes(), len(seen)) for block in blocks]
    return np.frombuffer(b"".join(seen), np.uint32).reshape(-1, *blocks.shape[1:]), places


def cells_of(root: int, store: Store, x: int, y: int) -> Cells:
    """The quadtree of a node whose corner is at (x, y)."""
    found = store.reachable(np.array([root], np.uint32), lowest=LEAF_LOG)
    assert found
    levels = [np.searchsorted(below, store.children(nodes)) for below, nodes in pairwise(found)]
    return pruned(_blocks_of(found[0], store), levels, x, y)


def populations_of(roots: Nodes, store: Store) -> list[int]:
    """The live cells of each of these nodes, of which there must be fewer than 2^63."""
    found = store.reachable(roots, lowest=LEAF_LOG)
    assert found
    counts = [np.bitwise_count(live_bits(_blocks_of(found[0], store))).sum(axis=1, dtype=np.int64)]
    for below, nodes in pairwise(found):
        counts.append(counts[-1][np.searchsorted(below, store.children(nodes))].sum(axis=1))
    heights = [max(level - LEAF_LOG, 0) for level in store.levels(roots).tolist()]
    return [
        int(counts[height][np.searchsorted(found[height], root)])
        for root, height in zip(roots, heights, strict=True)
    ]


def _blocks_of(nodes: Nodes, store: Store) -> Leaves:
    """The cells of nodes that are as large as a quadtree's leaves."""
    nodes = nodes.reshape(-1, 1, 1)
    for _ in range(store.leaves.level, LEAF_LOG):
        count, across, _ = nodes.shape
        fours = store.children(nodes).reshape(count, across, across, 2, 2)
        nodes = fours.swapaxes(2, 3).reshape(count, 2 * across, 2 * across)
    return store.leaves.joined(store.cells(nodes).view(np.uint8))


def copied(old: Store, kept: list[Nodes]) -> tuple[Store, Renumbering]:
    """A new store that has only these nodes of each level, and the results that are among them."""
    new, lowest = old.fresh(), old.leaves.level
    new.make_room(sum(map(len, kept)))
    moved = [new.intern(lowest, old.cells(kept[0]))]
    for level, (below, nodes) in enumerate(pairwise(kept), start=lowest + 1):
        copies = new.intern(level, moved[-1][np.searchsorted(below, old.children(nodes))])
        results = old.results[nodes]
        place = np.searchsorted(below, results).clip(max=len(below) - 1)
        is_kept = below[place] == results
        new.results[copies[is_kept]] = moved[-1][place[is_kept]]
        new.tags[copies[is_kept]] = old.tags[nodes[is_kept]]
        moved.append(copies)

    def renumbered(nodes: Nodes) -> list[int]:
        heights = [max(level - lowest, 0) for level in old.levels(nodes).tolist()]
        return [
            int(moved[height][np.searchsorted(kept[height], node)])
            for node, height in zip(nodes, heights, strict=True)
        ]

    return new, renumbered
