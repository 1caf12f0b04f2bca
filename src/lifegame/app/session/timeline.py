"""The way back. A few generations are kept, and any other is computed again from the one before."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from lifegame.patterns import Pattern

MAX_KEYS, MAX_EDITS = 48, 200
MAX_BYTES = 128 * 10**6
_SAMPLES = 240


class Key(NamedTuple):
    pattern: Pattern
    is_edit: bool
    """It does not follow from the key before it."""


@dataclass(frozen=True)
class Timeline:
    """The generations from `first` to `last`, all under one rule and on one board."""

    start: Pattern
    keys: tuple[Key, ...]
    last: int
    samples: tuple[tuple[int, int], ...]
    """Generations and their populations."""

    @classmethod
    def of(cls, start: Pattern) -> "Timeline":
        return cls(
            start, (Key(start, True),), start.generation, ((start.generation, start.population),)
        )

    @property
    def first(self) -> int:
        """That is the start's, unless the oldest edits have had to be forgotten."""
        return self.keys[0].pattern.generation

    def key_for(self, generation: int) -> Pattern:
        """The latest pattern from which this generation follows."""
        index = bisect_right(self.keys, generation, key=lambda key: key.pattern.generation)
        return self.keys[index - 1].pattern

    def edit_for(self, generation: int) -> Pattern:
        """The last edit that this generation has seen."""
        edits = (key.pattern for key in reversed(self.keys) if key.is_edit)
        return next(pattern for pattern in edits if pattern.generation <= generation)

    def reached(self, generation: int, population: int) -> "Timeline":
        if generation <= self.last:
            return self
        samples = (*self.samples, (generation, population))
        if len(samples) > 2 * _SAMPLES:
            span = generation - self.first
            evenly = {(each[0] - self.first) * _SAMPLES // span: each for each in samples}
            samples = tuple(dict.fromkeys([samples[0], *evenly.values()]))
        return replace(self, last=generation, samples=samples)

    def keeping(self, pattern: Pattern) -> "Timeline":
        """With a generation that it has reached, as a short cut to those after it."""
        if self.key_for(pattern.generation).generation == pattern.generation:
            return self
        keys = sorted([*self.keys, Key(pattern, False)], key=lambda key: key.pattern.generation)
        return replace(self, keys=_thinned(keys, pattern.generation))

    def edited(self, pattern: Pattern) -> "Timeline":
        """With this pattern as its last generation."""
        now = pattern.generation
        if now == self.start.generation:
            return Timeline.of(pattern)
        past = self._until(now - 1)
        keys = _thinned([*past.keys, Key(pattern, True)], now)
        return replace(past, keys=keys).reached(now, pattern.population)

    def left_at(self, generation: int) -> "Timeline":
        """For going on from here: what was drawn later is not drawn again."""
        is_last = self.edit_for(generation) is self.edit_for(self.last)
        return self if is_last else self._until(generation)

    def without_short_cuts(self) -> "Timeline":
        return replace(self, keys=tuple(key for key in self.keys if key.is_edit))

    def _until(self, generation: int) -> "Timeline":
        keys = tuple(key for key in self.keys if key.pattern.generation <= generation)
        samples = tuple(each for each in self.samples if each[0] <= generation)
        return Timeline(self.start, keys, generation, samples)


def _thinned(keys: list[Key], now: int) -> tuple[Key, ...]:
    """Short cuts go first, where they are densest for their distance; then the oldest edits."""
    while len(keys) > 1:
        is_heavy = sum(key.pattern.cells.nbytes for key in keys) > MAX_BYTES
        edits = sum(key.is_edit for key in keys)
        worth = {
            index: (key.pattern.generation - before.pattern.generation).bit_length()
            - abs(now - key.pattern.generation).bit_length()
            for index, (before, key) in enumerate(pairwise(keys), start=1)
            if not key.is_edit
        }
        if worth and (is_heavy or len(worth) > MAX_KEYS):
            del keys[min(worth, key=worth.__getitem__)]
        elif is_heavy or edits > MAX_EDITS:
            keys = [keys[1]._replace(is_edit=True), *keys[2:]]
        else:
            break
    return tuple(keys)
