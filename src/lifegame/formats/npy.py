"""NumPy's `.npy`: one array of states. Pickled objects are never loaded."""

import io
import warnings
from collections.abc import Iterator

import numpy as np

from lifegame.errors import FormatError
from lifegame.formats.base import written_frame
from lifegame.formats.header import Header
from lifegame.patterns import Pattern


def recognises(data: bytes) -> bool:
    """Whether the data starts with the signature of a `.npy` file."""
    return data.startswith(b"\x93NUMPY")


def read(data: bytes, header: Header) -> Pattern:
    """The pattern whose states are the file's array."""
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # NumPy passes on whatever its header's parser raises.
        raise FormatError(f"NumPy cannot read this .npy file: {str(error)[:100]}") from None
    pattern = Pattern.from_numpy(array)
    # An array holds exact states, so 255 means "alive" only if the user's rule lacks that state.
    cells = header.with_255_alive(pattern.cells) if header.chosen_rule else pattern.cells
    return header.pattern(cells, pattern.size)


def write(pattern: Pattern) -> Iterator[bytes]:
    """Yield the bytes of a `.npy` file that holds the pattern's frame."""
    pattern = pattern.placed()
    file = io.BytesIO()
    np.save(file, pattern.to_numpy(written_frame(pattern, "an array")))
    yield file.getvalue()
