"""LLVM code to machine code for the CPU that we are running on."""

import ctypes
import struct
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from llvmlite import binding

from lifegame.compiler.kernels.writer import Function
from lifegame.util import interrupts
from lifegame.util.addresses import address_of

_HEADER = struct.Struct("<QQ")


class Target(NamedTuple):
    """A CPU and its operating system, as LLVM names them."""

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

    def machine(self, optimisation: int = 2) -> binding.TargetMachine:
        target = binding.Target.from_triple(self.triple)
        return target.create_target_machine(self.cpu, self.features, opt=optimisation, jit=True)


@cache
def host() -> Target:
    """The CPU that this process runs on."""
    with interrupts.deferred():
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        features = binding.get_host_cpu_features().flatten()
        return Target(binding.get_process_triple(), binding.get_host_cpu_name(), features)


class MachineCode:
    """Code that is loaded into this process, and stays so for as long as this object lives."""

    def __init__(self, object_file: bytes) -> None:
        # llvmlite hands objects over to LLVM in two steps, and frees them twice if cut off between.
        with interrupts.deferred():
            self._engine = _loaded(object_file)

    def address(self, name: str) -> int:
        with interrupts.deferred():
            return int(self._engine.get_function_address(name))


def as_callable(address: int, parameters: int) -> Callable[..., int]:
    """Native code that takes 64-bit integers and addresses. It releases the GIL as it runs."""
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * parameters)(address)


class CompiledKernel(NamedTuple):
    """A kernel as plain data, which any process on this CPU can load."""

    parameters: int
    object_file: bytes
    tables: bytes

    def to_bytes(self) -> bytes:
        return _HEADER.pack(self.parameters, len(self.object_file)) + self.object_file + self.tables

    @classmethod
    def from_bytes(cls, content: bytes) -> "CompiledKernel":
        (parameters, size), rest = _HEADER.unpack_from(content), content[_HEADER.size :]
        return cls(parameters, rest[:size], rest[size:])


def compile_kernel(function: Function) -> CompiledKernel:
    with interrupts.deferred():
        object_file = _object_file(str(function.module))
    parameters = len(function.arguments) + 1
    return CompiledKernel(parameters, object_file, bytes(function.tables))


class NativeFunction:
    """A kernel that is ready to run. It owns its code and its tables."""

    def __init__(self, kernel: CompiledKernel) -> None:
        self._code = MachineCode(kernel.object_file)
        self.address = self._code.address(Function.name)
        self.tables = address_of(np.frombuffer(kernel.tables, np.uint8))
        self._call = as_callable(self.address, kernel.parameters)

    def __call__(self, *arguments: int) -> int:
        """Run it. Pass each array as its `address_of`, which keeps it alive during the call."""
        return self._call(*arguments, self.tables)


def _object_file(llvm_code: str) -> bytes:
    machine = host().machine()
    return bytes(machine.emit_object(_module(llvm_code, machine)))


def _loaded(object_file: bytes) -> binding.ExecutionEngine:
    machine = host().machine(optimisation=0)  # The engine also compiles its own, empty module.
    engine = binding.create_mcjit_compiler(_module("", machine), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    return engine


def _module(llvm_code: str, machine: binding.TargetMachine) -> binding.ModuleRef:
    module = binding.parse_assembly(llvm_code)
    module.triple, module.data_layout = host().triple, str(machine.target_data)
    module.verify()
    return module
