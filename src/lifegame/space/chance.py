"""Chance: the random numbers that decide a cell's turn, its noise, and a random rule's answer.

Each is a hash of the seed, the generation and the cell's number, which counts row by row. So it is
the same on every engine, with any threads, and however a run is split into steps. This file defines
the hash, and its functions work on a kernel's values as well as on Python's integers.
"""

from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

DRAWS = 1 << 32
"""A draw is a whole number below this."""
_WORD = (1 << 64) - 1
_GOLDEN_64, _GOLDEN_32 = 0x9E3779B97F4A7C15, 0x9E3779B9


class Purpose(IntEnum):
    """What a draw decides. Each purpose has numbers of its own."""

    TURN = 0
    RULE = 1
    NOISE = 2
    OTHER_STATE = 3


class Chance(NamedTuple):
    """The probability that a cell takes its turn, and that its new state is then replaced."""

    alpha: float
    noise: float
    seed: int

    @property
    def key(self) -> int:
        """The seed, which may be of any length, as 64 bits."""
        return _key_of(self.seed)

    def draw(self, purpose: Purpose, generation: int, cell: int) -> int:
        key = generation_key(self.key, generation & _WORD, purpose)
        return int(hashed(cell, key % DRAWS, key >> 32))


def threshold(probability: float) -> int:
    """The number that a draw is below with this probability."""
    return round(probability * DRAWS)


def generation_key(key: Any, generation: Any, purpose: Purpose) -> Any:
    """64 bits for one purpose in one generation, by SplitMix64."""
    mixed = key + (generation * len(Purpose) + int(purpose)) * _GOLDEN_64 & _WORD
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _WORD
    return mixed ^ mixed >> 31


def hashed(cell: Any, low_key: Any, high_key: Any) -> Any:
    """A cell's draw, from the halves of its generation's key. Its high bits are the best mixed."""
    mixed = cell * _GOLDEN_32 + low_key & DRAWS - 1
    mixed = (mixed ^ mixed >> 16) * 0x21F0AAAD & DRAWS - 1
    return (mixed ^ mixed >> 15 ^ high_key) * 0x735A2D97 & DRAWS - 1


def steps_to_other_state(draw: Any, states: int) -> Any:
    """How far noise moves a state, round the circle of states: from 1 to one less than all."""
    return ((draw >> 8) * (states - 1) >> 24) + 1


@lru_cache(maxsize=16)
def _key_of(seed: int) -> int:
    return int.from_bytes(blake2b(hex(seed).encode(), digest_size=8).digest())
