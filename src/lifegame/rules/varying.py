"""The parts of rules that are not uniform: those that vary with the generation or the cell."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from lifegame.rules.forms import Form, Weights, mirrored
from lifegame.rules.transition import Colour, LiveView, Transition, Uniform
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice


class Varying(Transition):
    """A transition made of several uniform ones, which agree on what the states mean."""

    @property
    @abstractmethod
    def example(self) -> Transition:
        """One of its parts, which describes the states for all of them."""

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.example.states

    @property
    def spelling(self) -> str:
        return self.example.spelling

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return self.variants[0].neighbourhood

    @cached_property
    def reach(self) -> int:
        return self.example.reach

    @property
    def has_dying_states(self) -> bool:
        return self.example.has_dying_states

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        return self.example.colours

    @property
    def state_names(self) -> Mapping[int, str]:
        return self.example.state_names

    def is_alive(self, state: int) -> bool:
        return self.example.is_alive(state)

    @property
    def in_words(self) -> str:
        return self.example.in_words

    @property
    def counts_parity_from_corner(self) -> bool:
        return self.example.counts_parity_from_corner

    @property
    def layer(self) -> str:
        return self.example.layer

    def live_view(self, present: Set[int]) -> LiveView | None:
        def live_part(part: Uniform) -> Uniform:
            view = part.live_view(present)
            assert view
            return view.rule.at(0, 0)

        example = self.example.live_view(present)
        return example and example._replace(rule=self.mapped(live_part))

    def states_under(self, other: Transition) -> tuple[int, ...] | None:
        return self.example.states_under(other)


@dataclass(frozen=True)
class InTurn(Varying):
    """One step from even generations, and another from odd ones."""

    steps: tuple[Transition, Transition]

    @property
    def example(self) -> Transition:
        return self.steps[0]

    @property
    def phases(self) -> tuple[Transition, ...]:
        return self.steps

    @property
    def variants(self) -> tuple[Uniform, ...]:
        return self.steps[0].variants

    @cached_property
    def lattice(self) -> Lattice:
        """If they differ, one step has a neighbourhood that suits both hexagons and squares."""
        return max((step.lattice for step in self.steps), key=lambda each: each.lean)

    @cached_property
    def inverse(self) -> Transition | None:
        even, odd = (step.inverse for step in self.steps)
        return InTurn((odd, even)) if even and odd else None

    def mapped(self, change: Callable[[Uniform], Uniform]) -> Transition:
        return replace(self, steps=(self.steps[0].mapped(change), self.steps[1].mapped(change)))


class ByParity(Varying):
    """One phase in which cells of different parities see their neighbours in mirror image.

    The compiler relies on that: it mirrors the inputs, and needs only one circuit for them all.
    """

    @property
    @abstractmethod
    def variants(self) -> tuple["Mirrored", ...]: ...

    @property
    def example(self) -> Transition:
        return self.variants[0].rule

    @property
    def dies_only_by_count(self) -> bool:
        return self.example.dies_only_by_count


@dataclass(frozen=True)
class Mirrored(Uniform):
    """A rule whose neighbours' offsets are multiplied by these signs, each of which is 1 or -1."""

    rule: Uniform
    x_sign: int
    y_sign: int

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.rule.states

    @cached_property
    def neighbourhood(self) -> tuple[Point, ...]:
        return mirrored(self.rule.neighbourhood, self.x_sign, self.y_sign)

    @cached_property
    def reach(self) -> int:
        return self.rule.reach

    @property
    def spelling(self) -> str:
        return self.rule.spelling

    @property
    def weights(self) -> Weights:
        return self.rule.weights[:: self.y_sign, :: self.x_sign]

    @cached_property
    def values(self) -> tuple[int, ...]:
        return self.rule.values

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self.rule.next_state(state, neighbours)

    def in_uniform_space(self, state: int) -> int:
        return self.rule.in_uniform_space(state)

    def form(self) -> Form:
        return self.rule.form().mirrored(self.x_sign, self.y_sign)

    def is_alive(self, state: int) -> bool:
        return self.rule.is_alive(state)

    def survival_counts(self, state: int) -> Collection[int]:
        return self.rule.survival_counts(state)

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        return self.rule.reason_for(state, neighbours, count)
