"""GraphWorld: a count-based rule on any graph."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States
from lifegame.compiler.chance_plan import ChancePlan, chance_state
from lifegame.compiler.targets.native import NativeFunction
from lifegame.compiler.targets.native_kernels import graph_kernel, graph_turns_kernel
from lifegame.dynamics import chance_of
from lifegame.errors import LifeError, RuleError, quoted
from lifegame.rules import LIFE, Rule, RuleLike, as_rule
from lifegame.rules.forms import Sums
from lifegame.space.chance import Chance
from lifegame.space.updates import Updates
from lifegame.util.addresses import address_of
from lifegame.util.integers import as_integer, counted
from lifegame.util.threads import in_parallel, thread_count
from lifegame.worlds.adjacency import adjacency, as_positions, by_node, own_positions, read_graph

_PART_NODES = 1 << 14
_KERNELS = "_kernel", "_turns_kernel"


class GraphWorld:
    """Nodes whose neighbours are given by a graph.

    `graph` is a list or array of edges (u, v), a mapping from each node to those that it has
    edges to, a SciPy sparse matrix or a NetworkX graph. Numbered nodes count from 0. A
    directed edge from u to v, which a matrix has at [u, v], makes u a neighbour of v. A list of
    edges is undirected unless `directed` is set. Weights and repeats of an edge count for nothing.

    `start` gives the states: one for each of `nodes`, or a mapping from nodes to states, or a set
    of the live nodes. `rule` may be a function of (state, count), with so many `states`.

    `order`, `alpha`, `noise` and `seed` are as for a World, and "in-place" follows `nodes`.
    `positions` gives each node's (x, y) in pictures, as a mapping or as rows.

    >>> ring = [(node, (node + 1) % 5) for node in range(5)]
    >>> lg.GraphWorld(ring, {0}, "B1/S").advance().to_numpy().tolist()
    [0, 1, 0, 0, 1]
    """

    _updates: Updates = Updates()
    _chance: Chance | None = None
    _positions: Any = None

    def __init__(
        self,
        graph: Any,
        start: ArrayLike | Mapping[Any, int] | set[Any] | None = None,
        rule: RuleLike = LIFE,
        *,
        directed: bool | None = None,
        states: int = 2,
        order: str | None = None,
        alpha: float | None = None,
        noise: float | None = None,
        seed: int | None = None,
        positions: Mapping[Any, Any] | ArrayLike | None = None,
        threads: int | None = None,
    ) -> None:
        is_array = not isinstance(start, Mapping | set | frozenset | None)
        given = bits.as_states(bits.as_array(start)).reshape(-1) if is_array else None
        self._nodes, edges, is_directed = read_graph(graph, 0 if given is None else len(given))
        is_directed = is_directed if directed is None else directed
        if by_label := by_node(start, self._nodes):
            start, given = by_label, None
        self._starts, self._neighbours = adjacency(edges, len(self._nodes), is_directed)
        self._rule = _for_degree(rule, states, self._degree)
        self._take_settings(Updates(), order, alpha, noise, seed)
        if positions is not None:
            positions = as_positions(positions, self._nodes)
        self._positions = own_positions(graph, self._nodes) if positions is None else positions
        self._threads = thread_count(threads)
        if given is not None and len(given) != len(self._nodes):
            problem = f"there are {len(given):,} states for {counted(len(self._nodes), 'node')}"
            raise LifeError(f"{problem}: to name the live nodes instead, give a set")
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
    def edges(self) -> NDArray[np.int32]:
        """A row (u, v) of indices into `nodes` wherever u is a neighbour of v."""
        targets = np.repeat(np.arange(len(self._nodes), dtype=np.int32), np.diff(self._starts))
        return np.stack([self._neighbours, targets], axis=1)

    @property
    def positions(self) -> NDArray[np.float64] | None:
        """A row (x, y) for each of `nodes`, or None if neither you nor the graph gave any."""
        return None if self._positions is None else as_positions(self._positions, self._nodes)

    @property
    def order(self) -> str:
        """The order in which nodes are updated: "synchronous", "in-place" or "random"."""
        return self._updates.order

    @property
    def alpha(self) -> float:
        """The chance that a node takes its turn in a generation."""
        return self._updates.alpha

    @property
    def noise(self) -> float:
        """The chance that a node's new state is replaced by another."""
        return self._updates.noise

    @property
    def seed(self) -> int | None:
        """The seed of whatever is random in how it evolves, or None if nothing is."""
        return self._updates.seed

    @property
    def is_deterministic(self) -> bool:
        """Whether no randomness is involved, so that states that recur repeat from then on."""
        return self._updates.as_order.seed is None and self._chance is None

    @property
    def has_chance(self) -> bool:
        """Whether there is an alpha below 1, noise, or a rule with probabilities."""
        return self._chance is not None

    @property
    def generation(self) -> int:
        """The number of steps that it has taken."""
        return self._state[1]

    @property
    def population(self) -> int:
        """The number of nodes that are not dead."""
        return int(np.count_nonzero(self._state[0]))

    def replace(
        self,
        *,
        rule: RuleLike | None = None,
        order: str | None = None,
        alpha: float | None = None,
        noise: float | None = None,
        seed: int | None = None,
    ) -> "GraphWorld":
        """A copy, in the same states and generation, with other settings."""
        twin = copy(self)
        if rule is not None:
            twin._rule = _for_degree(rule, self._rule.states, self._degree)
            twin._rule.check_state(int(self._state[0].max(initial=0)))
        twin._take_settings(self._updates, order, alpha, noise, seed)
        return twin

    def advance(
        self, generations: int = 1, *, progress: Callable[[int], None] | None = None
    ) -> "GraphWorld":
        """Step forward by so many generations, and return this world.

        `progress` is called with each generation that it reaches.
        """
        is_plain = self._updates.as_order.is_synchronous and not self._chance
        stepped = self._stepped if is_plain else self._stepped_in_turn
        for _ in range(as_integer(generations, "the number of generations", 0)):
            self._state = stepped(self._state[0]), self.generation + 1
            if progress:
                progress(self.generation)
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
        return vars(self) | dict.fromkeys(_KERNELS) | {"_state": (self.to_numpy(), self.generation)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: value for name, value in state.items() if name not in _KERNELS})

    def __repr__(self) -> str:
        size = f"{self.population:,} of {counted(len(self._nodes), 'node')} alive"
        return f"<GraphWorld: generation {self.generation:,}, {size}, {self._rule.label}>"

    def _take_settings(self, old: Updates, *changes: Any) -> None:
        transition = self._rule.transition
        self._updates = old.changed(bool(transition.distributions), *changes)
        self._chance = chance_of(transition, self._updates)
        self._table = _table(self._rule, self._degree)

    @cached_property
    def _degree(self) -> int:
        return int(np.diff(self._starts).max(initial=0))

    @cached_property
    def _kernel(self) -> NativeFunction:
        return graph_kernel(self._table)

    @cached_property
    def _turns_kernel(self) -> NativeFunction:
        plan = self._chance and ChancePlan.of(self._chance, self._rule.transition)
        return graph_turns_kernel(self._table, plan)

    def _stepped_in_turn(self, source: States) -> States:
        target, order = source.copy(), self._updates.as_order
        nodes = order.arranged(np.arange(len(source), dtype=np.int32), self.generation)
        arrays = source if order.is_synchronous else target, target, self._starts, self._neighbours
        inputs = chance_state(self._chance, self.generation) if self._chance else 0
        if len(nodes):
            self._turns_kernel(*map(address_of, (*arrays, nodes)), len(nodes), inputs)
        return target

    def _stepped(self, source: States) -> States:
        target, by_state = np.empty_like(source), self._table.values
        counts_as_state = by_state == tuple(range(len(by_state)))
        values = source if counts_as_state else np.take(np.array(by_state, np.uint8), source)
        if max(by_state) == 1:
            values = bits.pack(values[None], 1).view(np.uint8)

        kernel = self._kernel

        def run(first: int) -> None:
            nodes = min(_PART_NODES, len(source) - first)
            running = np.empty(self._starts[first + nodes] - self._starts[first] + 1, np.int32)
            arrays = source, target, values, self._starts, self._neighbours, running
            kernel(*map(address_of, arrays), first, nodes)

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


def _for_degree(rule: RuleLike, states: int, degree: int) -> Rule:
    """The Rule for a graph.

    A function is tabulated with one neighbour of a large weight, so its table covers every count.
    """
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
