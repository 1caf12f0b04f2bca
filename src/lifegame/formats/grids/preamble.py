"""The lines above a grid: titles, comments, a rule, a banner and the names of columns."""

import re
from typing import NamedTuple

from lifegame.errors import FormatError, quoted
from lifegame.formats.grids import nested, positions, table
from lifegame.formats.grids.lines import (
    DEAD_MARKS,
    LIVE_MARKS,
    SEPARATORS,
    Line,
    fields_of,
    is_blank,
    is_comment,
    is_prose,
    is_spreadsheet_error,
    names_in,
    separator_of,
    sizes_in,
)
from lifegame.formats.header import Header
from lifegame.util import lazy

_SAMPLE_ROWS = 20
_MAX_SIZE_OR_BANNER_LINES = 4
"""Two lines of a banner and two of a size may come among the titles."""
_RULED_LINE = lazy.regex(r"\s*+([#*+_-])\1\1++\s*+")
_TAG = lazy.regex(r"!\s*+(name|author)\s*+:(.*)", re.IGNORECASE)
_PAIR = lazy.regex(r"\s*+-?[0-9.]++[\s,;]++-?[0-9]++[\s0.,;]*+")
_OTHER_LIVE_MARK = lazy.regex(f"[{re.escape(LIVE_MARKS.replace('#', ''))}]")


class Body(NamedTuple):
    """One grid's lines without titles and comments. `names` is the line of column names."""

    names: Line | None
    rows: list[Line]
    """The first rows may be a size, which `sizes.py` can tell only by reading the grid."""
    has_title: bool


def lines_of(text: str) -> list[Line]:
    """The numbered lines, without trailing spaces, no-break spaces or emoji variation selectors."""
    plain = text.replace("\xa0", " ").replace("\ufe0f", "").split("\n")
    return [Line(number, line.rstrip(" ")) for number, line in enumerate(plain, start=1)]


def sections_of(lines: list[Line]) -> list[list[Line]]:
    """Split a file's lines into those of each grid. A title between rows begins another grid."""
    starts, title, last_row = [0], None, None
    for index, line in enumerate(lines):
        if not last_row and (nested.starts(line.text) or _is_column_names(lines, index)):
            break  # Nested lists and named columns may have words in their rows.
        if is_comment(line.text):
            if not title and last_row and _is_heading(lines, index, last_row):
                title = index
        elif is_prose(line.text):
            if not title and last_row and not _is_mistyped_row(line, [last_row]):
                title = index
        elif not (is_blank(line.text) or (not last_row and _may_be_size_or_banner(line.text))):
            if title:
                starts.append(title)
            title, last_row = None, line
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def body_of(lines: list[Line], header: Header) -> Body:
    """The column names and the rows of one grid. Its titles and comments go into the header."""
    has_hashes = any("#" in line.text for line in lines)
    hash_is_a_cell = has_hashes and not any(_has_other_live_mark(line.text) for line in lines)
    lines = [_without_remark(line) for line in lines[:_SAMPLE_ROWS]] + lines[_SAMPLE_ROWS:]
    end, names = _end_of_preamble(lines, hash_is_a_cell)
    words, rows = list[Line](), list[Line]()
    for index, line in enumerate(lines):
        if line is names:
            continue
        if is_comment(line.text, hash_is_a_cell) or (index < end and is_prose(line.text)):
            words.append(line)
        elif index >= end or not (is_blank(line.text) or names):
            rows.append(line)
        elif not is_blank(line.text):
            words.append(line)

    last = lines[end - 1] if end and not names and not is_comment(lines[end - 1].text) else None
    below = [row for row in lines[end : end + _SAMPLE_ROWS] if not sizes_in(row.text)]
    if last and below and lines[end].text and not sizes_in(lines[end].text):
        # Keep a first row that has a typo, so that it is reported and not taken for a title.
        if _is_mistyped_row(last, below):
            words.remove(last)
            rows = sorted([last, *rows])
        elif _has_a_name_per_column(last, below):
            words.remove(last)
            names = last
    for line in words:
        _read_prose(line, header)
    rows = _without_banner(_trimmed(rows), words, header)
    return Body(names, _trimmed(rows), any(line.number <= lines[0].number + end for line in words))


def _without_remark(line: Line) -> Line:
    """The line without its comment, if it is a size such as `3 4  # rows, columns`."""
    size, *remark = re.split(r"\s++(?:#|//)\s*+(?=[^\W\d]{3})", line.text, maxsplit=1)
    return Line(line.number, size) if remark and sizes_in(size) else line


def _is_heading(lines: list[Line], index: int, row: Line) -> bool:
    """Whether a comment below a row starts another grid.

    In a list of positions it does not, unless it is a `!Name:` or `!Author:` line: such a comment
    only labels some of the cells.
    """
    text = lines[index].text
    if _TAG.match(text):
        return True
    is_like_the_first = is_comment(lines[0].text) and lines[0].text[0] == text[0]
    is_set_off = is_like_the_first or is_blank(lines[index - 1].text)
    return is_set_off and is_prose(text) and not _PAIR.fullmatch(row.text)


def _end_of_preamble(lines: list[Line], hash_is_a_cell: bool) -> tuple[int, Line | None]:
    """The index after the last line of words above the grid, and that line if it names columns."""
    end = unclear_lines = 0
    for index, line in enumerate(lines):
        if _is_column_names(lines, index):
            return index + 1, line
        if nested.starts(line.text) or is_spreadsheet_error(line.text):
            break
        if is_comment(line.text, hash_is_a_cell) or is_prose(line.text):
            end = index + 1
        elif not is_blank(line.text):
            unclear_lines += 1
            if unclear_lines > _MAX_SIZE_OR_BANNER_LINES or not _may_be_size_or_banner(line.text):
                break
    return end, None


def _may_be_size_or_banner(text: str) -> bool:
    """Whether the line could be a size or a banner, although it could also be a row."""
    return bool(sizes_in(text) or _RULED_LINE.fullmatch(text))


def _has_other_live_mark(text: str) -> bool:
    return bool(_OTHER_LIVE_MARK.search(text)) and not (
        is_comment(text) or is_prose(text) or _may_be_size_or_banner(text)
    )


def _is_column_names(lines: list[Line], index: int) -> bool:
    """Whether this line names the columns of positions, or numbers or letters those of a table."""
    names, separator = names_in(lines[index].text)
    is_numbered = is_prose(lines[index].text) and table.are_labels(names)
    is_sentence = (
        separator == " "
        and sum(not name[-1:].isdigit() for name in names) > 1
        and any(len(name) > 2 and name.isalpha() for name in names)
    )
    if is_spreadsheet_error(lines[index].text) or not (
        positions.are_names(names) or (is_numbered and not is_sentence)
    ):
        return False
    below = (text for _, text in lines[index + 1 : index + _SAMPLE_ROWS] if not is_blank(text))
    first = next((text for text in below if not is_comment(text)), None)
    return first is None or len(fields_of(first, separator)) > 1


def _has_a_name_per_column(line: Line, rows: list[Line]) -> bool:
    separator = separator_of(rows)
    if separator in (None, " ") or _is_sentence(line, rows[0], separator):
        return False
    names = fields_of(line.text, separator)
    return len(names) == len(fields_of(rows[0].text, separator)) > 1 and all(names[1:])


def _is_sentence(line: Line, row: Line, separator: str) -> bool:
    """Whether the separators in the line are a sentence's punctuation, unlike those in the row."""
    return f"{separator} " in line.text and " " not in row.text and len(line.text.split()) > 3


def _is_mistyped_row(line: Line, rows: list[Line]) -> bool:
    """Whether a line with words in it is probably a row like these, with a mistake in it."""
    if is_spreadsheet_error(line.text):
        return True
    if separator := separator_of(rows):
        fields = fields_of(line.text, separator)
        cells = sum(bool(field) and not is_prose(field) for field in fields)
        if separator == " ":
            return 2 * cells > len(fields) and not re.fullmatch(r"\w{4,}+:?", fields[0])
        return cells > 0 and len(fields) == len(fields_of(rows[0].text, separator))
    marks, text = set().union(*(row.text for row in rows)) - {" "}, line.text.strip()
    shared = [character for character in text if character in marks]
    is_as_long = len(line.text) == len(rows[0].text) and " " not in text
    is_mostly_marks = len(shared) > 0.6 * len(text.replace(" ", ""))
    return is_mostly_marks or (is_as_long and not all(map(str.isalpha, shared)))


def _read_prose(line: Line, header: Header) -> None:
    text = line.text.strip()
    if tag := _TAG.fullmatch(text):
        setattr(header, tag[1].lower(), tag[2].strip())
    elif not is_comment(text):
        if not text.lower().startswith("sep="):  # Excel's line that declares the separator.
            header.read_title(text.strip(f'{SEPARATORS} "'), line.number)
    elif re.match(r"#[NO] ", text):
        header.read_hash_comment(text)
    else:
        header.read_comment(re.sub(r"^(?:!|%|//|#[CDRr] |#)", "", text).strip(), line.number)


def _without_banner(rows: list[Line], words: list[Line], header: Header) -> list[Line]:
    """The rows without the lines of one repeated mark that stand over or under a title."""
    titles = {line.number for line in words if not line.text.startswith("!")}
    first = [row for row in rows[:_MAX_SIZE_OR_BANNER_LINES] if _RULED_LINE.fullmatch(row.text)]
    ruled = [row for row in first if {row.number - 1, row.number + 1} & titles]
    if not ruled:
        return rows
    others = [row for row in rows if row not in ruled]
    cells = [row for row in others if row.text.strip() and not sizes_in(row.text)]
    if not cells or ruled[-1].number > cells[0].number:
        return rows
    mark, marks = ruled[0].text.strip()[0], set().union(*(row.text for row in cells))
    kind = LIVE_MARKS if mark in LIVE_MARKS else DEAD_MARKS
    is_foreign = mark not in marks and bool(marks & set(kind))
    if is_foreign or (len(ruled) == 2 and ruled[0].text == ruled[1].text):
        return others
    if len(ruled[0].text) > max(len(row.text) for row in cells) and header.format != "picture":
        problem = f"{quoted(ruled[0].text)} could be a banner or a row of cells"
        raise FormatError(f"{problem}: delete it, or give the format picture", ruled[0].number)
    return rows


def _trimmed(rows: list[Line]) -> list[Line]:
    filled = [index for index, row in enumerate(rows) if row.text]
    return rows[filled[0] : filled[-1] + 1] if filled else []
