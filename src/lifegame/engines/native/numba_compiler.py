"""Compiles a driver with Numba into an object file that needs neither Numba nor Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding, ir
from numba import config
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from lifegame.compiler.targets.native import host
from lifegame.engines.native.numba_functions import llvm_code_of, lowered, make_callable
from lifegame.engines.native.numba_types import type_of
from lifegame.engines.native.sources import Function, functions_in, parameters_of
from lifegame.util import interrupts

_I32, _I64 = ir.IntType(32), ir.IntType(64)


def compile_driver(entry_points: list[Function], checks_bounds: bool, failure: int) -> bytes:
    """An object file with a function of each entry point's name.

    Each takes and returns 64-bit words, and returns `failure` if an index is out of bounds.
    """
    for function in functions_in(entry_points):
        make_callable(function)
    # Ctrl-C is put off, because inside one of LLVM's callbacks Python would swallow it.
    with (
        interrupts.deferred() as deliver_signals,
        global_compiler_lock,
        _jit_enabled(),
        event.install_listener("numba:run_pass", _BetweenPasses(deliver_signals)),
    ):
        module, machine = _module_for(entry_points, checks_bounds, failure), host().machine(3)
        _optimise({each.__name__ for each in entry_points}, module, machine)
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


def _module_for(entry_points: list[Function], checks_bounds: bool, failure: int) -> Any:
    functions, wrappers = [], []
    for each in entry_points:
        parameters = tuple(type_of(layout, checks_bounds) for layout in parameters_of(each))
        functions.append(lowered(each, parameters))
        wrappers.append(_wrapper(each.__name__, functions[-1].description, failure))
    module, *others = map(binding.parse_assembly, llvm_code_of(functions))
    for wrapper in wrappers:
        wrapper.triple, wrapper.data_layout = module.triple, module.data_layout
        others.append(binding.parse_assembly(str(wrapper)))
    for other in others:
        module.link_in(other)
    return module


def _wrapper(name: str, description: Any, failure: int) -> ir.Module:
    """Numba's function returns a status, and takes addresses for its result and its exception.

    Numba's own wrappers would report that exception through Python, so we write our own.
    """
    module = ir.Module()
    convention = cpu_target.target_context.call_conv
    inner_type = convention.get_function_type(description.restype, description.argtypes)
    inner = ir.Function(module, inner_type, description.mangled_name)
    outer = ir.Function(module, ir.FunctionType(_I64, inner_type.args[2:]), name)
    builder = ir.IRBuilder(outer.append_basic_block())
    result, exception = (builder.alloca(each.pointee) for each in inner_type.args[:2])
    status = builder.call(inner, [result, exception, *outer.args])
    is_done = builder.icmp_signed("==", status, _I32(0))
    builder.ret(builder.select(is_done, builder.load(result), _I64(failure)))
    return module


def _optimise(names: set[str], module: binding.ModuleRef, machine: binding.TargetMachine) -> None:
    """Optimise these functions, drop the others, and check that the result is self-contained.

    LLVM may still add calls of `memset` and its like, which it finds in the process's C library.
    """
    for symbol in (*module.functions, *module.global_variables):
        if not (symbol.is_declaration or symbol.name in names):
            symbol.linkage = "internal"
    options = binding.PipelineTuningOptions(speed_level=2)
    builder = binding.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    module.verify()
    for symbol in (*module.functions, *module.global_variables):
        # Loading a file with a symbol that cannot be found would abort the process.
        if symbol.is_declaration and not symbol.name.startswith("llvm."):
            raise RuntimeError(f"the driver needs {symbol.name}, which is not part of it")
