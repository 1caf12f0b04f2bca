"""Running one start under some rules. Life-like ones share a kernel, 64 at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import States
from lifegame.dynamics import Dynamics
from lifegame.engines.dense import batch
from lifegame.engines.dense.comparison import ALL_BITS
from lifegame.engines.dense.groups import RULES_AT_ONCE, Group, ManyRules, OneBoard
from lifegame.engines.profile import Setup
from lifegame.rules import LIFE
from lifegame.search.sweeps.cycles import Runs
from lifegame.search.sweeps.rule_lists import Entry, rule_of
from lifegame.space.boards import Board
from lifegame.space.updates import Updates

_MAX_SHARED_CELLS = 1 << 22
_COMPILE_CELLS = 5 * 10**8
"""Compiling a rule takes as long as a sweep of so many cell updates."""
_SHARED_EFFORT = 2
"""How many times as long as a rule's own kernel the shared one takes for a cell."""


class SweepSettings(NamedTuple):
    """What is the same for every rule of a sweep."""

    start: States
    board: Board
    generations: int
    generation: int = 0
    """The start's own, which matters to chance and to a rule with two phases."""
    updates: Updates = Updates()
    """The alpha, the noise and their seed."""

    @property
    def has_chance(self) -> bool:
        """If so, the rules are run one by one, and no cycle is looked for."""
        return self.updates.has_alpha_or_noise

    @property
    def in_words(self) -> str:
        """The board and any chance, such as "torus:64x64, noise 0.01"."""
        return ", ".join([str(self.board), *self.updates.in_words])

    @property
    def first_phase(self) -> int:
        return self.generation % 2

    @property
    def working_bytes(self) -> int:
        """About the most memory that one worker takes."""
        return self.start.size * (200 if self.start.size <= _MAX_SHARED_CELLS else 20)


def measures_of(settings: SweepSettings, entries: Sequence[Entry]) -> NDArray[np.int64]:
    """A row for each rule: its last population, its period and its transient."""
    measures = np.zeros((len(entries), 3), np.int64)
    if settings.has_chance:
        measures[:, 0] = [np.count_nonzero(_run_by_chance(settings, each)) for each in entries]
        return measures
    for indices, runs, states in _runs(settings, entries):
        populations = np.count_nonzero(states.reshape(len(states), -1), axis=1)
        measures[indices] = np.transpose([populations, *runs.cycles()])
    return measures


def last_cells_of(settings: SweepSettings, entries: Sequence[Entry]) -> list[States]:
    """What the start has become under each rule."""
    if settings.has_chance:
        return [_run_by_chance(settings, each) for each in entries]
    found: dict[int, States] = {}
    for indices, _, states in _runs(settings, entries):
        found |= dict(zip(indices, states, strict=True))
    return [found[index] for index in range(len(entries))]


def _run_by_chance(settings: SweepSettings, entry: Entry) -> States:
    dynamics = Dynamics.of(rule_of(entry).transition, settings.board, settings.updates)
    setup, generations = Setup(dynamics, threads=1), settings.generations
    last: States = batch.advance(settings.start[None], setup, generations, settings.generation)[0]
    return last


def _runs(
    settings: SweepSettings, entries: Sequence[Entry]
) -> Iterator[tuple[list[int], Runs, States]]:
    """Groups of the rules, by index, each with its runs and their last states."""
    for indices, group, start, board_bits, phases in _groups(settings, entries):
        runs = Runs(group, start, board_bits, phases, settings.first_phase, settings.generations)
        yield indices, runs, group.unpacked(runs.last)[: len(indices)]


def _groups(
    settings: SweepSettings, entries: Sequence[Entry]
) -> Iterator[tuple[list[int], Group, NDArray[Any], list[int], int]]:
    """The indices of some rules, their group, its start, each rule's bits, and the phases."""
    shared = {index: each for index, each in enumerate(entries) if isinstance(each, int)}
    if not _is_worth_sharing(settings, len(shared)):
        shared = {}
    order, setup = list(shared), Setup(Dynamics(LIFE.transition, settings.board), threads=1)
    for first in range(0, len(order), RULES_AT_ONCE):
        indices = order[first : first + RULES_AT_ONCE]
        many = ManyRules(setup, [shared[index] for index in indices])
        yield indices, many, many.repeated(settings.start), [1 << n for n in range(len(indices))], 1
    for index in (index for index in range(len(entries)) if index not in shared):
        dynamics = Dynamics(rule_of(entries[index]).transition, settings.board)
        one = OneBoard(Setup(dynamics, threads=1), 1)
        yield [index], one, one.packed(settings.start[None]), [ALL_BITS], dynamics.schedule.period


def _is_worth_sharing(settings: SweepSettings, rules: int) -> bool:
    updates = settings.start.size * settings.generations
    alone = rules * (_COMPILE_CELLS + updates)
    return (
        settings.start.size <= _MAX_SHARED_CELLS
        and RULES_AT_ONCE * _SHARED_EFFORT * updates < alone
    )
