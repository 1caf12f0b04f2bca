"""LLVM code to WebAssembly, for a browser.

An object file is a valid module as it stands, so no linker is needed. It exports the function
`kernel`, whose pointers are 32-bit numbers. From `env` it may import `__linear_memory`,
`__stack_pointer` and `__indirect_function_table`.
"""

from llvmlite import binding

from lifegame.compiler.kernels.writer import Function
from lifegame.compiler.targets.native import CompiledKernel
from lifegame.util import interrupts

VECTOR_BYTES = 16
_TRIPLE = "wasm32-unknown-unknown"


def compile_to_wasm(function: Function) -> CompiledKernel:
    # llvmlite's builder knows only the attributes that are not strings.
    exported = f'nounwind "wasm-export-name"="{Function.name}"'
    llvm_code = str(function.module).replace("nounwind", exported, 1)
    with interrupts.deferred():
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
        target = binding.Target.from_triple(_TRIPLE)
        machine = target.create_target_machine("mvp", "+simd128", opt=2, codemodel="default")
        module = binding.parse_assembly(llvm_code)
        module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
        module.verify()
        object_file = bytes(machine.emit_object(module))
    return CompiledKernel(len(function.arguments) + 1, object_file, bytes(function.tables))
