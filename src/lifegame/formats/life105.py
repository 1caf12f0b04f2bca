"""Life 1.05: pictures in `.` and `*`, each placed by a `#P x y` line."""

import re

import numpy as np

from lifegame.cells import convert
from lifegame.errors import FormatError, quoted
from lifegame.formats.base import chosen_part, later_matches
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.rules import LIFE
from lifegame.util import lazy

_START = lazy.regex(r"^[^\S\n]*+# *+Life *+1\.05", re.IGNORECASE | re.MULTILINE)
_FIRST_BLOCK = lazy.regex(r"^#P[^\n]*+\n\s*+[.*]++[^\S\n]*+$", re.IGNORECASE | re.MULTILINE)
_BLOCK = lazy.regex(r"#P\s*(?:([-+]?[0-9]{1,18})[\s,]+([-+]?[0-9]{1,18}))?", re.IGNORECASE)
_STRAY = lazy.regex(r"[^.*Oo]")


def recognises(text: str) -> bool:
    """Whether the text starts with `#Life 1.05`, or has a `#P` line above a picture."""
    return bool(_START.search(text, 0, 1 << 12) or _FIRST_BLOCK.search(text, 0, 1 << 16))


def read(text: str, header: Header) -> Pattern:
    """The pattern in a Life 1.05 text."""
    text = chosen_part(text, later_matches(_START, text), header)
    rows: list[tuple[int, int, str]] = []
    x = y = 0
    start = _START.search(text)
    title_lines = text.count("\n", 0, start.end()) if start else 0
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        tag = line[:2].upper()
        if not line or _START.match(line):  # A blank line does not advance the row.
            continue
        if tag == "#P":
            if not (block := _BLOCK.fullmatch(line)):
                raise FormatError(f"{quoted(line)} is not like '#P -1 2'", number)
            x, y = int(block[1] or 0), int(block[2] or 0)
        elif line.upper() == "#N":
            header.rule = LIFE
        elif tag == "#R":
            header.read_rule(line[2:], number)
        elif line.startswith("#"):
            header.read_hash_comment(line)
        elif number <= title_lines:
            header.read_title(line, number)
        elif stray := _STRAY.search(line):
            raise FormatError(
                f"{quoted(stray[0])} is no cell: use * for live and . for dead", number
            )
        else:
            rows.append((x, y, line))
            y += 1
    dx, dy = header.file_origin
    lefts, tops, texts = zip(*rows, strict=True) if rows else ((), (), ())
    live = np.flatnonzero(np.frombuffer("".join(texts).encode(), np.uint8) != ord("."))
    column, row = convert.ragged_positions(live, list(map(len, texts)))
    xs, ys = np.array(lefts, np.int64)[row] + column, np.array(tops, np.int64)[row]
    return header.pattern(convert.from_coordinates(xs, ys).shift(-dx, -dy))
