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


# Memory that threads share. What a thread wrote before it changed an element with one of these
# is seen by any thread that reads the new value with one of them.


def atomic_load(array: Array[int], index: int) -> int:
    _only_in_a_driver()


def atomic_store(array: Array[int], index: int, value: int) -> None:
    _only_in_a_driver()


def atomic_add(array: Array[int], index: int, value: int) -> int:
    """Add to an element, and return what it was before."""
    _only_in_a_driver()


def compare_and_swap(array: Array[int], index: int, old: int, new: int) -> bool:
    """Replace an element if it is still `old`, and return whether it was."""
    _only_in_a_driver()


def _only_in_a_driver() -> NoReturn:
    raise TypeError("this function works only inside a compiled driver")
