"""Hensel's notation for isotropic non-totalistic rules, such as `B2-a/S12`.

A letter after a count names one shape that so many neighbours can make, in any rotation or
reflection. `2a` is that shape alone, and `2-a` is every other shape of two neighbours.

A *block* is the 3x3 cells as a number of nine bits, from NW as the highest to SE as the lowest.
"""

import re
from collections.abc import Set
from functools import cache

from lifegame.errors import RuleError, quoted
from lifegame.space.geometry import Point

CENTRE = 1 << 4
_COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
# One example of each shape of 1 to 4 neighbours. The shapes of 5 to 7 neighbours are the
# complements of those of 3 to 1.
_EXAMPLES = (
    "c NE, e N",
    "a N NE, c NE SE, e N E, i N S, k N SE, n NE SW",
    "a N NE E, c NE SE SW, e N E S, i NE E SE, j N E SE, k N E SW, n N NE SE, q N NE SW, r N NE S, "
    "y N SE SW",
    "a N NE E SE, c NE SE SW NW, e N E S W, i N NE SE S, j N E S SW, k N E SE SW, n NE E SE SW, "
    "q N NE E SW, r N NE E S, t N SE S SW, w NE E S SW, y N NE SE SW, z N NE S SW",
)


def bit_of(offset: Point) -> int:
    """The bit that stands for the cell at this offset (dx, dy) in a block."""
    return 1 << 4 - 3 * offset[1] - offset[0]


def blocks_of(conditions: str) -> set[int]:
    """The blocks, with a dead centre, that a text such as `2-a3` names."""
    if not conditions[:1].isdigit() and conditions:
        raise RuleError(f"{quoted(conditions)} must start with a number of neighbours")
    for dash in re.finditer(r"([0-9])-(?![a-z])([0-9]?)", conditions):
        # In `2-3`, a range and Golly's reading (2 and 3) agree. In `2-4` they would not.
        if dash[2] != str(int(dash[1]) + 1):
            raise RuleError(
                f"{quoted(dash[0])}: a '-' takes letters; write out each count of a range"
            )
    blocks: set[int] = set()
    for digit, minus, letters in re.findall(r"([0-9])(-?)([^0-9]*)", conditions):
        if digit == "9":
            raise RuleError("9 is more than a cell's 8 neighbours")
        named = shapes()[int(digit)]
        if wrong := [letter for letter in letters if letter not in named]:
            known = f"its letters are {''.join(named)}" if any(named) else "it takes no letters"
            raise RuleError(
                f"{quoted(digit + wrong[0])} is no shape of {digit} neighbours: {known}"
            )
        chosen = set(named) - set(letters) if minus or not letters else set(letters)
        blocks.update(*(named[letter] for letter in chosen))
    return blocks


def conditions_of(blocks: Set[int]) -> str | None:
    """The shortest text, such as `2-a3`, for these blocks; None if they are not isotropic."""
    text = ""
    for count, named in enumerate(shapes()):
        present = [letter for letter, shape in named.items() if shape <= blocks]
        absent = [letter for letter, shape in named.items() if not shape & blocks]
        if len(present) + len(absent) < len(named):
            return None
        if present:
            text += str(count) + (
                min("".join(present), "-" + "".join(absent), key=len) if absent else ""
            )
    return text


@cache
def shapes() -> list[dict[str, frozenset[int]]]:
    """For each neighbour count from 0 to 8, the blocks that each letter names."""
    few = [{"": frozenset([0])}]
    for examples in _EXAMPLES:
        named = (example.split() for example in examples.split(","))
        few.append(
            {letter: _orientations([_COMPASS[p] for p in points]) for letter, *points in named}
        )
    ring = 511 - CENTRE
    many = [
        {letter: frozenset(ring - b for b in shape) for letter, shape in each.items()}
        for each in few[3::-1]
    ]
    return few + many


def _orientations(cells: list[Point]) -> frozenset[int]:
    signs = [(a, b) for a in (1, -1) for b in (1, -1)]
    return frozenset(
        sum(bit_of((a * x, b * y)) for x, y in shape)
        for shape in (cells, [(y, x) for x, y in cells])
        for a, b in signs
    )
