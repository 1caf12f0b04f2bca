"""Timeline: the generations that the user can go back to.

Only a few are stored, as *keyframes*, and any other is computed again from the keyframe before it.
A keyframe is an edit, which cannot be computed, or else is cached to save time.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from lifegame.patterns import Pattern

MAX_CACHED, MAX_EDITS = 48, 200
MAX_BYTES = 128 * 10**6
_SAMPLES = 240


class Keyframe(NamedTuple):
    """A stored generation."""

    pattern: Pattern
    is_edit: bool
    """Whether it cannot be computed from the keyframe before it."""


@dataclass(frozen=True)
class Timeline:
    """The generations from `first` to `last`, all under one rule and on one board."""

    start: Pattern
    """What Reset leads to in the end."""
    keyframes: tuple[Keyframe, ...]
    last: int
    samples: tuple[tuple[int, int], ...]
    """Generations and their populations, for the chart."""
    before_rule: Pattern | None = None
    """If it began with a change of rule during a run, the edit which that run came from."""

    @classmethod
    def of(cls, start: Pattern) -> "Timeline":
        """A timeline that has only its start."""
        sample = start.generation, start.population
        return cls(start, (Keyframe(start, is_edit=True),), start.generation, (sample,))

    @property
    def first(self) -> int:
        """The earliest generation: the start's, unless the oldest edits were dropped for space."""
        return self.keyframes[0].pattern.generation

    def keyframe_for(self, generation: int) -> Pattern:
        """The latest keyframe at or before this generation."""
        index = bisect_right(self.keyframes, generation, key=lambda key: key.pattern.generation)
        return self.keyframes[index - 1].pattern

    def edit_for(self, generation: int) -> Pattern:
        """The latest edit at or before this generation."""
        edits = (key.pattern for key in reversed(self.keyframes) if key.is_edit)
        return next(pattern for pattern in edits if pattern.generation <= generation)

    def reached(self, generation: int, population: int) -> "Timeline":
        """The timeline as far as this generation at least, with its population for the chart."""
        last = max(generation, self.last)
        span, index = last - self.first, bisect_left(self.samples, (generation, 0))
        neighbours = self.samples[max(index - 1, 0) : index + 1]
        is_in_gap = all(abs(generation - at) > span // _SAMPLES for at, _ in neighbours)
        if generation <= self.last and not is_in_gap:
            return self
        samples = (*self.samples[:index], (generation, population), *self.samples[index:])
        if len(samples) > 2 * _SAMPLES:
            evenly = {(each[0] - self.first) * _SAMPLES // span: each for each in samples}
            samples = tuple(dict.fromkeys([samples[0], *evenly.values()]))
        return replace(self, last=last, samples=samples)

    def keeping(self, pattern: Pattern) -> "Timeline":
        """The timeline with this pattern as a cached keyframe."""
        if self.keyframe_for(pattern.generation).generation == pattern.generation:
            return self
        keyframes = sorted(
            [*self.keyframes, Keyframe(pattern, False)], key=lambda key: key.pattern.generation
        )
        return replace(self, keyframes=_thinned(keyframes, pattern.generation))

    def edited(self, pattern: Pattern) -> "Timeline":
        """The timeline with this pattern as an edit, and nothing after it."""
        now = pattern.generation
        if now == self.start.generation:
            return Timeline.of(pattern)
        past = self._until(now - 1)
        keyframes = _thinned([*past.keyframes, Keyframe(pattern, True)], now)
        return replace(past, keyframes=keyframes).reached(now, pattern.population)

    def with_first(self, pattern: Pattern) -> "Timeline":
        """The timeline with this pattern as its first keyframe, and the same later edits.

        Under a reversible rule, that can be earlier than the first was.
        """
        now = pattern.generation
        later = (key for key in self.keyframes[1:] if key.pattern.generation > now)
        samples = tuple(each for each in self.samples if each[0] >= now)
        moved = replace(self, keyframes=(Keyframe(pattern, True), *later), samples=samples)
        return moved.reached(now, pattern.population)

    def edits_after(self, generation: int) -> dict[int, Pattern]:
        """The edits that come later than this generation, each under its own."""
        edits = (key.pattern for key in self.keyframes if key.is_edit)
        return {each.generation: each for each in edits if each.generation > generation}

    def without_cache(self) -> "Timeline":
        """The timeline with only the keyframes that are edits."""
        return replace(self, keyframes=tuple(key for key in self.keyframes if key.is_edit))

    def _until(self, generation: int) -> "Timeline":
        keyframes = tuple(key for key in self.keyframes if key.pattern.generation <= generation)
        samples = tuple(each for each in self.samples if each[0] <= generation)
        return replace(self, keyframes=keyframes, last=generation, samples=samples)


def _thinned(keyframes: list[Keyframe], now: int) -> tuple[Keyframe, ...]:
    """The keyframes that fit the limits.

    Cached ones are dropped first, starting with those that are closest together for their distance
    from `now`. Then the oldest edits are.
    """
    while len(keyframes) > 1:
        is_heavy = sum(key.pattern.cells.nbytes for key in keyframes) > MAX_BYTES
        edits = sum(key.is_edit for key in keyframes)
        worth = {
            index: (key.pattern.generation - before.pattern.generation).bit_length()
            - abs(now - key.pattern.generation).bit_length()
            for index, (before, key) in enumerate(pairwise(keyframes), start=1)
            if not key.is_edit
        }
        if worth and (is_heavy or len(worth) > MAX_CACHED):
            del keyframes[min(worth, key=worth.__getitem__)]
        elif is_heavy or edits > MAX_EDITS:
            keyframes = [keyframes[1]._replace(is_edit=True), *keyframes[2:]]
        else:
            break
    return tuple(keyframes)
