"""The GPU: its buffers and shaders. All of wgpu is used from here, so its errors end here too."""

import logging
import os
import re
import struct
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import EngineError, EngineFailedError, TooLargeError
from lifegame.util import clock, interrupts, memory
from lifegame.util.extras import import_extra

Buffer = Any
MAX_GROUPS = 65_535
"""The most workgroups along one axis of a dispatch."""
_MAX_BINDING_BYTES = 1 << 28  # So that a count of its cells fits 32 bits.
_ARGUMENT_BYTES = 256
_ARGUMENTS = re.compile(r"struct Arguments \{(.*?)\}", re.DOTALL)
_NO_ADAPTER = (
    "no GPU was found: install its maker's driver for Vulkan, Metal or Direct3D 12, or use another "
    "engine. On Linux, Mesa's Vulkan drivers also run it without a GPU, slowly"
)
_SUBGROUP_SIZE = """
struct Arguments { index: i32 }
@group(0) @binding(0) var<uniform> given: Arguments;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;
@compute @workgroup_size(128)
fn main(@builtin(subgroup_size) lanes: u32, @builtin(num_subgroups) subgroups: u32) {
    result[given.index] = subgroupShuffleUp(lanes, 0u) * u32(lanes * subgroups == 128u);
}"""


class Shader(NamedTuple):
    """A compiled shader. Its binding 0 is a uniform of integers with these names."""

    pipeline: Any
    layout: Any
    argument_names: list[str]


class Dispatch(NamedTuple):
    """One run of a shader, whose buffers are its bindings from 1 on."""

    shader: Shader
    buffers: Sequence[Buffer]
    groups: tuple[int, int]
    arguments: dict[str, int]


class Device:
    """A GPU that threads can share. Once it is lost, `device()` opens another."""

    def __init__(self) -> None:
        self._wgpu = wgpu = import_extra("wgpu", "gpu", "the gpu engine")
        # On some adapters it logs a page about features that are not used here.
        logging.getLogger("wgpu").setLevel(logging.ERROR)
        try:
            adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
            features = list({"subgroup"} & set(adapter.features))
            self._device = adapter.request_device_sync(required_features=features)
        except (RuntimeError, ValueError, wgpu.GPUError):
            raise EngineError(_NO_ADAPTER) from None
        info, limits = adapter.info, self._device.limits
        self.name = f"{info['device']} ({info['backend_type']}, {info['description']})"
        self.is_hardware = info["adapter_type"] in ("DiscreteGPU", "IntegratedGPU")
        self.max_bytes: int = min(
            limits["max-storage-buffer-binding-size"], limits["max-buffer-size"], _MAX_BINDING_BYTES
        )
        """Of one buffer."""
        self.is_lost, self._process = False, os.getpid()
        self._lock, self._runs = threading.RLock(), 0
        self.shader = lru_cache(maxsize=128)(self._compiled)

    @cached_property
    def subgroup_size(self) -> int:
        """The usual number of threads that can swap values, or 0 if none can."""
        if "subgroup" in self._device.features:
            with suppress(ShaderError):
                size = self.new_buffer(4)
                self.run([Dispatch(self.shader(_SUBGROUP_SIZE), [size], (1, 1), {"index": 0})])
                return int(self.download(size)[0])
        return 0

    def new_buffer(self, size: int) -> Buffer:
        """So many bytes, all 0."""
        if not self.is_hardware:  # Its memory is the computer's.
            memory.require(2 * size, "the GPU's cells")
        with self._in_use():
            return self._device.create_buffer(size=size, usage="STORAGE|UNIFORM|COPY_SRC|COPY_DST")

    def upload(self, array: NDArray[Any]) -> Buffer:
        buffer = self.new_buffer(array.nbytes)
        with self._in_use():
            self._device.queue.write_buffer(buffer, 0, np.ascontiguousarray(array).reshape(-1))
        return buffer

    def download(self, buffer: Buffer) -> NDArray[np.uint32]:
        with self._in_use():
            return np.frombuffer(self._device.queue.read_buffer(buffer), np.uint32)

    def run(self, dispatches: Sequence[Dispatch]) -> None:
        """Run these in order, and wait until they are done. Together they must be short."""
        with self._in_use():
            self._runs = self._runs % 2**31 + 1
            packed = [
                _packed([each.arguments[name] for name in each.shader.argument_names])
                for each in dispatches
            ]
            arguments = self.upload(np.frombuffer(b"".join([_packed([self._runs]), *packed]), "u4"))
            receipt, encoder = self.new_buffer(4), self._device.create_command_encoder()
            computing = encoder.begin_compute_pass()
            for number, each in enumerate(dispatches, start=1):
                own = {
                    "buffer": arguments,
                    "offset": number * _ARGUMENT_BYTES,
                    "size": _ARGUMENT_BYTES,
                }
                resources = [own, *({"buffer": buffer} for buffer in each.buffers)]
                entries = [{"binding": n, "resource": r} for n, r in enumerate(resources)]
                computing.set_pipeline(each.shader.pipeline)
                computing.set_bind_group(
                    0, self._device.create_bind_group(layout=each.shader.layout, entries=entries)
                )
                computing.dispatch_workgroups(*each.groups)
            computing.end()
            # A device that fails may drop work without a word. It then drops this copy too.
            encoder.copy_buffer_to_buffer(arguments, 0, receipt, 0, 4)
            self._device.queue.submit([encoder.finish()])
            if self.download(receipt)[0] != self._runs:
                raise RuntimeError("it did not finish its work")

    def check_process(self) -> None:
        """A forked child has the driver's locks but not its threads, so any call would hang."""
        if self._process != os.getpid():
            cure = "start processes with multiprocessing's 'spawn'"
            raise EngineFailedError(f"the GPU cannot be used after a fork ({cure})")

    def _compiled(self, source: str) -> Shader:
        arguments = _ARGUMENTS.search(source)
        assert arguments
        with self._in_use(), clock.paused():
            try:
                module = self._device.create_shader_module(code=source)
                pipeline = self._device.create_compute_pipeline(
                    layout="auto", compute={"module": module, "entry_point": "main"}
                )
            except (self._wgpu.GPUError, self._wgpu.GPUPipelineError) as error:
                if "lost" in str(error):
                    raise
                raise ShaderError(f"{self.name} cannot compile a shader: {_cause(error)}") from None
            names = re.findall(r"(\w+): i32", arguments[1])
            return Shader(pipeline, pipeline.get_bind_group_layout(0), names)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """A block in which wgpu is called. Ctrl-C waits, since its callbacks would swallow it."""
        self.check_process()
        with self._lock, interrupts.deferred():
            if self.is_lost:
                raise EngineFailedError("the GPU was lost")
            try:
                yield
            except (self._wgpu.GPUError, RuntimeError) as error:
                is_full = isinstance(error, self._wgpu.GPUOutOfMemoryError)
                if is_full or re.search("(?i)out of memory|not enough memory", str(error)):
                    cure = "use a smaller board, free the GPU of other programs, or use 'dense'"
                    raise TooLargeError(f"the GPU has too little memory: {cure}") from None
                self.is_lost = True
                raise EngineFailedError(f"the GPU was lost ({_cause(error)})") from None


class ShaderError(EngineError):
    """The driver refuses a shader."""


_open: list[Device] = []
_opening = threading.Lock()


def device() -> Device:
    """This process's GPU. Raises LifeError, with the cure, if there is none."""
    if _open:
        _open[0].check_process()
    with _opening:
        if not _open or _open[0].is_lost:
            with clock.paused():
                _open[:] = [Device()]
        return _open[0]


def _packed(numbers: list[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers).ljust(_ARGUMENT_BYTES, b"\0")


def _cause(error: Exception) -> str:
    """The last line of one of wgpu's long messages."""
    return str(error).strip().rpartition("\n")[2].strip()[:200]
