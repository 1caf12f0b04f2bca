"""What the native drivers are made with.

A *driver* is the inner loop of an engine or of the census, written in a small part of Python:
integers, floats, tuples, loops and calls, on the memory that `records.py` describes. It takes a
rule's kernel as data, so one compiled driver serves every rule.

Numba is used only to compile a driver, once, into an object file. That file is cached, and every
later process loads it with llvmlite alone.
"""

from lifegame.engines.native.driver import Driver
from lifegame.engines.native.operations import (
    atomic_add,
    atomic_load,
    atomic_store,
    bit_count,
    call,
    compare_and_swap,
    highest_bit,
    lowest_bit,
    prefetch,
    view,
)
from lifegame.engines.native.records import (
    Array,
    Constant,
    Kernel,
    Record,
    Registers,
    UInt32,
    isolated_zeros,
)

__all__ = [
    "Array",
    "Constant",
    "Driver",
    "Kernel",
    "Record",
    "Registers",
    "UInt32",
    "atomic_add",
    "atomic_load",
    "atomic_store",
    "bit_count",
    "call",
    "compare_and_swap",
    "highest_bit",
    "isolated_zeros",
    "lowest_bit",
    "prefetch",
    "view",
]
