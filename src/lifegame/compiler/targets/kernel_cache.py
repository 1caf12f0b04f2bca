"""Kernels from the cache of machine code. Compiling one takes longer than most commands' work."""

import pickle
from collections.abc import Callable
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import ParamSpec

import llvmlite

from lifegame.compiler.kernels.writer import Function
from lifegame.compiler.targets import cache
from lifegame.compiler.targets.native import CompiledKernel, NativeFunction, compile_kernel, host

Parameters = ParamSpec("Parameters")

# The cache is there to shorten a start. A sweep over many rules would only churn it.
_MAX_WRITES = 24
_MAX_TABLE_BYTES = 1 << 20
_writes = count()


def native_kernel(
    write: Callable[Parameters, Function], *args: Parameters.args, **kwargs: Parameters.kwargs
) -> NativeFunction:
    """The kernel that this call would write. It must depend on nothing but the arguments."""
    request = pickle.dumps((_SOURCES, write, args, kwargs))
    path = cache.path_for("kernel", sha256(request).hexdigest(), " ".join(host()))
    if content := cache.read(path):
        return NativeFunction(CompiledKernel.from_bytes(content))
    kernel = compile_kernel(write(*args, **kwargs))
    is_worth_keeping = len(kernel.tables) <= _MAX_TABLE_BYTES and next(_writes) < _MAX_WRITES
    # A process that has outlived an upgrade may hold a mixture of old and new modules.
    if is_worth_keeping and _digest_of_sources() == _SOURCES:
        cache.write(path, kernel.to_bytes())
    return NativeFunction(kernel)


def _digest_of_sources() -> str:
    """A digest of all the code that writes and compiles a kernel."""
    compiler = Path(__file__).parents[1]
    forms = [compiler.parent / "rules" / name for name in ("forms.py", "conditions.py")]
    files = [*sorted(compiler.rglob("*.py")), *forms, compiler.parent / "space" / "chance.py"]
    return sha256(b"".join(map(Path.read_bytes, files))).hexdigest() + str(llvmlite.__version__)


_SOURCES = _digest_of_sources()
