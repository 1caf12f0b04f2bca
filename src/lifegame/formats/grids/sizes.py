"""The one or two lines above a grid that give its size.

Such lines can look like rows, so they count as a size only if they match the grid below them.
"""

from collections.abc import Callable
from itertools import chain, dropwhile

from lifegame.cells.quadtree import Cells
from lifegame.errors import FormatError, quoted
from lifegame.formats.grids import picture
from lifegame.formats.grids.lines import SEPARATORS, Line, is_blank, shape_of, sizes_in
from lifegame.formats.header import Header
from lifegame.space.geometry import Size

Grid = tuple[Cells, Size | None]
"""The cells and the grid's size, which is None for a list of positions."""
ReadRows = Callable[[list[Line], str | None], Grid]
"""Reads rows in the given format or, with None, in the format that they appear to have."""


def grid_under_size(rows: list[Line], read_rows: ReadRows, header: Header) -> Grid:
    """The grid below the lines that give its size, or the grid of all the rows if none do."""
    format = header.format
    for count in (2, 1):
        top, below = rows[:count], list(dropwhile(lambda row: is_blank(row.text), rows[count:]))
        if not (below and (numbers := _numbers_in(top, below))):
            continue
        note_count = len(header.notes)
        if not format and _is_count_of_positions(numbers, top[-1], below):
            format = "positions"
        try:
            return _matching_grid(rows, count, below, numbers, read_rows, format)
        except FormatError:
            del header.notes[note_count:]
            # A size above a count of positions looks like a position, so test only the count.
            tested = top[-1:] if len(numbers) == 3 else top
            if max(numbers) < 2 or any(_looks_like_row(line, below[-1]) for line in tested):
                continue
            has_more_states = header.final_rule and header.final_rule.states > 2
            if has_more_states or format in ("picture", "table"):
                break
            raise
    return read_rows(rows, format)


def _numbers_in(top: list[Line], below: list[Line]) -> list[int]:
    """The size that these lines may give, perhaps with a number of generations or cells."""
    sizes = [sizes_in(line.text, may_have_a_third=True) for line in top]
    if not all(sizes) or len(numbers := [*chain(*sizes)]) > 3:
        return []
    if len(numbers) == 3 and _looks_like_row(top[-1], below[-1]):
        return []
    if all(_looks_like_row(line, below[-1]) for line in top):
        width = shape_of(below[-1]).length  # It may count a trailing separator.
        is_binary = all(set(line.text) <= set("01 \t,;") for line in chain(top, below))
        return numbers if {width, width - 1} & set(numbers) and not is_binary else []
    return numbers


def _is_count_of_positions(numbers: list[int], line: Line, below: list[Line]) -> bool:
    """Whether the line is one number that counts the pairs below it, and not a table's size."""
    is_count = len(numbers) != 2 and sizes_in(line.text) == [len(below)] and len(below) > 2
    shape = shape_of(below[0])
    return is_count and shape.separator is not None and shape.length == 2 and shape.is_numeric


def _matching_grid(
    rows: list[Line],
    count: int,
    below: list[Line],
    numbers: list[int],
    read_rows: ReadRows,
    format: str | None,
) -> Grid:
    """The grid below the first `count` rows. Raises FormatError unless `numbers` give its size."""
    declared = (numbers * 2)[:2]
    cells, size = read_rows(below, format)
    if size and sorted(size) == sorted(declared):
        return cells, size
    # A list of positions has no size of its own to compare.
    if not (size or _looks_like_row(rows[count - 1], below[-1])):
        return cells, None
    if size and picture.is_drawn_in_spaces(below):
        cells, size = read_rows(rows[count:], format)
        for width, height in (declared[::-1], declared):
            if size and size[0] <= width and size[1] <= height:
                return cells, (width, height)
    problem = f"{quoted(rows[0].text)} is neither like the rows nor the size of their grid"
    shape = f", {size[0]} by {size[1]}" if size else ""
    raise FormatError(f"{problem}{shape}: correct it or delete it", rows[0].number)


def _looks_like_row(line: Line, row: Line) -> bool:
    """Whether the line has the same shape as the row, and is not a size with padding.

    A spreadsheet pads a size with separators, where a real row would have zeros.
    """
    is_padded = line.text[-1] in SEPARATORS and row.text[-1] not in SEPARATORS and "0" in row.text
    return shape_of(line) == shape_of(row) and not is_padded
