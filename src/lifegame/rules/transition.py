"""What every family of rules must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.forms import Form, Sums, Tree, Weights, offsets_of, sum_range
from lifegame.space.geometry import Point

MOORE = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)
HEXAGONAL = tuple((dx, dy) for dx, dy in MOORE if dx * dy >= 0)
VON_NEUMANN = tuple((dx, dy) for dx, dy in MOORE if not dx * dy)
MAX_STATES = 256

Colour = tuple[int, int, int]


class Transition(ABC):
    """The definition of a rule: hashable, immutable and free of any engine."""

    states: int

    @property
    @abstractmethod
    def neighbourhood(self) -> tuple[Point, ...]:
        """The neighbours' offsets (dx, dy), without the cell itself."""

    @property
    @abstractmethod
    def spelling(self) -> str:
        """The one way that lifegame writes this rule."""

    @abstractmethod
    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        """What a cell becomes, given its neighbours' states in the order of `neighbourhood`."""

    @abstractmethod
    def form(self) -> Form:
        """The same, as data for the compiler."""

    @cached_property
    def reach(self) -> int:
        return max([1, *(max(abs(dx), abs(dy)) for dx, dy in self.neighbourhood)])

    @property
    def is_one_dimensional(self) -> bool:
        return False

    @property
    def is_hexagonal(self) -> bool:
        return self.neighbourhood == HEXAGONAL

    @property
    def has_dying_states(self) -> bool:
        """Whether the states past 1 are only stages of fading away, as in Generations."""
        return False

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        return {}

    def with_colours(self, colours: Mapping[int, Colour]) -> "Transition":
        """An equal rule, whose states look different."""
        twin = copy(self)
        vars(twin)["colours"] = {**self.colours, **colours}
        return twin

    @property
    def source(self) -> str:
        """The text of a rule file, where the spelling is only its name."""
        return ""

    def is_alive(self, state: int) -> bool:
        return state != 0

    def survival_counts(self, state: int) -> Collection[int]:
        """The neighbour counts at which a live cell in this state can stay alive, where known."""
        return ()

    def in_uniform_space(self, state: int) -> int:
        """What endless space in one state becomes."""
        return self.next_state(state, [state] * len(self.neighbourhood))

    def unbounded_phases(self) -> tuple["Transition", ...]:
        """What to apply on an endless board, in turn from generation 0, so that space stays dead.

        That is the rule itself, unless it gives birth in empty space. Then a generation in which
        space is alive is held inverted.
        """
        if not self.in_uniform_space(0):
            return (self,)
        if self.states > 2:
            raise RuleError(f"{self.spelling} fills empty space, so it needs a finite board")
        if self.in_uniform_space(1):
            return (Inverted(self, before=1, after=1),)
        return Inverted(self, before=0, after=1), Inverted(self, before=1, after=0)

    def opening_phase(self) -> "Transition | None":
        """What takes the place of the first phase in generation 0 only, if anything does.

        That is on a line whose background comes alive and stays so. In two dimensions the cells
        are taken to be inverted already, as in Golly.
        """
        stays_alive = self.background(1) and self.background(2)
        return Inverted(self, before=0, after=1) if stays_alive else None

    def background(self, generation: int) -> int:
        """The state of an endless line's far ends. Cells are held as differences from it."""
        if not (self.is_one_dimensional and generation and self.in_uniform_space(0)):
            return 0
        return self.in_uniform_space(1) or generation % 2


class Counting(Transition):
    """A rule in which the cell's state and one sum over its neighbours decide."""

    @property
    @abstractmethod
    def weights(self) -> Weights: ...

    @abstractmethod
    def value(self, state: int) -> int:
        """What a neighbour in this state adds to the sum, for each unit of its weight."""

    @abstractmethod
    def by_count(self, state: int, count: int) -> int:
        """The next state, for any sum at all: a graph has more neighbours than a grid."""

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

    def table(self, counts: range) -> np.ndarray:
        """The next states [state, count - counts.start]."""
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
    """A two-state rule with every cell inverted before it, after it, or both."""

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
