"""Turns each function of a driver into LLVM code, with Numba's type inference and lowering.

Left to itself, Numba would also optimise every function and make machine code of it, again for each
function that it is inlined into. That is most of its time, and a driver needs it only once, whole.
"""

import inspect
from functools import cache
from typing import Any, NamedTuple

from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

from lifegame.engines.native.sources import Function

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _PlainLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps a function's LLVM code just as it was written."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.modules: list[str] = []
        self.callees: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(str(module))

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("driver")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


class Lowered(NamedTuple):
    """A function in LLVM code, for one choice of its parameters' types."""

    description: Any
    library: _PlainLibrary


@cache
def lowered(function: Function, parameters: tuple[Any, ...]) -> Lowered:
    """All but the entry points are marked to be inlined."""
    plain = inspect.unwrap(function)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # With no runtime, Numba refuses whatever would allocate memory.
    flags.error_model, flags.forceinline = "numpy", plain is function
    library = _PlainLibrary(plain.__name__)
    contexts = cpu_target.typing_context, cpu_target.target_context
    result = compiler.compile_extra(
        *contexts, plain, parameters, None, flags, {}, library, _Pipeline
    )
    return Lowered(result.fndesc, library)


def llvm_code_of(functions: list[Lowered]) -> list[str]:
    """The modules of these functions, and of all that they call."""
    libraries = [function.library for function in functions]
    modules = []
    for library in libraries:
        if isinstance(library, _PlainLibrary):
            modules += library.modules
            libraries += [each for each in dict.fromkeys(library.callees) if each not in libraries]
        else:  # One of Numba's own, such as `min`, which holds all that it calls.
            modules.append(str(library._get_module_for_linking()))
    return modules


@cache
def make_callable(function: Function) -> None:
    """Let the functions of a driver call this one."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _: Any) -> Any:
            parameters = tuple(map(types.unliteral, arguments))
            return signature(lowered(function, parameters).description.restype, *parameters)

    def emit_call(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
        description, library = lowered(function, called.args)
        context.add_linking_libs([library])
        return context.call_internal(builder, description, called, arguments)

    infer_global(function)(Template)
    lower_builtin(function, types.VarArg(types.Any))(emit_call)
