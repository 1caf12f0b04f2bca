"""Compiles a driver with Numba into an object file that needs neither Numba nor Python."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba import config, njit, types
from numba.core import event
from numba.extending import overload

from lifegame.compiler.targets.native import host
from lifegame.engines.native.numba_types import type_of
from lifegame.engines.native.sources import Function, functions_in, parameters_of
from lifegame.util import interrupts

# With no runtime, Numba refuses whatever would allocate memory.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def compile_driver(entry_points: list[Function], checks_bounds: bool, failure: int) -> bytes:
    """An object file with a function of each entry point's name.

    Each takes and returns 64-bit words, and returns `failure` if an index is out of bounds.
    """
    for function in functions_in(entry_points):
        _make_callable(function)
    # Ctrl-C is put off, because inside one of LLVM's callbacks Python would swallow it.
    with (
        interrupts.deferred() as deliver_signals,
        _jit_enabled(),
        event.install_listener("numba:run_pass", _BetweenPasses(deliver_signals)),
    ):
        module, *others = [_module_for(each, checks_bounds, failure) for each in entry_points]
        for other in others:
            module.link_in(other)
        machine = host().machine(optimisation=3)
        _keep_only({each.__name__ for each in entry_points}, module, machine)
        return bytes(machine.emit_object(module))


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Users set NUMBA_DISABLE_JIT to debug their own code, but a driver cannot run uncompiled."""
    was_disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
    try:
        yield
    finally:
        config.DISABLE_JIT = was_disabled


class _BetweenPasses(event.Listener):  # type: ignore[misc]
    """Calls a function before each of Numba's passes."""

    def __init__(self, function: Callable[[], None]) -> None:
        self._function = function

    def on_start(self, _: object) -> None:
        self._function()

    def on_end(self, _: object) -> None:
        """Numba requires this method."""


@cache
def _make_callable(function: Function) -> None:
    """Let compiled code call a plain function. All but the entry points are inlined."""
    plain = inspect.unwrap(function)
    options = _OPTIONS | {"forceinline": plain is function}
    overload(function, jit_options=options, strict=False)(lambda *_: plain)


def _module_for(entry_point: Function, checks_bounds: bool, failure: int) -> binding.ModuleRef:
    parameters = tuple(type_of(each, checks_bounds) for each in parameters_of(entry_point))
    dispatcher = njit(types.int64(*parameters), **_OPTIONS)(inspect.unwrap(entry_point))
    compiled = dispatcher.overloads[parameters]
    inner = compiled.target_context.call_conv.get_function_type(types.int64, parameters)
    wrapper = _wrapper(entry_point.__name__, compiled.fndesc.mangled_name, inner, failure)
    module = binding.parse_assembly(compiled.library.get_llvm_str())
    wrapper.triple, wrapper.data_layout = module.triple, module.data_layout
    module.link_in(binding.parse_assembly(str(wrapper)))
    module.get_function(compiled.fndesc.mangled_name).linkage = "linkonce_odr"
    return module


def _wrapper(name: str, inner_name: str, inner_type: Any, failure: int) -> ir.Module:
    """Numba's function returns a status, and takes addresses for its result and its exception.

    Numba's own wrappers would report that exception through Python, so we write our own.
    """
    module = ir.Module()
    inner = ir.Function(module, inner_type, inner_name)
    outer = ir.Function(module, ir.FunctionType(_I64, inner_type.args[2:]), name)
    builder = ir.IRBuilder(outer.append_basic_block())
    result, exception = (builder.alloca(each.pointee) for each in inner_type.args[:2])
    status = builder.call(inner, [result, exception, *outer.args])
    is_done = builder.icmp_signed("==", status, _I32(0))
    builder.ret(builder.select(is_done, builder.load(result), _I64(failure)))
    return module


def _keep_only(names: set[str], module: binding.ModuleRef, machine: binding.TargetMachine) -> None:
    """Drop all that these functions do not use, and check that the rest is self-contained.

    LLVM may still add calls of `memset` and its like, which it finds in the process's C library.
    """
    for symbol in (*module.functions, *module.global_variables):
        if not (symbol.is_declaration or symbol.name in names):
            symbol.linkage = "internal"
    passes = binding.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    module.verify()
    for symbol in (*module.functions, *module.global_variables):
        # Loading a file with a symbol that cannot be found would abort the process.
        if symbol.is_declaration and not symbol.name.startswith("llvm."):
            raise RuntimeError(f"the driver needs {symbol.name}, which is not part of it")
