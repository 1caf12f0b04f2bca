"""Life in colours: `Immigration` has two, and `QuadLife` four.

Cells live and die as in Life, and keep their colours. A newborn cell takes the colour of most of
its three parents, or if they all differ, the fourth colour.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from lifegame.rules.families.totalistic import CONWAYS
from lifegame.rules.forms import Sums, weights_of
from lifegame.rules.transition import MOORE, Colour, LiveView, Transition, Uniform
from lifegame.space.geometry import Point

_STATES = {"Immigration": 3, "QuadLife": 5}
_COLOURS = {
    "blue": (86, 180, 233),
    "orange": (230, 159, 0),
    "green": (0, 190, 140),
    "pink": (225, 130, 185),
}


@dataclass(frozen=True)
class ColouredLife(Uniform):
    """Life in which each live state is a colour."""

    states: int

    @property
    def spelling(self) -> str:
        return next(name for name, states in _STATES.items() if states == self.states)

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return MOORE

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        return dict(zip(range(1, self.states), _COLOURS.values(), strict=False))

    @property
    def state_names(self) -> Mapping[int, str]:
        return dict(zip(range(1, self.states), _COLOURS, strict=False))

    @property
    def dies_only_by_count(self) -> bool:
        return True

    @property
    def in_words(self) -> str:
        return f"{CONWAYS.in_words} {self._inheritance}"

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        parents = Counter(filter(None, neighbours))
        if not CONWAYS.by_count(min(state, 1), parents.total()):
            return 0
        if state or len(parents) < 3:
            return state or parents.most_common(1)[0][0]
        return next(colour for colour in range(1, self.states) if colour not in parents)

    def form(self) -> Sums:
        """Each colour's count is one digit of the sum, in base 9."""
        values = (0, *(9**colour for colour in range(self.states - 1)))
        table = np.zeros((self.states, 8 * values[-1] + 1), np.uint8)
        for around in combinations_with_replacement(range(self.states), 8):
            total = sum(values[each] for each in around)
            table[:, total] = [self.next_state(state, around) for state in range(self.states)]
        return Sums(weights_of(MOORE), values, table)

    def survival_counts(self, state: int) -> Collection[int]:
        return CONWAYS.survival

    def reason_for(self, state: int, neighbours: Sequence[int], count: int) -> str:
        clause = CONWAYS.reason_for(min(state, 1), neighbours, count)
        return f"{clause} {self._inheritance}" if not state and count == 3 else clause

    @property
    def has_live_colours(self) -> bool:
        return True

    def live_view(self, present: Set[int]) -> LiveView:
        return LiveView(CONWAYS, tuple(min(state, 1) for state in range(self.states)))

    def states_under(self, other: Transition) -> tuple[int, ...] | None:
        return self.live_view(set()).states if other.states == 2 or other.layer else None

    @property
    def _inheritance(self) -> str:
        otherwise = ", or the fourth colour if they all differ" if self.states > 3 else ""
        return f"A newborn cell takes the colour of most of its parents{otherwise}."


def parse(text: str) -> Transition | None:
    """The rule with exactly this name, or None."""
    return ColouredLife(_STATES[text]) if text in _STATES else None
