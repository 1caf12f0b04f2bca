"""The symmetries of patterns, by the names that Catagolue gives them."""

from typing import NamedTuple


class Symmetry(NamedTuple):
    """The transforms that leave a pattern unchanged, and where their centre lies."""

    transforms: str
    """x and y reverse those axes, d transposes, h is a half turn and q a quarter turn."""
    shared_columns: int | None = None
    """The columns, 0 or 1, that its left and right halves share. None if it has no such halves."""
    shared_rows: int | None = None
    """The same for the height."""


SYMMETRIES = {
    "C1": Symmetry(""),
    "C2_1": Symmetry("h", 1, 1),
    "C2_2": Symmetry("h", 1, 0),
    "C2_4": Symmetry("h", 0, 0),
    "C4_1": Symmetry("qh", 1, 1),
    "C4_4": Symmetry("qh", 0, 0),
    "D2_+1": Symmetry("y", None, 1),
    "D2_+2": Symmetry("y", None, 0),
    "D2_x": Symmetry("d"),
    "D4_+1": Symmetry("xy", 1, 1),
    "D4_+2": Symmetry("xy", 1, 0),
    "D4_+4": Symmetry("xy", 0, 0),
    "D4_x1": Symmetry("dh", 1, 1),
    "D4_x4": Symmetry("dh", 0, 0),
    "D8_1": Symmetry("xyd", 1, 1),
    "D8_4": Symmetry("xyd", 0, 0),
}
