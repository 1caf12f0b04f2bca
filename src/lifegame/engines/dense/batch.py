"""Many boards of one size, stepped in groups with the dense engine's kernels."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np

from lifegame.cells.bits import States
from lifegame.engines.dense.cycles import CycleFinder, generations_before_first_watch
from lifegame.engines.dense.groups import MAX_COMPARED_BOARDS, Group, Grouping, groupings
from lifegame.engines.profile import Setup
from lifegame.util.threads import in_parallel

# Work is counted in nanoseconds.
_GROUP_WORK = 50_000  # What Python does for a group.
_SHUFFLE_WORK = 30_000  # What it does for each generation in a random order.
_THREAD_WORK = 250_000  # A group with less than this does not pay for a thread.
_LONG_JOB = 10**9  # So many generations make all other work too small to count.


def advance(boards: States, setup: Setup, generations: int, start: int = 0) -> States:
    """A new array [board, y, x] of the boards, so many generations after the generation `start`."""
    result, job = np.empty_like(boards, order="C"), _Job(setup, generations, start)
    if not len(boards):
        return result
    shares = list(job.shares(len(boards)))
    threads = min(setup.threads, len(shares)) if job.work(shares[0][1]) >= _THREAD_WORK else 1
    if threads > 1:  # Any threads that are left over can share a group's own work.
        setup = replace(setup, threads=setup.threads // threads)
    made = threading.local()  # A group's memory cannot be shared between threads.

    def run(share: tuple[int, Grouping]) -> None:
        first, (size, _, make) = share
        groups: dict[int, Group] = vars(made).setdefault("groups", {})
        if size not in groups or setup.dynamics.chance:
            groups[size] = make(replace(setup, first_cell=first * boards[0].size), size)
        job.step(groups[size], size, boards[first : first + size], result[first : first + size])

    try:
        in_parallel(run, shares, threads)
    finally:
        job.is_abandoned = True
    return result


class _Job:
    """Stepping boards for so many generations."""

    def __init__(self, setup: Setup, generations: int, start: int) -> None:
        self._setup, self._dynamics, self._generations = setup, setup.dynamics, generations
        self._start, self._end = start, start + generations
        self.is_abandoned = False
        """After Ctrl-C, no thread may step on for ever."""

    def work(self, grouping: Grouping) -> float:
        """What the whole job takes for one group. Packing it is like two more generations."""
        each = grouping.work + (0 if self._dynamics.order.seed is None else _SHUFFLE_WORK)
        return _GROUP_WORK + each * (min(self._generations, _LONG_JOB) + 2)

    def shares(self, count: int) -> Iterator[tuple[int, Grouping]]:
        """The first board of each group, and its size: that which takes least for each board."""
        choices = list(groupings(self._setup, count))
        if count > MAX_COMPARED_BOARDS and self._may_skip_cycles(MAX_COMPARED_BOARDS):
            choices = [each for each in choices if each.size <= MAX_COMPARED_BOARDS]
        first, for_each_thread = 0, -(-count // self._setup.threads)

        def work_for_each_board(grouping: Grouping) -> float:
            work = self.work(grouping)
            # A long job in too few groups would leave threads idle.
            most = for_each_thread if work >= 2 * _THREAD_WORK else count
            return work / min(grouping.size, count - first, most)

        while first < count:
            best = min(choices, key=work_for_each_board)
            stop = first + max(1, (count - first) // best.size) * best.size
            yield from zip(range(first, stop, best.size), repeat(best))
            first = stop

    def step(self, group: Group, size: int, boards: States, result: States) -> None:
        """Fill in the result of one group's boards."""
        cells, generation = group.packed(boards), self._start
        if size > MAX_COMPARED_BOARDS or not self._may_skip_cycles(size):
            while (left := self._end - generation) and not self.is_abandoned:
                cells, done = group.advance(cells, generation, left, None)
                generation += done
            result[:] = group.unpacked(cells)[: len(boards)]
            return
        # A board in a cycle is taken out when what is left of the job is a whole number of periods.
        cycles, waiting = CycleFinder(self._dynamics, size), set(range(len(boards)))
        while waiting and not self.is_abandoned:
            left, periods = self._end - generation, cycles.periods
            steps = {board: left % periods[board] if periods[board] else left for board in waiting}
            if finished := [board for board in waiting if not steps[board]]:
                result[finished] = group.unpacked(cells)[finished]
                waiting.difference_update(finished)
            else:
                cells, done = cycles.advance(group.advance, cells, generation, min(steps.values()))
                generation += done

    def _may_skip_cycles(self, size: int) -> bool:
        if not self._dynamics.is_deterministic:
            return False
        return self._generations > generations_before_first_watch(self._dynamics, size)
