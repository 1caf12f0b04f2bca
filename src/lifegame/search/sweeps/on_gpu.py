"""A sweep on the GPU. Life-like rules are the boards of one batch, each with its own parameters.

The method is that of `cycles.py`: run to the end, and again while comparing with the end, which
gives the period. Then the start and the cells one period on are stepped side by side until they are
equal, which gives the transient.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.compiler.lifelike import lifelike_circuit
from lifegame.compiler.plan import plan_for
from lifegame.dynamics import Dynamics
from lifegame.engines.gpu.device import Buffer, device
from lifegame.engines.gpu.engine import GpuEngine
from lifegame.engines.gpu.fields import Field
from lifegame.engines.gpu.stepper import Stepper
from lifegame.errors import EngineError
from lifegame.rules import LIFE, Rule
from lifegame.search.sweeps.cycles import trial_lengths
from lifegame.search.sweeps.rule_lists import Entry
from lifegame.search.sweeps.worker import SweepSettings
from lifegame.space.geometry import Rect

Numbers = NDArray[np.int64]
_HARDWARE_CELLS, _SOFTWARE_CELLS = 1 << 28, 1 << 21
"""In one batch, after which the sweep reports its progress."""
_MAX_BOARDS, _WATCHED_GENERATIONS = 1 << 16, 64


def check_can_run(settings: SweepSettings, entries: Sequence[Entry]) -> None:
    """Raise LifeError if there is no GPU, or it cannot run one of the rules on the board."""
    for rule in {each if isinstance(each, Rule) else LIFE for each in entries}:
        try:
            GpuEngine.check_suits(Dynamics(rule.transition, settings.board))
        except EngineError as error:
            raise error.within(rule.label) from None
    device()


def measures_in_batches(settings: SweepSettings, entries: Sequence[Entry]) -> Iterator[Numbers]:
    """The rows that `measures_of` gives, for the rules in order."""
    gpu, area = device(), Rect(0, 0, settings.board.width, settings.board.height)
    cells = _HARDWARE_CELLS if gpu.is_hardware else _SOFTWARE_CELLS
    size = min(max(1, cells // area.area), Field.most_boards(gpu, area, 1), _MAX_BOARDS)
    shared = Stepper(gpu, [lifelike_circuit()], settings.board)
    for is_lifelike, group in groupby(entries, key=lambda each: isinstance(each, int)):
        rules = list(group)
        for first in range(0, len(rules), size if is_lifelike else 1):
            if isinstance(rule := rules[first], Rule):
                circuits = plan_for(Dynamics(rule.transition, settings.board)).circuits
                yield _Runs(settings, Stepper(gpu, circuits, settings.board), 1, None).measures()
            else:
                batch = np.array(rules[first : first + size], np.uint32)
                yield _Runs(settings, shared, len(batch), gpu.upload(batch)).measures()


class _Runs:
    """The start on each of some boards."""

    def __init__(
        self, settings: SweepSettings, stepper: Stepper, boards: int, rules: Buffer | None
    ) -> None:
        self._settings, self._stepper, self._boards, self._rules = settings, stepper, boards, rules
        planes, area = (
            stepper.circuits[0].planes,
            Rect(0, 0, settings.board.width, settings.board.height),
        )
        words = np.tile(bits.pack(settings.start, planes), (boards, 1, 1))
        self._start = Field(stepper.device, area, planes, boards, words)

    def measures(self) -> Numbers:
        end = self._settings.generations
        for trial in trial_lengths(end):
            periods, transients = self._cycles(self._advanced(self._start, 0, trial), trial)
            if periods.all():
                last = self._each_at(transients + (end - transients) % periods)
                break
        else:
            last = self._advanced(self._start, 0, end)
            periods, transients = self._cycles(last, end)
        live = bits.live_bits(last.download()).reshape(self._boards, -1)
        populations = np.bitwise_count(live).sum(axis=1, dtype=np.int64)
        return np.stack([populations, periods, transients], axis=1)

    def _cycles(self, last: Field, end: int) -> tuple[Numbers, Numbers]:
        """The periods and transients that show by the generation `end`, whose cells are `last`."""
        first, second = self._first_matches(last, end, wanted=2, is_moving=False)
        periods = np.where(second < 0, 0, second - first)
        transients = np.where(periods > 0, first, 0)
        if (is_unsure := (periods > 1) & (transients > 0)).any():
            later = self._each_at(periods * is_unsure)
            (starts,) = self._first_matches(later, int(first[is_unsure].max()), 1, is_moving=True)
            transients = np.where(is_unsure, starts, transients)
        return periods, transients

    def _advanced(self, field: Field, generation: int, generations: int) -> Field:
        now = self._settings.first_phase + generation
        return self._stepper.advanced(field, now, generations, self._rules)

    def _each_at(self, generations: Numbers) -> Field:
        """Each board so many generations after the start."""
        result, field, now = self._start.blank_copy(), self._start, 0
        labels = field.device.upload(generations.astype(np.int32))
        for generation in np.unique(generations).tolist():
            field, now = self._advanced(field, now, generation - now), generation
            field.device.run(field.selecting(result, labels, generation))
        return result

    def _first_matches(self, other: Field, end: int, wanted: int, is_moving: bool) -> Numbers:
        """The first generations up to `end` at which each board equals the other field's, or -1.

        That field is stepped too if it `is_moving`. Otherwise it is of the generation `end`, and
        only the same phase counts.
        """
        matches = np.full((wanted, self._boards), -1)
        stepper, fields = self._stepper, [self._start, other]
        spares = [[each.blank_copy(), each.blank_copy()] for each in fields[: 1 + is_moving]]
        for first in range(0, end + 1, _WATCHED_GENERATIONS):
            watched = np.arange(first, min(first + _WATCHED_GENERATIONS, end + 1))
            differs = stepper.device.new_buffer(4 * self._boards * len(watched))
            for now in watched.tolist():
                comparing = fields[0].comparing(fields[1], differs, (now - first) * self._boards)
                stepper.add(comparing, other.cells)
                for index, pair in enumerate(spares):
                    phase = self._settings.first_phase + now
                    stepper.add_pass(fields[index], pair[now % 2], phase, 1, self._rules)
                    fields[index] = pair[now % 2]
            stepper.finish()
            is_match = stepper.device.download(differs).reshape(len(watched), -1) == 0
            is_match[(end - watched) % (1 if is_moving else len(stepper.circuits)) > 0] = False
            ranks = is_match.cumsum(axis=0) + (matches >= 0).sum(axis=0)
            for rank in range(wanted):
                rows, boards = np.nonzero(is_match & (ranks == rank + 1))
                matches[rank, boards] = watched[rows]
            if (matches >= 0).all():
                break
        return matches
