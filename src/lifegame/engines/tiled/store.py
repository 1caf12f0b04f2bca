"""The tiled engine's memory."""

import numpy as np
from numpy.typing import NDArray

from lifegame.compiler.block_layout import PLANE_BYTES
from lifegame.compiler.targets.native import NativeFunction
from lifegame.engines.tiled import driver
from lifegame.util import memory

MIN_CAPACITY = 512
_BETWEEN = 2


class Tiles:
    """The arrays that the driver works in."""

    def __init__(self, capacity: int, planes: int, kernel: NativeFunction) -> None:
        memory.require(capacity * tile_bytes(planes), "the tiled engine", "use the engine 'auto'")
        self.kernel = kernel
        self.blocks = np.zeros((3, capacity, planes, 32), np.uint32)
        self.links = np.zeros((capacity, driver.LINKS), np.uint32)
        self.places = np.zeros((capacity, 2), np.int64)
        self.flags = np.zeros(capacity, np.uint32)
        self.queues = np.zeros((2, capacity), np.uint32)
        self._slots = np.zeros(2 * capacity, np.uint32)
        arrays = self.blocks, self.links, self.places, self.flags, self.queues, self._slots
        self.registers = np.zeros(driver.REGISTERS, np.int64)
        self.registers[driver.TILES] = 1
        addresses = [array.ctypes.data for array in arrays]
        self.registers[driver.CAPACITY :] = (
            capacity,
            planes * PLANE_BYTES,
            kernel.address,
            kernel.tables,
            *addresses,
        )
        self.address: int = self.registers.ctypes.data

    @property
    def count(self) -> int:
        return int(self.registers[driver.TILES])

    @property
    def is_full(self) -> bool:
        return self.count + driver.ROOM >= len(self.flags)

    @property
    def shown(self) -> NDArray[np.uint32]:
        """The blocks at the world's generation."""
        buffer = _BETWEEN if self.registers[driver.AHEAD] else self.registers[driver.CURRENT]
        return self.blocks[buffer, : self.count]

    def copy(self) -> "Tiles":
        twin, count = Tiles(len(self.flags), self.blocks.shape[2], self.kernel), self.count
        twin.blocks[:, :count] = self.blocks[:, :count]
        for name in ("links", "places", "flags", "queues", "_slots"):
            np.copyto(getattr(twin, name), getattr(self, name))
        twin.registers[: driver.CAPACITY] = self.registers[: driver.CAPACITY]
        return twin

    def renewed(self) -> "Tiles":
        """A roomier copy, without the blank and sleeping tiles that gliders leave behind."""
        count, planes = self.count, self.blocks.shape[2]
        is_needed = self.flags[:count] != 0
        for buffer in self.blocks:
            is_needed |= buffer[:count].any(axis=(1, 2))
        kept = np.flatnonzero(is_needed)
        kept = np.concatenate([[0], kept[np.lexsort(self.places[kept].T)]])  # Neighbours lie near.
        size = len(kept)
        number = np.zeros(len(self.flags), np.uint32)
        number[kept] = np.arange(size)
        new = Tiles(2 * size + MIN_CAPACITY, planes, self.kernel)
        for source, target in zip(self.blocks, new.blocks, strict=True):
            np.take(source, kept, axis=0, out=target[:size], mode="clip")
        new.links[:size] = number[self.links[kept]]
        new.places[:size], new.flags[:size] = self.places[kept], self.flags[kept]
        new.registers[: driver.CAPACITY] = self.registers[: driver.CAPACITY]
        current, cursor = self.registers[[driver.CURRENT, driver.CURSOR]]
        waiting = self.queues[current, cursor : self.registers[driver.WAITING]]
        woken = self.queues[1 - current, : self.registers[driver.WAITING_NEXT]]
        new.queues[current, : len(waiting)] = number[waiting]
        new.queues[1 - current, : len(woken)] = number[woken]
        new.registers[[driver.TILES, driver.CURSOR, driver.WAITING]] = size, 0, len(waiting)
        driver.index_tiles(new.address)
        return new


def tile_bytes(planes: int) -> int:
    return 3 * planes * PLANE_BYTES + 80
