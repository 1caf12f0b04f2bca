"""HashLife's two kinds of leaf, and how a quadtree's blocks of 32x32 cells are cut into them.

A circuit steps a large block as quickly as a small one. A look-up pays for each cell, so its leaves
are small, and more of its work is found among the results.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.quadtree import LEAF, Leaves
from lifegame.compiler.block_layout import BYTE_LEAF_SIDE

Contents = NDArray[np.uint8]
"""Indexed [block, row, column, byte]: the bytes of each leaf of each block."""
_ROW = np.dtype(f"u{BYTE_LEAF_SIDE}")
"""A row of a leaf of bytes as one number, which NumPy moves far sooner."""


class LeafLayout(Protocol):
    """How the rule's kernel wants a leaf's cells."""

    @property
    def planes(self) -> int: ...
    @property
    def level(self) -> int: ...
    @property
    def words(self) -> int: ...
    def cut(self, blocks: Leaves) -> Contents: ...
    def joined(self, contents: Contents) -> Leaves: ...


class BitLeaves(NamedTuple):
    """For each plane, 16 rows of 16 bits."""

    planes: int
    level: int = 4

    @property
    def words(self) -> int:
        return 4 * self.planes

    def cut(self, blocks: Leaves) -> Contents:
        halves = np.ascontiguousarray(blocks).view(np.uint16).reshape(-1, self.planes, 2, 16, 2)
        rows = np.ascontiguousarray(halves.transpose(0, 2, 4, 1, 3))
        return rows.view(np.uint8).reshape(len(blocks), 2, 2, -1)

    def joined(self, contents: Contents) -> Leaves:
        rows = contents.view(np.uint16).reshape(-1, 2, 2, self.planes, 16)
        halves = np.ascontiguousarray(rows.transpose(0, 3, 1, 4, 2))
        return halves.view(np.uint32).reshape(-1, self.planes, LEAF)


class ByteLeaves(NamedTuple):
    """A byte for each cell, row by row."""

    planes: int
    level: int = BYTE_LEAF_SIDE.bit_length() - 1

    @property
    def words(self) -> int:
        return BYTE_LEAF_SIDE**2 // 8

    def cut(self, blocks: Leaves) -> Contents:
        side, across = BYTE_LEAF_SIDE, LEAF // BYTE_LEAF_SIDE
        states = bits.unpack(np.ascontiguousarray(blocks), LEAF * LEAF)
        rows = states.view(_ROW).reshape(-1, across, side, across).swapaxes(2, 3)
        return np.ascontiguousarray(rows).view(np.uint8)

    def joined(self, contents: Contents) -> Leaves:
        side, across = BYTE_LEAF_SIDE, LEAF // BYTE_LEAF_SIDE
        rows = contents.view(_ROW).reshape(-1, across, across, side).swapaxes(2, 3)
        states = np.ascontiguousarray(rows).view(np.uint8).reshape(-1, LEAF * LEAF)
        return bits.pack(states, self.planes).view(np.uint32)
