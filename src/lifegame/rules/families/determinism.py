"""Checking that a user's function is deterministic, and so can be turned into a table.

Calling the function again with the same arguments finds one that often changes its answer. One that
seldom does, such as a forest fire with rare lightning, is found by watching the state of the random
number generators that it can reach.
"""

import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from lifegame.errors import RuleError

Case = tuple[int, Any]
"""A cell's state, and its count or its neighbours."""

_SAMPLE_SIZE, _SUSPECT_SAMPLE_SIZE = 2000, 100_000
# Another thread may draw from the same generator, so a case must draw this many times in a row.
_DRAWS_TO_BE_SURE = 3
_CASES_AT_ONCE, _MAX_VALUES, _MAX_ITEMS = 256, 500, 20
# Names whose random numbers come from the system, or from a generator that may last for only one
# call. There is no state to watch, so a function that uses one is asked more questions.
_UNWATCHABLE_SOURCES = {
    "default_rng",
    "RandomState",
    "Random",
    "SystemRandom",
    "urandom",
    "secrets",
}
_ADVICE = (
    "a rule is asked only while it is made, so for chance return a mapping from states to "
    "probabilities, such as {0: 0.9, 1: 0.1}"
)


def fixed_answers(
    function: Callable[..., Any], ask: Callable[[Case], int], cases: Callable[[], Iterator[Case]]
) -> np.ndarray:
    """The answer to each case. Raises RuleError if the answers vary or use random numbers."""
    values, names = _reachable_from(function)
    generators = _generators_among(values)
    before = pickle.dumps(generators)
    answers = np.fromiter(map(ask, cases()), np.uint8)
    is_suspect = names & _UNWATCHABLE_SOURCES or any(
        isinstance(v, random.SystemRandom) for v in values
    )
    questions = _SUSPECT_SAMPLE_SIZE if is_suspect else _SAMPLE_SIZE
    stride = len(answers) // questions | 1
    sample = list(zip(islice(cases(), 0, None, stride), answers[::stride].tolist(), strict=True))
    for case, answer in islice(cycle(sample), max(questions, len(sample))):
        if (again := ask(case)) != answer:
            raise RuleError(
                f"the function's answers vary: for {case} it gave {answer} and then {again}; "
                f"{_ADVICE}"
            )
    if pickle.dumps(generators) != before:
        _refuse_a_case_that_draws(generators, ask, cases())
    return answers


def _refuse_a_case_that_draws(
    generators: list[Any], ask: Callable[[Case], int], cases: Iterator[Case]
) -> None:
    def draws(some: list[Case]) -> bool:
        before = pickle.dumps(generators)
        for case in some:
            ask(case)
        return pickle.dumps(generators) != before

    while some := list(islice(cases, _CASES_AT_ONCE)):
        if not draws(some):
            continue
        for case in some:
            if all(draws([case]) for _ in range(_DRAWS_TO_BE_SURE)):
                raise RuleError(f"the function draws random numbers for {case}; {_ADVICE}")


def _generators_among(values: list[Any]) -> list[Any]:
    """The random generators among the values, and Python's and NumPy's global ones.

    SystemRandom is left out, since it has no state to watch.
    """
    values = [*values, random.random.__self__]  # type: ignore[attr-defined]
    kinds: tuple[type, ...] = (random.Random,)
    if in_numpy := sys.modules.get("numpy.random"):  # If it is not imported, it is not in use.
        values.append(in_numpy.get_bit_generator())
        kinds += in_numpy.Generator, in_numpy.RandomState, in_numpy.BitGenerator
    return [v for v in values if isinstance(v, kinds) and not isinstance(v, random.SystemRandom)]


def _reachable_from(function: Callable[..., Any]) -> tuple[list[Any], set[str]]:
    """The values that the function can reach, nearest first, and the names that their code uses."""
    found, names, waiting = dict[int, Any](), set[str](), deque([function])
    while waiting and len(found) < _MAX_VALUES:
        value = waiting.popleft()
        if id(value) not in found:
            found[id(value)] = value
            if isinstance(value, FunctionType):
                names |= _names_in(value.__code__)
            waiting += _held_by(value)
    return list(found.values()), names


def _held_by(value: Any) -> Iterable[Any]:
    if isinstance(value, FunctionType):
        return _used_by(value)
    if isinstance(value, MethodType | BuiltinMethodType):
        return value.__self__, getattr(value, "__func__", None)
    if isinstance(value, partial):
        return value.func, *value.args, *value.keywords.values()
    if isinstance(value, list | tuple | dict):
        return islice(value.values() if isinstance(value, dict) else value, _MAX_ITEMS)
    if isinstance(value, ModuleType | random.Random) or not hasattr(value, "__dict__"):
        return ()
    return *vars(value).values(), type(value)


def _used_by(function: FunctionType) -> list[Any]:
    """The function's globals, defaults and closure, and the module attributes that it names."""
    names = _names_in(function.__code__)
    used = [function.__globals__.get(name) for name in names]
    used += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has not been assigned yet.
            used.append(cell.cell_contents)
    modules = [each for each in used if isinstance(each, ModuleType)]
    return used + [vars(module).get(name) for module in modules for name in names]


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
