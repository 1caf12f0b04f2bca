"""Rows in brackets, as Python, NumPy, C and Mathematica write them."""

import re
from itertools import chain, groupby, pairwise

from lifegame.errors import FormatError, quoted
from lifegame.formats.grids import json_objects
from lifegame.formats.grids.lines import Line, Nested, Row, is_drawn
from lifegame.formats.header import Header
from lifegame.util import lazy

_ASSIGNMENT = (
    r"(?:[\w \[\].:<>,*]{1,100}=\s*+)?(?:new \w++(?:\[[0-9]*+\])++\s*+)?"
    r"(?:[\w.]{0,20}(?:array|tensor)\()?"
)
_START = lazy.regex(
    rf"""\s*+{_ASSIGNMENT}[\[({{]\s*+(?:[\[({{"']|"""
    r"""[-+]?[0-9.e]++\s*+(?:,|[0-9-]|[\]}])|true|false|//|# |$)""",
    re.IGNORECASE,
)
_REMARK = lazy.regex(r"//.*|(?<=[,\[\]{}])[ \t]++# .*")
_ROW = lazy.regex(r"[\[({]([^\[\](){}]*+)[\])}]")
_FIELD = lazy.regex(r"""["'][^"'\n]*+["']|[^\s,;]++""")
_BETWEEN_ROWS = lazy.regex(r"[\s,;\[\](){}]*+(?:dtype=[\w.]++[\s)]*+)?")
_NEXT_LIST = lazy.regex(
    rf"[\]}}],?\s*+[\]}}][);]*+[^\S\n]*+\n(?=\s*+{_ASSIGNMENT}[\[{{]\s*+[\[{{])"
)


def starts(text: str) -> bool:
    """Whether the line begins a list in brackets, perhaps after an assignment such as `grid =`."""
    return bool(_START.match(text))


def read(lines: list[Line], header: Header) -> Nested:
    """The rows of a nested list or of JSON. If there are several lists, the user's pick decides."""
    first = lines[0].number
    by_number = dict(lines)
    text = "\n".join(by_number.get(n, "") for n in range(first, lines[-1].number + 1))
    if re.match(r'[\s\[]*+\{\s*+"[^"]*+"\s*+:', text):
        return json_objects.read(text, first, header)
    text = _REMARK.sub("", text)
    offsets = [0, *(match.end() for match in _NEXT_LIST.finditer(text)), len(text)]
    start, end = header.choose(list(pairwise(offsets)))
    return _from_brackets(text[start:end], first + text.count("\n", 0, start))


def _from_brackets(text: str, line: int) -> Nested:
    found: list[tuple[int, str]] = []
    start = re.match(rf"\s*+{_ASSIGNMENT}", text)
    end = start.end() if start else 0
    if sum(map(text.count, "[({")) != sum(map(text.count, "])}")):
        raise FormatError("the nested list is cut short: its brackets do not match", line)
    if re.search(r"[\[({]\s*+[\[({]\s*+[\[({]", text[end:]):
        raise FormatError("the nested list is more than rows of cells: give one grid", line)
    is_nested = bool(re.search(r"[\[({]\s*+[\[({]", text[end:]))
    for row in [*_ROW.finditer(text, end), None]:
        between = text[end : row.start() if row else None]
        line += between.count("\n")
        if not _BETWEEN_ROWS.fullmatch(between):
            raise FormatError(f"{quoted(between.strip())} stands outside the rows of cells", line)
        if row:
            found.append((line, row[0]))
            end, line = row.end(), line + row[0].count("\n")
    rows = [Row(number, _fields_in(row[1:-1])) for number, row in found]
    if len(rows) == 1 and not is_nested:
        return _from_flat_list(*found[0])
    if not is_nested and all(len(row.fields) < 2 for row in rows):  # [0][1][0]
        by_line = groupby(rows, lambda row: row.number)
        rows = [Row(n, ["".join(each.fields) for each in cells]) for n, cells in by_line]
        return Nested([], rows, False)
    is_pairs = all(row.startswith("(") for _, row in found) and {len(r.fields) for r in rows} == {2}
    return Nested([], rows, is_pairs)


def _from_flat_list(line: int, text: str) -> Nested:
    """The rows in a single pair of brackets: one row, a picture's lines, or MATLAB's rows."""
    strings = re.findall(r"""["']([^"'\n]*+)["']""", text)
    if len(strings) > 1 and all(map(is_drawn, strings)):
        return Nested([], [Row(line, strings)], False, True)
    rows = list(filter(None, map(_fields_in, re.split(r"[;\n]", text[1:-1]))))
    if ";" not in text and len(set(map(len, rows))) != 1:  # It is one long row, wrapped.
        rows = [list(chain(*rows))]
    is_pair = text.startswith("(") and list(map(len, rows)) == [2]
    return Nested([], [Row(line, fields) for fields in rows], is_pair)


def _fields_in(text: str) -> list[str]:
    return [field.strip("\"' ") for field in _FIELD.findall(text)]
