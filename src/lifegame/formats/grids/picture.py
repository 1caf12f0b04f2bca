"""Pictures in text, one character a cell: plaintext `.cells`, and any usual pair of marks."""

import re
from collections.abc import Iterator

import numpy as np

from lifegame.cells import convert
from lifegame.cells.quadtree import Cells
from lifegame.cells.text import draw
from lifegame.errors import FormatError, quoted
from lifegame.formats import run_reader
from lifegame.formats.base import check_two_states, comment_lines, written_frame
from lifegame.formats.grids.lines import DEAD_MARKS, LIVE_MARKS, Line
from lifegame.patterns import Pattern
from lifegame.space.geometry import Size
from lifegame.util import lazy

_FURTHER_STATES = "23456789"
_MARKS = re.escape(LIVE_MARKS + DEAD_MARKS + _FURTHER_STATES)
_STRAY = lazy.regex(rf"[^{_MARKS} ]")
_ROWS_ON_ONE_LINE = lazy.regex(rf"[{_MARKS} ]*+(?:/[{_MARKS} ]*+)++")
_COUNTED_ROW = lazy.regex(r"(?:[0-9]*+[.Oo*])*+")
_STATES = (
    dict.fromkeys(LIVE_MARKS, 1)
    | dict.fromkeys(DEAD_MARKS + " ", 0)
    | {d: int(d) for d in _FURTHER_STATES}
)


def read(lines: list[Line]) -> tuple[Cells, Size]:
    """The cells and the size of a picture, given its rows."""
    lines = [Line(number, text.strip("\t").rstrip()) for number, text in lines]
    for number, text in lines:
        if stray := _STRAY.search(text):
            problem = f"{quoted(stray[0])} is no cell: use O or * for live, and . or _ for dead"
            raise FormatError(problem, number)
    rows = _without_spacing([text for _, text in lines])
    codes = "".join(rows).translate(str.maketrans(_states_for(lines)))
    lengths = list(map(len, rows))
    cells = convert.from_ragged(np.frombuffer(codes.encode("ascii"), np.uint8), lengths)
    return cells, (max(lengths, default=0), len(rows))


def rows_on_one_line(text: str) -> list[Line] | None:
    """The rows of a picture typed on one line, such as `.O. / ..O / OOO`; otherwise None."""
    is_picture = _ROWS_ON_ONE_LINE.fullmatch(text.strip())
    return [Line(1, row.strip()) for row in text.split("/")] if is_picture else None


def is_drawn_in_spaces(lines: list[Line]) -> bool:
    """Whether dead cells are drawn as spaces, which an editor may have trimmed from the edges."""
    return set().union(*(text for _, text in lines)) <= set(LIVE_MARKS + " ") - {"1"}


def has_counts(lines: list[Line]) -> bool:
    """Whether the rows could be dblife, in which a number repeats the next mark, as in `3.O`."""
    has_digits = any(re.search("[2-9]|1[01]", text) for _, text in lines)
    return has_digits and all(_COUNTED_ROW.fullmatch(text) for _, text in lines)


def read_dblife(lines: list[Line]) -> tuple[Cells, Size]:
    """The cells and the size of a picture with dblife's repeat counts."""
    for number, text in lines:
        if not _COUNTED_ROW.fullmatch(text):
            raise FormatError(f"{quoted(text)} is not like 3.2O, in dblife's . and O", number)
    runs = "$\n".join(text for _, text in lines).translate(str.maketrans(".Oo*", "booo"))
    return run_reader.decode(runs, None, lines[0].number)


def write_plaintext(pattern: Pattern) -> Iterator[str]:
    """Yield the pieces of a `.cells` file: comments, then rows of `.` and `O`."""
    yield from comment_lines(pattern, "!Name: ", "!Author: ", "!")
    yield from _drawn(pattern, ".O")


def write_stars(pattern: Pattern) -> Iterator[str]:
    """Yield the pieces of a `.txt` file: rows of `.` and `*`."""
    yield from _drawn(pattern, ".*")


def _states_for(rows: list[Line]) -> dict[str, int]:
    """The state that each mark stands for in this picture. Raises FormatError for mixed marks."""
    marks = set().union(*(row for _, row in rows)) - {" "}
    if marks == {".", "0"}:  # A zero, typed for the letter O.
        return _STATES | {"0": 1}
    # A '0' or a 'b' beside another mark for dead cells is probably a typo.
    for typo, other_dead_marks in (("0", "._-"), ("b", "._-0")):
        if typo in marks and marks & set(other_dead_marks):
            line = next(number for number, row in rows if typo in row)
            raise FormatError(f"{typo!r} is no cell here: keep to one mark for the dead", line)
    if len(live := sorted(marks & set(LIVE_MARKS))) > 1:
        line = max(next(number for number, row in rows if mark in row) for mark in live[:2])
        raise FormatError(f"both {live[0]} and {live[1]} mean a live cell: keep to one", line)
    if len(rows) == 1 and rows[0][1].strip().isdigit() and marks - {"0", "1"}:
        raise FormatError(f"{quoted(rows[0][1])} is a number, not a pattern", rows[0][0])
    return _STATES


def _without_spacing(rows: list[str]) -> list[str]:
    """The rows without any indent, spaces between cells, or doubling of blocks.

    Spaces are layout only if the picture has another mark for dead cells.
    """
    if any("\u2588" in row for row in rows) and all(row[::2] == row[1::2] for row in rows):
        return [row[::2] for row in rows]  # Blocks are drawn in pairs, to look square.
    if any(mark in row for row in rows for mark in DEAD_MARKS):
        indent = min(len(row) - len(row.lstrip()) for row in rows if row)
        rows = [row[indent:] for row in rows]
        if not any(row[1::2].strip() for row in rows):
            return [row[::2] for row in rows]
    return rows


def _drawn(pattern: Pattern, symbols: str) -> Iterator[str]:
    pattern = pattern.placed()
    check_two_states(pattern, "plain text")
    frame = written_frame(pattern, "plain text")
    for band in frame.bands(max(1, (1 << 22) // frame.width)):
        yield draw(pattern.to_numpy(band), symbols) + "\n"
