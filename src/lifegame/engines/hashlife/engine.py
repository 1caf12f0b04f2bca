"""HashLife's outer loop: which jump comes next, and what to do when memory is full."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.algebra import centred, with_planes
from lifegame.cells.quadtree import EMPTY, LEAF_LOG, Cells, pruned
from lifegame.compiler.plan import plan_for
from lifegame.compiler.targets.native_kernels import leaf_kernel
from lifegame.engines.base import SparseEngine
from lifegame.engines.hashlife import driver
from lifegame.engines.hashlife.driver import KERNEL_JUMP, Frame
from lifegame.engines.hashlife.heap import LEAF_LEVEL
from lifegame.engines.hashlife.profile import HashLifeProfile
from lifegame.engines.hashlife.store import Nodes, Store
from lifegame.engines.profile import Setup

_EFFORT = 40_000


class _Jump(NamedTuple):
    generations: int
    stack: NDArray[Any]
    """A `Frame` for each level."""


class _Tree(NamedTuple):
    """The world, and the jump that is under way from it. It is replaced whole."""

    store: Store
    root: int
    level: int
    x: int
    y: int
    generation: int
    jump: _Jump | None = None


class HashLifeEngine(HashLifeProfile, SparseEngine):
    """Steps each distinct block once, and remembers its result. `driver.py` tells how."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._budget = setup.memory_budget()
        store = Store(setup.planes, leaf_kernel(plan_for(setup.dynamics)), self._budget)
        self._tree = _Tree(store, 0, LEAF_LOG, 0, 0, 0)
        # Jumps start small and double, so that there is progress to show and to keep. That costs
        # little: a long jump begins with the same work as one of half its length.
        self._stride = KERNEL_JUMP
        self._survivors = 0

    @property
    def generation(self) -> int:
        return self._tree.generation

    def advance(self, limit: int) -> None:
        tree = self._tree
        if not tree.root:
            self._tree = tree._replace(generation=tree.generation + limit)
            return
        if tree.store.records >= self._capacity():
            self._collect_garbage()
            return
        if not (tree.jump and tree.jump.generations <= limit):
            next_jump = limit % KERNEL_JUMP or min(limit & -limit, self._stride)
            self._tree = tree = _ready_for(tree._replace(jump=None), next_jump)
        self._work_on_jump(tree)

    def _work_on_jump(self, tree: _Tree) -> None:
        store, root, level, x, y, generation, jump = tree
        assert jump
        code = driver.jump_code(jump.generations, generation % self.setup.dynamics.schedule.period)
        limit = min(store.make_room(1), self._capacity())
        result = driver.run(store.heap, jump.stack, root, code, limit, _EFFORT)
        if result != driver.UNFINISHED:
            quarter, later = 1 << level - 2, generation + jump.generations
            self._tree = _Tree(store, result, level - 1, x + quarter, y + quarter, later)
            if jump.generations == self._stride:
                self._stride *= 2

    def _capacity(self) -> int:
        """The records that the budget allows, but always enough for the pattern itself."""
        return max(self._tree.store.records_within(self._budget), 2 * self._survivors)

    def _collect_garbage(self) -> None:
        """Copy what is worth keeping to a new store.

        That is the nodes in use with their results, if they leave enough room; else those nodes
        alone; else only the world, and the jump is begun again in shorter parts.
        """
        tree, store = self._tree, self._tree.store
        capacity = store.records_within(self._budget)
        store.drop_table()
        in_use = _nodes_in_use(tree)
        kept = store.reachable(in_use, with_results=True, limit=capacity // 5)
        if kept is None:
            can_shorten = tree.jump and tree.jump.generations > KERNEL_JUMP
            kept = store.reachable(in_use, limit=capacity // 2 if can_shorten else None)
        if kept is None:
            assert tree.jump
            self._stride = max(KERNEL_JUMP, tree.jump.generations // 4)
            tree = tree._replace(jump=None)
            kept = store.reachable(_nodes_in_use(tree))
        assert kept is not None
        self._tree = _moved(tree, kept)
        self._survivors = self._tree.store.records

    def _load(self, cells: Cells, generation: int) -> None:
        store, cells = self._tree.store, centred(cells)  # So that rasters need not shift it.
        leaves = np.ascontiguousarray(with_planes(cells.leaves, store.planes))
        quarters = (
            leaves.view(np.uint16).reshape(-1, store.planes, 2, 16, 2).transpose(0, 2, 4, 1, 3)
        )
        nodes = store.intern(LEAF_LEVEL, quarters.reshape(-1, store.planes * 16))
        nodes = store.intern(LEAF_LOG, nodes.reshape(-1, 4))
        for level, children in enumerate(cells.levels, start=LEAF_LOG + 1):
            nodes = store.intern(level, nodes[children])
        root, level = int(nodes[cells.root]), LEAF_LOG + cells.depth
        self._tree = _Tree(store, root, level, cells.x, cells.y, generation)

    def _export(self) -> Cells:
        store, root, _, x, y, _, _ = self._tree
        if not root:
            return EMPTY
        found = store.reachable(np.array([root], np.uint32), lowest=LEAF_LOG)
        assert found
        quarters = store.cells(store.children(found[0]).reshape(-1))
        halves = (
            quarters.view(np.uint16).reshape(-1, 2, 2, store.planes, 16).transpose(0, 3, 1, 4, 2)
        )
        leaves = np.ascontiguousarray(halves).view(np.uint32).reshape(-1, store.planes, 32)
        levels = [
            np.searchsorted(found[index], store.children(nodes))
            for index, nodes in enumerate(found[1:])
        ]
        return pruned(leaves, levels, x, y)


def _ready_for(tree: _Tree, generations: int) -> _Tree:
    """The tree at the start of a jump, with a blank border too wide for any cell to cross."""
    store, root, level, x, y, generation, _ = tree
    while level < 7 or generations > 1 << level - 3 or not _is_in_middle(store, root):
        root = store.with_border(root, level)
        level, x, y = level + 1, x - (1 << level - 1), y - (1 << level - 1)
    store.heap.level = 0
    stack = np.zeros(level + 1, Frame.dtype)
    return _Tree(store, root, level, x, y, generation, _Jump(generations, stack))


def _is_in_middle(store: Store, root: int) -> bool:
    """Whether all cells lie in the middle quarter of the root's width and height."""
    for corner, node in enumerate(store.children_of(root)):
        for _ in range(2):
            children = store.children_of(node)
            node = children.pop(3 - corner)  # The one that is nearest the root's centre.
            if any(children):
                return False
    return True


def _nodes_in_use(tree: _Tree) -> Nodes:
    """The root, and every node that the jump under way still needs."""
    nodes = [np.array([tree.root], np.uint32)]
    if tree.jump:
        frames = _open_frames(tree.jump.stack, tree.store)
        nodes += [frames["node"], frames["squares"][_is_filled(frames)]]
    return np.concatenate(nodes)


def _open_frames(stack: NDArray[Any], store: Store) -> NDArray[Any]:
    """A view of the frames that are being worked on."""
    return stack[store.heap.level or len(stack) :]


def _is_filled(frames: NDArray[Any]) -> NDArray[np.bool_]:
    """Which of the frames' squares hold a node."""
    is_filled: NDArray[np.bool_] = np.arange(frames["squares"].shape[1]) < frames["count"][:, None]
    return is_filled


def _moved(tree: _Tree, kept: list[Nodes]) -> _Tree:
    """The tree in a new store that has only these nodes, and the results that are among them."""
    old, new = tree.store, tree.store.fresh()
    new.make_room(sum(map(len, kept)))
    moved = [new.intern(LEAF_LEVEL, old.cells(kept[0]))]
    for level, (below, nodes) in enumerate(pairwise(kept), start=LEAF_LEVEL + 1):
        copies = new.intern(level, moved[-1][np.searchsorted(below, old.children(nodes))])
        results = old.results[nodes]
        place = np.searchsorted(below, results).clip(max=len(below) - 1)
        is_kept = below[place] == results
        new.results[copies[is_kept]] = moved[-1][place[is_kept]]
        new.tags[copies[is_kept]] = old.tags[nodes[is_kept]]
        moved.append(copies)

    def in_new_store(nodes: Nodes) -> list[int]:
        heights = [max(level - LEAF_LEVEL, 0) for level in old.levels(nodes).tolist()]
        return [
            int(moved[height][np.searchsorted(kept[height], node)])
            for node, height in zip(nodes, heights, strict=True)
        ]

    jump = tree.jump and tree.jump._replace(stack=tree.jump.stack.copy())
    if jump:
        frames, new.heap.level = _open_frames(jump.stack, old), old.heap.level
        squares, is_filled = frames["squares"], _is_filled(frames)
        frames["node"] = in_new_store(frames["node"])
        squares[is_filled] = in_new_store(squares[is_filled])
    (root,) = in_new_store(np.array([tree.root], np.uint32))
    return tree._replace(store=new, root=root, jump=jump)
