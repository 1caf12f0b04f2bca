"""Counting: the base of the rules that go by one sum over a cell's neighbours."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from lifegame.rules.forms import Sums, Weights, check_table_size, offsets_of, sum_range
from lifegame.rules.transition import Uniform
from lifegame.space.geometry import Point


class Counting(Uniform):
    """A rule in which the next state depends on the cell's state and one sum over neighbours."""

    @property
    @abstractmethod
    def weights(self) -> Weights: ...

    @abstractmethod
    def value(self, state: int) -> int:
        """What a neighbour in this state adds to the sum, for each unit of its weight."""

    @abstractmethod
    def by_count(self, state: int, count: int) -> int:
        """The next state. It must accept any sum, since a graph's node can have many neighbours."""

    @cached_property
    def neighbourhood(self) -> tuple[Point, ...]:
        return offsets_of(self.weights)

    @cached_property
    def reach(self) -> int:
        return len(self.weights) // 2

    @cached_property
    def values(self) -> tuple[int, ...]:
        return tuple(map(self.value, range(self.states)))

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        pairs = zip(self._neighbour_weights, neighbours, strict=True)
        values = self.values
        return self.by_count(state, sum(weight * values[each] for weight, each in pairs))

    def form(self) -> Sums:
        return Sums(self.weights, self.values, self.table(sum_range(self.weights, self.values)))

    def form_on_graph(self, degree: int) -> Sums | None:
        counts = range(degree * max(self.values) + 1)
        check_table_size(self.states * len(counts))
        return Sums(np.ones((1, 1), np.int64), self.values, self.table(counts))

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        return f"With a sum of {count}, state {state} becomes state {self.by_count(state, count)}."

    def table(self, counts: range) -> np.ndarray:
        """The next states, as an array indexed [state, count - counts.start]."""
        rows = [[self.by_count(state, count) for count in counts] for state in range(self.states)]
        return np.array(rows, np.uint8)

    def is_alive(self, state: int) -> bool:
        return self.value(state) != 0

    def survival_counts(self, state: int) -> Collection[int]:
        counts = sum_range(self.weights, self.values)
        return [count for count in counts if self.is_alive(self.by_count(state, count))]

    def in_uniform_space(self, state: int) -> int:
        return self.by_count(state, self.value(state) * int(self.weights.sum()))

    @cached_property
    def _neighbour_weights(self) -> list[int]:
        return self.weights[self.weights != 0].tolist()  # type: ignore[no-any-return]
