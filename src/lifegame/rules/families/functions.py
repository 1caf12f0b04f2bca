"""Rules made from a user's Python function, such as `lambda state, count: count % 2`.

The function is called to fill a table, and never again. The rule then belongs to the simplest
family that can hold that table, which is Species if no other can.
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, Literal

import numpy as np

from lifegame.errors import RuleError, TooLargeError, quoted
from lifegame.rules.families.determinism import Case, fixed_answers
from lifegame.rules.families.distributions import NumberingFunction, Outcome
from lifegame.rules.families.larger import MAX_RANGE
from lifegame.rules.families.species import as_weights, from_table
from lifegame.rules.forms import Weights, check_table_size, sum_range, weights_of
from lifegame.rules.transition import HEXAGONAL, MOORE, VON_NEUMANN, Transition, check_states
from lifegame.space.geometry import Point
from lifegame.util.integers import as_integer

Function = Callable[[int, Any], Any]
Neighbourhood = str | int | Iterable[Point] | Mapping[Point, int]
Takes = Literal["count", "neighbours"]

_NAMED_NEIGHBOURHOODS: dict[str | int, tuple[Point, ...]] = {
    "moore": MOORE,
    "hexagonal": HEXAGONAL,
    "vonneumann": VON_NEUMANN,
    "knight": tuple((dx, dy) for dy in range(-2, 3) for dx in range(-2, 3) if abs(dx * dy) == 2),
    2: ((-1, 0), (1, 0)),
    4: VON_NEUMANN,
    6: HEXAGONAL,
    8: MOORE,
    9: (*MOORE[:4], (0, 0), *MOORE[4:]),
}


def tabulate(
    function: Function, states: int, neighbourhood: Neighbourhood, weights: Any, takes: Takes | None
) -> Transition:
    """The rule that the function describes. `Rule.from_function` explains the arguments."""
    states = as_integer(states, "the number of states")
    check_states(states)
    offsets, offset_weights = _offsets(neighbourhood)
    square = as_weights(weights) if weights is not None else weights_of(offsets, offset_weights)
    is_weighted = weights is not None or offset_weights is not None
    if takes not in (None, "count", "neighbours") or (takes == "neighbours" and is_weighted):
        raise RuleError("a function takes 'neighbours', or a 'count', which alone can have weights")
    _check_arguments(function)
    function = NumberingFunction(function, states)
    if takes == "neighbours":
        return _tabulate_neighbours(function, states, offsets)
    sums = sum_range(square, range(states))
    check_table_size(states * len(sums))
    if takes or is_weighted:
        return from_table(
            square, _count_table(function, states, sums, square), function.distributions
        )
    if _looks_at_neighbours(function, states, len(offsets)):
        return _tabulate_neighbours(function, states, offsets)
    try:
        table = _count_table(function, states, sums, square)
    except (TypeError, AttributeError):
        return _tabulate_neighbours(function, states, offsets)
    # The count made no difference, so the function may be testing for some rare tuple.
    if (table == table[:, :1]).all():
        with suppress(TypeError, LookupError, TooLargeError):
            return _tabulate_neighbours(function, states, offsets)
    return from_table(square, table, function.distributions)


def _looks_at_neighbours(function: Function, states: int, size: int) -> bool:
    """Whether the function gives different answers for different tuples of neighbours.

    A function of a count either fails on tuples, or gives the same answer for all of them.
    """
    sizes = range(0, size + 1, max(1, size // 8))
    cases = [(live,) * n + (0,) * (size - n) for n in sizes for live in (1, states - 1)]
    try:
        return any(
            len({_answer(function, state, case, states) for case in cases}) > 1 for state in (0, 1)
        )
    # If the error is real, the function raises it again when the table is filled.
    except Exception:
        return False


def _check_arguments(function: Function) -> None:
    try:
        inspect.signature(function).bind(0, 0)
    except TypeError:
        raise RuleError(
            "a rule is a function of (state, count) or of (state, neighbours)"
        ) from None
    except ValueError:  # Some built-in functions have no signature to check.
        pass


def _count_table(function: Function, states: int, sums: range, weights: Weights) -> np.ndarray:
    """The function's answers, indexed [state, sum - lowest sum].

    If the sum includes the cell itself, the sums that a state rules out are left as 0.
    """
    table = np.zeros((states, len(sums)), np.uint8)
    own = int(weights[len(weights) // 2, len(weights) // 2])
    lowest, highest = sums[0] - min(own, 0) * (states - 1), sums[-1] - max(own, 0) * (states - 1)

    def cases() -> Iterator[Case]:
        for state in range(states):
            for total in range(lowest + own * state, highest + own * state + 1):
                yield state, total

    for state, row in enumerate(_answers(function, states, cases).reshape(states, -1)):
        table[state, lowest + own * state - sums.start :][: len(row)] = row
    return table


def _tabulate_neighbours(
    function: NumberingFunction, states: int, offsets: Sequence[Point]
) -> Transition:
    """The rule of a function that takes a tuple of neighbours.

    The weights are powers of the number of states, so each digit of the sum is one neighbour.
    """
    others = list(dict.fromkeys(offset for offset in offsets if offset != (0, 0)))
    check_table_size(states ** (len(others) + 1), "a function of (state, count) needs far fewer")
    places = [others.index(offset) + 1 if offset != (0, 0) else 0 for offset in offsets]

    def cases() -> Iterator[Case]:
        for cells in product(range(states), repeat=len(others) + 1):
            yield cells[0], tuple([cells[place] for place in places])

    weights = weights_of(others, [states**power for power in reversed(range(len(others)))])
    table = _answers(function, states, cases).reshape(states, -1)
    return from_table(weights, table, function.distributions)


def _answers(function: Function, states: int, cases: Callable[[], Iterator[Case]]) -> np.ndarray:
    return fixed_answers(function, lambda case: _answer(function, *case, states), cases)


def _answer(function: Function, state: int, around: Any, states: int) -> int:
    answer = function(state, around)
    if isinstance(answer, Outcome):
        return int(answer)
    try:
        number = operator.index(bool(answer) if isinstance(answer, np.bool_) else answer)
    except TypeError:
        number = -1
    if not 0 <= number < states:
        raise RuleError(
            f"the function gave {quoted(answer)} for ({state}, {around}), and with states={states} "
            f"it must give a whole number from 0 to {states - 1}"
        )
    return number


def _offsets(neighbourhood: Neighbourhood) -> tuple[list[Point], list[int] | None]:
    """A user's neighbourhood as offsets, with their weights if it gives any."""
    if isinstance(neighbourhood, str | int):
        key = (
            "".join(filter(str.isalnum, neighbourhood.lower()))
            if isinstance(neighbourhood, str)
            else neighbourhood
        )
        if key not in _NAMED_NEIGHBOURHOODS:
            raise RuleError(
                f"unknown neighbourhood {quoted(neighbourhood)}: give "
                f"offsets (dx, dy) or one of {list(_NAMED_NEIGHBOURHOODS)}"
            )
        return list(_NAMED_NEIGHBOURHOODS[key]), None
    try:
        offsets = [
            (as_integer(dx, "an offset"), as_integer(dy, "an offset")) for dx, dy in neighbourhood
        ]
    except (TypeError, ValueError):
        raise RuleError(
            "a neighbourhood is a list of offsets (dx, dy); rows of numbers go in weights="
        ) from None
    if any(max(abs(dx), abs(dy)) > MAX_RANGE for dx, dy in offsets):
        raise RuleError(f"a neighbour can be at most {MAX_RANGE} cells away")
    if not isinstance(neighbourhood, Mapping):
        return offsets, None
    weights = [as_integer(weight, "a weight") for weight in neighbourhood.values()]
    check_table_size(sum(map(abs, weights)), "use smaller weights")
    return offsets, weights
