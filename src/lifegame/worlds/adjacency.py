"""A user's graph, in any of its forms, as numbered nodes and lists of their neighbours."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import LifeError, TooLargeError, quoted
from lifegame.util import memory
from lifegame.util.integers import counted

_MAX_NODES = (1 << 31) - 1


def read_graph(graph: Any, at_least: int) -> tuple[Sequence[Hashable], NDArray[Any], bool]:
    """The nodes, the edges as pairs of their indices, and whether those are directed."""
    if hasattr(graph, "is_directed"):  # NetworkX, which need not be installed.
        return *_numbered(graph.nodes, graph.edges()), graph.is_directed()
    if hasattr(graph, "tocoo"):  # SciPy, likewise.
        if len(graph.shape) != 2 or graph.shape[0] != graph.shape[1]:
            raise LifeError(f"a graph's matrix must be square, not of shape {graph.shape}")
        return range(graph.shape[0]), np.stack(graph.nonzero(), axis=1), True
    if hasattr(graph, "itertuples"):  # A pandas table, whose first two columns are the ends.
        graph = [row[:2] for row in graph.itertuples(index=False)]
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


def by_node(states: Any, nodes: Sequence[Hashable]) -> dict[Hashable, Any] | None:
    """A pandas Series as a mapping, if its labels are nodes, in whatever order."""
    by_label = states.to_dict() if hasattr(states, "to_dict") else {}
    return by_label if by_label and by_label.keys() <= set(nodes) else None


def _numbered(nodes: Any, edges: Any) -> tuple[tuple[Hashable, ...], NDArray[Any]]:
    indices = {node: index for index, node in enumerate(nodes)}
    ends = (indices.setdefault(node, len(indices)) for edge in edges for node in edge)
    pairs = np.fromiter(ends, np.int64).reshape(-1, 2)
    return tuple(indices), pairs


def adjacency(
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


def own_positions(graph: Any, nodes: Sequence[Hashable]) -> Mapping[Any, Any] | None:
    """Where the nodes lie, if the graph says: as NetworkX's "pos", or by being pairs of numbers."""
    if hasattr(graph, "is_directed"):
        given = dict(graph.nodes(data="pos"))
        if given and all(each is not None and len(each) == 2 for each in given.values()):
            return given
    if isinstance(nodes, range) or not nodes:
        return None
    are_pairs = all(
        isinstance(node, tuple) and len(node) == 2 and all(isinstance(n, Real) for n in node)
        for node in nodes
    )
    return {node: node for node in nodes} if are_pairs else None


def as_positions(positions: Any, nodes: Sequence[Hashable]) -> NDArray[np.float64]:
    """A mapping from nodes to (x, y), or a row for each node, as an array."""
    try:
        rows = [positions[n] for n in nodes] if isinstance(positions, Mapping) else positions
        array = np.array(rows, np.float64)
    except KeyError as error:
        raise LifeError(f"the node {quoted(error.args[0])} has no position") from None
    except (TypeError, ValueError):
        array = np.zeros(0)
    if array.shape != (len(nodes), 2) or not np.isfinite(array).all():
        raise LifeError(
            f"the positions must be an (x, y) for each of {counted(len(nodes), 'node')}"
        )
    return array
