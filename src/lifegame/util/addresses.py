"""The one place where an array's address is taken for native code."""

from typing import Any

from numpy.typing import NDArray


class Address(int):
    """An address inside an array. For as long as it is held, the array cannot be freed."""

    owner: NDArray[Any]

    def at(self, offset: int) -> "Address":
        """The address so many bytes further on, in the same array."""
        address = Address(self + offset)
        address.owner = self.owner
        return address


def address_of(array: NDArray[Any]) -> Address:
    """The address of an array's first element. Native code knows no strides, so it has none."""
    if not array.flags.c_contiguous:
        raise ValueError("native code needs a contiguous array")
    address = Address(array.ctypes.data)
    address.owner = array
    return address
