"""Tables of states, as spreadsheets, pandas and `numpy.savetxt` write them."""

from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

import numpy as np

from lifegame.cells import convert
from lifegame.cells.quadtree import Cells
from lifegame.errors import FormatError, quoted
from lifegame.formats.base import written_frame
from lifegame.formats.grids.lines import NUMBER, Row, is_prose
from lifegame.formats.header import Header, Note
from lifegame.patterns import Pattern
from lifegame.space.geometry import Size
from lifegame.util import lazy

_MARKS = dict.fromkeys(["x", "o", "*", "#", "true", "alive", "yes"], 1) | dict.fromkeys(
    ["", ".", "_", "-", "false", "dead", "no"], 0
)
_FEW_COLUMNS = (["0", "1"], ["0", "1", "2"])
_NUMBERED = lazy.regex(r"([^0-9]*+)([0-9]{1,9})")


def read(names: list[str], rows: list[Row], header: Header) -> tuple[Cells, Size]:
    """The cells and the size of a table, without any row and column labels."""
    rows = _without_labels(names, _without_empty_margins(rows), header)
    states = np.frombuffer(b"".join(map(states_of, rows)), np.uint8)
    marks = {field.lower() for field in set().union(*(fields for _, fields in rows))}
    for kind, usual in (("live", {"x", "o", "*", "#"}), ("dead", {".", "_", "-", "0"})):
        if len(both := sorted(marks & usual)) > 1:
            firsts = [next(n for n, row in rows if mark in map(str.lower, row)) for mark in both]
            raise FormatError(
                f"both {both[0]} and {both[1]} mean a {kind} cell: keep to one", max(firsts)
            )
    lengths = [len(fields) for _, fields in rows]
    return convert.from_ragged(states, lengths), (max(lengths, default=0), len(rows))


def write(pattern: Pattern) -> Iterator[str]:
    """Yield the pieces of a CSV file. Its first field ends in `.0` if it could be misread."""
    pattern = pattern.placed()
    frame = written_frame(pattern, "a table")
    # Without the mark, one column would be read as a picture, two or three as positions, and the
    # state 255 as alive.
    top_state = pattern.cells.top_state
    needs_mark = frame.width == 1 or (frame.width <= 3 and top_state > 1) or top_state == 255
    # The first column could be taken for row numbers.
    needs_mark |= top_state >= frame.height - 1 >= 3
    for band in frame.bands(max(1, (1 << 20) // frame.width)):
        rows = [list(map(str, row)) for row in pattern.to_numpy(band).tolist()]
        if band.y == frame.y and (needs_mark or _counts_up(rows[0])):  # 0, 1, 2 could be labels.
            rows[0][0] += ".0"
        yield "".join(",".join(row) + "\n" for row in rows)


def are_labels(names: list[str]) -> bool:
    """Whether nearly all the names just number or letter their columns, as in v1, v2 or a, b."""
    return len(_labelled_columns(names)) >= max(2, len(names) - 3, len(names) * 2 // 3)


def without_numbering(names: list[str], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The names and rows without pandas' row and column numbers, if there are 2 or 3 columns.

    Such a frame may hold positions, so its numbers are removed before that is decided.
    """
    if not names and len(rows) > 2 and _is_numbered(rows) and rows[0].fields[1:] in _FEW_COLUMNS:
        return [], [Row(number, fields[1:]) for number, fields in rows[1:]]
    return names, rows


def is_marked(rows: list[Row]) -> bool:
    """Whether the first field alone ends in `.0`, which is how `write` marks a table."""
    first, *others = rows[0].fields if rows and rows[0].fields else [""]
    return first.endswith(".0") and all(map(str.isdigit, others))


def states_of(row: Row) -> bytes:
    """The state in each field of the row. Raises FormatError if a field is not a state."""
    try:
        return bytes(map(_state, row.fields))
    except FormatError as error:
        raise FormatError(str(error), row.number) from None


def _labelled_columns(names: list[str]) -> list[int]:
    """The columns whose names are a, b, c or such as v1, v2, v3, in the order of those names."""
    series: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        if numbered := _NUMBERED.fullmatch(name):
            series.setdefault(numbered[1], {})[int(numbered[2])] = column
        elif 0 < len(name) < 3 and set(name) <= set(ascii_lowercase):  # As in a spreadsheet: z, aa
            place = sum(26**power * (ord(c) - 96) for power, c in enumerate(name[::-1]))
            series.setdefault("letters", {})[place] = column
    longest = max(series.values(), key=len, default={})
    first = 0 if 0 in longest else 1
    columns: list[int] = []
    while first + len(columns) in longest:
        columns.append(longest[first + len(columns)])
    return columns


def _without_empty_margins(rows: list[Row]) -> list[Row]:
    """The rows without empty rows above and below, or empty columns on the right.

    They are removed only if every dead cell is written out. Otherwise an empty field is a dead
    cell.
    """
    filled = [index for index, row in enumerate(rows) if any(row.fields)]
    inner = rows[filled[0] : filled[-1] + 1] if filled else []
    while inner and not any(row.fields[-1] for row in inner if row.fields):
        inner = [Row(number, fields[:-1]) for number, fields in inner]
    fields = set().union(
        *(row.fields[1:] for row in inner), (row.fields[0] for row in inner[1:] if row.fields)
    )
    is_spelt_out = "" not in fields and any(
        field.lower() in ("0", "0.0", ".", "false") for field in fields
    )
    return inner if is_spelt_out else rows


def _without_labels(names: list[str], rows: list[Row], header: Header) -> list[Row]:
    """The table without the numbers or names that pandas puts along its top and side."""
    if _is_numbered(rows):
        names, rows = rows[0].fields, rows[1:]
    if names:
        columns = _columns_of_cells(names, rows, header)
        return [Row(n, [fields[c] for c in columns if c < len(fields)]) for n, fields in rows]
    if header.format != "table" and _has_bare_index(rows, header):
        header.notes.append(Note("its first column is taken for row numbers", ("table",)))
        return [Row(number, fields[1:]) for number, fields in rows]
    if len(rows) < 2 or not _counts_up(top := rows[0].fields):
        return rows
    below = max(max(states_of(row), default=0) for row in rows[1:])
    if int(top[-1]) >= (header.chosen_rule.states if header.chosen_rule else max(below + 1, 2)):
        return rows[1:]
    problem = f"this row could be states or column numbers: delete it, or start it with {top[0]}.0"
    raise FormatError(problem, rows[0].number)


def _is_numbered(rows: list[Row]) -> bool:
    """Whether numbers count up along the table's top and left side, from an empty corner."""
    if len(rows) < 2 or rows[0].fields[:1] != [""]:
        return False
    top, side = rows[0].fields[1:], [fields[0] for _, fields in rows[1:] if fields]
    return _counts_up(top, shortest=2) and _counts_up(side, shortest=1 if len(top) > 2 else 2)


def _has_bare_index(rows: list[Row], header: Header) -> bool:
    """Whether the first column counts up beside cells of two states.

    Three rows may count up by chance, so four are needed unless the rule is known.
    """
    rule, side = header.final_rule, [fields[0] for _, fields in rows if fields]
    if (rule and rule.states > 2) or not _counts_up(side, shortest=3 if rule else 4):
        return False
    return set().union(*(fields[1:] for _, fields in rows)) == {"0", "1"}


def _columns_of_cells(names: list[str], rows: list[Row], header: Header) -> list[int]:
    """The indices of the named columns that hold cells.

    Every other column must be an index, be empty, or hold only remarks. If not, this raises
    FormatError, unless the user has asked for a table.
    """
    if long := [number for number, fields in rows if any(fields[len(names) :])]:
        raise FormatError(
            f"this row has more than the {len(names)} columns that have names", long[0]
        )
    labelled = _labelled_columns(names)
    index_column = set() if names[0] else {0}
    others = sorted(set(range(len(names))) - set(labelled) - index_column)
    values = {c: {fields[c] for _, fields in rows if c < len(fields)} - {""} for c in others}
    numeric = [column for column in others if not all(map(_is_remark, values[column]))]
    if labelled and not numeric:
        return labelled
    if header.format == "table":
        return sorted(labelled + numeric)
    listed = ", ".join(quoted(names[column], 20) for column in (numeric or others)[:3])
    raise FormatError(
        f"columns such as {listed} are neither a grid's nor x and y, so a row may be a record and "
        "not cells: delete them, or give the format table to read them as cells"
    )


def _is_remark(field: str) -> bool:
    return is_prose(field) and field.lower() not in _MARKS


def _counts_up(fields: list[str], shortest: int = 3) -> bool:
    counts = (list(map(str, range(first, first + len(fields)))) for first in (0, 1))
    return len(fields) >= shortest and fields in counts


@lru_cache(maxsize=1024)
def _state(field: str) -> int:
    if field.lower() in _MARKS:
        return _MARKS[field.lower()]
    number = float(field.replace(",", ".")) if NUMBER.fullmatch(field) else -1.0
    if not (0 <= number <= 255 and number.is_integer()):
        raise FormatError(f"{quoted(field)} is not a state, which is a whole number from 0 to 255")
    return int(number)
