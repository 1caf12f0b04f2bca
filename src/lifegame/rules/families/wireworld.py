"""WireWorld, which belongs to no family and is spelt by its name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from lifegame.rules.counting import Counting
from lifegame.rules.forms import Weights, weights_of
from lifegame.rules.transition import MOORE, Colour, Transition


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


def parse(text: str) -> Transition | None:
    """The rule, if the text is exactly its name."""
    return WireWorld() if text == "WireWorld" else None
