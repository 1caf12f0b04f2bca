"""A small circuit for a truth table.

A truth table is a Python integer with one bit for each situation that can occur. The search is
greedy and recursive. For the situations that still matter it looks for a signal that is already
built, then for one new gate, then for a signal that settles a good share of them by itself, and
only then splits them on an input. Whatever it builds is offered to the rest of the search, so
parts are shared. The order of the splits matters most, so several are tried and the best is kept.
"""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.compiler.circuit import Signal, choose, cost


class Wire(NamedTuple):
    """A signal and its truth table."""

    signal: Signal
    truth: int


def synthesise(
    targets: Sequence[int], inputs: Sequence[Wire], situations: int, attempts: int
) -> tuple[Signal, ...]:
    """Signals with the target truth tables, which must be functions of the inputs."""
    rng = random.Random(0)  # The same rule always gets the same circuit.
    candidates = []
    for attempt in range(attempts):
        order = rng.sample(inputs, len(inputs)) if attempt else inputs
        search = _Search(order, situations, share=(0.3, 0.6, 0.15)[attempt % 3])
        candidates.append([search.build(on, search.everything ^ on).signal for on in targets])
    return tuple(min(candidates, key=cost))


class _Search:
    """One attempt, with one order of the inputs."""

    def __init__(self, inputs: Sequence[Wire], situations: int, share: float) -> None:
        self.everything = (1 << situations) - 1
        self._inputs = inputs
        self._share = share
        self._known: dict[int, Signal] = {}
        for wire in inputs:
            self._keep(*wire)

    def build(self, on: int, off: int) -> Wire:
        """A wire that is set in the `on` situations and clear in the `off` ones."""
        if wire := self._existing(on, off):
            return wire
        if not (on and off):
            some = self._inputs[0].signal
            return Wire(some | ~some, self.everything) if on else Wire(some ^ some, 0)
        within = [Wire(s, t) for t, s in self._known.items() if t & on and not t & off]
        around = [Wire(s, t) for t, s in self._known.items() if t & on == on and t & off != off]
        return (
            self._one_gate(on, off, within, around)
            or self._partly_known(on, off, within, around)
            or self._split(on, off)
        )

    def _existing(self, on: int, off: int) -> Wire | None:
        care = on | off
        return next((Wire(s, t) for t, s in self._known.items() if t & care == on), None)

    def _one_gate(self, on: int, off: int, within: list[Wire], around: list[Wire]) -> Wire | None:
        for a, b in combinations(around, 2):
            if not a.truth & b.truth & off:
                return self._keep(a.signal & b.signal, a.truth & b.truth)
        for a, b in combinations(within, 2):
            if (a.truth | b.truth) & on == on:
                return self._keep(a.signal | b.signal, a.truth | b.truth)
        care = on | off
        seen: dict[int, int] = {}
        for truth, signal in self._known.items():
            if (other := seen.get(truth & care ^ on)) is not None:
                return self._keep(signal ^ self._known[other], truth ^ other)
            seen.setdefault(truth & care, truth)
        for condition in self._inputs:
            if (if_set := self._existing(on & condition.truth, off & condition.truth)) and (
                if_clear := self._existing(on & ~condition.truth, off & ~condition.truth)
            ):
                return self._choose(condition, if_set, if_clear)
        return None

    def _partly_known(
        self, on: int, off: int, within: list[Wire], around: list[Wire]
    ) -> Wire | None:
        """Let one known wire settle what it can, and build the rest without those situations."""
        shares = [((w.truth & on).bit_count() / on.bit_count(), w) for w in within]
        shares += [((~w.truth & off).bit_count() / off.bit_count(), w) for w in around]
        share, wire = max(shares, key=lambda pair: pair[0], default=(0, self._inputs[0]))
        if share < self._share:
            return None
        if wire.truth & off or wire.truth & on == on:
            rest = self.build(on, off & wire.truth)
            return self._keep(wire.signal & rest.signal, wire.truth & rest.truth)
        rest = self.build(on & ~wire.truth, off)
        return self._keep(wire.signal | rest.signal, wire.truth | rest.truth)

    def _split(self, on: int, off: int) -> Wire:
        care = on | off
        condition = next(wire for wire in self._inputs if wire.truth & care not in (0, care))
        sides = condition.truth, ~condition.truth
        for inside, outside in (sides, sides[::-1]):
            if not on & inside or not off & inside:
                literal = Wire(self._known[inside & self.everything], inside & self.everything)
                rest = self.build(on & outside, off & outside)
                if on & inside:
                    return self._keep(literal.signal | rest.signal, literal.truth | rest.truth)
                return self._keep(~literal.signal & rest.signal, outside & rest.truth)
        if_clear = self.build(on & sides[1], off & sides[1])
        if if_clear.truth & care == on:
            return if_clear
        if (if_clear.truth ^ condition.truth) & care == on:
            return self._keep(condition.signal ^ if_clear.signal, condition.truth ^ if_clear.truth)
        return self._choose(condition, self.build(on & sides[0], off & sides[0]), if_clear)

    def _choose(self, condition: Wire, if_set: Wire, if_clear: Wire) -> Wire:
        truth = condition.truth & if_set.truth | ~condition.truth & if_clear.truth
        return self._keep(choose(condition.signal, if_set.signal, if_clear.signal), truth)

    def _keep(self, signal: Signal, truth: int) -> Wire:
        signal = self._known.setdefault(truth, signal)
        self._known.setdefault(self.everything ^ truth, ~signal)
        return Wire(signal, truth)


def truth_of(bits: NDArray[Any]) -> int:
    """The truth table of an array with an entry for each situation."""
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
