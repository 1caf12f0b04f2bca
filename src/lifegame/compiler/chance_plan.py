"""What the kernels know of chance: the kinds that apply, and the numbers that they work from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.rules.transition import Distribution, Transition
from lifegame.space.chance import Chance, threshold
from lifegame.util.addresses import Address, address_of

CHANCE_LANES = 16


class ChancePlan(NamedTuple):
    """What a kernel is compiled for. Alpha, noise and the seed are its inputs."""

    states: int
    distributions: tuple[Distribution, ...]
    has_alpha: bool
    has_noise: bool

    @classmethod
    def of(cls, chance: Chance, rule: Transition) -> "ChancePlan":
        has_alpha = threshold(chance.alpha) < threshold(1)
        return cls(rule.states, rule.distributions, has_alpha, threshold(chance.noise) > 0)

    @property
    def thresholds(self) -> NDArray[np.int64]:
        """For each outcome, the least draw that gives each state from 1 up, or a later one."""
        rows = np.cumsum([*np.eye(self.states), *self.distributions], axis=1)[:, :-1]
        return np.array([list(map(threshold, row)) for row in rows.tolist()], np.int64)


class ChanceState(NamedTuple):
    """A kernel's inputs, as 64-bit words."""

    key: int
    generation: int
    turn_below: int
    noise_below: int


def chance_state(chance: Chance, generation: int) -> Address:
    limits = threshold(chance.alpha), threshold(chance.noise)
    return address_of(np.array(ChanceState(chance.key, generation % 2**64, *limits), np.uint64))
