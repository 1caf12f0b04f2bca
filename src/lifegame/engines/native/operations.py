"""What a driver can do beyond plain Python. `numba_types.py` gives each its machine code."""

from typing import Any, NoReturn

from lifegame.engines.native.records import Array, Kernel


def bit_count(word: int) -> int:
    """How many of the 64 bits are set."""
    _only_in_a_driver()


def lowest_bit(word: int) -> int:
    """The position of the lowest bit that is set."""
    _only_in_a_driver()


def highest_bit(word: int) -> int:
    """The position of the highest bit that is set."""
    _only_in_a_driver()


def prefetch(array: Array[Any], index: int) -> None:
    """Start to bring an element into the processor's cache. Any index is harmless."""
    _only_in_a_driver()


def view(array: Array[Any], element: type) -> Array[Any]:
    """The same memory as an array of another NumPy type, or of a Record."""
    _only_in_a_driver()


def call(kernel: Kernel, arguments: tuple[Any, ...]) -> int:
    """Run a kernel. An array is passed as its address."""
    _only_in_a_driver()


def _only_in_a_driver() -> NoReturn:
    raise TypeError("this function works only inside a compiled driver")
