"""LLVM code to machine code for the CPU that we are running on."""

import ctypes
from functools import cache
from typing import NamedTuple

from llvmlite import binding

from lifegame.compiler.kernels.writer import Function
from lifegame.util import interrupts


class Target(NamedTuple):
    triple: str
    cpu: str
    features: str

    @property
    def vector_bytes(self) -> int:
        features = self.features.split(",")
        return 64 if "+avx512f" in features else 32 if "+avx2" in features else 16

    @property
    def has_spare_registers(self) -> bool:
        """NEON has 32 vector registers, and they are short."""
        return self.triple.startswith(("aarch64", "arm64")) and self.vector_bytes == 16

    def machine(self) -> binding.TargetMachine:
        target = binding.Target.from_triple(self.triple)
        return target.create_target_machine(self.cpu, self.features, opt=2, jit=True)


@cache
def host() -> Target:
    with interrupts.deferred():
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        features = binding.get_host_cpu_features().flatten()
        return Target(binding.get_process_triple(), binding.get_host_cpu_name(), features)


class NativeFunction:
    """Machine code that takes 64-bit integers and addresses, and releases the GIL as it runs."""

    def __init__(self, function: Function) -> None:
        # llvmlite hands objects over to LLVM in two steps, and frees them twice if cut off between.
        with interrupts.deferred():
            # The execution engine owns the code, which lives only as long as this object does.
            self._engine = _compiled(str(function.module))
            self.address: int = self._engine.get_function_address(function.name)
        self._arrays = function.arrays
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(function.arguments))
        self._call = signature(self.address)

    def __call__(self, *arguments: int) -> int:
        return int(self._call(*arguments))


def _compiled(code: str) -> binding.ExecutionEngine:
    machine = host().machine()
    module = binding.parse_assembly(code)
    module.triple, module.data_layout = host().triple, str(machine.target_data)
    module.verify()
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine
