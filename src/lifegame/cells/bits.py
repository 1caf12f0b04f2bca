"""Bit planes: plane p holds bit p of every cell's state; the lowest bit is the leftmost cell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.errors import LifeError

States = NDArray[np.uint8]
"""One byte a cell, indexed [y, x]."""
Words = NDArray[np.uint64]
"""64 cells a word, indexed [y, plane, x // 64]. Bits past the last cell are 0."""
Indices = NDArray[np.signedinteger[Any]]


def planes_for(states: int) -> int:
    """The number of bit planes that a rule with this many states needs."""
    return max(1, (states - 1).bit_length())


def words_for(width: int) -> int:
    """The number of 64-bit words in a row of this many cells."""
    return -(-width // 64)


def as_array(cells: Any) -> NDArray[Any]:
    """Any array-like of numbers or booleans, as an array."""
    if isinstance(cells, list | tuple) and cells and hasattr(cells[0], "bounds"):
        raise LifeError("patterns in a list lose their positions: `trajectory` makes one array")
    try:
        array = np.asarray(cells)
    except ValueError:
        raise LifeError("the rows of an array must all be of one length") from None
    if array.dtype.kind not in "biuf":
        kind = type(cells).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise LifeError(f"cells must be an array of whole numbers or booleans, not {kind}")
    return array


def as_states(array: NDArray[Any]) -> States:
    """The array as uint8, perhaps sharing its memory. Raises LifeError if a value is no state."""
    if array.dtype == np.uint8:
        return array
    with np.errstate(invalid="ignore"):
        states = array.astype(np.uint8)
    if array.dtype != np.bool_ and (wrong := states != array).any():
        raise LifeError(f"a cell's state is a whole number from 0 to 255, not {array[wrong][0]}")
    return states


def pack(states: States, planes: int) -> Words:
    """An array of states as this many bit planes."""
    height, width = states.shape
    packed = np.zeros((height, planes, 8 * words_for(width)), np.uint8)
    for plane in range(planes):
        bits = states if planes == 1 else states & (1 << plane)
        packed[:, plane, : -(-width // 8)] = np.packbits(bits, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(words: NDArray[np.unsignedinteger[Any]], width: int) -> States:
    """Bit planes, in words of any size, as an array of states that is `width` cells wide."""
    packed = words.view(np.uint8)
    states = np.unpackbits(packed[:, 0], axis=-1, count=width, bitorder="little")
    for plane in range(1, words.shape[1]):
        states |= np.unpackbits(packed[:, plane], axis=-1, count=width, bitorder="little") << plane
    return states


def live_bits(words: NDArray[Any]) -> NDArray[Any]:
    """One bit for each cell that is not dead: the OR of the planes, which are on axis 1."""
    return words[:, 0] if words.shape[1] == 1 else np.bitwise_or.reduce(words, axis=1)


def state_bits(words: NDArray[Any], state: int) -> NDArray[Any]:
    """One bit for each cell that is in this state. The planes are on axis 1."""
    if state >> words.shape[1]:
        return np.zeros_like(words[:, 0])
    is_clear = [not state >> plane & 1 for plane in range(words.shape[1])]
    flips = np.array(is_clear, words.dtype) * np.iinfo(words.dtype).max
    return np.asarray(np.bitwise_and.reduce(words ^ flips[:, None], axis=1))


def clear_tail(words: Words, width: int) -> None:
    """Zero the bits past the last cell of each row."""
    if width % 64:
        words[..., -1] &= np.uint64((1 << width % 64) - 1)


def bit_span(word: int) -> tuple[int, int]:
    """The index of the lowest set bit, and one more than the index of the highest."""
    return (word & -word).bit_length() - 1, word.bit_length()
