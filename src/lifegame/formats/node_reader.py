"""Reading the lines of a macrocell's nodes with NumPy, all at once.

A line is an 8x8 picture such as `.*$..*$***$`, or a level and four children such as `4 1 0 0 2`.
At level 1 the children are states.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import Indices
from lifegame.errors import FormatError, quoted
from lifegame.util import lazy

MAX_LEVEL = 4000
PICTURE_LEVEL = 3
_PICTURE = r"(?:[.*]{0,8}+\$){0,7}+[.*]{0,8}+\$?"
_NODE = r"[0-9]{1,9}+" + r"[^\S\n]++[0-9]{1,18}+" * 4
_OTHER_LINE = lazy.regex(rf"\n(?!{_NODE}\n|{_PICTURE}\n|\Z)")


def decode(lines: Sequence[str], numbers: Sequence[int]) -> Indices:
    """A row for each node: its level, 1 if it holds cells, and its four children or its cells.

    Node 0 is the blank node. An 8x8 picture has its cells in two 32-bit numbers. `numbers` are the
    lines' numbers in the file, for errors.
    """
    text = "\n".join(["", *lines, ""])
    if other := _OTHER_LINE.search(text):
        index = text.count("\n", 0, other.start())
        problem = f"{quoted(lines[index])} is neither an 8x8 picture nor five numbers"
        raise FormatError(problem, numbers[index])
    is_picture = np.array([line[0] in ".*$" for line in lines], np.bool_)
    pictures, nodes = np.flatnonzero(is_picture) + 1, np.flatnonzero(~is_picture) + 1
    table = np.zeros((len(lines) + 1, 6), np.int64)
    table[pictures, :2] = PICTURE_LEVEL, 1
    table[pictures, 2:4] = _pictures(list(compress(lines, is_picture.tolist())))
    fields = _fields(" ".join(compress(lines, (~is_picture).tolist())))
    table[nodes] = np.insert(fields, 1, fields[:, 0] == 1, axis=1)
    _check(table, nodes, numbers)
    return table


def _fields(text: str) -> Indices:
    """The numbers in the text, in rows of five."""
    if not text.isprintable():  # NumPy knows fewer kinds of space than Python.
        text = " ".join(text.split())
    return np.fromstring(text, np.int64, sep=" ").reshape(-1, 5)


def _pictures(lines: list[str]) -> NDArray[np.uint32]:
    """Each picture as two numbers, which have a byte for each of four rows."""
    data = np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)
    ends = np.flatnonzero(data <= ord("$"))  # A row ends at a '$' or with its line.
    lengths = np.diff(ends, prepend=-1) - 1
    starts = ends - lengths
    # A row's bits lie within two neighbouring bytes of the text's bits.
    stars = np.append(np.packbits(data == ord("*"), bitorder="little"), 0)
    rows = (stars[starts >> 3] | stars[(starts >> 3) + 1] << 8) >> (starts & 7) & (1 << lengths) - 1
    # A picture whose eight rows all end in '$' has an empty ninth.
    counts = np.diff(np.flatnonzero(data[ends] == ord("\n")), prepend=-1)
    pictures = np.zeros((len(lines), 9), np.uint8)
    pictures[np.arange(9) < counts[:, None]] = rows
    return pictures[:, :8].copy().view(np.uint32)


def _check(table: Indices, nodes: Indices, numbers: Sequence[int]) -> None:
    """Raise FormatError for the first of these nodes that has a wrong level or child."""
    levels, children = table[nodes, :1], table[nodes, 2:]
    is_defined = children < nodes[:, None]
    fits = is_defined & ((children == 0) | (table[children * is_defined, 0] == levels - 1))
    is_right = np.where(levels == 1, children <= 255, fits) & (levels >= 1) & (levels <= MAX_LEVEL)
    if is_right.all():
        return
    index, quadrant = divmod(int(is_right.argmin()), 4)
    level, child = levels[index, 0], children[index, quadrant]
    if not 1 <= level <= MAX_LEVEL:
        problem = f"a node's level must be from 1 to {MAX_LEVEL}, not {level}"
    elif level == 1:
        problem = f"the state {child} is past the limit of 255"
    elif not is_defined[index, quadrant]:
        problem = f"it refers to node {child}, which is not defined before it"
    else:
        found = f"node {child}, of level {table[child, 0]}"
        problem = f"a node of level {level} has {found}, as a child"
    raise FormatError(problem, numbers[nodes[index] - 1])
