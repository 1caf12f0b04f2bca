"""Transition: the definition of a rule, which every family gives.

Most rules are *uniform*: one function gives the next state of every cell in every generation. The
others have two *phases* that apply in turn, or *variants* for odd and even columns and rows, or
both. Each variant of each phase is a uniform transition.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.forms import Form, Sums, Tree, Weights, weights_of
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice

MOORE = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)
HEXAGONAL = tuple((dx, dy) for dx, dy in MOORE if dx * dy >= 0)
VON_NEUMANN = tuple((dx, dy) for dx, dy in MOORE if not dx * dy)
MAX_STATES = 256

Colour = tuple[int, int, int]
Distribution = tuple[float, ...]
"""The probability of each state."""


def check_states(states: int) -> None:
    """Raise RuleError unless a rule can have this number of states."""
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"the number of states must be from 2 to {MAX_STATES}, not {states}")


class LiveView(NamedTuple):
    """A simpler rule that tells which cells are alive, and what each state is under it."""

    rule: "Transition"
    states: tuple[int, ...]


class Transition(ABC):
    """The definition of a rule. It is hashable, immutable and independent of any engine."""

    states: int

    @property
    @abstractmethod
    def neighbourhood(self) -> tuple[Point, ...]:
        """The neighbours' offsets (dx, dy), without the cell itself.

        If they vary, these are those of the cell (0, 0) in generation 0.
        """

    @property
    @abstractmethod
    def spelling(self) -> str:
        """The rule's canonical spelling."""

    @property
    def phases(self) -> tuple["Transition", ...]:
        """The transitions that apply in turn, from generation 0 on. Each has only one phase."""
        return (self,)

    @property
    @abstractmethod
    def variants(self) -> tuple["Uniform", ...]:
        """The first phase's: one for all cells, or those of (0, 0), (1, 0), (0, 1) and (1, 1)."""

    @property
    def has_parity(self) -> bool:
        """Whether it matters if a cell's column and row are odd or even."""
        return len(self.variants) > 1

    def at(self, x: int, y: int, generation: int = 0) -> "Uniform":
        """What takes the cell (x, y) from this generation to the next."""
        variants = self.phases[generation % len(self.phases)].variants
        return variants[(x % 2 + 2 * (y % 2)) % len(variants)]

    def is_same_after(self, dx: int, dy: int, generations: int = 0) -> bool:
        """Whether cells evolve as before when moved so far, and started so much later."""
        return all(
            self.at(x, y, now) == self.at(x + dx, y + dy, now + generations)
            for x, y, now in product(range(2), repeat=3)
        )

    def in_uniform_space(self, state: int) -> int:
        """The next state of a cell when it and all its neighbours are in this state."""
        return self.variants[0].in_uniform_space(state)

    def inverted(self, before: int, after: int) -> "Transition":
        """The two-state rule with every cell inverted before the step, after it, or both."""
        return self.mapped(lambda part: Inverted(part, before, after))

    @abstractmethod
    def mapped(self, change: Callable[["Uniform"], "Uniform"]) -> "Transition":
        """The rule with this change made to each of its uniform parts."""

    @property
    def inverse(self) -> "Transition | None":
        """The rule that undoes this one, or None. Its generation -g is this one's generation g."""
        return None

    @property
    def counts_parity_from_corner(self) -> bool:
        """Whether an RLE's own top-left corner is even wherever it lies, as in LifeViewer."""
        return False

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
    def distributions(self) -> tuple[Distribution, ...]:
        """Those of a *random* rule, whose next states are only *outcomes*.

        An outcome below `states` is that state. The others stand for these, in order.
        """
        return ()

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

    @property
    def layer(self) -> str:
        """The suffix, such as "History", of a rule that adds states to a two-state one; or ""."""
        return ""

    @property
    def has_live_colours(self) -> bool:
        """Whether all states past 0 are alive alike, and differ only in colour."""
        return False

    @property
    def lifelike_counts(self) -> tuple[Set[int], Set[int]] | None:
        """The counts for birth and for survival, if they alone set it apart from Life."""
        return None

    def live_view(self, present: Set[int]) -> LiveView | None:
        """A pattern of these states without its trails, marks or colours; None if it has none."""
        return None

    def states_under(self, other: "Transition") -> tuple[int, ...] | None:
        """What each state becomes when a pattern is put under another rule; None to keep them."""
        return None

    def form_on_graph(self, degree: int) -> Sums | None:
        """The rule for a graph of this maximum degree, or None if neighbours' positions matter."""
        return None


class Uniform(Transition):
    """A transition that is the same for every cell, and in every generation."""

    @abstractmethod
    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        """What a cell becomes, given its neighbours' states in the order of `neighbourhood`."""

    @abstractmethod
    def form(self) -> Form:
        """The same function as `next_state`, as data for the compiler."""

    @property
    def variants(self) -> tuple["Uniform", ...]:
        return (self,)

    def at(self, x: int, y: int, generation: int = 0) -> "Uniform":
        return self

    def is_same_after(self, dx: int, dy: int, generations: int = 0) -> bool:
        return True

    def mapped(self, change: Callable[["Uniform"], "Uniform"]) -> Transition:
        return change(self)

    def survival_counts(self, state: int) -> Collection[int]:
        """The neighbour counts at which a live cell in this state can stay alive, where known."""
        return ()

    def in_uniform_space(self, state: int) -> int:
        return self.next_state(state, [state] * len(self.neighbourhood))

    @property
    def weights(self) -> Weights:
        """How much each neighbour counts in the sum that explains a cell's fate."""
        return weights_of(self.neighbourhood)

    @cached_property
    def values(self) -> tuple[int, ...]:
        """What a neighbour in each state adds to the sum, before it is multiplied by `weights`."""
        return tuple(int(self.is_alive(state)) for state in range(self.states))

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        """A sentence for the user that explains a cell's next state.

        `neighbours` are the states around the cell, and `count` is their weighted sum.
        """
        after = self.next_state(state, neighbours)
        if self.lattice.is_line and len(neighbours) == 2:
            return f"{self.spelling} turns {neighbours[0]} {state} {neighbours[1]} into {after}."
        around = " ".join(map(str, neighbours))
        return f"Among the states {around}, in reading order, state {state} becomes state {after}."


@dataclass(frozen=True)
class Inverted(Uniform):
    """A two-state rule with every cell inverted before the step, after it, or both.

    `before` and `after` are each 1 to invert, and 0 not to.
    """

    rule: Uniform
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

    @cached_property
    def lattice(self) -> Lattice:
        return self.rule.lattice

    @property
    def counts_parity_from_corner(self) -> bool:
        return self.rule.counts_parity_from_corner

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        flipped = [each ^ self.before for each in neighbours]
        return self.rule.next_state(state ^ self.before, flipped) ^ self.after

    def in_uniform_space(self, state: int) -> int:
        return self.rule.in_uniform_space(state ^ self.before) ^ self.after

    def form(self) -> Form:
        form, order = self.rule.form(), slice(None, None, -1 if self.before else 1)
        if isinstance(form, Sums):
            return Sums(form.weights, form.values[order], form.table[order] ^ np.uint8(self.after))
        assert isinstance(form, Tree)
        *levels, last = (level[:, order] for level in form.levels)
        return Tree(form.offsets, (*levels, last ^ self.after))
