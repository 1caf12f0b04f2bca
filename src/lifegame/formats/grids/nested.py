"""Rows in brackets, as Python, NumPy, C and Mathematica write them, and JSON that holds some."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lifegame.errors import FormatError, quoted
from lifegame.formats.grids import positions
from lifegame.formats.grids.lines import Line, Row
from lifegame.formats.header import Header

_ASSIGNMENT = r"(?:[\w \[\]]{1,60}=\s*+)?(?:[\w.]{0,20}(?:array|tensor)\()?"
_START = re.compile(
    rf"""\s*+{_ASSIGNMENT}[\[({{]\s*+(?:[\[({{"']|[-+]?[0-9.e]++\s*+(?:,|[0-9-]|[\]}}])|true|false|$)""",
    re.IGNORECASE,
)
_ROW = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
_BETWEEN_ROWS = re.compile(r"[\s,;\[\](){}]*+(?:dtype=[\w.]++[\s)]*+)?")
_LISTS_OF_CELLS = re.compile(r"(?:a?liv(?:e|ing)|position|coord|point).*", re.IGNORECASE)
_MAX_DEPTH = 4


class Nested(NamedTuple):
    names: list[str]
    rows: list[Row]
    is_positions: bool
    """Its form says so: pairs in parentheses, or a key such as "alive"."""
    is_picture: bool = False
    """Its one row holds the lines of a picture."""


def starts(text: str) -> bool:
    return bool(_START.match(text))


def read(lines: list[Line], header: Header) -> Nested:
    first = lines[0].number
    by_number = dict(lines)
    text = "\n".join(by_number.get(n, "") for n in range(first, lines[-1].number + 1))
    if re.match(r'[\s\[]*+\{\s*+"[^"]*+"\s*+:', text):
        return _from_json(text, first, header)
    return _from_brackets(text, first)


def _from_brackets(text: str, line: int) -> Nested:
    rows, is_pairs = [], True
    start = re.match(rf"\s*+{_ASSIGNMENT}", text)
    end = start.end() if start else 0
    if sum(map(text.count, "[({")) != sum(map(text.count, "])}")):
        raise FormatError("the nested list is cut short: its brackets do not match", line)
    if re.search(r"[\[({]\s*+[\[({]\s*+[\[({]", text[end:]):
        raise FormatError("the nested list is more than rows of cells: give one grid", line)
    for row in [*_ROW.finditer(text, end), None]:
        between = text[end : row.start() if row else None]
        line += between.count("\n")
        if not _BETWEEN_ROWS.fullmatch(between):
            raise FormatError(f"{quoted(between.strip())} stands outside the rows of cells", line)
        if row:
            fields = re.findall(r"""["'][^"'\n]*+["']|[^\s,]++""", row[1])
            rows.append(Row(line, [field.strip("\"'") for field in fields]))
            is_pairs &= row[0].startswith("(") and len(fields) == 2
            end, line = row.end(), line + row[0].count("\n")
    return Nested([], rows, is_pairs)


def _from_json(text: str, line: int, header: Header) -> Nested:
    try:
        value = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise FormatError(f"this JSON is damaged: {error.msg}", line + error.lineno - 1) from None
    except RecursionError:
        raise FormatError("this JSON is nested too deeply", line) from None
    if not (grids := list(_grids_in(value, "", {}, _MAX_DEPTH))):
        raise FormatError(
            "this JSON holds no grid, which is a list of rows, and no positions", line
        )
    line = 0 if "\n" in text else line  # The parser does not say where a value stood.
    key, items, beside = header.choose(grids, [key for key, _, _ in grids])
    if isinstance(name := beside.get("name"), str):
        header.name = name
    if rule := beside.get("rule"):
        if not isinstance(rule, str):
            raise FormatError('its "rule" is not text such as "B3/S23"', line)
        header.read_rule(rule, line)
    names = list(items[0]) if isinstance(items[0], dict) else []
    if isinstance(items[0], str):
        return Nested([], [Row(line, items)], False, True)
    rows = [[item.get(name) for name in names] if names else item for item in items]
    fields = [[each if isinstance(each, str) else json.dumps(each) for each in row] for row in rows]
    is_positions = bool(_LISTS_OF_CELLS.fullmatch(key)) and all(len(row) == 2 for row in rows)
    return Nested(
        [name.lower() for name in names], [Row(line, row) for row in fields], is_positions
    )


def _grids_in(
    value: Any, key: str, beside: dict[str, Any], depth: int
) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    """Each list of rows or of cells, with its key and the values that stand beside it."""
    if isinstance(value, dict) and depth:
        beside = beside | {name.lower(): each for name, each in value.items()}
        for name, each in value.items():
            yield from _grids_in(each, name, beside, depth - 1)
    elif isinstance(value, list) and value and depth:
        if all(map(_is_row, value)) or all(map(_is_cell, value)) or all(map(_is_drawn, value)):
            yield key, value, beside
        else:
            for each in value:
                yield from _grids_in(each, key, beside, depth - 1)


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(each, list | dict) for each in value)


def _is_cell(value: Any) -> bool:
    return isinstance(value, dict) and positions.are_names([name.lower() for name in value])


def _is_drawn(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[._ Oo*#Xx-]{2,}+|[01]{3,}+", value))
