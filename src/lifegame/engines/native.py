"""What the Numba drivers share: raw memory, calls into a rule's kernel, and cached compiling.

A driver takes a kernel's address as an argument, so one compiled driver serves every rule. It
takes addresses for arrays too, because counting references to an array costs more than most of
what a driver does with it.

Numba's cache notices edits only to a driver's own file: after editing this one, touch those too.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import event
from numba.extending import intrinsic

from lifegame.util import interrupts

F = TypeVar("F", bound=Callable[..., Any])
Pointer = Any
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def helper(function: F) -> F:
    """Compiled as part of each entry point that calls it."""
    return cast(F, njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)(function))


def entry_point(function: F) -> F:
    """Compiled now, or loaded from the cache. It takes and returns integers, and frees the GIL."""
    signature = types.int64(*[types.int64] * function.__code__.co_argcount)
    with _watched(function.__module__.split(".")[-2]) as watcher:
        try:
            return cast(F, njit(signature, nogil=True, cache=True)(function))
        except Exception:  # No folder can hold the cache, or what is in it is damaged.
            watcher.outlook = (
                "it cannot be cached, unless NUMBA_CACHE_DIR names a new, writable folder"
            )
            return cast(F, njit(signature, nogil=True)(function))


class _Watcher(event.Listener):  # type: ignore[misc]
    """Says that a compile has begun, and lets Ctrl-C in between its passes."""

    _announced: ClassVar[set[str]] = set()

    def __init__(self, engine: str, deliver_signals: Callable[[], None]) -> None:
        self._engine, self._deliver_signals = engine, deliver_signals
        self.outlook = "later runs will find it in a cache"

    def on_start(self, _: object) -> None:
        self._deliver_signals()
        if self._engine not in self._announced:
            self._announced.add(self._engine)
            message = "lifegame: compiling the %s engine; %s"
            logging.getLogger("lifegame").warning(message, self._engine, self.outlook)

    def on_end(self, _: object) -> None:
        """There is nothing to add."""


@contextmanager
def _watched(engine: str) -> Iterator[_Watcher]:
    """Ctrl-C is put off, because inside one of LLVM's callbacks Python would swallow it."""
    with interrupts.deferred() as deliver_signals:
        watcher = _Watcher(engine, deliver_signals)
        with event.install_listener("numba:run_pass", watcher):
            yield watcher


def _pointer_to(element: Any) -> Callable[[int], Pointer]:
    def typing(_: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(types.int64), emit

    return cast(Callable[[int], Pointer], intrinsic(typing))


# Signed, because Numba makes a float of a value that may be signed or unsigned.
uint16s, int32s, int64s = map(_pointer_to, (types.uint16, types.int32, types.int64))
float64s = _pointer_to(types.float64)


def _prefetch(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _I32, _I32, _I32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
        builder.call(hint, [pointer, _I32(0), _I32(3), _I32(1)])
        return context.get_dummy_value()

    return types.none(types.int64), emit


def _call(_: Any, address: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_I64, [_I64] * len(values))
        unpacked = [builder.extract_value(arguments[1], index) for index in range(len(values))]
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), unpacked)

    return types.int64(types.int64, types.UniTuple(types.int64, len(values))), emit


def _lowest_bit(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


def _bit_count(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


bit_count = cast(Callable[[int], int], intrinsic(_bit_count))
prefetch = cast(Callable[[int], None], intrinsic(_prefetch))
call = cast(Callable[[int, tuple[int, ...]], int], intrinsic(_call))
lowest_bit = cast(Callable[[int], int], intrinsic(_lowest_bit))
