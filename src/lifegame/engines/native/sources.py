"""All the Python that goes into a driver, and a digest that changes whenever any of it does.

The digest is taken from the functions as they are loaded, and not from their files. So a process
that outlives an upgrade cannot store its old code under the new code's name.
"""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from lifegame.engines.native import operations
from lifegame.engines.native.records import ArrayOf, RecordClass, Reference, layout_of

Function = Callable[..., Any]

_HARMLESS = {"NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER"}


def functions_in(entry_points: Iterable[Function]) -> list[Function]:
    """The entry points, and every function that they call, however indirectly."""
    found = list(entry_points)
    for function in found:
        for _, value in _globals_used_by(function):
            is_ours = isinstance(value, FunctionType) and value.__module__ != operations.__name__
            if is_ours and value not in found:
                found.append(value)
    return found


def digest_of(entry_points: list[Function]) -> str:
    """A digest of code, constants, layouts, this package's source, and libraries' versions."""
    from hashlib import sha256

    parts = [_toolchain()]
    for function in entry_points:
        parts += map(_described, parameters_of(function))
    for function in functions_in(entry_points):
        parts += [function.__name__, _described(inspect.unwrap(function).__code__)]
        parts += [f"{name}={_described(value)}" for name, value in _globals_used_by(function)]
    return sha256("\n".join(parts).encode()).hexdigest()


def parameters_of(entry_point: Function) -> list[Any]:
    """The layout of each parameter."""
    parameters = inspect.signature(entry_point).parameters.values()
    return [layout_of(parameter.annotation) for parameter in parameters]


def _globals_used_by(function: Function) -> Iterator[tuple[str, Any]]:
    function = inspect.unwrap(function)
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, ModuleType) and value is not np:
            raise TypeError(f"a driver imports each name that it uses, and not the module {name}")
        if value is not None and value is not np:
            yield name, value


def _described(value: Any) -> str:
    """Text that is the same in every process."""
    if isinstance(value, CodeType):
        return f"{value.co_varnames}{value.co_names}{value.co_consts}{value.co_code.hex()}"
    if isinstance(value, FunctionType):
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, RecordClass):
        return str([(name, _described(layout), at) for name, (layout, at) in value.fields.items()])
    if isinstance(value, ArrayOf | Reference):
        return str([type(value).__name__, *map(_described, value)])
    return repr(value)


@cache
def _toolchain() -> str:
    """The versions of Numba and llvmlite are read from files, since asking them is slow."""
    here = Path(__file__).parent
    files = [*sorted(here.glob("*.py")), here.parents[1] / "compiler" / "targets" / "native.py"]
    for library in map(find_spec, ("numba", "llvmlite")):
        if library and library.origin:
            files += Path(library.origin).parent.glob("_version.py")
    # Numba's settings, such as NUMBA_OPT, change the code that it makes.
    names = sorted(name for name in os.environ.keys() - _HARMLESS if name.startswith("NUMBA_"))
    settings = [f"{name}={os.environ[name]}" for name in names]
    return "\n".join(
        [sys.version, np.__version__, *settings, *(file.read_text("utf-8") for file in files)]
    )
