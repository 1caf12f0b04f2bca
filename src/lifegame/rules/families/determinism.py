"""Telling whether a user's function is a fixed rule.

Asking again finds a function that often changes its answer. One that seldom does, such as a forest
fire with rare lightning, gives itself away by drawing random numbers.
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

_SAMPLE_SIZE, _QUESTIONS_IN_DOUBT = 2000, 100_000
_DRAWS_TO_BE_SURE = 3  # Another thread may use the same generator, but not during every call.
_CASES_AT_ONCE, _MAX_VALUES, _MAX_ITEMS = 256, 500, 20
# Their numbers come from the system, or from a generator that may last for only one call.
_UNWATCHABLE = {"default_rng", "RandomState", "Random", "SystemRandom", "urandom", "secrets"}
_ADVICE = "a rule must always give the same answer, since it is asked only while it is made"


def fixed_answers(
    function: Callable[..., Any], ask: Callable[[Case], int], cases: Callable[[], Iterator[Case]]
) -> np.ndarray:
    """The answer to each case. The function is refused if they vary, or it draws random numbers."""
    values, names = _within_reach(function)
    generators = _generators_among(values)
    before = pickle.dumps(generators)
    answers = np.fromiter(map(ask, cases()), np.uint8)
    is_in_doubt = names & _UNWATCHABLE or any(isinstance(v, random.SystemRandom) for v in values)
    questions = _QUESTIONS_IN_DOUBT if is_in_doubt else _SAMPLE_SIZE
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
        for case in some if draws(some) else ():
            if all(draws([case]) for _ in range(_DRAWS_TO_BE_SURE)):
                raise RuleError(f"the function draws random numbers for {case}; {_ADVICE}")


def _generators_among(values: list[Any]) -> list[Any]:
    """With Python's and NumPy's shared ones. The system's own has no state to watch."""
    values = [*values, random.random.__self__]  # type: ignore[attr-defined]
    kinds: tuple[type, ...] = (random.Random,)
    if in_numpy := sys.modules.get("numpy.random"):  # If it is not imported, it is not in use.
        values.append(in_numpy.get_bit_generator())
        kinds += in_numpy.Generator, in_numpy.RandomState, in_numpy.BitGenerator
    return [v for v in values if isinstance(v, kinds) and not isinstance(v, random.SystemRandom)]


def _within_reach(function: Callable[..., Any]) -> tuple[list[Any], set[str]]:
    """The nearest values that the function can get at, and the names that their code uses."""
    found, names, waiting = dict[int, Any](), set[str](), deque([function])
    while waiting and len(found) < _MAX_VALUES:
        if id(value := waiting.popleft()) not in found:
            found[id(value)] = value
            names |= _names_in(value.__code__) if isinstance(value, FunctionType) else set()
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
    """Of a module, only what the function names."""
    names = _names_in(function.__code__)
    used = [function.__globals__.get(name) for name in names]
    used += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It has no value yet.
            used.append(cell.cell_contents)
    modules = [each for each in used if isinstance(each, ModuleType)]
    return used + [vars(module).get(name) for module in modules for name in names]


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
