"""JSON objects that hold a grid or a list of cells, perhaps with a name and a rule."""

import json
import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

from lifegame.errors import FormatError
from lifegame.formats.grids import positions
from lifegame.formats.grids.lines import Nested, Row, is_drawn
from lifegame.formats.header import Header
from lifegame.util import lazy

_LISTS_OF_CELLS = lazy.regex(r"(?:a?liv(?:e|ing)|position|coord|point).*", re.IGNORECASE)
_RULE_KEYS = ("rule", "rules", "rulestring", "rule_string")
_MAX_DEPTH = 4


def read(text: str, line: int, header: Header) -> Nested:
    """The grid's rows in a JSON text that starts on `line`. Its name and rule go to `header`."""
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
    if rule := _rule_in(beside, line):
        header.read_rule(rule, line)
    names = list(dict.fromkeys(chain(*items))) if isinstance(items[0], dict) else []
    if isinstance(items[0], str):
        return Nested([], [Row(line, items)], False, True)
    rows = [[item.get(name) for name in names] if names else item for item in items]
    fields = [[each if isinstance(each, str) else json.dumps(each) for each in row] for row in rows]
    is_each_once = len(set(map(tuple, fields))) == len(fields) > 2
    is_listed = _LISTS_OF_CELLS.fullmatch(key) or (key.lower() == "cells" and is_each_once)
    is_positions = bool(is_listed) and all(len(row) == 2 for row in rows)
    return Nested(
        [name.lower() for name in names], [Row(line, row) for row in fields], is_positions
    )


def _rule_in(values: dict[str, Any], line: int) -> str:
    """The rule given beside the grid, or in an object of settings beside it; otherwise ""."""
    for each in (values, *(value for value in values.values() if isinstance(value, dict))):
        given = {name.lower(): value for name, value in each.items()}
        counts = [
            next((given[name] for name in given if re.fullmatch(key, name)), None)
            for key in ("b|born|birth", "s|surviv(?:e|es|al)")
        ]
        if all(isinstance(some, list | str) for some in counts):
            return "B{}/S{}".format(*("".join(map(str, some or "")) for some in counts))
        if isinstance(rule := next(filter(None, map(given.get, _RULE_KEYS)), None), str):
            return rule
    if any(map(values.get, _RULE_KEYS)):
        raise FormatError('its "rule" is not text such as "B3/S23"', line)
    return ""


def _grids_in(
    value: Any, key: str, beside: dict[str, Any], depth: int
) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    """Each list of rows or of cells, with its key and the values that stand beside it."""
    if isinstance(value, dict) and depth:
        beside = beside | {name.lower(): each for name, each in value.items()}
        if _is_cell(value) and (columns := {k: v for k, v in value.items() if v and _is_row(v)}):
            rows = zip_longest(*columns.values())
            yield key, [dict(zip(columns, row, strict=True)) for row in rows], beside
            return
        for name, each in value.items():
            yield from _grids_in(each, name, beside, depth - 1)
    elif isinstance(value, list) and value and depth:
        if all(map(_is_row, value)) or all(map(_is_cell, value)) or all(map(is_drawn, value)):
            yield key, value, beside
        elif all(isinstance(row, list) and row and all(map(_is_cell, row)) for row in value):
            cells = list(chain(*value))
            # If a cell repeats, the lists are generations and not rows.
            is_each_once = len(set(map(str, cells))) == len(cells)
            is_one_grid = is_each_once and len(set(map(len, value))) == 1 and len(cells[0]) > 2
            yield from ((key, each, beside) for each in ([cells] if is_one_grid else value))
        elif (width := _width_of(value, beside)) and _is_row(value):
            yield key, [value[x : x + width] for x in range(0, len(value), width)], beside
        else:
            for each in value:
                yield from _grids_in(each, key, beside, depth - 1)


def _width_of(cells: list[Any], beside: dict[str, Any]) -> int:
    """The width given beside a flat list, if width times height is the list's length; else 0."""
    for keys in (("width", "height"), ("cols", "rows"), ("columns", "rows")):
        size = [str(beside.get(key)) for key in keys]
        if all(re.fullmatch("[0-9]{1,9}", side) for side in size):
            return int(size[0]) if int(size[0]) * int(size[1]) == len(cells) > 2 else 0
    return 0


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(each, list | dict) for each in value)


def _is_cell(value: Any) -> bool:
    return isinstance(value, dict) and positions.are_names([name.lower() for name in value])
