"""The exact period and transient of several boards that are stepped together.

A board has repeated by its last generation exactly if those last cells came up before. So the
boards are run once to the end, and once more while each generation is compared with the end. Two
matches in a row are a period apart. The cycle begins less than a period before the first match, and
a search in shrinking strides finds where: at the first generation that equals the one a period on.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.engines.dense.comparison import Comparison
from lifegame.engines.dense.groups import Group

Packed = NDArray[Any]
Cycles = tuple[NDArray[Any], NDArray[Any]]
_FIRST_TRIAL, _TRIAL_GROWTH = 1024, 16
_FIRST_WATCH, _LONGEST_STRIDE = 64, 32
_MOST_KEPT, _KEPT_BYTES = 32, 1 << 24


def trial_lengths(generations: int) -> Iterator[int]:
    """Far shorter runs to try first. If every board repeats in one, the rest can be skipped."""
    trial = _FIRST_TRIAL
    while trial * _TRIAL_GROWTH <= generations:
        yield trial
        trial *= _TRIAL_GROWTH


class Runs:
    """Boards in one group, each of which has some `board_bits` of every word of the cells.

    It runs them to their `last` cells. Only a group of one board may have several `phases`.
    """

    def __init__(
        self,
        group: Group,
        start: Packed,
        board_bits: Sequence[int],
        phases: int,
        first_phase: int,
        generations: int,
    ) -> None:
        self._group, self._start, self._phases = group, start, phases
        self._first_phase = first_phase
        self._bits = np.array(board_bits, np.uint64)
        self._cycles: Cycles | None = None
        for trial in trial_lengths(generations):
            self._run_to(trial)
            periods, transients = self.cycles()
            if periods.all():
                self.last = self._cells_at(transients + (generations - transients) % periods)
                return
        self._run_to(generations)

    def cycles(self) -> Cycles:
        """Each board's period and transient, or 0 and 0."""
        self._cycles = self._cycles or self._found_cycles()
        return self._cycles

    def _run_to(self, generations: int) -> None:
        start, self._end = self._start, generations
        self._cycles = None
        # Some generations are kept, so that the last search need not start from the first.
        count = max(1, min(_MOST_KEPT, _KEPT_BYTES // start.nbytes))
        self._interval = max(-(-generations // count), _FIRST_WATCH)
        self._kept, self.last = [], start
        for generation in range(0, generations, self._interval):
            self._kept.append(self.last)
            steps = min(self._interval, generations - generation)
            self.last = self._advanced(self.last, generation, steps)

    def _step(
        self, cells: Packed, now: int, limit: int, comparison: Comparison | None
    ) -> tuple[Packed, int]:
        return self._group.advance(cells, self._first_phase + now, limit, comparison)

    def _advanced(self, cells: Packed, generation: int, generations: int) -> Packed:
        end = generation + generations
        while generation < end:
            cells, done = self._step(cells, generation, end - generation, None)
            generation += done
        return cells

    def _found_cycles(self) -> Cycles:
        matches = self._first_two_matches()
        periods = np.array([each[1] - each[0] if len(each) > 1 else 0 for each in matches])
        transients = np.array([each[0] for each in matches]) * (periods > 0)
        if (is_unsure := (periods > 1) & (transients > 0)).any():
            earliest = np.maximum(transients - periods, 0)
            found = self._cycle_starts(earliest * is_unsure, periods * is_unsure)
            transients[is_unsure] = found[is_unsure]
        return periods, transients

    def _first_two_matches(self) -> list[list[int]]:
        """For each board, the first generations that have the last one's cells and phase."""
        last, end = self.last, self._end
        may_match = ~self._differ(self._start, last) & (end % self._phases == 0)
        matches = [[0] if is_match else [] for is_match in may_match]
        cells, generation = self._start, 0
        while generation < end and (
            wanted := [n for n, each in enumerate(matches) if len(each) < 2]
        ):
            # Watches grow, so that a board that settles soon is soon left out of the comparisons.
            comparison, limit = Comparison(last, wanted), max(generation, _FIRST_WATCH)
            cells, done = self._step(cells, generation, min(limit, end - generation), comparison)
            for board, steps in comparison.all_matches().items():
                found = generation + steps
                matches[board] += found[(end - found) % self._phases == 0][:2].tolist()
            generation += done
        return matches

    def _cycle_starts(self, earliest: NDArray[Any], periods: NDArray[Any]) -> NDArray[Any]:
        """Where each cycle begins, given that it is within a period of the earliest generation."""
        early, late = self._cells_at(earliest), self._cells_at(earliest + periods)
        is_before, reached = self._differ(early, late), earliest.copy()
        stride = min(_LONGEST_STRIDE, 1 << int(periods.max()).bit_length() - 1)
        while stride:
            pair = [self._advanced(each, int(reached[0]), stride) for each in (early, late)]
            is_still_before = self._differ(*pair)
            early, late = (
                self._merged(is_still_before, new, old)
                for new, old in zip(pair, (early, late), strict=True)
            )
            reached += is_still_before * stride
            if stride < _LONGEST_STRIDE or not is_still_before.any():
                stride //= 2
        return np.asarray(reached + is_before)

    def _cells_at(self, generations: NDArray[Any]) -> Packed:
        """The cells in which each board is at a generation of its own."""
        result, cells, now = self._start, self._start, 0
        for goal in np.unique(generations).tolist():
            nearest = min(goal // self._interval, len(self._kept) - 1)
            if nearest * self._interval > now:
                cells, now = self._kept[nearest], nearest * self._interval
            cells, now = self._advanced(cells, now, goal - now), goal
            result = self._merged(generations == goal, cells, result)
        return result

    def _differ(self, first: Packed, second: Packed) -> NDArray[np.bool_]:
        bits = np.bitwise_or.reduce((first ^ second).view(np.uint64), axis=None)
        return np.asarray(self._bits & bits != 0)

    def _merged(self, is_chosen: NDArray[np.bool_], chosen: Packed, others: Packed) -> Packed:
        mask = np.bitwise_or.reduce(self._bits[is_chosen])
        return np.asarray(others ^ ((chosen ^ others).view(np.uint64) & mask).view(others.dtype))
