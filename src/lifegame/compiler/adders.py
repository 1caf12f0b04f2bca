"""Circuits that sum up a cell's neighbours, so that fewer cases are left to tell apart."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product

from lifegame.compiler.circuit import Signal, choose
from lifegame.space.geometry import Point


def sum_of(offsets: Sequence[Point], bits_of: Callable[[int], list[Signal]]) -> list[Signal]:
    """Signals that together tell the sum. `bits_of(dx)` is the value of the cell dx to the right.

    Each row is summed first, since one row's sum serves the cells above it and below it. The last
    two carries are left unadded, since synthesis can often use them as they are and save a gate.
    """

    @cache
    def differ(a: Signal, b: Signal) -> Signal:
        return a ^ b

    @cache
    def added(*bits: Signal) -> tuple[Signal, ...]:
        """The low bit of the sum of up to three bits, then its carry."""
        if len(bits) == 3:
            a, b, c = bits
            return differ(a, b) ^ c, choose(differ(a, b), c, a)
        return (differ(*bits), bits[0] & bits[1]) if len(bits) == 2 else bits

    columns: list[list[Signal]] = [[] for _ in range(len(bits_of(0)) + 1)]
    for dxs, dy in product([(-1, 1, 0), (-2, 2)], (-1, 1, 0)):
        row = [bits_of(dx) for dx in dxs if (dx, dy) in offsets]
        for place, bits in enumerate(zip(*row, strict=True)):
            for column, bit in zip(columns[place:], added(*bits), strict=False):
                column.append(bit.in_row(dy))

    signals, carries = [], list[Signal]()
    for column in columns:
        waiting, carries = column + carries, []
        while len(waiting) > 1:
            low, carry = added(*waiting[:3])
            waiting = [low, *waiting[3:]]
            carries.append(carry)
        signals += waiting
    return carries[:1] + signals[::-1] + carries[1:]


def oriented(cells: Mapping[Point, Signal]) -> list[Signal]:
    """The eight neighbours, mirrored until N >= S, W >= E and N + S >= W + E."""
    nw, n, ne, w, e, sw, s, se = (cells[offset] for offset in sorted(cells, key=lambda o: o[::-1]))

    def swapped(unless: Signal, a: Signal, b: Signal) -> tuple[Signal, Signal]:
        return choose(unless, a, b), choose(unless, b, a)

    # Where two sides are equal it does not matter whether they swap, so one of them can decide.
    (nw, sw), (ne, se), n, s = swapped(n, nw, sw), swapped(n, ne, se), n | s, n & s
    (nw, ne), (sw, se), w, e = swapped(w, nw, ne), swapped(w, sw, se), w | e, w & e
    ne, sw = swapped(n & ~e, ne, sw)
    return [n | w, n & w, s | e, s & e, nw, se, ne, sw]
