"""Telling whether a user's function is a fixed rule.

Asking again finds a function that often changes its answer. One that seldom does, such as a forest
fire with rare lightning, gives itself away by drawing random numbers.
"""

import inspect
import pickle
import random
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

from lifegame.errors import RuleError

Case = tuple[int, Any]
"""A cell's state, and its count or its neighbours."""

SAMPLE_SIZE = 2000
_DRAWS_TO_BE_SURE = 3  # Another thread may use the same generator, but not during every call.
_ADVICE = "a rule must always give the same answer, since it is asked only while it is made"


def check_is_fixed(
    function: Callable[..., Any], ask: Callable[[Case], int], answers: Mapping[Case, int]
) -> None:
    """Refuse the function unless `ask` gives these answers again, without any random number."""
    generators = _generators_near(function)
    before = _states_of(generators)
    for case in islice(cycle(answers), max(SAMPLE_SIZE, len(answers))):
        if (again := ask(case)) != answers[case]:
            raise RuleError(
                f"the function's answers vary: for {case} it gave {answers[case]} and then "
                f"{again}; {_ADVICE}"
            )
    if _states_of(generators) == before:
        return

    def draws(case: Case) -> bool:
        earlier = _states_of(generators)
        ask(case)
        return _states_of(generators) != earlier

    for case in answers:
        if all(draws(case) for _ in range(_DRAWS_TO_BE_SURE)):
            raise RuleError(f"the function draws random numbers for {case}; {_ADVICE}")


def _generators_near(function: Callable[..., Any]) -> list[Any]:
    """Python's and NumPy's shared generators, and those that the function or its object holds."""
    owner = getattr(function, "__self__", function)
    held = [*getattr(owner, "__dict__", {}).values(), *getattr(function, "keywords", {}).values()]
    held += getattr(function, "__defaults__", None) or ()
    with suppress(TypeError, ValueError):  # It is not written in Python.
        names = inspect.getclosurevars(getattr(function, "func", function))
        held += [*names.nonlocals.values(), *names.globals.values()]
    held.append(random.random.__self__)  # type: ignore[attr-defined]
    kinds: tuple[type, ...] = (random.Random,)
    if in_numpy := sys.modules.get("numpy.random"):  # If it is not imported, it is not in use.
        held.append(in_numpy.get_bit_generator())
        kinds += in_numpy.Generator, in_numpy.RandomState, in_numpy.BitGenerator
    # The system's own generator has no state to watch.
    return [g for g in held if isinstance(g, kinds) and not isinstance(g, random.SystemRandom)]


def _states_of(generators: list[Any]) -> bytes:
    return pickle.dumps(generators)
