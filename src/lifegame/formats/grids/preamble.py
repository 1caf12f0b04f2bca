"""What stands above a grid: titles, comments, a rule, a banner and the names of columns."""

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

_SAMPLE_ROWS = 20
_MAX_DOUBTFUL = 4
"""Two lines of a banner and two of a size may stand among the titles."""
_RULED_LINE = re.compile(r"\s*+([#*+_-])\1\1++\s*+")
_TAG = re.compile(r"!\s*+(name|author)\s*+:(.*)", re.IGNORECASE)
_PAIR = re.compile(r"\s*+-?[0-9.]++[\s,;]++-?[0-9]++[\s0.,;]*+")
_OTHER_LIVE_MARK = re.compile(f"[{re.escape(LIVE_MARKS.replace('#', ''))}]")


class Body(NamedTuple):
    names: Line | None
    rows: list[Line]
    """A size may come first, since only the grid can tell it from a row."""
    has_title: bool


def lines_of(text: str) -> list[Line]:
    plain = text.replace("\xa0", " ").replace("\ufe0f", "").split("\n")
    return [Line(number, line.rstrip(" ")) for number, line in enumerate(plain, start=1)]


def sections_of(lines: list[Line]) -> list[list[Line]]:
    """The lines of each grid. A title with rows both above it and below it begins another."""
    starts, title, last_row = [0], None, None
    for index, line in enumerate(lines):
        if not last_row and (nested.starts(line.text) or _are_names(lines, index)):
            break  # Its rows may hold words.
        if is_comment(line.text):
            title = title or (index if last_row and _is_heading(lines, index, last_row) else None)
        elif is_prose(line.text):
            title = title or (index if last_row and not _is_like(line, [last_row]) else None)
        elif not (is_blank(line.text) or (not last_row and _is_doubtful(line.text))):
            starts += [title] if title else []
            title, last_row = None, line
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def body_of(lines: list[Line], header: Header) -> Body:
    """The lines of one grid. The words above it, and comments anywhere, go into the header."""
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
        if _is_like(last, below):  # A first row with a slip in it must be refused, and not dropped.
            words.remove(last)
            rows = sorted([last, *rows])
        elif _fills_the_columns(last, below):
            words.remove(names := last)
    for line in words:
        _read_words(line, header)
    rows = _without_banner(_trimmed(rows), words, header)
    return Body(names, _trimmed(rows), any(line.number <= lines[0].number + end for line in words))


def _without_remark(line: Line) -> Line:
    """Such as `3 4  # rows, columns`."""
    size, *remark = re.split(r"\s++(?:#|//)\s*+(?=[^\W\d]{3})", line.text, maxsplit=1)
    return Line(line.number, size) if remark and sizes_in(size) else line


def _is_heading(lines: list[Line], index: int, row: Line) -> bool:
    """Whether a comment below a row heads another grid. Among positions it only heads an object."""
    text = lines[index].text
    if _TAG.match(text):
        return True
    is_like_the_first = is_comment(lines[0].text) and lines[0].text[0] == text[0]
    is_set_off = is_like_the_first or is_blank(lines[index - 1].text)
    return is_set_off and is_prose(text) and not _PAIR.fullmatch(row.text)


def _end_of_preamble(lines: list[Line], hash_is_a_cell: bool) -> tuple[int, Line | None]:
    """The index after the last words above the grid, and the names of columns if those are they."""
    end = doubtful = 0
    for index, line in enumerate(lines):
        if _are_names(lines, index):
            return index + 1, line
        if nested.starts(line.text) or is_spreadsheet_error(line.text):
            break
        if is_comment(line.text, hash_is_a_cell) or is_prose(line.text):
            end = index + 1
        elif not is_blank(line.text):
            doubtful += 1
            if doubtful > _MAX_DOUBTFUL or not _is_doubtful(line.text):
                break
    return end, None


def _is_doubtful(text: str) -> bool:
    """Whether it could be a row, and could as well be a size or a banner."""
    return bool(sizes_in(text) or _RULED_LINE.fullmatch(text))


def _has_other_live_mark(text: str) -> bool:
    return bool(_OTHER_LIVE_MARK.search(text)) and not (
        is_comment(text) or is_prose(text) or _is_doubtful(text)
    )


def _are_names(lines: list[Line], index: int) -> bool:
    """Whether this line names the columns of positions, or numbers or letters those of a table."""
    names, separator = names_in(lines[index].text)
    is_numbered = is_prose(lines[index].text) and table.are_labels(names)
    is_sentence = separator == " " and sum(not name[-1:].isdigit() for name in names) > 1
    is_sentence &= any(len(name) > 2 and name.isalpha() for name in names)
    if is_spreadsheet_error(lines[index].text) or not (
        positions.are_names(names) or (is_numbered and not is_sentence)
    ):
        return False
    below = (text for _, text in lines[index + 1 : index + _SAMPLE_ROWS] if not is_blank(text))
    first = next((text for text in below if not is_comment(text)), None)
    return first is None or len(fields_of(first, separator)) > 1


def _fills_the_columns(line: Line, rows: list[Line]) -> bool:
    separator = separator_of(rows)
    if separator in (None, " ") or _is_punctuated(line, rows[0], separator):
        return False
    names = fields_of(line.text, separator)
    return len(names) == len(fields_of(rows[0].text, separator)) > 1 and all(names[1:])


def _is_punctuated(line: Line, row: Line, separator: str) -> bool:
    """Whether its commas are those of a sentence."""
    return f"{separator} " in line.text and " " not in row.text and len(line.text.split()) > 3


def _is_like(line: Line, rows: list[Line]) -> bool:
    """Whether a line with words in it is one of these rows gone wrong."""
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


def _read_words(line: Line, header: Header) -> None:
    text = line.text.strip()
    if tag := _TAG.fullmatch(text):
        setattr(header, tag[1].lower(), tag[2].strip())
    elif not is_comment(text):
        if not text.lower().startswith("sep="):  # Excel's hint.
            header.read_title(text.strip(f'{SEPARATORS} "'), line.number)
    elif re.match(r"#[NO] ", text):
        header.read_hash_comment(text)
    else:
        header.read_comment(re.sub(r"^(?:!|%|//|#[CDRr] |#)", "", text).strip(), line.number)


def _without_banner(rows: list[Line], words: list[Line], header: Header) -> list[Line]:
    """The rows without the lines of one repeated mark that stand over or under a title."""
    titles = {line.number for line in words if not line.text.startswith("!")}
    first = [row for row in rows[:_MAX_DOUBTFUL] if _RULED_LINE.fullmatch(row.text)]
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
