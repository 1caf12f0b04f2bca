"""The distributions of a random rule, as a function returns them and as a spelling lists them."""

from collections.abc import Callable, Mapping, Sequence
from math import fsum, isclose
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import LifeError, RuleError, quoted
from lifegame.rules.transition import MAX_STATES, Distribution
from lifegame.space.updates import as_probability

_ROUNDING = 1e-6


class Outcome(int):
    """The number by which a rule's table names a distribution."""


class NumberingFunction:
    """A user's function, with a number in place of each mapping from states to probabilities."""

    def __init__(self, function: Callable[[int, Any], Any], states: int) -> None:
        self._function, self._states = function, states
        self._numbers: dict[Distribution, Outcome] = {}

    @property
    def distributions(self) -> list[Distribution]:
        """Those that it has given so far. The first has the number after the last state."""
        return list(self._numbers)

    def __call__(self, state: int, around: Any) -> Any:
        answer = self._function(state, around)
        if not isinstance(answer, Mapping):
            return answer
        try:
            distribution = _distribution_of(answer, self._states)
        except LifeError as error:
            raise RuleError(
                f"for ({state}, {around}) the function gave a mapping in which {error}"
            ) from None
        number = Outcome(self._states + len(self._numbers))
        if sum(map(bool, distribution)) == 1:
            return int(np.argmax(distribution))
        if distribution not in self._numbers:
            _check_count(number + 1, self._states)
        return self._numbers.setdefault(distribution, number)


def parse_distributions(text: str, states: int) -> list[Distribution]:
    """Those in a text such as `0.75,0.25_0.5,0.5`."""
    try:
        rows = [list(map(float, row.split(","))) for row in text.split("_")]
    except ValueError:
        rows = [[]]
    if any(len(row) != states for row in rows):
        raise RuleError(f"P= lists rows of {states} probabilities, with _ between the rows")
    _check_count(states + len(rows), states)
    try:
        return [_distribution_of(dict(enumerate(row)), states) for row in rows]
    except LifeError as error:
        raise RuleError(f"P= has a row in which {error}") from None


def in_standard_order(
    table: NDArray[np.uint8], distributions: Sequence[Distribution]
) -> tuple[NDArray[np.uint8], tuple[Distribution, ...]]:
    """A table [state, sum] and the distributions that it uses, renumbered in sorted order."""
    if not distributions:
        return table, ()
    states = len(table)
    meanings = [*map(tuple, np.eye(states).tolist()), *distributions]
    used = {meanings[outcome] for outcome in np.unique(table).tolist()}
    kept = sorted(used - set(meanings[:states]))
    numbers = {each: number for number, each in enumerate(meanings[:states] + kept)}
    return np.array([numbers.get(each, 0) for each in meanings], np.uint8)[table], tuple(kept)


def _distribution_of(chances: Mapping[Any, Any], states: int) -> Distribution:
    probabilities = [0.0] * states
    for state, value in chances.items():
        if not (isinstance(state, Integral | np.bool_) and 0 <= int(state) < states):
            raise LifeError(
                f"{quoted(state)} is no state: with states={states} they end at {states - 1}"
            )
        if isinstance(value, float) and -_ROUNDING < value < 1 + _ROUNDING:
            value = min(max(value, 0), 1)
        probabilities[int(state)] = as_probability(value, f"the probability of state {state}")
    if not isclose(total := fsum(probabilities), 1, abs_tol=_ROUNDING):
        raise LifeError(f"the probabilities add up to {total:.9g}, and not to 1")
    return tuple(probabilities)


def _check_count(outcomes: int, states: int) -> None:
    if outcomes > MAX_STATES:
        raise RuleError(
            f"a rule of {states} states can have at most {MAX_STATES - states} different sets of "
            "probabilities: round them"
        )
