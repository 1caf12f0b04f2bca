"""Driver: a set of functions that run as machine code, from the cache or freshly compiled."""

import os
import threading
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, ClassVar, NamedTuple

from lifegame.engines.native import sources
from lifegame.engines.native.records import Layout
from lifegame.util import clock, interrupts

_OUT_OF_BOUNDS = -(1 << 63)


class _Loaded(NamedTuple):
    code: object
    """It keeps the functions in memory."""
    functions: dict[str, tuple[Callable[..., int], list[Layout]]]


class Driver:
    """The entry points of one inner loop, and every function that they call."""

    checks_bounds: ClassVar[bool] = os.environ.get("LIFEGAME_CHECK_BOUNDS") == "1"
    """For tests: an index outside an array raises IndexError. It makes drivers slower."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._entry_points: list[sources.Function] = []
        self._loaded: dict[bool, _Loaded] = {}
        self._lock = threading.Lock()

    def entry_point(self, function: sources.Function) -> Callable[..., int]:
        """Makes a function one that Python can call. It releases the GIL as it runs.

        Its parameters are integers, arrays and registers, and it returns an integer.
        """

        name = function.__name__

        @wraps(function)
        def compiled(*arguments: Any) -> int:
            loaded = self._loaded.get(self.checks_bounds) or self.load()
            run, layouts = loaded.functions[name]
            words: list[int] = []
            for layout, argument in zip(layouts, arguments, strict=True):
                words += layout.words(argument)
            if (result := run(*words)) == _OUT_OF_BOUNDS:
                raise IndexError(f"{name} went outside an array")
            return result

        self._entry_points.append(compiled)
        return compiled

    @property
    def is_loaded(self) -> bool:
        return self.checks_bounds in self._loaded

    def is_cached(self) -> bool:
        """Whether it can probably be loaded without a compile, which takes seconds."""
        from lifegame.compiler.targets import cache

        return cache.has_any(self._cached_name, self._digest)

    def load(self) -> _Loaded:
        """Make it ready to run, which its first call would otherwise do."""
        if not self.is_loaded:
            with clock.paused(), self._lock:
                if not self.is_loaded:  # Another thread may have been first.
                    self._loaded[self.checks_bounds] = self._linked(self._object_file())
        return self._loaded[self.checks_bounds]

    @cached_property
    def _digest(self) -> str:
        return sources.digest_of(self._entry_points)

    @property
    def _cached_name(self) -> str:
        return f"checked_{self.name}" if self.checks_bounds else self.name

    def _object_file(self) -> bytes:
        # LLVM and Numba are slow to import, and many commands need neither.
        from lifegame.compiler.targets import cache
        from lifegame.compiler.targets.native import host

        path = cache.path_for(self._cached_name, self._digest, " ".join(host()))
        if code := cache.read(path):
            return code
        cache.announce_compile(self.name, path)
        with interrupts.deferred():  # Numba's import is not safe to cut short.
            from lifegame.engines.native.numba_compiler import compile_driver

        code = compile_driver(self._entry_points, self.checks_bounds, _OUT_OF_BOUNDS)
        cache.write(path, code)
        return code

    def _linked(self, object_file: bytes) -> _Loaded:
        from lifegame.compiler.targets.native import MachineCode, as_callable

        code, functions = MachineCode(object_file), {}
        for function in self._entry_points:
            layouts = sources.parameters_of(function)
            words = sum(layout.dtype.itemsize for layout in layouts) // 8
            run = as_callable(code.address(function.__name__), words)
            functions[function.__name__] = run, layouts
        return _Loaded(code, functions)
