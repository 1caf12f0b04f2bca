"""HashLife's outer loop: which jump comes next, and what to do when memory is full."""

from typing import NamedTuple

import numpy as np

from lifegame.cells.algebra import centred
from lifegame.cells.quadtree import EMPTY, LEAF_LOG, Cells
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.targets.native_kernels import leaf_kernel
from lifegame.engines.base import SparseEngine
from lifegame.engines.hashlife import driver
from lifegame.engines.hashlife.conversion import cells_of, copied, populations_of, root_of
from lifegame.engines.hashlife.jump import Jump
from lifegame.engines.hashlife.leaves import BitLeaves, ByteLeaves
from lifegame.engines.hashlife.profile import HashLifeProfile
from lifegame.engines.hashlife.store import Nodes, Store
from lifegame.engines.profile import Setup

_MAX_THREADS = 8
_QUICK_FACTOR = 1 << 40


class _Tree(NamedTuple):
    """The world, and the jump that is under way from it. It is replaced whole."""

    store: Store
    root: int
    level: int
    x: int
    y: int
    generation: int
    jump: Jump | None = None


class HashLifeEngine(HashLifeProfile, SparseEngine):
    """Steps each distinct block once, and remembers its result. `driver.py` tells how."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._budget = setup.memory_budget()
        plan, threads = plan_for(setup.dynamics), min(setup.threads, _MAX_THREADS)
        leaves = (BitLeaves if plan.kind is KernelKind.CIRCUIT else ByteLeaves)(setup.planes)
        store = Store(leaves, leaf_kernel(plan), self._budget, threads)
        self._sideways = plan.sideways
        self._kernel_jump = driver.kernel_jump(leaves.level) // plan.sideways
        self._tree = _Tree(store, 0, LEAF_LOG, 0, 0, 0)
        # Jumps start small and double, so that there is progress to show and to keep. That costs
        # little: a long jump begins with the same work as one of half its length.
        self._stride = self._kernel_jump
        self._is_quick = True
        """Whether every jump so far has ended in one call. While so, far longer ones are tried."""
        self._survivors = 0

    @property
    def generation(self) -> int:
        return self._tree.generation

    @property
    def generations_under_way(self) -> int:
        return self._tree.jump.generations if self._tree.jump else 0

    def advance(self, limit: int) -> None:
        tree = self._tree
        if not tree.root:
            self._tree = tree._replace(generation=tree.generation + limit)
            return
        if tree.store.records >= self._capacity():
            self._collect_garbage()
            return
        if not (tree.jump and tree.jump.generations <= limit):
            longest = self._stride * (_QUICK_FACTOR if self._is_quick else 1)
            next_jump = limit % self._kernel_jump or min(limit & -limit, longest)
            self._tree = tree = _ready_for(tree._replace(jump=None), next_jump, self._sideways)
        self._work_on_jump(tree)

    def populations(self, stride: int, count: int, max_records: int) -> list[int] | None:
        """Advance `count` times by `stride`, and return the population after each.

        That is quicker than a snapshot of each. It stops with None if the store passes
        `max_records`, or is full.
        """
        store, roots = self._tree.store, []
        for _ in range(count):
            goal = self.generation + stride
            while self.generation < goal:
                self.advance(goal - self.generation)
                if self._tree.store is not store or store.records > max_records:
                    return None
            roots.append(self._tree.root)
        return populations_of(np.array(roots, np.uint32), store)

    def _work_on_jump(self, tree: _Tree) -> None:
        store, root, level, x, y, generation, jump = tree
        assert jump
        phase = generation % self.setup.dynamics.schedule.period
        room, is_trial = min(store.make_room(1), self._capacity()), jump.generations > self._stride
        result = jump.go_on(store, root, phase, room, is_brief=is_trial)
        if result != driver.UNFINISHED:
            quarter, later = 1 << level - 2, generation + jump.generations
            self._tree = _Tree(store, result, level - 1, x + quarter, y + quarter, later)
            if jump.generations >= self._stride:
                self._stride *= 2
        elif self._is_quick:
            self._is_quick = False
            if is_trial:  # What it has learnt is kept, and serves the shorter jumps.
                self._tree = tree._replace(jump=None)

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
            can_shorten = tree.jump and tree.jump.generations > self._kernel_jump
            kept = store.reachable(in_use, limit=capacity // 2 if can_shorten else None)
        if kept is None:
            assert tree.jump
            self._stride = max(self._kernel_jump, tree.jump.generations // 4)
            tree = tree._replace(jump=None)
            kept = store.reachable(_nodes_in_use(tree))
        assert kept is not None
        self._tree = _moved(tree, kept)
        self._survivors = self._tree.store.records

    def _load(self, cells: Cells, generation: int) -> None:
        store, cells = self._tree.store, centred(cells)  # So that rasters need not shift it.
        root, level = root_of(cells, store), LEAF_LOG + cells.depth
        self._tree = _Tree(store, root, level, cells.x, cells.y, generation)

    def _export(self) -> Cells:
        store, root, _, x, y, _, _ = self._tree
        return cells_of(root, store, x, y) if root else EMPTY


def _ready_for(tree: _Tree, generations: int, sideways: int) -> _Tree:
    """The tree at the start of a jump, with a blank border too wide for any cell to cross."""
    store, root, level, x, y, generation, _ = tree
    while level < 7 or generations * sideways > 1 << level - 3 or not _is_in_middle(store, root):
        root = store.with_border(root, level)
        level, x, y = level + 1, x - (1 << level - 1), y - (1 << level - 1)
    return _Tree(store, root, level, x, y, generation, Jump(generations, level, sideways))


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
    root = np.array([tree.root], np.uint32)
    return np.concatenate([root, *(tree.jump.nodes_in_use() if tree.jump else [])])


def _moved(tree: _Tree, kept: list[Nodes]) -> _Tree:
    """The tree in a new store that has only these nodes, and the results that are among them."""
    store, renumbered = copied(tree.store, kept)
    (root,) = renumbered(np.array([tree.root], np.uint32))
    return tree._replace(store=store, root=root, jump=tree.jump and tree.jump.moved(renumbered))
