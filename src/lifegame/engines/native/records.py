"""Native memory with named fields. One class defines a layout for both Python and a driver.

    class Place(Record):                      # An element of an array.
        x: int
        near: Annotated[Array[UInt32], 4]     # With a length, an array is part of the record.

    class Map(Registers):                     # What Python hands to a driver.
        count: int
        size: Constant                        # The driver only reads it.
        places: Array[Place]
        step: Kernel

    state = Map(places=np.zeros(9, Place.dtype), step=kernel)

Python and the driver both write `state.count` and `state.places[0]`. In a driver every number is
widened to 64 bits as it is read.
"""

import inspect
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    NamedTuple,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    overload,
)

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lifegame.util.addresses import Address, address_of

Element = TypeVar("Element")

UInt32 = Annotated[int, np.uint32]
Constant = Annotated[int, np.int64, "constant"]
"""A number that Python sets and a driver only reads, so that it can stay in a register."""

_WORD = np.dtype(np.int64)
_TWO_WORDS = np.dtype((np.int64, 2))
_CACHE_LINE_BYTES = 128


def isolated_zeros(length: int, dtype: DTypeLike = _WORD) -> NDArray[Any]:
    """An array that shares no cache line with another, so that two threads never fight over one."""
    margin = -(-_CACHE_LINE_BYTES // np.dtype(dtype).itemsize)
    return np.zeros(length + 2 * margin, dtype)[margin:-margin]


class Array(Generic[Element]):
    """In Python, a contiguous NumPy array of any shape. A driver sees it as one row, which it can
    index, slice and take the `len` of; no index counts from the end.
    """

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> Element: ...
        @overload
        def __getitem__(self, index: slice) -> "Array[Element]": ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: int, value: Element) -> None: ...
        def __len__(self) -> int: ...
        def __array__(self) -> NDArray[Any]: ...


class Kernel(Protocol):
    """A compiled kernel, which a driver runs with `call`."""

    address: int
    tables: Address


class Number(NamedTuple):
    """The layout of an integer or a float."""

    dtype: np.dtype[Any]
    is_constant: bool = False

    def words(self, value: int) -> tuple[int, ...]:
        """A Python value as the 64-bit words that a driver takes for it."""
        return (value,)


class ArrayOf(NamedTuple):
    """An array's layout: its elements if its length is fixed, else an address and a length."""

    element: "Number | RecordClass"
    length: int | None = None

    @property
    def dtype(self) -> np.dtype[Any]:
        return _TWO_WORDS if self.length is None else np.dtype((self.element.dtype, self.length))

    def words(self, array: NDArray[Any]) -> tuple[int, ...]:
        if array.dtype != self.element.dtype:
            raise TypeError(f"the driver needs {self.element.dtype}, not {array.dtype}")
        return address_of(array), array.size


class KernelAddresses(NamedTuple):
    """The layout of a kernel: the addresses of its code and of its tables."""

    dtype: np.dtype[Any] = _TWO_WORDS

    def words(self, kernel: Kernel) -> tuple[int, ...]:
        return kernel.address, kernel.tables


class Reference(NamedTuple):
    """The layout of registers that lie elsewhere: their address."""

    target: "RecordClass"
    dtype: np.dtype[Any] = _WORD

    def words(self, registers: "Registers") -> tuple[int, ...]:
        if type(registers) is not self.target:
            raise TypeError(f"the driver needs a {self.target.__name__}, not {registers!r}")
        return (registers._address,)


Layout = Number | ArrayOf | KernelAddresses | Reference


class Field(NamedTuple):
    layout: Layout
    offset: int


class RecordClass(type):
    """Works out a record's layout from its annotations, and those of its parents."""

    dtype: np.dtype[Any]
    fields: dict[str, Field]

    def __new__(cls, name: str, parents: tuple[type, ...], body: dict[str, Any]) -> "RecordClass":
        # With no dictionary of its own, an instance refuses a misspelt field.
        record = super().__new__(cls, name, parents, {"__slots__": ()} | body)
        layouts = {
            field: layout_of(annotation)
            for each in reversed(record.__mro__)
            for field, annotation in inspect.get_annotations(each).items()
        }
        record.dtype = np.dtype([(f, each.dtype) for f, each in layouts.items()], align=True)
        offsets: Any = record.dtype.fields
        record.fields = {f: Field(each, offsets[f][1]) for f, each in layouts.items()}
        for field, (layout, offset) in record.fields.items():
            setattr(record, field, _accessor(field, layout, offset // _WORD.itemsize))
        return record


class Record(metaclass=RecordClass):
    """Named numbers side by side. Python makes an array of them with `np.zeros(n, cls.dtype)`."""


class Registers(Record):
    """A driver's state: 64-bit integers, arrays, kernels and other registers.

    It owns all that it refers to, so whoever holds it can safely hand it to a driver.
    """

    __slots__ = ("_address", "_owned", "_words")

    def __init__(self, **values: Any) -> None:
        words = isolated_zeros(type(self).dtype.itemsize // _WORD.itemsize, _WORD)
        self._address, self._words = address_of(words), words.data
        self._owned: dict[str, Any] = {}
        self.update(**values)

    def update(self, **values: Any) -> None:
        """Set these fields."""
        for name, value in values.items():
            setattr(self, name, value)

    def counters(self) -> dict[str, int]:
        """The numbers that a driver can change."""
        fields = type(self).fields.items()
        return {name: getattr(self, name) for name, each in fields if each.layout == _COUNTER}


_COUNTER = Number(_WORD)


def _accessor(name: str, layout: Layout, index: int) -> property:
    """How Python reads and writes a field of Registers that starts at this word."""

    def get_number(registers: Registers) -> int:
        return registers._words[index]

    def set_number(registers: Registers, value: int) -> None:
        registers._words[index] = value

    def get_owned(registers: Registers) -> Any:
        return registers._owned[name]

    def set_owned(registers: Registers, value: Any) -> None:
        words = np.array(layout.words(value), _WORD).data
        place = slice(index, index + len(words))
        # This is one statement, so that Ctrl-C cannot part an address from its owner.
        registers._words[place], registers._owned[name] = words, value

    is_number = isinstance(layout, Number)
    return property(get_number, set_number) if is_number else property(get_owned, set_owned)


def layout_of(annotation: Any) -> Layout:
    """How a field or a parameter with this annotation is stored."""
    if annotation in (int, float):
        return Number(np.dtype(np.int64 if annotation is int else np.float64))
    if annotation is Kernel:
        return KernelAddresses()
    if isinstance(annotation, RecordClass):
        return Reference(annotation)
    if get_origin(annotation) is Array:
        (element,) = get_args(annotation)
        return ArrayOf(element if isinstance(element, RecordClass) else _number(element))
    plain, detail, *flags = get_args(annotation)
    if plain is int:
        return Number(np.dtype(detail), "constant" in flags)
    return ArrayOf(_number(*get_args(plain)), length=detail)


def _number(annotation: Any) -> Number:
    layout = layout_of(annotation)
    assert isinstance(layout, Number)
    return layout
