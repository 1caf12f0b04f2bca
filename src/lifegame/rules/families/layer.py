"""What History, Super and Investigator share: each adds states to a two-state *base* rule.

Each is spelt as its base and then its own name, as in `B36/S23History`, with `Life` for `B3/S23`.
A base with B0 must keep live space alive, and then its complement runs, as in Golly.
"""

import re
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, ClassVar

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.conditions import Condition
from lifegame.rules.families import moore_table
from lifegame.rules.families.registry import Resolve
from lifegame.rules.families.totalistic import CONWAYS
from lifegame.rules.forms import Layered, Sums, Weights
from lifegame.rules.transition import MOORE, Colour, Inverted, Transition, Uniform
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice


@dataclass(frozen=True)
class Layer(Uniform):
    """Further states over a base. The neighbours are those that the base was spelt with."""

    base: Uniform = CONWAYS
    offsets: tuple[Point, ...] = MOORE

    suffix: ClassVar[str]
    legend: ClassVar[Sequence[tuple[str, Colour]]]
    """Each state's name and colour."""

    @property
    def states(self) -> int:  # type: ignore[override]
        return len(self.legend)

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return self.offsets

    @cached_property
    def spelling(self) -> str:
        rule = self.base.rule if isinstance(self.base, Inverted) else self.base
        text = rule.spelling
        if text[0] == "W" or moore_table.neighbourhood_in(text) not in (None, self.offsets):
            text = moore_table.as_map(rule, self.offsets)
        return ("Life" if text == "B3/S23" else text) + self.suffix

    @cached_property
    def lattice(self) -> Lattice:
        return self.base.lattice if self.offsets == self.base.neighbourhood else super().lattice

    @property
    def layer(self) -> str:
        return self.suffix

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        return {state: colour for state, (_, colour) in enumerate(self.legend)}

    @property
    def state_names(self) -> Mapping[int, str]:
        return {state: name for state, (name, _) in enumerate(self.legend) if state}

    @property
    def weights(self) -> Weights:
        return self.base.weights if self.offsets == self.base.neighbourhood else super().weights

    @property
    def counts_parity_from_corner(self) -> bool:
        return self.base.counts_parity_from_corner

    def survival_counts(self, state: int) -> Collection[int]:
        return self.base.survival_counts(1)

    def verdict(self, state: int, neighbours: Sequence[int], alive: Collection[int]) -> int:
        """What the base makes of a cell, if these states count as alive."""
        return self.base.next_state(int(state in alive), self._seen(neighbours, alive))

    def base_reason(self, state: int, neighbours: Sequence[int], alive: Collection[int]) -> str:
        """The base's reason for its verdict."""
        seen, base = self._seen(neighbours, alive), self.base
        pairs = zip(base.neighbourhood, seen, strict=False)
        middle = len(base.weights) // 2
        count = sum(int(base.weights[middle + dy, middle + dx]) * on for (dx, dy), on in pairs)
        return base.reason_for(int(state in alive), seen, count)

    @abstractmethod
    def outcome(self, state: int, *conditions: Any) -> int:
        """The next state, given whether each of the conditions in `form` holds."""

    def layered(self, *conditions: Condition) -> Layered:
        """The form in which `outcome` goes by these conditions."""
        base = self.base.form()
        assert isinstance(base, Sums)
        cases = [case[::-1] for case in product((False, True), repeat=len(conditions))]
        table = [[self.outcome(state, *case) for case in cases] for state in range(self.states)]
        return Layered(base, self.offsets, conditions, np.array(table, np.uint8))

    def _seen(self, neighbours: Sequence[int], alive: Collection[int]) -> list[int]:
        """The base's own neighbours. Any that are not among the offsets make no difference."""
        if not neighbours:
            return []
        states = dict(zip(self.offsets, neighbours, strict=True))
        return [int(states.get(offset) in alive) for offset in self.base.neighbourhood]


def parse_layer(kind: type[Layer], text: str, resolve: Resolve) -> Transition | None:
    """The rule of this kind for a base and its suffix, or None for other text."""
    if not text.lower().endswith(kind.suffix.lower()):
        return None
    typed = text[: -len(kind.suffix)].strip()
    typed = re.sub(r"^life(?=[hv]$)", "B3/S23", typed, flags=re.IGNORECASE)
    offsets = moore_table.neighbourhood_in(typed)
    # With a suffix, Golly orders a MAP's six neighbours as it does with a number of states.
    is_hexagonal_map = re.fullmatch(r"map[^=]{22}(?:==)?", typed, re.IGNORECASE)
    if not (base := resolve(f"{typed}/2" if is_hexagonal_map else typed)):
        return None
    if base.states != 2:
        raise RuleError(f"{kind.suffix} needs a rule of two states, and this has {base.states}")
    if base.distributions:
        raise RuleError(f"{kind.suffix} is not for a rule with probabilities")
    if base.lattice.is_line or re.fullmatch(r"w[0-9]+", typed.lower()):
        raise RuleError(f"{kind.suffix} is not for Wolfram's rules, which draw their own history")
    if base.in_uniform_space(0):
        if not base.in_uniform_space(1):
            raise RuleError(f"with B0, {kind.suffix} needs survival at the highest count too")
        base = base.inverted(before=1, after=1)
    return base.mapped(lambda part: kind(part, offsets or part.neighbourhood))
