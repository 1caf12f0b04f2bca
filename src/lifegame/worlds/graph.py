"""GraphWorld: a count-based rule on any graph."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States
from lifegame.compiler.targets.native_kernels import graph_kernel
from lifegame.errors import LifeError, RuleError, TooLargeError, quoted
from lifegame.rules import LIFE, Rule, RuleLike, as_rule
from lifegame.rules.forms import Sums
from lifegame.util import memory
from lifegame.util.addresses import address_of
from lifegame.util.integers import as_integer, counted
from lifegame.util.threads import in_parallel, thread_count

_PART_NODES = 1 << 14
_MAX_NODES = (1 << 31) - 1


class GraphWorld:
    """Nodes whose neighbours are given by a graph.

    `graph` is a list or array of edges (u, v), a mapping from each node to those that it has
    edges to, a SciPy sparse matrix or a NetworkX graph. Numbered nodes count from 0. A
    directed edge from u to v, which a matrix has at [u, v], makes u a neighbour of v. A list of
    edges is undirected unless `directed` is set. Weights and repeats of an edge count for nothing.

    `start` gives the states: one for each of `nodes`, or a mapping from nodes to states, or a set
    of the live nodes. `rule` may be a function of (state, count), with so many `states`.

    >>> ring = [(node, (node + 1) % 5) for node in range(5)]
    >>> lg.GraphWorld(ring, {0}, "B1/S").advance().to_numpy().tolist()
    [0, 1, 0, 0, 1]
    """

    def __init__(
        self,
        graph: Any,
        start: ArrayLike | Mapping[Any, int] | set[Any] | None = None,
        rule: RuleLike = LIFE,
        *,
        directed: bool | None = None,
        states: int = 2,
        threads: int | None = None,
    ) -> None:
        is_array = not isinstance(start, Mapping | set | frozenset | None)
        given = bits.as_states(bits.as_array(start)).reshape(-1) if is_array else None
        self._nodes, edges, is_directed = _read(graph, 0 if given is None else len(given))
        is_directed = is_directed if directed is None else directed
        self._starts, self._neighbours = _adjacency(edges, len(self._nodes), is_directed)
        degree = int(np.diff(self._starts).max(initial=0))
        self._rule = _for_degree(rule, states, degree)
        self._table = _table(self._rule, degree)
        self._kernel = graph_kernel(self._table)
        self._threads = thread_count(threads)
        if given is not None and len(given) != len(self._nodes):
            raise LifeError(
                f"there are {len(given):,} states for {counted(len(self._nodes), 'node')}"
            )
        self._rule.check_state(0 if given is None else int(given.max(initial=0)))
        self._state = np.zeros(len(self._nodes), np.uint8) if given is None else given.copy(), 0
        if isinstance(start, Mapping | set | frozenset):
            for node in start:
                self.set(node, start[node] if isinstance(start, Mapping) else 1)

    @property
    def nodes(self) -> Sequence[Hashable]:
        """The nodes, in the order of `to_numpy`."""
        return self._nodes

    @property
    def rule(self) -> Rule:
        """The rule that it follows."""
        return self._rule

    @property
    def generation(self) -> int:
        """The number of steps that it has taken."""
        return self._state[1]

    @property
    def population(self) -> int:
        """The number of nodes that are not dead."""
        return int(np.count_nonzero(self._state[0]))

    def advance(self, generations: int = 1) -> "GraphWorld":
        """Step forward by so many generations, and return this world."""
        for _ in range(as_integer(generations, "the number of generations", 0)):
            self._state = self._stepped(self._state[0]), self.generation + 1
        return self

    def generations(self, number: int | None = None) -> Iterator[States]:
        """Yield the states of the next `number` generations; with no number, for ever."""
        turns = (
            count() if number is None else range(as_integer(number, "the number of generations", 0))
        )
        return (self.advance().to_numpy() for _ in turns)

    def get(self, node: Hashable) -> int:
        """The state of one node. 0 is dead."""
        return int(self._state[0][self._index(node)])

    def set(self, node: Hashable, state: int = 1) -> None:
        """Give one node a state. 0 is dead."""
        self._rule.check_state(state := as_integer(state, "a state"))
        self._state[0][self._index(node)] = state

    def to_numpy(self) -> States:
        """The states as an array of uint8, in the order of `nodes`."""
        return self._state[0].copy()

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has cells of its own, and compiles its kernel again."""
        return vars(self) | {"_kernel": None, "_state": (self.to_numpy(), self.generation)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _kernel=graph_kernel(state["_table"]))

    def __repr__(self) -> str:
        size = f"{self.population:,} of {counted(len(self._nodes), 'node')} alive"
        return f"<GraphWorld: generation {self.generation:,}, {size}, {self._rule.label}>"

    def _stepped(self, source: States) -> States:
        target, by_state = np.empty_like(source), self._table.values
        counts_as_state = by_state == tuple(range(len(by_state)))
        values = source if counts_as_state else np.take(np.array(by_state, np.uint8), source)
        if max(by_state) == 1:
            values = bits.pack(values[None], 1).view(np.uint8)

        def run(first: int) -> None:
            nodes = min(_PART_NODES, len(source) - first)
            running = np.empty(self._starts[first + nodes] - self._starts[first] + 1, np.int32)
            arrays = source, target, values, self._starts, self._neighbours, running
            self._kernel(*map(address_of, arrays), first, nodes)

        in_parallel(run, range(0, len(source), _PART_NODES), self._threads)
        return target

    def _index(self, node: Any) -> int:
        try:
            return (
                self._nodes.index(int(node))
                if isinstance(self._nodes, range) and node == int(node)
                else self._indices[node]
            )
        except (ValueError, KeyError, TypeError):
            raise LifeError(f"the graph has no node {quoted(node)}") from None

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        return {node: index for index, node in enumerate(self._nodes)}


def _read(graph: Any, at_least: int) -> tuple[Sequence[Hashable], NDArray[Any], bool]:
    """The nodes, the edges as pairs of their indices, and whether those are directed."""
    if hasattr(graph, "is_directed"):  # NetworkX, which need not be installed.
        return *_numbered(graph.nodes, graph.edges()), graph.is_directed()
    if hasattr(graph, "tocoo"):  # SciPy, likewise.
        if len(graph.shape) != 2 or graph.shape[0] != graph.shape[1]:
            raise LifeError(f"a graph's matrix must be square, not of shape {graph.shape}")
        return range(graph.shape[0]), np.stack(graph.nonzero(), axis=1), True
    if isinstance(graph, Mapping):
        return *_numbered(graph, ((u, v) for u in graph for v in graph[u])), False
    try:
        edges = graph if isinstance(graph, np.ndarray) else [(u, v) for u, v in graph]
        is_numbers = isinstance(graph, np.ndarray) or all(
            isinstance(n, int | np.integer) and n >= 0 for e in edges for n in e
        )
        if not is_numbers:
            return *_numbered([], edges), False
    except (TypeError, ValueError):
        raise LifeError(
            "a graph is a list of edges (u, v), a SciPy sparse matrix or a NetworkX graph"
        ) from None
    pairs = np.asarray(edges) if len(edges) else np.zeros((0, 2), np.int64)
    if (
        pairs.ndim != 2
        or pairs.shape[1] != 2
        or pairs.dtype.kind not in "iu"
        or pairs.min(initial=0) < 0
    ):
        raise LifeError(
            "an array of edges has two columns of node numbers; give a matrix as a SciPy sparse one"
        )
    return range(max(at_least, int(pairs.max()) + 1 if len(pairs) else 0)), pairs, False


def _numbered(nodes: Any, edges: Any) -> tuple[tuple[Hashable, ...], NDArray[Any]]:
    indices = {node: index for index, node in enumerate(nodes)}
    ends = (indices.setdefault(node, len(indices)) for edge in edges for node in edge)
    pairs = np.fromiter(ends, np.int64).reshape(-1, 2)
    return tuple(indices), pairs


def _adjacency(
    edges: NDArray[Any], nodes: int, is_directed: bool
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where each node's neighbours start, and the neighbours."""
    if nodes > _MAX_NODES:
        raise TooLargeError(
            f"node numbers are limited to {_MAX_NODES:,}: use a NetworkX graph for labels"
        )
    memory.require(30 * nodes + 60 * len(edges), f"a graph of {counted(nodes, 'node')}")
    sources, targets = edges.astype(np.int64).T
    keys = targets << 32 | sources
    keys = np.sort(keys if is_directed else np.concatenate([keys, sources << 32 | targets]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    starts = np.searchsorted(keys, np.arange(nodes + 1, dtype=np.int64) << 32).astype(np.int64)
    return starts, (keys & 0xFFFFFFFF).astype(np.int32)


def _for_degree(rule: RuleLike, states: int, degree: int) -> Rule:
    """A function is tabulated as if for one neighbour of a large weight, to cover every count."""
    if not callable(rule):
        return as_rule(rule)
    try:
        return Rule.from_function(rule, states, {(2, 0): max(degree, 1)})
    except TypeError as error:
        raise RuleError(
            f"on a graph a function takes (state, count), and this one failed: {error}"
        ) from error


def _table(rule: Rule, degree: int) -> Sums:
    if (form := rule.transition.form_on_graph(degree)) is None:
        raise RuleError(
            f"{rule.label} needs more than a count of neighbours, which is all that a graph gives"
        )
    return form
