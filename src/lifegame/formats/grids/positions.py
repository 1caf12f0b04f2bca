"""Lists of positions: a row for each cell, with its x, its y and perhaps its state."""

import re
from decimal import Decimal

import numpy as np

from lifegame.cells import convert
from lifegame.cells.quadtree import Cells
from lifegame.errors import FormatError, quoted
from lifegame.formats.base import parse_pairs
from lifegame.formats.grids import table
from lifegame.formats.grids.lines import NUMBER, Row
from lifegame.space.geometry import Point
from lifegame.util import lazy

_AXES = (("x", "y"), ("col", "row"), ("column", "row"), ("c", "r"), ("j", "i"))
_AFFIX = lazy.regex(
    r"^(?:cell|pos|position|coord|grid)[ _.]?(?=.)"
    r"|[ _.-]?(?:pos|position|coord|coordinate|index|idx)$|(?<=row|col)s$|\?$"
)
_STATES = ("state", "alive", "is_alive", "isalive", "live", "living", "value", "val", "status")
_DEAD, _ALIVE = {"n", "f", "off"}, {"y", "t", "on", "live"}
_ORDER_IN_PROSE = lazy.regex(r"\b(row|y)\b[ ,;]{1,3}(col|column|x)\b|^\W*+x[ ,;]++y\W*+$", re.I)
_PLAIN_PAIRS = lazy.regex(r"(?P<names>x,y\n)?(?P<pairs>(?:-?[0-9]{1,18}+[ ,]-?[0-9]{1,18}+\n)++)")
_TIMES = ("generation", "gen", "t", "time", "step", "frame", "z")
_INDICES = ("", "id", "index", "unnamed: 0")


def are_names(names: list[str]) -> bool:
    """Whether these column names include a pair of axes, such as x and y, or row and col."""
    # Columns that are lettered from a on may well reach i and j.
    return _axes_in(names) is not None and not {"a", "b", "c"} <= set(names)


def read(names: list[str], rows: list[Row]) -> Cells:
    """The cells that the rows list. With no names, the columns are x, y and perhaps the state."""
    rows = [row for row in rows if any(row.fields)]
    if not names:
        width = len(_without_trailing(rows[0].fields)) if rows else 2
        names = ["x", "y", "state"][: max(width, 2)]
    if not (axes := _axes_in(names)):
        raise FormatError("positions need columns named x and y, or row and col")
    is_one_wider = all(len(fields) == len(names) + 1 and fields[-1] for _, fields in rows)
    if is_one_wider and all(row.fields[0] == str(index) for index, row in enumerate(rows)):
        rows = [Row(n, fields[1:]) for n, fields in rows]  # pandas prints its index with no name.
    for number, fields in rows:
        if len(_without_trailing(fields)) > len(names) or len(fields) <= max(axes):
            raise FormatError(f"this row does not have the columns {', '.join(names)[:60]}", number)
        fields += [""] * (len(names) - len(fields))
    column = _state_column(names, axes, rows)
    cells: dict[Point, int] = {}
    for number, fields in rows:
        position = _coordinate(fields[axes[0]], number), _coordinate(fields[axes[1]], number)
        state = 1 if column is None else _state(fields[column], number)
        if cells.setdefault(position, state) != state:
            raise FormatError(f"the cell {position} has had another state above", number)
    listed = np.array([(*cell, state) for cell, state in cells.items() if state], np.int64)
    return convert.from_coordinates(*listed.reshape(-1, 3).T)


def read_plain_pairs(text: str) -> Cells | None:
    """A fast path: the cells of a text that can only be x, y pairs, or None for other text."""
    plain = _PLAIN_PAIRS.fullmatch(text)
    if not plain or not (plain["names"] or "-" in text):
        return None
    xs, ys = parse_pairs(plain["pairs"])
    return None if xs[-1] == ys[-1] == -1 else convert.from_coordinates(xs, ys)


def names_in_prose(comments: list[str]) -> list[str]:
    """The column names that a comment such as "live cells (row, col)" implies; otherwise []."""
    found = next(filter(None, map(_ORDER_IN_PROSE.search, comments)), None)
    if not found:
        return []
    return ["y", "x"] if found[1] else ["x", "y"]


def could_be(rows: list[Row]) -> bool:
    """Whether rows without column names could be positions.

    Each row must have x, y and perhaps a state. Some coordinate must be other than 0 or 1, and rows
    with states must not repeat a cell.
    """
    filled = [_without_trailing(fields) for _, fields in rows if any(fields)]
    if set(map(len, filled)) not in ({2}, {3}):
        return False
    try:
        cells = {(_coordinate(x, 0), _coordinate(y, 0)) for x, y, *_ in filled}
    except FormatError:
        return False
    is_each_once = len(cells) == len(filled) or len(filled[0]) == 2
    return is_each_once and not all(0 <= place <= 1 for cell in cells for place in cell)


def may_be_a_size(rows: list[Row]) -> bool:
    """Whether the first pair is larger than all the other positions, as a board's size would be."""
    filled = [fields for _, fields in rows if any(fields)]
    cells = ((_coordinate(x, 0), _coordinate(y, 0)) for x, y, *_ in filled)
    width, height = next(cells, (0, 0))
    return len(filled) > 2 and all(0 <= x < width and 0 <= y < height for x, y in cells)


def may_end_in_a_marker(rows: list[Row]) -> bool:
    """Whether only the last row is negative, and is -1, -1: a common end-of-input marker."""
    *others, last = [fields[:2] for _, fields in rows if any(fields)]
    return last == ["-1", "-1"] and len(others) > 1 and not any("-" in x + y for x, y in others)


def _without_affixes(names: list[str]) -> list[str]:
    return [_AFFIX.sub("", name) for name in names]


def _axes_in(names: list[str]) -> tuple[int, int] | None:
    plain = _without_affixes(names)
    return next(((plain.index(x), plain.index(y)) for x, y in _AXES if {x, y} <= set(plain)), None)


def _state_column(names: list[str], axes: tuple[int, int], rows: list[Row]) -> int | None:
    """The index of the column of states, or None if there is none.

    Other columns are ignored, unless they may say which cells are alive or hold several
    generations. Those raise FormatError.
    """
    plain = _without_affixes(names)
    state = next((plain.index(name) for name in _STATES if name in plain), None)
    if state is not None and rows and not any(fields[state] for _, fields in rows):
        raise FormatError(f"the column {quoted(names[state])} is empty: fill it in or delete it")
    for column, name in enumerate(names):
        if column in (*axes, state) or name in _INDICES:
            continue
        values = {fields[column].lower() for _, fields in rows}
        if name in _TIMES and len(values) > 1:
            raise FormatError(f"the column {quoted(name)} has several values: keep the rows of one")
        if state is None and _are_dead_and_alive(values):
            problem = f"the column {quoted(name)} may say which cells are alive"
            raise FormatError(f"{problem}: name it 'state' if it does, and otherwise delete it")
    return state


def _are_dead_and_alive(values: set[str]) -> bool:
    try:
        return len(values) == 2 and sorted(bool(_state(value, 0)) for value in values) == [0, 1]
    except FormatError:
        return False


def _state(field: str, line: int) -> int:
    if field.lower() in _DEAD or field.lower() in _ALIVE:
        return int(field.lower() in _ALIVE)
    return table.states_of(Row(line, [field]))[0]


def _coordinate(field: str, line: int) -> int:
    if field.isascii() and field.removeprefix("-").isdigit() and len(field) <= 18:
        return int(field)
    if NUMBER.fullmatch(field) and not re.search(r"[eE][-+]?[0-9]{4}", field):
        number = Decimal(field.replace(",", "."))
        if abs(number) < 10**18 and not number % 1:
            return int(number)
    raise FormatError(
        f"{quoted(field)} is not a position, which is a whole number below 10^18", line
    )


def _without_trailing(fields: list[str]) -> list[str]:
    end = len(fields)
    while end and not fields[end - 1]:
        end -= 1
    return fields[:end]
