"""One circuit for every Life-like rule. The rule's own bits are among its inputs."""

from functools import cache

from lifegame.compiler.circuit import Cell, Circuit, Parameter, Signal, choose

COUNTS = 9
RULE_BITS = 2 * COUNTS
"""Bit n of a rule says whether there is birth at the count n, and bit 9 + n whether survival."""


@cache
def lifelike_circuit() -> Circuit:
    """It adds up all nine cells, and then picks one of the rule's bits by that total."""
    cells = [Cell(0, dx) for dx in (-1, 0, 1)]
    row_ones, row_twos = _added(*cells)
    ones, carry = _added(*(row_ones.in_row(dy) for dy in (-1, 0, 1)))
    twos, fours = _added(*(row_twos.in_row(dy) for dy in (-1, 0, 1)))
    is_alive = cells[1].in_row(0)

    # A live cell's total is one more than its count.
    birth, survival = ([Parameter(first + n) for n in range(COUNTS)] for first in (0, COUNTS))
    either = (choose(is_alive, *pair) for pair in zip(survival[:-1], birth[1:], strict=True))
    by_total = [birth[0], *either, survival[-1]]
    by_half = [choose(ones, by_total[2 * half + 1], by_total[2 * half]) for half in range(5)]

    # Half the total is `twos` + `carry` + 2 * `fours`.
    is_odd = twos ^ carry
    lower, upper = (
        choose(is_odd, by_half[first + 1], choose(carry, by_half[first + 2], by_half[first]))
        for first in (0, 2)
    )
    return Circuit((choose(fours, upper, lower),))


def _added(a: Signal, b: Signal, c: Signal) -> tuple[Signal, Signal]:
    """The low bit of the sum, and its carry."""
    differ = a ^ b
    return differ ^ c, choose(differ, c, a)
