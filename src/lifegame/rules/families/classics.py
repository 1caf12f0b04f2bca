"""Two well-known rules that belong to no family, and are spelt `WireWorld` and `LifeHistory`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegame.rules.forms import Sums, Weights, weights_of
from lifegame.rules.transition import MOORE, Colour, Transition, Uniform
from lifegame.rules.counting import Counting
from lifegame.space.geometry import Point


@dataclass(frozen=True)
class WireWorld(Counting):
    """Electrons on wires. State 1 is an electron's head, 2 is its tail, and 3 is wire."""

    states = 4

    @property
    def spelling(self) -> str:
        return "WireWorld"

    @property
    def weights(self) -> Weights:
        return weights_of(MOORE)

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        return {0: (20, 20, 24), 1: (90, 190, 255), 2: (255, 255, 255), 3: (190, 110, 40)}

    @property
    def state_names(self) -> Mapping[int, str]:
        return {1: "head", 2: "tail", 3: "wire"}

    @property
    def in_words(self) -> str:
        return (
            "An electron's head becomes a tail, and a tail becomes wire. "
            "Wire becomes a head if one or two of its neighbours are heads."
        )

    def value(self, state: int) -> int:
        return int(state == 1)

    def by_count(self, state: int, count: int) -> int:
        return 1 if state == 3 and count in (1, 2) else (0, 2, 3, 3)[state]

    def survival_counts(self, state: int) -> Collection[int]:
        return ()


@dataclass(frozen=True)
class LifeHistory(Uniform):
    """Life with a record of where cells have lived. The odd states are alive.

    State 2 is a dead cell that has been alive, 3 to 5 are marked cells, and 6 is a wall, which
    kills its live neighbours.
    """

    states = 7

    @property
    def spelling(self) -> str:
        return "LifeHistory"

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return MOORE

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        marked = {3: (235, 255, 235), 4: (220, 70, 60), 5: (250, 220, 70), 6: (110, 110, 110)}
        return {0: (12, 12, 16), 1: (90, 230, 120), 2: (30, 45, 110), **marked}

    @property
    def state_names(self) -> Mapping[int, str]:
        marked = {3: "marked alive", 4: "marked dead", 5: "marked start"}
        return {1: "alive", 2: "history", **marked, 6: "wall"}

    def is_alive(self, state: int) -> bool:
        return state % 2 == 1

    def survival_counts(self, state: int) -> Collection[int]:
        return 2, 3

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        return self._next(state, sum(each % 2 for each in neighbours), 6 in neighbours)

    def form(self) -> Sums:
        """A wall has the value 9, so the sum gives both the live count and whether one is near."""
        table = [
            [self._next(state, total % 9, total >= 9) for total in range(73)] for state in range(7)
        ]
        return Sums(weights_of(MOORE), (0, 1, 0, 1, 0, 1, 9), np.array(table, np.uint8))

    def _next(self, state: int, alive: int, touches_wall: bool) -> int:
        if self.is_alive(state):
            if alive in (2, 3) and not touches_wall:
                return state
            return 2 if state == 1 else 4
        return {0: 1, 2: 1, 4: 3, 6: 6}[state] if alive == 3 else state


def parse(text: str) -> Transition | None:
    """The rule with exactly this name, or None."""
    return {"WireWorld": WireWorld(), "LifeHistory": LifeHistory()}.get(text)
