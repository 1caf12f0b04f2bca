"""Transition: the interface that every family of rules implements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.forms import (
    Form,
    Sums,
    Tree,
    Weights,
    check_table_size,
    offsets_of,
    sum_range,
    weights_of,
)
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice

MOORE = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)
HEXAGONAL = tuple((dx, dy) for dx, dy in MOORE if dx * dy >= 0)
VON_NEUMANN = tuple((dx, dy) for dx, dy in MOORE if not dx * dy)
MAX_STATES = 256

Colour = tuple[int, int, int]


def check_states(states: int) -> None:
    """Raise RuleError unless a rule can have this number of states."""
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"the number of states must be from 2 to {MAX_STATES}, not {states}")


class Transition(ABC):
    """The definition of a rule. It is hashable, immutable and independent of any engine."""

    states: int

    @property
    @abstractmethod
    def neighbourhood(self) -> tuple[Point, ...]:
        """The neighbours' offsets (dx, dy), without the cell itself."""

    @property
    @abstractmethod
    def spelling(self) -> str:
        """The rule's canonical spelling."""

    @abstractmethod
    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        """What a cell becomes, given its neighbours' states in the order of `neighbourhood`."""

    @abstractmethod
    def form(self) -> Form:
        """The same function as `next_state`, as data for the compiler."""

    @cached_property
    def reach(self) -> int:
        """The distance to the furthest neighbour along either axis, and at least 1."""
        return max([1, *(max(abs(dx), abs(dy)) for dx, dy in self.neighbourhood)])

    @cached_property
    def lattice(self) -> Lattice:
        """The shape and arrangement of the cells, as the neighbourhood implies."""
        is_hexagonal = self.reach == 1 and self.neighbourhood == HEXAGONAL
        return lattices.HEXAGONAL if is_hexagonal else lattices.SQUARE

    @property
    def is_in_golly(self) -> bool:
        """Whether Golly can run the rule from its spelling or its file, B0 included."""
        return False

    @property
    def has_dying_states(self) -> bool:
        """Whether the states past 1 are only stages of fading away, as in Generations."""
        return False

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        """The (red, green, blue) of the states that the rule gives a colour."""
        return {}

    def with_colours(self, colours: Mapping[int, Colour]) -> "Transition":
        """An equal rule in which these colours override the rule's own."""
        coloured = copy(self)
        vars(coloured)["colours"] = {**self.colours, **colours}
        return coloured

    @property
    def source(self) -> str:
        """The text of the rule file that defines the rule, or "" if no file does."""
        return ""

    def is_alive(self, state: int) -> bool:
        """Whether a cell in this state counts as alive, and not as dead or dying."""
        return state != 0

    def survival_counts(self, state: int) -> Collection[int]:
        """The neighbour counts at which a live cell in this state can stay alive, where known."""
        return ()

    def in_uniform_space(self, state: int) -> int:
        """The next state of a cell when it and all its neighbours are in this state."""
        return self.next_state(state, [state] * len(self.neighbourhood))

    @property
    def weights(self) -> Weights:
        """How much each neighbour counts in the sum that explains a cell's fate."""
        return weights_of(self.neighbourhood)

    @cached_property
    def values(self) -> tuple[int, ...]:
        """What a neighbour in each state adds to the sum, before it is multiplied by `weights`."""
        return tuple(int(self.is_alive(state)) for state in range(self.states))

    @property
    def dies_only_by_count(self) -> bool:
        """Whether a cell only ever dies from too few neighbours or from too many."""
        return False

    @property
    def in_words(self) -> str:
        """A few sentences for a beginner on which counts of live neighbours do what, or ""."""
        return ""

    @property
    def state_names(self) -> Mapping[int, str]:
        """What the states stand for, where the rule says."""
        return {}

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        """A sentence for the user that explains a cell's next state.

        `neighbours` are the states around the cell, and `count` is their weighted sum.
        """
        after = self.next_state(state, neighbours)
        if self.lattice.is_line and len(neighbours) == 2:
            return f"{self.spelling} turns {neighbours[0]} {state} {neighbours[1]} into {after}."
        around = " ".join(map(str, neighbours))
        return f"Among the states {around}, in reading order, state {state} becomes state {after}."

    def form_on_graph(self, degree: int) -> Sums | None:
        """The rule for a graph of this maximum degree, or None if neighbours' positions matter."""
        return None


class Counting(Transition):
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
        return self.by_count(
            state, sum(weight * self.value(each) for weight, each in pairs if each)
        )

    def form(self) -> Sums:
        return Sums(self.weights, self.values, self.table(sum_range(self.weights, self.values)))

    def form_on_graph(self, degree: int) -> Sums:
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


@dataclass(frozen=True)
class Inverted(Transition):
    """A two-state rule with every cell inverted before the step, after it, or both.

    `before` and `after` are each 1 to invert, and 0 not to.
    """

    rule: Transition
    before: int
    after: int
    states = 2

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return self.rule.neighbourhood

    @cached_property
    def reach(self) -> int:
        return self.rule.reach

    @property
    def spelling(self) -> str:
        return self.rule.spelling

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        flipped = [each ^ self.before for each in neighbours]
        return self.rule.next_state(state ^ self.before, flipped) ^ self.after

    def form(self) -> Form:
        form, order = self.rule.form(), slice(None, None, -1 if self.before else 1)
        if isinstance(form, Sums):
            return form._replace(table=form.table[order, order] ^ np.uint8(self.after))
        *levels, last = (level[:, order] for level in form.levels)
        return Tree(form.offsets, (*levels, last ^ self.after))
